"""Where to look next. Each kind of search is a few layers of cells that are worth seeing."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import Cells, around, beside, within, without
from jevplayer_fsm.worlds.crafter.moves import Keys, go_to
from jevplayer_fsm.worlds.crafter.routes import Bot, Goal

Prospect: TypeAlias = Callable[[Bot], Sequence[Cells]]
"""A cell counts once for each layer that holds it."""

_OUTING_STEPS = 100
_RETHINK = 8
_NEW_GRASS_WEIGHT = 6
"""Grass that the bot has never seen still has all its cows."""


def _beyond(bot: Bot, known: Cells) -> Cells:
    """Unseen cells that are likely to be more of the same."""
    unseen = bot.cells["unseen"]
    return within(around(around(beside(known) & unseen)) & unseen, 2, unseen)


def rock(bot: Bot) -> Sequence[Cells]:
    cells = bot.cells
    return [_beyond(bot, cells["stone"] | cells["path"] | cells["lava"])]


def land(bot: Bot) -> Sequence[Cells]:
    return [bot.cells["unseen"], _beyond(bot, bot.cells["grass"])]


def shore(bot: Bot) -> Sequence[Cells]:
    return [*land(bot), *[_beyond(bot, bot.cells["sand"])] * 2]


def pasture(bot: Bot) -> Sequence[Cells]:
    """Cows wander a little within a day, and take a few days to return where one was eaten."""
    grass = bot.cells["grass"] | _beyond(bot, bot.cells["grass"])
    stale = without(grass, bot.viewed[0] | bot.viewed[1])
    untouched = [grass & bot.cells["unseen"]] * _NEW_GRASS_WEIGHT
    return [stale, without(stale, grid.union(bot.viewed)), *untouched]


def lookout(bot: Bot, prospect: Prospect) -> Goal | None:
    return bot.flood.best_view(prospect(bot))


def explore(bot: Bot, prospect: Prospect, found: Callable[[], object]) -> Keys:
    """Go from one lookout to the next, until something is `found`."""
    start = bot.steps
    while bot.steps - start < _OUTING_STEPS and (goal := lookout(bot, prospect)):
        for key in go_to(bot, goal.cell):
            yield key
            if found():
                return
            if bot.steps % _RETHINK == 0:
                break
