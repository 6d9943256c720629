"""Where a walk may end. Estimates are above the true cost, as a detour beats a long search."""

import math
from collections.abc import Callable
from typing import NamedTuple, assert_never

from jevplayer_fsm.worlds.minecraft.body import requests as to
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    EYE_HEIGHT,
    OPEN,
    REACH,
    WATER,
    Terrain,
    centre_of,
)
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_WALK, _TUNNEL, _CLIMB = 1.6, 6, 8


class Goal(NamedTuple):
    estimate: Callable[[Cell], float]
    is_met: Callable[[Cell], bool]


def goal_for(avatar: Avatar, destination: to.Destination) -> Goal:
    terrain = avatar.terrain
    x, y, z = cell = getattr(destination, "cell", avatar.feet)
    pace = _TUNNEL / 2 if terrain.cover(*cell) > 3 else _WALK

    def across(at: Cell) -> float:
        return math.hypot(at[0] - x, at[2] - z)

    def towards(at: Cell) -> float:
        return (across(at) + 1.5 * abs(at[1] - y)) * pace

    def is_dry(at: Cell) -> bool:
        return terrain.kind(*at) != WATER

    match destination:
        case to.Near(_, within):
            return Goal(towards, lambda at: math.dist(at, cell) <= within)
        case to.Column(_, within):
            return Goal(lambda at: across(at) * _WALK, lambda at: across(at) <= within)
        case to.Tunnel():
            return Goal(
                lambda at: (across(at) + abs(at[1] - y)) * _TUNNEL,
                lambda at: across(at) == 0 and abs(at[1] - y) <= 1,
            )
        case to.Reach(_, within):
            return Goal(towards, lambda at: _can_touch(terrain, at, cell, within))
        case to.Below(level):
            return Goal(
                lambda at: max(0, at[1] - level) * _TUNNEL, lambda at: at[1] <= level and is_dry(at)
            )
        case to.Away(cells, distance):
            return _away_from(cells, distance)
        case to.Surface():
            return Goal(
                lambda at: terrain.cover(*at) * _CLIMB,
                lambda at: terrain.cover(*at) == 0 and at[1] >= y,
            )
        case to.Air():
            return Goal(lambda at: (y - at[1]) * _WALK, lambda at: _is_airy(terrain, at))
        case to.Land():
            return Goal(lambda _: 0, is_dry)
        case to.Wild():
            return Goal(lambda _: 0, lambda at: is_dry(at) and avatar.grounds.has_room(at))
    assert_never(destination)


def _away_from(cells: tuple[Cell, ...], distance: float) -> Goal:
    def lacking(at: Cell) -> float:
        return max([0, *(distance - math.dist(at, cell) for cell in cells)])

    return Goal(lambda at: lacking(at) * 2 * _WALK, lambda at: not lacking(at))


def _is_airy(terrain: Terrain, at: Cell) -> bool:
    """A cell that is dug beside water fills with it."""
    head = at[0], at[1] + 1, at[2]
    return terrain.kind(*head) in OPEN or not terrain.holds_back_water(*head)


def _can_touch(terrain: Terrain, at: Cell, cell: Cell, within: float) -> bool:
    flat, rise = math.dist(at[::2], cell[::2]), cell[1] - at[1]
    if flat > REACH or (flat == 0 and rise in (0, 1)):
        return False
    # A cell that is still to be dug has no view yet, but it will have one of its neighbours.
    if (flat == 0 and rise in (-1, 2)) or (flat == 1 and rise in (0, 1)):
        return True
    eye = at[0] + 0.5, at[1] + EYE_HEIGHT, at[2] + 0.5
    return (
        flat <= within
        and terrain.kind(*at) != WATER
        and terrain.at(at[0], at[1] + 1, at[2]).opacity < 1
        and math.dist(eye, centre_of(cell)) <= REACH - 0.3
        and bool(terrain.handles(eye, cell))
    )
