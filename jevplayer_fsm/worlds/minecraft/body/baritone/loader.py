"""Chooses which sections of 16 blocks a side to read from the game, and when to read them again.

Minescript tells of some changes of a block and not of others, so the copy is kept fresh by reading.
"""

import math
from collections import deque
from itertools import product

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import (
    BOTTOM,
    HEIGHT,
    RADIUS,
    Blocks,
    Chunk,
    around,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Section
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_DEPTH = 2  # sections under the player's
_SEA_LEVEL = 4  # an empty section under this one is a cave, and not the sky
_MOST_ASKED = 12
_RETRY_TICKS = 20
_CLOSE = 20  # blocks to a section's middle


class Loader:
    def __init__(self, blocks: Blocks, dimension: str) -> None:
        self._blocks = blocks
        has_depths = dimension == "overworld"
        self._levels = range(BOTTOM >> 4, (BOTTOM + HEIGHT) >> 4) if has_depths else range(16)
        self._feet: Cell = (0, 0, 0)
        self._here: Cell | None = None
        self._read: dict[Cell, bool] = {}
        """Whether each is sky."""
        self._unloaded: set[Chunk] = set()
        self._asked: set[Cell] = set()
        self._wanted: deque[Cell] = deque()
        self._rounds: tuple[list[Cell], list[Cell]] = [], []
        self._ticks = 0
        self._retry_at = 0
        self._is_starting = True

    @property
    def is_ready(self) -> bool:
        """Whether enough has been read to say what is around the player."""
        return not self._is_starting

    def requests(self, feet: Cell) -> list[Cell]:
        """On each tick: the sections to ask for now."""
        self._feet = feet
        self._ticks += 1
        here = feet[0] >> 4, self._nearest_level(feet[1] >> 4), feet[2] >> 4
        if here != self._here:
            self._plan(here)
        pending, close = (*self._wanted, *self._asked), around(here[::2])
        if here not in self._read or self._unloaded.intersection(close):
            self._is_starting = True
        elif not any(section[::2] in close for section in pending):
            self._is_starting = False
        if not pending and self._ticks >= self._retry_at:
            self._retry_at = self._ticks + _RETRY_TICKS
            self._wanted += [(x, here[1], z) for x, z in self._unloaded]
        room = _MOST_ASKED - len(self._asked)
        batch = [self._wanted.popleft() for _ in range(min(room, len(self._wanted)))]
        if not (batch or self._asked):
            batch = self._stalest()
        self._asked.update(batch)
        return batch

    def take(self, section: Section) -> None:
        x, y, z = index = section.index
        if index not in self._asked:
            return  # of another dimension
        self._asked.remove(index)
        if not self._blocks.holds((x, z)):
            return
        if not section.palette:
            self._unloaded.add((x, z))
            self._wanted = deque(each for each in self._wanted if each[::2] != (x, z))
            return
        if (x, z) in self._unloaded:
            self._unloaded.remove((x, z))
            self._here = None  # so that the rest of it is planned for
        is_empty = section.palette == ("minecraft:air",)
        self._read[index] = is_empty and y >= _SEA_LEVEL and y > self._feet[1] >> 4
        if self._read[index]:
            above = self._blocks.box((16 * x, 16 * y + 16, 16 * z), (16 * x + 15, 999, 16 * z + 15))
            above[above == 0] = self._blocks.air
        elif y + 1 in self._levels and self._is_new(up := (x, y + 1, z)) and up not in self._wanted:
            self._wanted.appendleft(up)
        self._blocks.write(section, loads=True)

    def _plan(self, here: Cell) -> None:
        """All from a little under the player up to the sky, the nearest first."""
        self._here = x, y, z = here
        self._blocks.centre_on((x, z))
        self._read = {at: sky for at, sky in self._read.items() if self._blocks.holds(at[::2])}
        self._unloaded = set(filter(self._blocks.holds, self._unloaded))
        wanted = []
        for dx, dz in product(range(-RADIUS, RADIUS + 1), repeat=2):
            for level in range(self._nearest_level(y - _DEPTH), self._levels.stop):
                section = x + dx, level, z + dz
                if self._is_new(section) and section[::2] not in self._unloaded:
                    wanted.append(section)
                if level > y and self._read.get(section, True):
                    break
        self._wanted = deque(sorted(wanted, key=lambda at: math.dist(at[::2], (x, z))))

    def _is_new(self, section: Cell) -> bool:
        return section not in self._read and section not in self._asked

    def _stalest(self) -> list[Cell]:
        """Every other turn is for the sections close by, which so come round far more often."""
        is_close_turn = self._ticks % 2
        waiting = self._rounds[is_close_turn]
        if not waiting:
            within = _CLOSE if is_close_turn else math.inf
            due = (section for section in self._read if self._distance(section) < within)
            waiting += sorted(due, key=self._distance, reverse=True)
        return [waiting.pop()] if waiting else []

    def _distance(self, section: Cell) -> float:
        return math.dist(self._feet, [16 * axis + 8 for axis in section])

    def _nearest_level(self, level: int) -> int:
        return min(max(level, self._levels.start), self._levels.stop - 1)
