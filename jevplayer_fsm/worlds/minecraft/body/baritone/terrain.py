"""Questions about the shape of the ground. The letters are the protocol's kinds of cell."""

import math
from collections.abc import Iterator

import numpy as np

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import BOTTOM, HEIGHT, Block, Blocks, Chunk
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point

AIR, PLANT, LOOSE, FIXED, DOOR = ".", ",", "s", "b", "d"
WATER, LAVA, HAZARD, PORTAL, UNLOADED = "w", "l", "x", "o", "?"
FLOOR = "#sb"
OPEN = AIR + PLANT
PASSABLE = OPEN + WATER + PORTAL + DOOR

SIDES = ((1, 0), (-1, 0), (0, 1), (0, -1))
FACES = ((0, 1, 0), (1, 0, 0), (-1, 0, 0), (0, 0, 1), (0, 0, -1), (0, -1, 0))
EYE_HEIGHT = 1.62
REACH = 4.5

_LONG_FALL = 8
_OPEN_WATER = ("water", "bubble_column")


class Terrain:
    def __init__(self, blocks: Blocks) -> None:
        self.blocks = blocks
        self.at = blocks.at
        self._tops: dict[tuple[int, int], int] = {}
        blocks.on_change.append(self._forget_top)
        blocks.on_load.append(self._forget_tops)

    def _forget_top(self, cell: Cell, *_: Block) -> None:
        self._tops.pop(cell[::2], None)

    def _forget_tops(self, _: Chunk) -> None:
        self._tops.clear()

    def kind(self, x: int, y: int, z: int) -> str:
        return self.at(x, y, z).kind

    def is_empty(self, cell: Cell) -> bool:
        """Whether there is nothing to dig, nor for the crosshair to rest on."""
        block = self.at(*cell)
        return block.kind in (AIR, LAVA) or block.name in _OPEN_WATER

    def is_overgrown(self, cell: Cell) -> bool:
        """Whether something grows there that must go before a block is placed."""
        return self.kind(*cell) in (PLANT, WATER) and not self.is_empty(cell)

    def hangs(self, x: int, y: int, z: int) -> bool:
        """Whether it is sand or the like with nothing under it, which falls at the first touch."""
        level = y
        while self.kind(x, level, z) == LOOSE:
            level -= 1
        under = self.at(x, level, z)
        return level < y and (under.kind in OPEN + WATER + LAVA or under.name.endswith("fire"))

    def bears(self, x: int, y: int, z: int) -> bool:
        """Whether it is a floor that will stay."""
        kind = self.at(x, y, z).kind
        return kind in FLOOR and not (kind == LOOSE and self.hangs(x, y, z))

    def touches(self, x: int, y: int, z: int, kinds: str) -> bool:
        return any(self.at(x + dx, y, z + dz).kind in kinds for dx, dz in SIDES)

    def holds_back_lava(self, x: int, y: int, z: int) -> bool:
        return self.kind(x, y + 1, z) == LAVA or self.touches(x, y, z, LAVA)

    def holds_back_water(self, x: int, y: int, z: int) -> bool:
        around = ((0, 0, 0), *FACES[:-1])
        return any(self.at(x + dx, y + dy, z + dz).is_wet for dx, dy, dz in around)

    def landing(self, x: int, y: int, z: int, drop: int) -> int | None:
        """The level of the first floor or water at or under `y`, if a fall there is harmless."""
        for level in range(y, y - 12, -1):
            kind = self.kind(x, level, z)
            if kind == WATER:
                return level
            if kind not in OPEN:
                return level + 1 if y - level - 1 <= drop and self.bears(x, level, z) else None
        return None

    def is_brink(self, x: int, y: int, z: int) -> bool:
        """Whether a step to one side would end in lava or a long fall."""
        for dx, dz in SIDES:
            kinds = (self.kind(x + dx, y - down, z + dz) for down in range(_LONG_FALL))
            if next((kind for kind in kinds if kind not in OPEN), LAVA) == LAVA:
                return True
        return False

    def top(self, x: int, z: int) -> int:
        """The level of a column's highest block or water. Trees do not count."""
        if (x, z) not in self._tops:
            column = self.blocks.box((x, BOTTOM, z), (x, BOTTOM + HEIGHT, z))
            levels = np.flatnonzero(self.blocks.table(_is_ground)[column])
            self._tops[x, z] = BOTTOM + (int(levels[-1]) if levels.size else 0)
        return self._tops[x, z]

    def cover(self, x: int, y: int, z: int) -> int:
        """How deep under the ground a cell is. The foot of an open shaft is underground too."""
        rim = min(self.top(x + 2 * dx, z + 2 * dz) for dx, dz in SIDES)
        depth = max(self.top(x, z), rim) - y
        return depth if depth > 1 else 0

    def feet(self, position: Point) -> Cell:
        """The cell that a player stands or floats in. At an edge, its middle is over another."""
        x, y, z = cell_of((position[0], position[1] + 0.01, position[2]))
        y += self.kind(x, y, z) in FLOOR and position[1] - y > 0.3
        if position[1] - y > 0.5 and self.kind(x, y + 1, z) == WATER:
            return x, y + 1, z
        if self.kind(x, y, z) == WATER or self.kind(x, y - 1, z) in FLOOR:
            return x, y, z
        for edge_x, edge_z in corners(position, 0.3):
            if self.kind(edge_x, y - 1, edge_z) in FLOOR and self.kind(edge_x, y, edge_z) in OPEN:
                return edge_x, y, edge_z
        return x, y - (self.kind(x, y - 1, z) == WATER), z

    def in_view(self, eye: Point, point: Point) -> bool:
        """Whether the point, or the block that it lies in, can be seen."""
        blocked = 0.0
        for cell in between(eye, point):
            blocked += self.at(*cell).opacity
            if blocked >= 1:
                return False
        return True

    def handles(self, eye: Point, cell: Cell) -> list[Point]:
        """The points of a block that can be seen, those with the least in the way first."""
        x, y, z = centre_of(cell)
        dx, dy, dz = (math.copysign(0.45, eye[axis] - cell[axis] - 0.5) for axis in range(3))
        points = [(x, y, z), (x + dx, y, z), (x, y + dy, z), (x, y, z + dz), (x, y - 0.45, z)]
        return sorted(
            (point for point in points if self.in_view(eye, point)),
            key=lambda point: sum(not self.is_empty(each) for each in between(eye, point)),
        )


def _is_ground(block: Block) -> bool:
    is_rock = block.opacity == 1 and block.kind in FLOOR and "tree" not in block.data.traits
    return is_rock or block.kind == WATER


def between(start: Point, end: Point) -> Iterator[Cell]:
    """The cells that a straight line passes through, without those at its two ends."""
    cell, last = list(cell_of(start)), cell_of(end)
    crossings = sorted(
        ((edge - start[axis]) / (end[axis] - start[axis]), axis)
        for axis in range(3)
        for edge in range(min(cell[axis], last[axis]) + 1, max(cell[axis], last[axis]) + 1)
    )
    for _, axis in crossings[:-1]:
        cell[axis] += 1 if last[axis] > cell[axis] else -1
        yield cell[0], cell[1], cell[2]


def corners(position: Point, half_width: float) -> list[tuple[int, int]]:
    """The column under each corner of a body."""
    x, _, z = position
    both = (-half_width, half_width)
    return [(math.floor(x + dx), math.floor(z + dz)) for dx in both for dz in both]


def cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1]), math.floor(point[2])


def centre_of(cell: Cell) -> Point:
    return cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5


def raised(point: Point, by: float) -> Point:
    return point[0], point[1] + by, point[2]
