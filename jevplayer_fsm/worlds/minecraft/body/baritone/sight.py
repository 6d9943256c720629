"""What the bot has had in sight. Minescript sees through walls, and this is the filter.

Rays leave the bot's eyes in all directions, so it is told of a block only if a player who looked
around from there could have seen it.
"""

import math
from collections import deque
from random import random

import numpy as np

from jevplayer_fsm.worlds.minecraft.body.baritone import rays
from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import BOTTOM, LIQUIDS, Block
from jevplayer_fsm.worlds.minecraft.body.baritone.grounds import Grounds
from jevplayer_fsm.worlds.minecraft.body.baritone.minimap import Minimap
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    AIR,
    FACES,
    FLOOR,
    OPEN,
    WATER,
    Terrain,
    cell_of,
    centre_of,
)
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point, Sighting

_RAYS_PER_TICK = 160
_CLOSE = 5  # further off, one block stands for all of its name in a 4 x 4 x 4 cube
_FAR = 16
_REPORT_AGAIN_TICKS = 600
_MOST_PER_TICK = 24
_CAVE, _CAVE_RANGE, _CAVE_ROOF = "cave_floor", 32, 5
_LIQUID_RANGE = 40
_POPS, _POPS_RANGE, _POPS_TRIED = "lava_sound", 12, 8  # the game plays it up to 16 blocks away
_ARRIVED = 4  # at a peak


