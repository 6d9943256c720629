"""A copy of the blocks around the player, in one array that moves along with it."""

from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import BlockData, Form, GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Region, bare
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

RADIUS = 3
"""In chunks, each way from the player's."""
SIDE = 16 * (2 * RADIUS + 1)
BOTTOM, HEIGHT = -64, 384
LIQUIDS = ("water", "lava")

Chunk: TypeAlias = tuple[int, int]
Ids: TypeAlias = NDArray[np.uint16]

_UNKNOWN = BlockData(by=(), forms={"": Form("#")})
"""A mod's block is taken for solid, and for someone's."""


class Block(NamedTuple):
    state: str
    name: str
    kind: str
    is_wet: bool
    opacity: float
    origin: str
    bars: tuple[int, ...]
    data: BlockData

    @property
    def is_source(self) -> bool:
        """Whether a bucket could be filled there."""
        return self.name in LIQUIDS and self.state.endswith("[level=0]")


class Blocks:
    """It holds all that the game has loaded, hidden ore included. `Sight` decides what is told."""

    def __init__(self, data: GameData) -> None:
        self._data = data
        self.palette = [Block("", "unloaded", "?", False, 1, "natural", (), _UNKNOWN)]
        self._ids: dict[str, int] = {}
        self._tables: dict[Callable[[Block], Any], NDArray[Any]] = {}
        self.air = self._id_of("minecraft:air")
        self.on_change: list[Callable[[Cell, Block, Block], None]] = []
        self.on_load: list[Callable[[Chunk], None]] = []
        self.west = self.north = 0
        self._use(np.zeros((HEIGHT, SIDE, SIDE), np.uint16))

    def _use(self, grid: Ids) -> None:
        self.grid = grid
        """Indices into `palette`, by y, z and x."""
        self._cells = grid.reshape(-1).data  # many times quicker than numpy for a single cell

    def at(self, x: int, y: int, z: int) -> Block:
        x, y, z = x - self.west, y - BOTTOM, z - self.north
        if 0 <= x < SIDE and 0 <= z < SIDE and 0 <= y < HEIGHT:
            return self.palette[self._cells[(y * SIDE + z) * SIDE + x]]
        return self.palette[0]

    def table(self, read: Callable[[Block], Any]) -> NDArray[Any]:
        """One fact of each block of the palette, for questions about many cells at once."""
        table = self._tables.get(read)
        if table is None or len(table) < len(self.palette):
            table = self._tables[read] = np.array([read(block) for block in self.palette])
        return table

    def box(self, low: Cell, high: Cell) -> Ids:
        """A view of those of its cells that are within the copy."""
        x, y, z = (
            slice(max(start - origin, 0), max(end - origin + 1, 0))
            for start, end, origin in zip(low, high, (self.west, BOTTOM, self.north), strict=True)
        )
        return self.grid[y, z, x]

    def holds(self, chunk: Chunk) -> bool:
        return 0 <= 16 * chunk[0] - self.west < SIDE and 0 <= 16 * chunk[1] - self.north < SIDE

    def centre_on(self, chunk: Chunk) -> None:
        west, north = (16 * (axis - RADIUS) for axis in chunk)
        if (west, north) == (self.west, self.north):
            return
        old_low, old_high = self._corners(self.west, self.north)
        kept = self.box(*self._corners(west, north))
        self.west, self.north = west, north
        self._use(np.zeros_like(self.grid))
        if kept.size:
            self.box(old_low, old_high)[:] = kept

    @staticmethod
    def _corners(west: int, north: int) -> tuple[Cell, Cell]:
        return (west, BOTTOM, north), (west + SIDE - 1, BOTTOM + HEIGHT - 1, north + SIDE - 1)

    def write(self, region: Region, *, loads: bool) -> None:
        """Unless it `loads` them, cells that are not loaded stay so: the game calls them air."""
        (x, y, z), old = region.low, self.box(region.low, region.high)
        shape = tuple(region.high[axis] - region.low[axis] + 1 for axis in (1, 2, 0))
        if old.shape != shape:
            return
        ids = np.array([self._id_of(state) for state in region.palette], np.uint16)
        new = ids[np.frombuffer(region.cells, "<u2", old.size)].reshape(shape)
        is_loaded = old != 0
        changes = [
            ((x + dx, y + dy, z + dz), self.palette[old[dy, dz, dx]], self.palette[new[dy, dz, dx]])
            for dy, dz, dx in np.argwhere((old != new) & is_loaded).tolist()
        ]
        np.copyto(old, new, where=is_loaded | loads)
        if loads and not is_loaded.all():
            for loaded in self.on_load:
                loaded((x >> 4, z >> 4))
        for change in changes:
            for changed in self.on_change:
                changed(*change)

    def _id_of(self, state: str) -> int:
        """A state is such as `minecraft:oak_log[axis=y]`."""
        if state not in self._ids:
            name, _, listed = bare(state).removesuffix("]").partition("[")
            values = dict(pair.partition("=")[::2] for pair in listed.split(","))
            data = self._data.blocks.get(name, _UNKNOWN)
            key = ",".join(values.get(each, "") for each in data.by)
            form = data.forms.get(key) or next(iter(data.forms.values()))
            self._ids[state] = len(self.palette)
            self.palette.append(
                Block(
                    state, name, form.kind, form.is_wet, form.opacity, form.origin, form.bars, data
                )
            )
        return self._ids[state]


def around(chunk: Chunk) -> list[Chunk]:
    return [(chunk[0] + dx, chunk[1] + dz) for dx, dz in product((-1, 0, 1), repeat=2)]
