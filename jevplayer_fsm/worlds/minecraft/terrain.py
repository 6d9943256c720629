"""The ground within a few blocks of the bot, by kind. sidecar/terrain.js writes the letters."""

import math
from collections.abc import Iterator

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Cube, Point

WATER, LAVA, HAZARD, PORTAL, PLANT, UNKNOWN = "w", "l", "x", "o", ",", "?"
OPEN = ".,"
LOOSE = "s"
DIGGABLE = "#s"
FLOOR = "#sb"

SIDES = ((1, 0), (0, 1), (-1, 0), (0, -1))


def shift(cell: Cell, dx: int, dy: int, dz: int) -> Cell:
    return cell[0] + dx, cell[1] + dy, cell[2] + dz


def cell_of(point: Point) -> Cell:
    return math.floor(point[0]), math.floor(point[1]), math.floor(point[2])


def beside(cell: Cell) -> list[Cell]:
    return [shift(cell, dx, 0, dz) for dx, dz in SIDES]


def square(centre: Cell, radius: int = 1) -> list[Cell]:
    span = range(-radius, radius + 1)
    return [shift(centre, dx, 0, dz) for dx in span for dz in span]


def chunk_of(cell: Cell) -> tuple[int, int]:
    return cell[0] >> 4, cell[2] >> 4


class Terrain:
    def __init__(self, cube: Cube) -> None:
        self._cube = cube
        self._side = 2 * cube.radius + 1
        self._corner = shift(cube.centre, -cube.radius, -cube.radius, -cube.radius)

    def __getitem__(self, cell: Cell) -> str:
        side, corner = self._side, self._corner
        x, y, z = cell[0] - corner[0], cell[1] - corner[1], cell[2] - corner[2]
        if 0 <= x < side and 0 <= y < side and 0 <= z < side:
            return self._cube.cells[(y * side + z) * side + x]
        return UNKNOWN

    def has(self, kind: str) -> bool:
        return kind in self._cube.cells

    def find(self, kinds: str) -> Iterator[Cell]:
        side = self._side
        for index, kind in enumerate(self._cube.cells):
            if kind in kinds:
                yield shift(self._corner, index % side, index // side**2, index // side % side)

    def has_floor(self, cell: Cell) -> bool:
        """Sand or gravel with nothing under it is none: it falls when a neighbour changes."""
        below = shift(cell, 0, -1, 0)
        if self[below] != LOOSE:
            return self[below] in FLOOR
        while self[below] == LOOSE:
            below = shift(below, 0, -1, 0)
        return self[below] not in OPEN + WATER + LAVA

    def can_stand(self, cell: Cell) -> bool:
        return self[cell] in OPEN and self.has_floor(cell) and self[shift(cell, 0, 1, 0)] in OPEN

    def is_safe_to_dig(self, cell: Cell) -> bool:
        around = (*beside(cell), shift(cell, 0, 1, 0))
        return self[cell] in DIGGABLE and all(self[near] not in (WATER, LAVA) for near in around)

    def gaps(self, feet: Cell) -> list[Cell]:
        """The cells to fill so that someone standing there is walled in, the lowest first."""
        walls = (*beside(feet), *beside(shift(feet, 0, 1, 0)), shift(feet, 0, 2, 0))
        return [cell for cell in walls if self[cell] not in FLOOR]
