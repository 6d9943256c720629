"""Crafter as a `World`."""

import asyncio
import gc
from collections.abc import Callable, Mapping, Sequence
from functools import partial

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.protocols.world import (
    WAITING,
    Condition,
    Option,
    Reflex,
    Skill,
    Snapshot,
    Traits,
    View,
    World,
    WorldContext,
)
from jevplayer_fsm.text import unknown
from jevplayer_fsm.worlds.crafter import aims, grid, looks, reflexes, situation, skills
from jevplayer_fsm.worlds.crafter.menu import menu
from jevplayer_fsm.worlds.crafter.moves import Keys
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import ACHIEVEMENTS, STEPS_PER_SECOND
from jevplayer_fsm.worlds.crafter.sight import Playable

_TRAITS = Traits(
    ticks_per_second=STEPS_PER_SECOND,
    turn_based=True,
    respawns=False,
    milestones=ACHIEVEMENTS,
    legend=looks.LEGEND,
    actions=aims.ACTIONS,
)
_REFLEX_SECONDS = 10


def _generate(seed: int) -> Playable:
    # Crafter and numpy are slow to load and large, and an idle service needs neither.
    from jevplayer_fsm.worlds.crafter.game import Game

    game = Game(seed)
    gc.collect()  # those imports make a full collection due, and it would land in a tick
    return game


class CrafterWorld(World):
    def __init__(self, context: WorldContext) -> None:
        if context.until is not None and context.until not in ACHIEVEMENTS:
            raise InputError(unknown("Crafter milestone", context.until, ACHIEVEMENTS))
        self._context = context
        self._alarms = situation.Alarms()
        self._key = "noop"
        self._pressed: str | None = None
        """The key of a step whose outcome has not been looked at yet."""

    @property
    def traits(self) -> Traits:
        return _TRAITS

    async def open(self) -> None:
        self.start(await asyncio.to_thread(_generate, self._context.seed))

    def start(self, game: Playable) -> None:
        self._game = game
        self._bot = Bot(game.look(), self._context.meter.search)
        self._snapshot = self._take_snapshot("")

    def sense(self) -> Snapshot:
        if self._pressed is not None:
            bot, earlier = self._bot, self._bot.sight
            bot.update(self._pressed, self._game.look())
            self._pressed = None
            self._alarms.update(bot)
            cause = "" if bot.inventory["health"] else situation.cause_of_death(bot, earlier)
            self._snapshot = self._take_snapshot(cause)
        return self._snapshot

    def _take_snapshot(self, cause_of_death: str) -> Snapshot:
        bot = self._bot
        condition = Condition.OVER if self._game.over else Condition.ALIVE
        return Snapshot(
            position=grid.position(bot.cell),
            inventory=bot.belongings,
            milestones=bot.achieved,
            milestone=bot.goal,
            situation=self._alarms.latest,
            condition=Condition.DEAD if cause_of_death else condition,
            cause=cause_of_death,
        )

    def reflexes(self) -> Sequence[Reflex]:
        if not reflexes.is_threatened(self._bot):
            return ()
        return [
            Reflex(
                name=instinct.name,
                urgency=instinct.urgency,
                limit_seconds=_REFLEX_SECONDS,
                skill=partial(self._perform, partial(instinct.keys, self._bot)),
            )
            for instinct in reflexes.INSTINCTS
            if instinct.key(self._bot)
        ]

    def advance(self) -> None:
        self._game.step(self._key)
        self._pressed, self._key = self._key, "noop"

    def menu(self, running: str | None) -> Sequence[Option]:
        self.sense()
        return menu(self._bot, running, self._perform)

    def describe(self) -> Mapping[str, object]:
        self.sense()
        return situation.describe(self._bot)

    def unstick(self) -> Skill:
        return self._perform(partial(skills.step_aside, self._bot))

    def release(self) -> None:
        self._key = "noop"

    def view(self) -> View:
        return looks.view(self._bot.sight, self._bot.achieved)

    def glimpse(self) -> Callable[[], View]:
        return partial(looks.view, self._bot.sight, self._bot.achieved)

    def picture(self) -> bytes | None:
        return self._game.picture()

    def _perform(self, routine: Callable[[], Keys]) -> Skill:
        for self._key in routine():
            # Life at home goes nowhere, and yet is no stall.
            yield WAITING if self._key == "noop" or self._bot.is_at_home else None
