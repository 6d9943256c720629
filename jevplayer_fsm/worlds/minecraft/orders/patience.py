"""When to give an order up, and what reason to give."""

from collections import Counter
from collections.abc import Sequence

from jevplayer_fsm.errors import OrderFailed
from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Names
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.errands import Deed
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.offers.steps import describe_step

LEAST_MINUTES, MOST_MINUTES = 5, 20

_SEARCHES = 6  # times what one item usually takes
_BLOCKED_SECONDS = 15


class Patience:
    """With one goal. Only ticks of play count, so a kill or a reflex uses none of it up."""

    def __init__(self, bot: Bot, agenda: Agenda, goal: Goal) -> None:
        self._bot = bot
        self._agenda = agenda
        self._goal = goal
        self._reason: str | None = None
        self._ticks = 0
        self._gained_at = 0
        self._blocked_at: int | None = None
        self._carried: Counter[Names] = Counter()

    def note_menu(self, options: Sequence[Option]) -> None:
        if any(option.need <= Need.MILESTONE for option in options):
            self._blocked_at = None
        elif self._blocked_at is None:
            self._blocked_at = self._ticks

    def give_up(self, reason: str) -> None:
        self._reason = reason

    def check(self) -> None:
        """Count a tick. Raises `OrderFailed`."""
        goal = self._goal
        if reason := self._reason or (isinstance(goal, Deed) and goal.failure(self._bot)):
            raise OrderFailed(reason)
        self._ticks += 1
        if self._ticks % TICKS_PER_SECOND:
            return
        if self._blocked_at is not None and self._seconds(self._blocked_at) > _BLOCKED_SECONDS:
            raise OrderFailed(self._obstacle())
        if self._seconds(0) > goal.patience_seconds:
            raise OrderFailed("it has taken too long")
        if goal.wants:
            self._check_gains()

    def _seconds(self, since: int) -> float:
        return (self._ticks - since) / TICKS_PER_SECOND

    def _obstacle(self) -> str:
        steps = self._agenda.steps()
        if self._bot.is_shut_in:
            return "I am shut in"
        what = describe_step(self._bot, steps[0]) if steps else "that"
        return f"no action that I may take gets me {what}"

    def _check_gains(self) -> None:
        bot, steps = self._bot, self._agenda.steps()
        if any(bot.count(items) > count for items, count in self._carried.items()):
            self._gained_at = self._ticks
        self._carried = Counter({step.items: bot.count(step.items) for step in steps})
        if not steps:
            return
        usual = bot.knowledge.seconds(steps[0].items)
        minutes = round(min(max(_SEARCHES * usual / 60, LEAST_MINUTES), MOST_MINUTES))
        idle = self._seconds(self._gained_at)
        if not bot.carried.free and idle > 60:
            raise OrderFailed("my pack is full")
        if idle > 60 * minutes:
            raise OrderFailed(f"in {minutes} minutes I have not got {describe_step(bot, steps[0])}")
