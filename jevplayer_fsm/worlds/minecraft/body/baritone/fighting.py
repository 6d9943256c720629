"""The `strike` primitive."""

import math

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.creatures import Creature
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import cell_of, raised
from jevplayer_fsm.worlds.minecraft.body.messages import Point
from jevplayer_fsm.worlds.minecraft.body.requests import Strike

_ARM = 3
_PATIENCE_TICKS = 80


def strike(avatar: Avatar, request: Strike) -> Steps:
    creatures, struck_at = avatar.creatures, avatar.ticks
    while target := creatures.by_id.get(request.entity):
        if target.is_dead:
            return
        if avatar.ticks - struck_at > _PATIENCE_TICKS:
            raise Failed("out_of_reach", "it stays out of reach")
        if creatures.is_spared(target):
            raise Failed("protected", f"the {target.name} is spared")
        yield from _draw(avatar, request.weapon, target)
        position, eye = target.thing.position, avatar.eye
        chest = raised(position, min(max(eye[1] - position[1], 0), 0.9 * target.data.height))
        gap = math.dist(eye, chest) - target.data.width / 2
        is_facing = not avatar.turn_to(chest)
        is_ready = avatar.ticks - avatar.swung_at >= request.swing_ticks
        if is_ready and is_facing and gap <= _ARM and creatures.is_visible(target, eye):
            avatar.controls.do("attack", request.entity)
            struck_at = avatar.swung_at = avatar.ticks
        closest = _ARM - 0.6 if is_ready else request.spacing + 0.3
        advances = is_facing and request.chase and gap > closest and _can_step(avatar, chest, 1)
        retreats = not advances and gap < request.spacing and _can_step(avatar, chest, -1)
        jumps = avatar.is_swimming or ((advances or retreats) and avatar.frame.blocked)
        avatar.controls.hold(
            advances and "MOVE_FORWARD",
            advances and request.sprint and "SPRINT",
            is_facing and retreats and "MOVE_BACK",
            jumps and "JUMP",
        )
        yield
    raise Failed("gone", "it is gone")


def _draw(avatar: Avatar, weapon: str | None, target: Creature) -> Steps:
    if weapon and weapon.endswith("_sword") and avatar.creatures.stands_by_spared(target):
        yield from hands.hold_no_tool(avatar)
    elif weapon and avatar.pack.count(weapon):
        yield from hands.hold(avatar, avatar.pack.find(weapon))


def _can_step(avatar: Avatar, towards: Point, way: int) -> bool:
    """Whether a step forward (1) or back (-1) ends on safe ground."""
    x, y, z = avatar.position
    scale = way / (math.dist((x, z), towards[::2]) or 1)
    dx, dz = (towards[0] - x) * scale, (towards[2] - z) * scale
    ahead = (cell_of((x + dx * far, y + 0.1, z + dz * far)) for far in (0.6, 1.2))
    return all(avatar.terrain.landing(*cell, 2) is not None for cell in ahead)
