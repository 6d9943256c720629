"""Where the bot builds its portal: the frame, the mould behind it, and the place to work from.

A cell is named as the bot sees it from there: `across` from 0 to 3, `up` from 0 at the sill to 4,
and `out` from the frame towards the bot, which stands at (1, 1, 2). Between the two runs a trench
that catches the water.
"""

import math
from itertools import product

from msgspec import Struct

from jevplayer_fsm.worlds.minecraft.body.messages import Cell

# Each cell of the frame, and where the water goes that hardens it. The top comes before the sides,
# which would hide its corner.
_FRAME = (
    *(((across, 0), (across, 1)) for across in (1, 2)),
    *(((across, 4), (across + 1, 4)) for across in (1, 2)),
    *(((0, up), (1, up)) for up in (1, 2, 3)),
    *(((3, up), (2, up)) for up in (1, 2, 3)),
)
_FACE = sorted({place for pair in _FRAME for place in pair})
FRAME_BLOCKS = len(_FRAME)


class Site(Struct, frozen=True):
    stand: Cell
    facing: tuple[int, int]

    def at(self, across: int, up: int, out: int = 0) -> Cell:
        (x, y, z), (dx, dz), side, ahead = self.stand, self.facing, across - 1, 2 - out
        return x + ahead * dx - side * dz, y + up - 1, z + ahead * dz + side * dx

    @property
    def sill(self) -> Cell:
        """Where it is lit, and entered."""
        return self.at(1, 1)

    @property
    def doorstep(self) -> Cell:
        """The cell of the trench that is filled to walk in."""
        return self.at(1, 0, 1)

    @property
    def chest(self) -> Cell:
        """At the end of the trench, where it is in nobody's way."""
        return self.at(3, 0, 1)

    def frame(self) -> dict[Cell, Cell]:
        """In the order of casting, each with the cell for its water."""
        return {self.at(*cell): self.at(*water) for cell, water in _FRAME}

    def opening(self) -> list[Cell]:
        return [self.at(across, up) for across, up in product((1, 2), (1, 2, 3))]

    def hollow(self) -> list[Cell]:
        """What has to be open, in an order in which each can be seen once the last is gone."""
        front = [self.at(across, up, 1) for across, up in product(range(4), range(5))]
        face = [self.at(*place) for place in _FACE]
        eye = self.at(1, 2, 2)
        rows = (sorted(cells, key=lambda cell: math.dist(cell, eye)) for cells in (front, face))
        headroom = (self.at(1, 3, 2), self.at(2, 2, 2), self.at(2, 3, 2))  # to see the far corner
        return [*headroom, *(cell for row in rows for cell in row)]

    def mould(self) -> list[Cell]:
        """What has to be solid, the lowest first: the trench's floor and rim, and the back wall."""
        floor = [(1, -1, 0), (2, -1, 0), *((across, -1, 1) for across in range(4))]
        rim = [
            *((across, 0, 2) for across in range(4)),
            (-1, 0, 1),
            (4, 0, 1),
            (0, 0, 0),
            (3, 0, 0),
        ]
        wall = sorted(((across, up, -1) for across, up in _FACE), key=lambda place: place[1])
        return [self.at(*place) for place in (*floor, *rim, *wall)]

    def surroundings(self) -> list[Cell]:
        return [self.at(*place) for place in product(range(-1, 5), range(-1, 6), range(-1, 3))]
