"""The primitives that fill and empty buckets, and light fires.

The game finds a bucket's target by a ray along the gaze, so each looks for a point that makes the
ray end in the right cell.
"""

import math
from collections.abc import Callable, Iterator
from itertools import product

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.digging import break_block
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, expect, pause
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import REACH, between, cell_of
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.body.requests import Ignite, Pour, Scoop

_AROUND = sorted(product(range(-3, 4), repeat=3), key=lambda step: math.hypot(*step))
_SPREAD = tuple(product((0, -0.3, 0.3), repeat=2))
_LEEWAY = ((-0.1, 0), (0.1, 0), (0, -0.1), (0, 0.1))  # the bot may drift before the click lands
_SURFACE = 0.8  # of a cell's height, which is still under the liquid's top


def scoop(avatar: Avatar, request: Scoop) -> Steps:
    pack, filled = avatar.pack, f"{request.liquid}_bucket"
    slot, before = pack.find("bucket"), pack.count(filled)
    if pack.count_at(slot) > 1 and not pack.carried.free:
        raise Failed("no_room", "the pack is full")
    yield from _use_towards(avatar, slot, lambda: _aim_at_source(avatar, request))
    yield from _confirm(lambda: pack.count(filled) > before, "the bucket stayed empty")


def pour(avatar: Avatar, request: Pour) -> Steps:
    pack, cell, item = avatar.pack, request.cell, request.item
    hands.check_unguarded(avatar, cell)
    if avatar.terrain.is_overgrown(cell):
        yield from break_block(avatar, cell)
    before = pack.count(item)
    yield from _use_towards(avatar, pack.find(item), lambda: _aim_at_support(avatar, cell))
    yield from _confirm(lambda: pack.count(item) < before, "the bucket stayed full")


def ignite(avatar: Avatar, request: Ignite) -> Steps:
    x, y, z = cell = request.cell
    floor = hands.Face((x, y - 1, z), (0, 1, 0))
    hands.check_unguarded(avatar, cell)
    avatar.tread_water()
    yield from hands.hold(avatar, avatar.pack.find("flint_and_steel"))
    hands.check_reach(avatar, floor.cell)
    yield from avatar.face(floor.point)
    before = avatar.terrain.at(*cell)
    hands.click(avatar, floor)
    yield from _confirm(lambda: avatar.terrain.at(*cell) is not before, "nothing caught fire")


def _confirm(has_worked: Callable[[], bool], otherwise: str) -> Steps:
    """The game shows the outcome at once, and takes it back if its server disagrees."""
    yield from expect(has_worked, otherwise)
    yield from pause(hands.VERDICT_TICKS)
    if not has_worked():
        raise Failed("refused", otherwise)


def _use_towards(avatar: Avatar, slot: int, aim: Callable[[], Point]) -> Steps:
    avatar.tread_water()
    yield from hands.hold(avatar, slot)
    yield from avatar.face(aim())
    yield from avatar.settle()
    yield from avatar.face(aim())  # a current may have moved the bot meanwhile
    avatar.controls.do("use_once")


def _aim_at_source(avatar: Avatar, request: Scoop) -> Point:
    for dx, dy, dz in _AROUND:
        x, y, z = cell = request.cell[0] + dx, request.cell[1] + dy, request.cell[2] + dz
        block = avatar.terrain.at(*cell)
        if block.name == request.liquid and block.is_source and not avatar.grounds.is_guarded(cell):
            for across, along in _SPREAD:
                point = x + 0.5 + across, y + _SURFACE, z + 0.5 + along
                if _first_hit(avatar, point, hits_sources=True) == cell:
                    return point
    raise Failed("out_of_reach", f"no still {request.liquid} is in reach")


def _aim_at_support(avatar: Avatar, cell: Cell) -> Point:
    for face in hands.supports_of(avatar, cell):
        if not face.is_turned_to(avatar.eye):
            continue
        for across, along in _SPREAD:
            edges = (face.beside_middle(across + a, along + b) for a, b in _LEEWAY)
            if all(_first_hit(avatar, edge, hits_sources=False) == face.cell for edge in edges):
                return face.beside_middle(across, along)
    raise Failed("out_of_reach", "nothing is in sight to pour it against")


def _first_hit(avatar: Avatar, point: Point, *, hits_sources: bool) -> Cell | None:
    """The first block on the way to a point, past any liquid but a source if those count."""
    for cell in _within_reach(avatar.eye, point):
        if not avatar.terrain.is_empty(cell):
            return cell
        if hits_sources and avatar.terrain.at(*cell).is_source:
            return cell
    return None


def _within_reach(eye: Point, point: Point) -> Iterator[Cell]:
    scale = REACH / (math.dist(eye, point) or 1)
    x, y, z = (here + (there - here) * scale for here, there in zip(eye, point, strict=True))
    yield from between(eye, (x, y, z))
    yield cell_of((x, y, z))