class Sight:
    def __init__(
        self, terrain: Terrain, grounds: Grounds, *, fair: bool, is_nether: bool = False
    ) -> None:
        self._terrain = terrain
        self._grounds = grounds
        self._is_fair = fair
        self._is_nether = is_nether
        self._reported: set[tuple[str, bool, int, int, int]] = set()
        self._seen: deque[Sighting] = deque()
        self._gone: list[Sighting] = []
        self._cleared: list[Cell] = []
        self._changed: list[Cell] = []
        """The cells that have just become something watched."""
        self.ticks = 0
        self.watched: frozenset[str] = frozenset()
        self.minimap = Minimap(terrain)
        self.peak: Cell | None = None
        """The cell on top of the highest ground in sight, if that is above the bot's head."""
        terrain.blocks.on_change.append(self._note_change)

    def _note_change(self, cell: Cell, was: Block, now: Block) -> None:
        if now.kind == AIR:
            self._cleared.append(cell)
        if now.name in self.watched:
            self._changed.append(cell)
        is_gone = was.name != now.name or was.is_source != now.is_source
        if was.name in self.watched and is_gone and (was.is_source or was.name not in LIQUIDS):
            self._gone.append((was.name, *cell))
            self._seen = deque(each for each in self._seen if each[1:] != cell)
            self._reported.discard((was.name, True, *cell))

    def take(self) -> tuple[tuple[Sighting, ...], tuple[Sighting, ...]]:
        """What has come into sight since the last call, and what has vanished."""
        seen = [self._seen.popleft() for _ in range(min(len(self._seen), _MOST_PER_TICK))]
        gone, self._gone = self._gone, []
        return tuple(seen), tuple(gone)

    def look(self, eye: Point) -> None:
        self.ticks += 1
        if self.ticks % _REPORT_AGAIN_TICKS == 0:
            self._reported.clear()
        if self.peak and not _ARRIVED < math.dist(self.peak[::2], eye[::2]) < 2 * rays.RANGE:
            self.peak = None
        self._look_around(eye)
        cleared, self._cleared = self._cleared, []
        for hole in cleared:
            if math.dist(eye, hole) <= _CLOSE + 1:
                self._look_into(eye, hole)
        changed, self._changed = self._changed, []
        for cell in changed:
            if math.dist(eye, centre_of(cell)) <= _CLOSE + 1 and self._terrain.handles(eye, cell):
                self._note(self._terrain.at(*cell), cell, _CLOSE)
        if _POPS in self.watched and not self._is_nether:
            self._listen(cell_of(eye))
        if not self._is_fair:
            self._look_through_rock(eye)

    def _listen(self, ear: Cell) -> None:
        """As in the game, random blocks may sound. An ear places one only to within a cube."""
        for _ in range(_POPS_TRIED):
            x, y, z = (axis + round((2 * random() - 1) * _POPS_RANGE) for axis in ear)
            block, key = self._terrain.at(x, y, z), (_POPS, False, x >> 2, y >> 2, z >> 2)
            if block.name != "lava" or not block.is_source or key in self._reported:
                continue
            if self._terrain.kind(x, y + 1, z) == AIR and math.dist(ear, (x, y, z)) <= _POPS_RANGE:
                self._reported.add(key)
                self._seen.append((_POPS, (x & ~3) + 2, (y & ~3) + 2, (z & ~3) + 2))

    def _look_around(self, eye: Point) -> None:
        blocks, wet_ray = self._terrain.blocks, -1
        ways = rays.spread(self.ticks * _RAYS_PER_TICK, _RAYS_PER_TICK)
        for ray, x, y, z, id, distance in rays.cast(blocks, eye, ways):
            block, cell = blocks.palette[id], (x, y, z)
            self._note(block, cell, distance)
            if block.kind not in OPEN:
                self.minimap.draw(cell, block.name, eye[1])
            if block.kind == WATER:
                wet_ray = ray
            elif block.kind in FLOOR and distance > _CLOSE:
                self._note_ground(eye, cell, distance)
                if distance > _FAR and ray != wet_ray:
                    self.minimap.note_land(x - eye[0], z - eye[2], self.ticks)

    def _note_ground(self, eye: Point, cell: Cell, distance: float) -> None:
        """It may be a peak, or a place to stand on that is deep under the ground."""
        terrain, (x, y, z) = self._terrain, cell
        if terrain.kind(x, y + 1, z) not in OPEN:
            return
        roof = terrain.top(x, z) - y - 1
        if roof == -1 and y + 1 > eye[1]:
            rivals = filter(None, (self.peak, (x, y + 1, z)))
            self.peak = max(rivals, key=lambda peak: (peak[1], -math.dist(peak, eye)))
        key = _CAVE, False, x >> 2, y + 1 >> 2, z >> 2
        if (
            roof >= _CAVE_ROOF
            and distance < _CAVE_RANGE
            and _CAVE in self.watched
            and key not in self._reported
            and terrain.kind(x, y + 2, z) in OPEN
            and terrain.in_view(eye, centre_of((x, y + 1, z)))
        ):
            self._reported.add(key)
            self._seen.append((_CAVE, x, y + 1, z))

    def _look_into(self, eye: Point, hole: Cell) -> None:
        """Rays are slow to find the walls of a narrow hole, where a player's eyes go first."""
        x, y, z = centre_of(hole)
        for dx, dy, dz in FACES:
            wall = x + 0.49 * dx, y + 0.49 * dy, z + 0.49 * dz
            faces_eye = np.dot(np.subtract(wall, eye), (dx, dy, dz)) > 0
            if faces_eye and self._terrain.in_view(eye, wall):
                cell = cell_of((x + dx, y + dy, z + dz))
                self._note(self._terrain.at(*cell), cell, _CLOSE)

    def _look_through_rock(self, eye: Point) -> None:
        """With fair mode off: one of the 5 x 5 x 5 sections around the bot each tick."""
        blocks = self._terrain.blocks
        x, y, z = (
            16 * ((axis >> 4) + self.ticks // stride % 5 - 2)
            for axis, stride in zip(cell_of(eye), (1, 25, 5), strict=True)
        )
        ids = blocks.box((x, y, z), (x + 15, y + 15, z + 15))
        for dy, dz, dx in np.argwhere(blocks.table(_is_worth_digging_for)[ids]).tolist():
            cell = x + dx, max(y, BOTTOM) + dy, z + dz
            self._note(blocks.at(*cell), cell, math.dist(eye, cell))

    def _note(self, block: Block, cell: Cell, distance: float) -> None:
        if block.name not in self.watched:
            return
        (x, y, z), is_close = cell, distance <= _CLOSE
        shift = 0 if is_close else 2
        key = block.name, is_close, x >> shift, y >> shift, z >> shift
        if key in self._reported or not self._is_of_use(block, cell, distance):
            return
        self._reported.add(key)
        # What is close matters now, and the rest can queue.
        (self._seen.appendleft if is_close else self._seen.append)((block.name, x, y, z))

    def _is_of_use(self, block: Block, cell: Cell, distance: float) -> bool:
        if "used_as_found" in block.data.traits:
            return True
        if block.name in LIQUIDS:
            is_fit = block.is_source and self._fills_bucket(cell, distance)
        else:
            # Digging it would let the water in. New obsidian is wet for a moment only.
            is_fit = block.name == "obsidian" or not self._terrain.holds_back_water(*cell)
        return is_fit and self._grounds.is_known(cell) and self._grounds.may_break(cell)

    def _fills_bucket(self, source: Cell, distance: float) -> bool:
        """Whether it lies open. The Nether's seas are left out, as no bucket is filled there."""
        terrain, (x, y, z) = self._terrain, source
        if self._is_nether or distance > _LIQUID_RANGE:
            return False
        is_open_above = terrain.kind(x, y + 1, z) in OPEN
        return is_open_above or (distance <= _CLOSE and terrain.touches(*source, AIR))


def _is_worth_digging_for(block: Block) -> bool:
    return block.name.endswith(("_ore", "_log"))
