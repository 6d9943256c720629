"""Taking things in hand, and using them: place, eat, sleep."""

import math
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.task import ANSWER_TICKS, Failed, Steps, expect
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    FACES,
    FLOOR,
    REACH,
    centre_of,
    raised,
)
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.body.requests import Eat, Sleep

VERDICT_TICKS = 2
"""The game shows a dig or a new block at once, and takes it back if its server disagrees."""

_SIDES = dict(zip(FACES, ("UP", "EAST", "WEST", "SOUTH", "NORTH", "DOWN"), strict=True))


class Face(NamedTuple):
    cell: Cell
    outward: Cell

    @property
    def point(self) -> Point:
        (x, y, z), (dx, dy, dz) = centre_of(self.cell), self.outward
        return x + dx / 2, y + dy / 2, z + dz / 2

    def beside_middle(self, across: float, along: float) -> Point:
        (x, y, z), (dx, dy, dz) = self.point, self.outward
        return (
            x + across * dy + along * dz,
            y + across * dz + along * dx,
            z + across * dx + along * dy,
        )

    def is_turned_to(self, eye: Point) -> bool:
        return sum((eye[axis] - self.point[axis]) * self.outward[axis] for axis in range(3)) > 0


def hold(avatar: Avatar, slot: int) -> Steps:
    pack, item = avatar.pack, avatar.pack.at(slot)
    if item and slot not in pack.hotbar:
        spot = _plain_spot(avatar) or pack.hotbar[-1]
        avatar.controls.do("click", pack.window.id, slot, spot - pack.hotbar[0], "swap")
        yield from avatar.settle()
        yield from expect(lambda: pack.at(spot) == item, f"the {item.name} did not come to hand")
        slot = spot
    avatar.controls.select(slot - pack.hotbar[0])
    if (name := item.name if item else None) != avatar.held:
        # Taking another kind of item in hand weakens the next blow, just as a swing does.
        avatar.held, avatar.swung_at = name, avatar.ticks + 1


def hold_no_tool(avatar: Avatar) -> Steps:
    pack = avatar.pack
    plain = (slot for slot, item in pack.items.items() if item.uses is None)
    if slot := _plain_spot(avatar) or next(plain, None):
        yield from hold(avatar, slot)


def _plain_spot(avatar: Avatar) -> int | None:
    """A slot of the hotbar with no tool in it, by choice an empty one."""
    pack = avatar.pack
    spots = [slot for slot in pack.hotbar if not (it := pack.at(slot)) or it.uses is None]
    return min(spots, key=lambda slot: bool(pack.at(slot)), default=None)


def check_reach(avatar: Avatar, cell: Cell) -> None:
    if math.dist(avatar.eye, centre_of(cell)) > REACH + 1:
        raise Failed("out_of_reach", "out of reach")


def check_unguarded(avatar: Avatar, cell: Cell) -> None:
    if avatar.grounds.is_guarded(cell):
        raise Failed("protected", "that place is protected")


def click(avatar: Avatar, face: Face, *, opens: bool = False) -> None:
    avatar.controls.do("use_block", *face.cell, _SIDES[face.outward], *face.point, opens)


def use(avatar: Avatar, cell: Cell, *, opens: bool = False) -> Steps:
    """Right-click a table, a door or the like. If it has gone, a block in hand would be placed."""
    check_reach(avatar, cell)
    yield from avatar.face(centre_of(cell))
    block = avatar.terrain.at(*cell)
    if not ("opens" in block.data.traits or block.name.endswith("_bed")):
        raise Failed("gone", "it is gone")
    faces = (Face(cell, outward) for outward in FACES)
    click(avatar, min(faces, key=lambda face: math.dist(face.point, avatar.eye)), opens=opens)


def supports_of(avatar: Avatar, cell: Cell) -> list[Face]:
    """What a block in this cell can be placed against, the floor first."""
    x, y, z = cell
    faces = {Face((x - dx, y - dy, z - dz), (dx, dy, dz)) for dx, dy, dz in FACES}
    blocks = {face: avatar.terrain.at(*face.cell) for face in faces}
    solid = (
        face for face, it in blocks.items() if it.kind in FLOOR and "opens" not in it.data.traits
    )
    return sorted(solid, key=lambda face: FACES.index(face.outward))


def aim_to_place(avatar: Avatar, cell: Cell) -> Face:
    check_unguarded(avatar, cell)
    if not (supports := supports_of(avatar, cell)):
        raise Failed("no_room", "nothing to place it against")
    check_reach(avatar, supports[0].cell)
    return supports[0]


def place_held(avatar: Avatar, cell: Cell, support: Face) -> Steps:
    """The head turns while the game answers, since a wall may have to be up before a monster is."""
    terrain, before = avatar.terrain, avatar.terrain.at(*cell)
    avatar.grounds.claim(cell, avatar.held or "")
    click(avatar, support)
    stood = 0
    for _ in range(ANSWER_TICKS // 2):
        avatar.turn_to(support.point)
        yield
        stood = stood + 1 if terrain.at(*cell) is not before and not terrain.is_empty(cell) else 0
        if stood > VERDICT_TICKS:
            return
    raise Failed("refused", "the game refused the block")


def eat(avatar: Avatar, request: Eat) -> Steps:
    pack, item = avatar.pack, request.item
    food, count = avatar.frame.food, pack.count(item)
    avatar.tread_water()
    yield from hold(avatar, pack.find(item))
    if _might_use_something_else(avatar):
        yield from avatar.face(raised(avatar.eye, 1))
    avatar.controls.do("use_item")
    yield from avatar.settle()
    yield from expect(
        lambda: avatar.frame.food > food or pack.count(item) < count, f"the {item} was not eaten"
    )


def _might_use_something_else(avatar: Avatar) -> bool:
    """The key that eats also opens a door, plants a field or feeds a cow that it points at."""
    target, near = avatar.frame.target, avatar.creatures.by_id.values()
    is_made = target is not None and avatar.terrain.at(*target).origin == "made"
    return is_made or any(it.data.group in (None, "animals") and it.distance < REACH for it in near)


def sleep(avatar: Avatar, request: Sleep) -> Steps:
    yield from use(avatar, request.cell)
    try:
        yield from expect(lambda: avatar.frame.sleeping, "the bed cannot be slept in now")
        while avatar.frame.sleeping:
            yield
    finally:
        avatar.controls.do("wake")
