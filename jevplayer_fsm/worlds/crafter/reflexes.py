"""What cannot wait for a decision."""

from collections.abc import Callable
from typing import NamedTuple

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import Direction
from jevplayer_fsm.worlds.crafter.memory import MOVES
from jevplayer_fsm.worlds.crafter.moves import Keys, neighbour, under_fire, use
from jevplayer_fsm.worlds.crafter.routes import Bot

_BLOW = 2
_LOOKAHEAD = 6


def _strike_back(bot: Bot) -> str | None:
    """A zombie keeps pace with whoever runs, but needs six steps between blows."""
    target = neighbour(bot, bot.sightings["zombie"])
    return use(bot, target) if target else None


def _dodge_arrow(bot: Bot) -> str | None:
    heading = under_fire(bot, bot.cell, 2)
    if not heading:
        return None
    if bot.facing == -heading and bot.inventory["stone"] > 2 and bot.is_free(bot.cell - heading):
        return "place_stone"
    side = grid.across(heading)
    for way in (side, -side):
        if _is_safe_step(bot, way):
            return MOVES[way]
    return None


def _flee(bot: Bot) -> str | None:
    """Every zombie that is fought lands one blow. When that would kill, run where there is room."""
    if bot.inventory["health"] > _BLOW:
        return None
    zombies, ground = bot.sightings["zombie"], bot.ground
    if not zombies & grid.within(1 << bot.cell, 2, ground):
        return None
    reach = [grid.within(zombies, 2, ground)]
    for _ in range(_LOOKAHEAD):
        reach.append(grid.within(reach[-1], 1, ground))
    ground |= bot.cells["unseen"]
    best, most = None, 0
    for way in grid.DIRECTIONS:
        if _is_safe_step(bot, way):
            free = 1 << bot.cell + way
            room = 0
            for theirs in reach:
                free = grid.without(free, theirs)
                room += free.bit_count()
                free |= grid.beside(free) & ground
            if room > most:
                best, most = way, room
    return MOVES[best] if best else None


def _is_safe_step(bot: Bot, way: Direction) -> bool:
    return bot.is_free(bot.cell + way) and not under_fire(bot, bot.cell + way, 2)


class Instinct(NamedTuple):
    name: str
    urgency: int
    key: Callable[[Bot], str | None]
    """What to press now, for as long as the danger lasts."""

    def keys(self, bot: Bot) -> Keys:
        while key := self.key(bot):
            yield key


INSTINCTS = (
    Instinct("strike_back", 3, _strike_back),
    Instinct("flee", 2, _flee),
    Instinct("dodge_arrow", 1, _dodge_arrow),
)


def is_threatened(bot: Bot) -> bool:
    return bool(bot.arrows or bot.sightings["zombie"]) and not bot.sight.asleep
