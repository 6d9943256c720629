"""Carries out the owner's orders, by putting their goals first on the agenda."""

from collections.abc import Callable, Generator, Mapping, Sequence

from jevplayer_fsm.protocols.orders import Order, Servant, Task
from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.clock import time_of_day
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.errands import STANDBY, Deed, Errand, place
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.offers.menu import words
from jevplayer_fsm.worlds.minecraft.offers.steps import describe_step
from jevplayer_fsm.worlds.minecraft.orders.meanings import meanings
from jevplayer_fsm.worlds.minecraft.orders.owners import Owners
from jevplayer_fsm.worlds.minecraft.orders.patience import Patience
from jevplayer_fsm.worlds.minecraft.orders.reading import MANUAL, Reader, Reading
from jevplayer_fsm.worlds.minecraft.whispers import Whispers

_STARVING = 6  # it can no longer run
_ALWAYS = ("hold", "eat")


class MinecraftServant(Servant):
    manual = MANUAL

    def __init__(
        self,
        bot: Bot,
        agenda: Agenda,
        owners: Owners,
        whispers: Whispers,
        on_change: Callable[[], None],
    ) -> None:
        """`on_change` is called when the order in hand, the home or a protected place changes."""
        self._bot = bot
        self._agenda = agenda
        self._owners = owners
        self._reader = Reader(bot, owners)
        self._whispers = whispers
        self._on_change = on_change
        self.in_hand: Order | None = None
        self._goal: Goal | None = None
        self._patience: Patience | None = None

    # Reading

    def read(self, order: Order) -> Task | None:
        reading = self._reader.read(order)
        return reading and _Task(self, reading, order.by)

    def meanings(self, order: Order) -> Mapping[str, str]:
        can_bring = self._owners.can_find(order.by)
        return meanings(self._bot.knowledge, order.text, can_bring=can_bring)

    def unfinished(self) -> Order | None:
        return self.in_hand

    # What to work on

    def take(self, order: Order | None, goal: Goal | None) -> None:
        self.in_hand, self._goal = order, goal
        self._patience = Patience(self._bot, self._agenda, goal) if goal else None
        self._agenda.put_first(goal)
        self._on_change()

    def apply(self, rule: Callable[[], None]) -> None:
        rule()
        self._on_change()

    def stand_by(self, order: Order | None) -> None:
        self.take(order, STANDBY)

    def play_on(self) -> None:
        self.take(None, None)

    def abandon(self, reason: str) -> None:
        if self._patience:
            self._patience.give_up(reason)

    def advance(self, order: Order, errand: Errand) -> str | None:
        """Go on to the errand's next goal if this one is met. Returns its report at the end."""
        while self._goal is None or self._goal.is_met(self._bot):
            try:
                self.take(order, next(errand))
            except StopIteration as end:
                return str(end.value)
        assert self._patience
        self._patience.check()
        return None

    def narrow(self, options: Sequence[Option]) -> list[Option]:
        """Under an order, the menu holds what serves it and what keeps the bot alive."""
        if (goal := self._goal) is None or self._patience is None:
            return list(options)
        is_starving = self._bot.senses.food <= _STARVING
        kept = [option for option in options if _fits(option, goal, is_starving)]
        self._patience.note_menu(kept)
        return kept

    # Talking

    def whereabouts(self) -> str:
        bot, goal, steps = self._bot, self._agenda.current, self._agenda.steps()
        dimension = bot.senses.dimension
        where = f"{place(bot.feet)} in the {words(dimension).removeprefix('the ')}"
        own = "waiting" if self._goal else f"playing, for {goal.text}"
        task = self.in_hand.text if self.in_hand else own
        step = describe_step(bot, steps[0]) if steps else goal.text
        state = f"{time_of_day(bot.senses.time)}, health {bot.senses.health:.0f}"
        return f"At {where}, {state}. Task: {task}. Next: {step}."

    def tell(self, by: str, text: str) -> None:
        if name := self._owners.to_answer(by):
            self._whispers.say(name, text)


def _fits(option: Option, goal: Goal, is_starving: bool) -> bool:
    if option.name == "wear_armour":  # the piece may be meant for the owner
        return False
    if option.need is Need.FOOD and is_starving:
        return True
    if option.need <= Need.HEALTH or option.name in _ALWAYS:
        return option.name != "eat" or option.need is not Need.SPARE
    if isinstance(goal, Deed):
        return option.name == goal.action
    is_work = option.need in (Need.FOOD, Need.MILESTONE) or option.name == "place_torch"
    return is_work and goal is not STANDBY


class _Task(Task):
    def __init__(self, servant: MinecraftServant, reading: Reading, by: str) -> None:
        self._servant = servant
        self._work = reading.work
        self.order = Order(reading.text, by)
        self.reply = reading.reply
        self.is_rule = not isinstance(reading.work, Generator)

    def begin(self) -> None:
        if isinstance(self._work, Generator):
            self._servant.take(self.order, next(self._work))
        else:
            self._servant.apply(self._work)

    def result(self) -> str | None:
        assert isinstance(self._work, Generator)
        return self._servant.advance(self.order, self._work)
