"""Short moves by Baritone's keys, for where it would find no route or not be exact enough.

A key takes effect up to two ticks after the frame that it answers, so each move brakes early.
"""

import math

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, Trial
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import FLOOR, PASSABLE, WATER, centre_of
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Dash

_LEVEL_GAZE = 10  # degrees down
_CENTRED = 0.18  # a player is then clear of the cells around
_COASTING = 4  # blocks that a speed of one a tick still carries, once the key is up
_STEP_TICKS = 50
_CROUCH_WITHIN = 0.9


def _gap(avatar: Avatar, x: int, z: int) -> float:
    return math.dist(avatar.position[::2], (x + 0.5, z + 0.5))


def _speed(avatar: Avatar) -> float:
    return math.hypot(*avatar.frame.me.velocity[::2])


def _head_for(avatar: Avatar, x: int, z: int) -> bool:
    """Turn that way, and say whether a step forward now leads there."""
    left = avatar.turn_to(centre_of((x, 0, z)), _LEVEL_GAZE)
    avatar.controls.is_aiming = False
    return left < 20


def approach(avatar: Avatar, x: int, z: int) -> Trial:
    """Shuffle to the middle of a column. The last of it is done in taps, each left to die down."""
    hold = avatar.controls.hold
    for _ in range(12):
        avatar.tread_water()
        for _ in range(6):
            is_still = avatar.frame.done >= avatar.controls.awaited and _speed(avatar) < 0.02
            if is_still or avatar.is_swimming:
                break
            yield
        if (gap := _gap(avatar, x, z)) <= _CENTRED:
            return True
        while not _head_for(avatar, x, z):
            yield
        # A tick of sneaking comes to 0.065 blocks, and one of swimming to 0.1.
        for _ in range(max(1, round(gap / (0.1 if avatar.is_swimming else 0.075)))):
            hold("MOVE_FORWARD", "JUMP" if avatar.is_swimming else "SNEAK")
            yield
        avatar.tread_water()
        yield from avatar.settle()
    return _gap(avatar, x, z) <= _CENTRED + 0.1


def centre(avatar: Avatar, request: Centre) -> Steps:
    yield from avatar.land(20)
    if not (yield from approach(avatar, *avatar.feet[::2])):
        raise Failed("no_route", "pushed off the spot")


def dash(avatar: Avatar, request: Dash) -> Steps:
    """It turns at once, since a smooth turn would cost another wound in lava."""
    x, y, z = request.cell
    while (gap := _gap(avatar, x, z)) > 0.3 or avatar.position[1] < y - 0.2:
        if gap > 0.2:
            yaw, _ = avatar.heading_to(centre_of(request.cell))
            avatar.controls.turn(yaw, _LEVEL_GAZE, at_once=True)
        goes = gap > max(0.2, _speed(avatar) * _COASTING)
        jumps = avatar.is_swimming or avatar.position[1] < y - 0.2 or avatar.frame.blocked
        avatar.controls.hold(goes and "MOVE_FORWARD", jumps and "JUMP")
        yield


def step(avatar: Avatar, cell: Cell, *, crouches: bool) -> Trial:
    """Walk, jump, drop or swim into a cell next to the bot's. One who crouches cannot overshoot."""
    x, y, z = cell
    for tick in range(_STEP_TICKS):
        gap, rise = _gap(avatar, x, z), y - avatar.position[1]
        swims, stands = avatar.is_swimming, avatar.frame.on_ground
        is_level = -1.3 < rise < 0.4 if swims else abs(rise) < 0.6 and stands
        if is_level and gap < (0.5 if swims else 0.4):
            avatar.tread_water()
            return True
        if gap > 2.5 or (rise > 1.6 and stands) or not _is_still_safe(avatar, cell):
            break
        is_needed = gap > 0.15 + _speed(avatar) * _COASTING or rise > 0.3 or avatar.frame.blocked
        goes = gap > 0.15 and _head_for(avatar, x, z) and is_needed
        is_stuck = tick > 10 and rise > -0.3 and avatar.frame.blocked
        jumps = swims or (gap < 1.3 and rise > 0.6) or is_stuck
        sneaks = crouches and not swims and gap < _CROUCH_WITHIN
        avatar.controls.hold(goes and "MOVE_FORWARD", jumps and "JUMP", sneaks and "SNEAK")
        yield
    avatar.tread_water()
    return False


def _is_still_safe(avatar: Avatar, cell: Cell) -> bool:
    """The world may have changed since the search."""
    x, y, z = cell
    floor, legs, head = (avatar.terrain.kind(x, y + up, z) for up in (-1, 0, 1))
    return (legs == WATER or floor in FLOOR) and legs in PASSABLE and head in PASSABLE
