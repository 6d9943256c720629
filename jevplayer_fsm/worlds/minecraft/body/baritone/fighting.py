"""The `strike` and `guard` primitives."""

import math
import re

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.creatures import Creature
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import FLOOR, cell_of, raised
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.body.requests import Guard, Strike

_ARM = 3
_PATIENCE_TICKS = 80
_HAS_A_USE = re.compile(
    r"bow|crossbow|trident|flint_and_steel|ender_pearl|ender_eye|egg|snowball"
    r"|.*(bucket|_helmet|_chestplate|_leggings|_boots)"
)


def foe(avatar: Avatar, number: int) -> Creature | None:
    """The creature while there is still a fight, and None once it is dead."""
    if number in avatar.creatures.dead:
        return None
    if not (target := avatar.creatures.by_id.get(number)):
        raise Failed("gone", "it is gone")
    if avatar.creatures.is_spared(target):
        raise Failed("protected", f"the {target.name} is spared")
    return target


def strike(avatar: Avatar, request: Strike) -> Steps:
    """Between blows the bot keeps its distance, and has its shield up while it stands."""
    creatures, shield, struck_at = avatar.creatures, _Shield(avatar), avatar.ticks
    while target := foe(avatar, request.entity):
        if avatar.ticks - struck_at > _PATIENCE_TICKS:
            raise Failed("out_of_reach", "it stays out of reach")
        yield from _draw(avatar, request.weapon, target)
        position, eye = target.thing.position, avatar.eye
        chest = raised(position, min(max(eye[1] - position[1], 0), 0.9 * target.data.height))
        gap = math.dist(eye, chest) - target.data.width / 2
        is_facing = not avatar.turn_to(chest)
        is_ready = avatar.ticks - avatar.swung_at >= request.swing_ticks
        if is_ready and is_facing and gap <= _ARM and creatures.is_visible(target, eye):
            shield.hold(is_up=False)
            avatar.controls.do("attack", request.entity)
            struck_at = avatar.swung_at = avatar.ticks
        closest = _ARM - 0.6 if is_ready else request.spacing + 0.3
        advances = is_facing and request.chase and gap > closest and _can_step(avatar, chest, 1)
        retreats = not advances and gap < request.spacing and _can_retreat(avatar, chest)
        shield.hold(is_up=not (advances or retreats or struck_at == avatar.ticks))
        jumps = avatar.is_swimming or ((advances or retreats) and avatar.frame.blocked)
        avatar.controls.hold(
            advances and "MOVE_FORWARD",
            advances and request.sprint and "SPRINT",
            is_facing and retreats and "MOVE_BACK",
            jumps and "JUMP",
        )
        yield


def guard(avatar: Avatar, request: Guard) -> Steps:
    creatures, shield = avatar.creatures, _Shield(avatar)
    if request.entity not in creatures.by_id:
        raise Failed("gone", "it is gone")
    yield from _free_the_button(avatar)
    while (target := creatures.by_id.get(request.entity)) and not target.is_dead:
        legs = raised(target.thing.position, target.data.height / 4)
        avatar.turn_to(target.eyes if request.stare else legs)
        avatar.tread_water()
        shield.hold(is_up=True)
        yield


class _Shield:
    """The end of the primitive lowers it."""

    def __init__(self, avatar: Avatar) -> None:
        self._avatar = avatar
        self._raised_by: int | None = None
        """The number of the line that asked for it."""

    def hold(self, *, is_up: bool) -> None:
        avatar, controls, line = self._avatar, self._avatar.controls, self._raised_by
        if is_up and "shield" in avatar.pack.carried.worn and not _has_use(avatar, avatar.held):
            # An axe knocks it down.
            if line is None or (avatar.frame.done >= line and not avatar.frame.using):
                controls.do("raise_shield")
                self._raised_by = controls.awaited
        elif line is not None:
            controls.do("stop_using")
            self._raised_by = None


def _has_use(avatar: Avatar, item: str | None) -> bool:
    """The button that raises the shield would use such a thing in the main hand first."""
    return item in avatar.data.catalogue.foods or bool(_HAS_A_USE.fullmatch(item or ""))


def _free_the_button(avatar: Avatar) -> Steps:
    """Hold something that has no use, by choice what is in the hand already."""
    pack = avatar.pack
    names = {slot: item.name if (item := pack.at(slot)) else None for slot in pack.hotbar}
    slots = [slot for slot, name in names.items() if not _has_use(avatar, name)]
    if slots and "shield" in pack.carried.worn:
        yield from hands.hold(avatar, max(slots, key=lambda slot: names[slot] == avatar.held))


def _draw(avatar: Avatar, weapon: str | None, target: Creature) -> Steps:
    if weapon and weapon.endswith("_sword") and avatar.creatures.stands_by_spared(target):
        yield from hands.hold_no_tool(avatar)
    elif weapon and avatar.pack.count(weapon):
        yield from hands.hold(avatar, avatar.pack.find(weapon))
    else:
        yield from _free_the_button(avatar)


def _can_step(avatar: Avatar, towards: Point, way: int) -> bool:
    """Whether a step forward (1) or back (-1) ends on safe ground."""
    ahead = (_cell_ahead(avatar, towards, way * far) for far in (0.6, 1.2))
    return all(avatar.terrain.landing(*cell, 2) is not None for cell in ahead)


def _can_retreat(avatar: Avatar, threat: Point) -> bool:
    """Not to where a blow would knock the bot into lava or down a drop."""
    for far in (2, 3):
        cell = _cell_ahead(avatar, threat, -far)
        if avatar.terrain.kind(*cell) in FLOOR:
            break
        if avatar.terrain.landing(*cell, 5) is None:
            return False
    return _can_step(avatar, threat, -1)


def _cell_ahead(avatar: Avatar, towards: Point, far: float) -> Cell:
    x, y, z = avatar.position
    scale = far / (math.dist((x, z), towards[::2]) or 1)
    return cell_of((x + (towards[0] - x) * scale, y + 0.1, z + (towards[2] - z) * scale))
