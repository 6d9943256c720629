"""Cells, and sets of them.

A cell is a number, and a direction is what a step adds to it. A set of cells is one big integer
with a bit for each, so that a question about the whole map ("which stone has a wall on both
sides?") takes a few shifts and masks, and about a microsecond.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import or_
from typing import TypeAlias

from jevplayer_fsm.worlds.crafter.rules import MAP_SIZE, VIEW_HEIGHT, VIEW_WIDTH

Cell: TypeAlias = int
Cells: TypeAlias = int
Direction: TypeAlias = int

# The margin holds what is seen beyond the map's edge, and keeps a shift from wrapping around.
_ACROSS, _DOWN = VIEW_WIDTH // 2, VIEW_HEIGHT // 2
_COLUMN = MAP_SIZE + 2 * _DOWN
CELL_COUNT = _COLUMN * (MAP_SIZE + 2 * _ACROSS)

LEFT, RIGHT, UP, DOWN = -_COLUMN, _COLUMN, -1, 1
DIRECTIONS = {LEFT: "left", RIGHT: "right", UP: "up", DOWN: "down"}
VIEW_CORNER = _ACROSS * LEFT + _DOWN * UP
"""From the player to the top left of its view."""


def cell_at(x: int, y: int) -> Cell:
    return x * RIGHT + y * DOWN - VIEW_CORNER


def position(cell: Cell) -> tuple[int, int]:
    return divmod(cell + VIEW_CORNER, _COLUMN)


def distance(one: Cell, other: Cell) -> int:
    return abs(one // _COLUMN - other // _COLUMN) + abs(one % _COLUMN - other % _COLUMN)


def _rectangle(width: int, height: int) -> Cells:
    return sum(((1 << height) - 1) << x * RIGHT for x in range(width))


MAP: Cells = _rectangle(MAP_SIZE, MAP_SIZE) << cell_at(0, 0)
_VIEW = _rectangle(VIEW_WIDTH, VIEW_HEIGHT)


def view_from(cell: Cell) -> Cells:
    return _VIEW << cell + VIEW_CORNER


def has(cells: Cells, cell: Cell) -> bool:
    return bool(cells >> cell & 1)


def without(cells: Cells, others: Cells) -> Cells:
    return cells ^ (cells & others)  # twice as fast as `& ~others`


def union(sets: Iterable[Cells]) -> Cells:
    return reduce(or_, sets, 0)


def each(cells: Cells) -> Iterator[Cell]:
    while cells:
        cell = cells.bit_length() - 1
        yield cell
        cells ^= 1 << cell


def before(cells: Cells, step: int) -> Cells:
    """The cells from which `step` leads to one of these."""
    return cells >> step if step > 0 else cells << -step


def beside(cells: Cells) -> Cells:
    return cells << 1 | cells >> 1 | cells << _COLUMN | cells >> _COLUMN


def around(cells: Cells) -> Cells:
    """These cells and their eight neighbours."""
    cells |= cells << 1 | cells >> 1
    return cells | cells << _COLUMN | cells >> _COLUMN


def within(cells: Cells, steps: int, over: Cells = MAP) -> Cells:
    """These cells, and those that so many steps `over` the given ground lead to."""
    for _ in range(steps):
        cells |= beside(cells) & over
    return cells


def overlooking(cells: Cells) -> Cells:
    """The cells from which one of these is in view."""
    cells = around(around(around(cells)))
    return cells | cells << _COLUMN | cells >> _COLUMN


def across(direction: Direction) -> Direction:
    return DOWN if direction in (LEFT, RIGHT) else RIGHT
