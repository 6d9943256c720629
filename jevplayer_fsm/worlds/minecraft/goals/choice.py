"""Which goal next: those that are open to choice, and the pick among them."""

from collections.abc import Callable, Sequence
from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Option, Skill
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import CRAFT, TUNNEL, listed
from jevplayer_fsm.worlds.minecraft.planner import PlanStep, is_crafting, is_ore

_MOST_RIVALS = 3
_SETTLED_TICKS = 120 * TICKS_PER_SECOND  # no other goal is offered, so that the bot cannot dither
_KEPT_TICKS = 600 * TICKS_PER_SECOND


class Choice:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._picked: Goal | None = None
        self._picked_at = 0
        self._passed_over: dict[Goal, int] = {}  # until which tick

    def picked(self, ahead: Sequence[Goal]) -> Goal | None:
        is_kept = self._bot.tick < self._picked_at + _KEPT_TICKS
        return self._picked if is_kept and self._picked in ahead else None

    def is_passed_over(self, goal: Goal) -> bool:
        return self._bot.tick < self._passed_over.get(goal, 0)

    def rivals(self, current: Goal, open_goals: Sequence[Goal]) -> list[Goal]:
        """The goals that could be worked on in its place."""
        if current is self._picked and self._bot.tick < self._picked_at + _SETTLED_TICKS:
            return []
        return [goal for goal in open_goals if goal is not current][:_MOST_RIVALS]

    def option(self, rival: Goal, option: Option, open_goals: Sequence[Goal]) -> Option:
        """A rival's work. To begin it is to pick that goal, and to pass over those before it."""
        before = open_goals[: open_goals.index(rival)]
        left = [it.text for it in before if it.serves is not rival and not it.can_wait(self._bot)]
        # Among optional goals only the order is at stake.
        without = f", going without {listed(left)}" if left and not rival.is_optional else ""
        return replace(
            option,
            cost=option.cost + without,
            rating=ratings.OTHER_GOAL - 1 / option.rating,  # its options keep their order
            skill=partial(self._begin, rival, before, option.skill),
            goal=rival.text,
        )

    def _begin(self, goal: Goal, before: Sequence[Goal], skill: Callable[[], Skill]) -> Skill:
        self._picked, self._picked_at = goal, self._bot.tick
        self._passed_over |= dict.fromkeys(before, self._bot.tick + _KEPT_TICKS)
        self._passed_over.pop(goal, None)
        yield from skill()


def own_name(name: str, rival: Goal, steps: Sequence[PlanStep], current: Sequence[PlanStep]) -> str:
    """For a rival's option whose name is on the menu. It is left as it is if the work is the same.

    What is crafted for one goal uses up what another could be made of, and a tunnel for gold runs
    at another level than one for iron.
    """
    if name == CRAFT and is_crafting(steps):
        return f"craft_{rival.name}"
    if name == TUNNEL and not rival.is_optional:
        sought = game.RAW_IRON.union(*(step.items for step in current))
        if any(sought.isdisjoint(step.items) for step in steps[:1] if is_ore(step)):
            return f"{TUNNEL}_for_{rival.name}"
    return name
