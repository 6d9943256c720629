"""The holes that the bot has opened at the surface, and the pillars that it has raised there."""

from collections import deque

from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import SIDES, Terrain
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_MOST_KEPT = 64


class Litter:
    def __init__(self, terrain: Terrain) -> None:
        self._top = terrain.top
        self.holes: deque[Cell] = deque(maxlen=_MOST_KEPT)
        self.pillars: deque[Cell] = deque(maxlen=_MOST_KEPT)

    def note_dig(self, cell: Cell) -> None:
        """Before a block is dug."""
        x, y, z = cell
        rims = sum(
            self._top(x + dx, z + dz) >= y or (x + dx, y, z + dz) in self.holes for dx, dz in SIDES
        )
        is_deepening = any(hole[::2] == (x, z) and hole[1] >= y for hole in self.holes)
        if self._top(x, z) == y and rims >= 3 and cell not in self.pillars and not is_deepening:
            self.holes.append(cell)

    def note_build(self, cell: Cell, *, is_underfoot: bool) -> None:
        """Before a block is placed. A step out from a pillar is part of it."""
        x, y, z = cell
        if is_underfoot:
            is_pillar = sum(self._top(x + dx, z + dz) < y for dx, dz in SIDES) >= 3
        else:
            is_pillar = any((x + dx, y, z + dz) in self.pillars for dx, dz in SIDES)
        if is_pillar and cell not in self.holes:
            self.pillars.append(cell)
