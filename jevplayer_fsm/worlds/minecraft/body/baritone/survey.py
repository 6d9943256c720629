"""Finds the blocks that someone made, a chunk at a time, when it is first asked about."""

from collections.abc import Callable, Container, Sequence
from typing import NamedTuple

import numpy as np

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import BOTTOM, HEIGHT, Block, Chunk, around
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import Terrain
from jevplayer_fsm.worlds.minecraft.body.baritone.trees import group_of, is_tree
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_RUIN_DEPTH = 8  # this far under the ground, planks and rails are taken for a mineshaft
_MOST_REMEMBERED = 200_000


class Made(NamedTuple):
    y: int
    is_fitting: bool


class Survey:
    def __init__(self, terrain: Terrain, own: Container[Cell], on_news: Callable[[], None]) -> None:
        self._terrain = terrain
        self._own = own
        self._on_news = on_news
        self._chunks: dict[Chunk, dict[tuple[int, int], list[Made]]] = {}
        self._tree_logs: set[Cell] = set()
        """A tree that is half cut has lost its shape, so its logs are remembered."""
        self._built_logs: set[Cell] = set()
        terrain.blocks.on_change.append(self._note_change)
        terrain.blocks.on_load.append(lambda chunk: self.forget(around(chunk)))  # crowns overhang

    def _note_change(self, cell: Cell, was: Block, now: Block) -> None:
        if was.origin == now.origin or cell in self._own:
            return
        if was.origin == "log" and cell in self._tree_logs:
            self._tree_logs.remove(cell)
        elif _is_suspect(was) or _is_suspect(now) or now.origin == "leaves":
            self.forget([(cell[0] >> 4, cell[2] >> 4)])

    def forget(self, chunks: Container[Chunk] | None = None) -> None:
        """Those chunks or all, and any that the player has left behind."""
        holds = self._terrain.blocks.holds
        self._chunks = {
            chunk: made
            for chunk, made in self._chunks.items()
            if chunks is not None and chunk not in chunks and holds(chunk)
        }
        self._built_logs.clear()
        self._on_news()

    def is_made(self, cell: Cell) -> bool:
        block = self._terrain.at(*cell)
        if not _is_suspect(block) or cell in self._own:
            return False
        return block.origin == "made" or not self._is_in_tree(cell)

    def _is_in_tree(self, cell: Cell) -> bool:
        if len(self._tree_logs) > _MOST_REMEMBERED:
            self._tree_logs.clear()
        if cell not in self._tree_logs and cell not in self._built_logs:
            group = group_of(self._terrain, cell)
            (self._tree_logs if is_tree(self._terrain, group) else self._built_logs).update(group)
        return cell in self._tree_logs

    def column(self, x: int, z: int) -> Sequence[Made]:
        """What was made in a column, ruins apart."""
        return self.chunk((x >> 4, z >> 4)).get((x, z), ())

    def is_wild(self, x: int, z: int) -> bool:
        """Whether nothing was made in this chunk or those around it."""
        return not any(map(self.chunk, around((x >> 4, z >> 4))))

    def backlog(self, x: int, z: int) -> list[Chunk]:
        """The chunks around a place that are still to be surveyed."""
        unknown = (chunk for chunk in around((x >> 4, z >> 4)) if chunk not in self._chunks)
        return list(filter(self._terrain.blocks.holds, unknown))

    def chunk(self, chunk: Chunk) -> dict[tuple[int, int], list[Made]]:
        if chunk in self._chunks:
            return self._chunks[chunk]
        terrain, blocks = self._terrain, self._terrain.blocks
        columns = self._chunks[chunk] = {}
        west, north = 16 * chunk[0], 16 * chunk[1]
        ids = blocks.box((west, BOTTOM, north), (west + 15, BOTTOM + HEIGHT, north + 15))
        for dy, dz, dx in np.argwhere(blocks.table(_is_suspect)[ids]).tolist():
            x, y, z = cell = west + dx, BOTTOM + dy, north + dz
            block = terrain.at(*cell)
            traits = block.data.traits
            is_ruin = "in_ruins" in traits and terrain.top(x, z) - y >= _RUIN_DEPTH
            # A portal guards no ground, or one that opened in rock could never be left.
            if not is_ruin and block.name != "nether_portal" and self.is_made(cell):
                columns.setdefault((x, z), []).append(Made(y, "fitting" in traits))
        return columns


def _is_suspect(block: Block) -> bool:
    return block.origin in ("made", "log")
