"""Traces an arrow or a fireball back to where it may have been fired.

A shot is first listed up to five ticks into its flight, and the list does not say whose it is.
"""

import math

from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Thing
from jevplayer_fsm.worlds.minecraft.body.messages import Point

MUZZLE_RANGE = 6  # a ghast's fireball appears 4 blocks before it

_UNSEEN_TICKS = 6
_AT_REST = 0.02  # blocks a tick
_FLIGHT_TICKS, _TICKS_PER_BLOCK = 10, 0.9  # of a fireball, which is the slowest


def is_coming(name: str, thing: Thing, to: Point) -> bool:
    """Whether it is a shot that flies that way, as seen from above."""
    if not name.endswith(("arrow", "fireball", "trident")):
        return False
    (dx, dz), way = thing.velocity[::2], (to[0] - thing.position[0], to[2] - thing.position[2])
    is_headed_there = dx * way[0] + dz * way[1] >= 0.9 * math.hypot(dx, dz) * math.hypot(*way)
    return is_headed_there and math.hypot(*thing.velocity) > _AT_REST


def gap_to_trail(shot: Thing, point: Point) -> float:
    """How near to the point the shot has been."""
    (x, y, z), (dx, dy, dz) = shot.position, shot.velocity
    trail = ((x - dx * ago, y - dy * ago, z - dz * ago) for ago in range(_UNSEEN_TICKS + 1))
    return min(math.dist(point, place) for place in trail)


def flight_ticks(distance: float) -> float:
    return _FLIGHT_TICKS + _TICKS_PER_BLOCK * distance
