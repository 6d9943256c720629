"""The plan of a home: a walled room on a shore, with three plants.

      #
     #p#      p  a bed of grass for a plant
    #p_p#     _  floor
     #__#     #  a wall, found or built; the right one on this row is the door
      ~#      ~  water to drink

Three plants give 12 food in the time that the bot uses 10. The floor is two cells wide at the door,
so that the bot can face the door from inside.
"""

from collections.abc import Mapping
from typing import NamedTuple

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DIRECTIONS, Cell, Cells, Direction, before, without

# Each place as the steps inland from the bank, and the steps toward the door.
_FLOOR = (0, 0), (0, 1), (1, 0)
_BEDS = (1, -1), (1, 1), (2, 0)
_OUTER_WALLS = (1, -2), (1, 2), (2, -1), (2, 1), (3, 0)
_INNER_WALLS = (0, -1), (0, 2), (-1, 1)
_SPRING = ((-1, 0),)
_MOAT = (-1, 1), (-2, 0)
_DOORSTEP = ((0, 3),)

BEDS = len(_BEDS)

_BEARINGS = [(way, side * grid.across(way)) for way in DIRECTIONS for side in (1, -1)]


class Plot(NamedTuple):
    floor: Cells
    nook: Cells
    """The floor cell by the door, which no arrow can reach."""
    beds: Cells
    spring: Cells
    dam: Cells
    """The wall that stands in the water. Once dug, it could not be built again."""
    outer_walls: Cells
    """Those that are built from outside."""
    inner_walls: Cells

    @property
    def walls(self) -> Cells:
        return self.outer_walls | self.inner_walls


def plot_at(bank: Cell, inland: Direction, doorward: Direction) -> Plot:
    parts = _FLOOR, _FLOOR[1:2], _BEDS, _SPRING, _INNER_WALLS[2:], _OUTER_WALLS, _INNER_WALLS
    return Plot(
        *(sum(1 << bank + up * inland + side * doorward for up, side in part) for part in parts)
    )


def banks(cells: Mapping[str, Cells], taken: Cells) -> dict[tuple[Direction, Direction], Cells]:
    """For each way that a home can face, the cells on this map that can be its bank."""
    lawn = without(cells["grass"] | cells["tree"], taken)
    land = without(lawn | cells["sand"] | cells["path"], taken)
    wants = (
        (_SPRING, cells["water"]),
        (_BEDS, lawn),
        (_FLOOR + _DOORSTEP, land),
        (_MOAT, cells["water"] | cells["unseen"] | cells["edge"]),
        (_OUTER_WALLS + _INNER_WALLS[:2], land | cells["stone"]),
    )
    found = {}
    for inland, doorward in _BEARINGS:
        fitting = grid.MAP
        for places, suitable in wants:
            for up, side in places:
                fitting &= before(suitable, up * inland + side * doorward)
        found[inland, doorward] = fitting
    return found
