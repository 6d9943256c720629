"""The `shoot` primitive."""

import math
from collections import deque
from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.fighting import foe
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, Trial, until
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import raised
from jevplayer_fsm.worlds.minecraft.body.messages import Point
from jevplayer_fsm.worlds.minecraft.body.requests import Shoot

_DRAW_TICKS = 23  # full after 20, by the server's count
_SPEED, _DRAG, _GRAVITY = 3, 0.99, 0.05  # of an arrow, in blocks and ticks
_TRACKED_TICKS = 10  # a creature far off is listed on every fifth only
_LAG_TICKS = 2  # from a frame to the arrow that answers it
_LAST_ARROW_TICKS = 20


def shoot(avatar: Avatar, request: Shoot) -> Steps:
    pack, number = avatar.pack, request.entity
    while foe(avatar, number):
        if not (arrows := pack.count("arrow")):
            if (yield from until(lambda: not foe(avatar, number), _LAST_ARROW_TICKS)):
                return
            raise Failed("not_carried", "no arrow carried")
        yield from hands.hold(avatar, pack.find("bow"))
        avatar.controls.do("draw_bow", avatar.controls.selected)
        if not (yield from _take_aim(avatar, number)):
            return
        avatar.controls.do("stop_using")
        yield from avatar.settle()
        yield from until(lambda: pack.count("arrow") < arrows, 4)


def _take_aim(avatar: Avatar, number: int) -> Trial:
    """Follow it until the bow is full and it is in sight. False if it dies meanwhile."""
    track: deque[Point] = deque(maxlen=_TRACKED_TICKS + 1)
    for tick in range(2 * _DRAW_TICKS):
        if not (target := foe(avatar, number)):
            return False
        track.append(raised(target.thing.position, 0.6 * target.data.height))
        is_on_it = not avatar.turn_to(aim_point(avatar.eye, track))
        avatar.tread_water()
        if tick >= _DRAW_TICKS and is_on_it and avatar.creatures.is_visible(target, avatar.eye):
            return True
        yield
    raise Failed("out_of_reach", "it stays out of sight")


def aim_point(eye: Point, track: Sequence[Point]) -> Point:
    """Ahead of a mark that was at these points tick by tick, and above it for the arrow's fall."""
    (was_x, _, was_z), (x, y, z) = track[0], track[-1]
    lead = (_trajectory(eye, track[-1])[1] + _LAG_TICKS) / max(len(track) - 1, 1)
    # What rises or falls does not do so for long.
    ahead = x + (x - was_x) * lead, y, z + (z - was_z) * lead
    return raised(ahead, _trajectory(eye, ahead)[0])


def _trajectory(eye: Point, mark: Point) -> tuple[float, float]:
    """How far above a mark to aim, and the ticks that the arrow takes."""
    lift = ticks = 0.0
    for _ in range(4):
        speed_left = 1 - math.dist(eye, raised(mark, lift)) * (1 - _DRAG) / _SPEED
        ticks = math.log(max(0.1, speed_left), _DRAG)
        lift = _GRAVITY * (ticks - (1 - _DRAG**ticks) / (1 - _DRAG)) / (1 - _DRAG)
    return lift, ticks
