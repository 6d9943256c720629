"""Where a shelter can be made.

                    .++.
     .##.           +__+      _  floor, dug out or laid on water if need be
     +__+           +__+      #  a wall that must be there already: rock, a tree or water
     .##.           .++.      +  a wall that can be built

Turning toward open ground is also a step onto it. So the walls that the bot can build from
inside are those that it faces after crossing the floor.
"""

from collections.abc import Iterator
from typing import NamedTuple

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import (
    DIRECTIONS,
    DOWN,
    RIGHT,
    Cell,
    Cells,
    before,
    beside,
    has,
    without,
)
from jevplayer_fsm.worlds.crafter.routes import Bot

_STEPS_PER_WALL = 2
_FARTHEST = 100
_WATER_DETOUR = 8
"""A night outlasts a full drink, so water in a wall is worth so many steps."""


class Shape(NamedTuple):
    """Each part as the steps to it from the floor's top left corner."""

    floor: tuple[int, ...]
    built: tuple[int, ...]
    found: tuple[int, ...]


def _shape(*floor: int) -> Shape:
    sides = [(cell, way) for cell in floor for way in DIRECTIONS if cell + way not in floor]
    built = tuple(cell + way for cell, way in sides if cell - way in floor)
    return Shape(floor, built, tuple(cell + way for cell, way in sides if cell + way not in built))


_SHAPES = _shape(0, RIGHT), _shape(0, DOWN), _shape(0, RIGHT, DOWN, RIGHT + DOWN)


class Site(NamedTuple):
    steps: int
    """To get there and close it."""
    entry: Cell
    floor: Cells

    @property
    def walls(self) -> Cells:
        return without(beside(self.floor), self.floor)


def openings(bot: Bot) -> Cells:
    """What does not serve as a wall."""
    return bot.ground | bot.cells["lava"] | bot.loopholes


def is_sheltered(bot: Bot) -> bool:
    floor = bot.room
    walls = without(beside(floor), floor)
    if walls & bot.ground or walls & bot.loopholes:
        return False
    return not floor & (bot.sightings["zombie"] | bot.sightings["skeleton"])


def best_site(bot: Bot) -> Site | None:
    if not bot.inventory["wood_pickaxe"]:  # it could not get out again
        return None
    with bot.searching:
        best, least = None, _FARTHEST
        for effort, work, shape, corners in sorted(_plans(bot)):
            floors = grid.union(corners << step for step in shape.floor)
            if effort < least and (goal := bot.nearest(floors, least - effort - 1)):
                corner = next(goal.cell - s for s in shape.floor if has(corners, goal.cell - s))
                floor = sum(1 << corner + step for step in shape.floor)
                best, least = Site(goal.steps + work, goal.cell, floor), goal.steps + effort
        return best


def _plans(bot: Bot) -> Iterator[tuple[int, int, Shape, Cells]]:
    """Each kind of site: its effort and its steps, travel apart, and where there is one."""
    bank = beside(bot.cells["water"])
    detour = 0 if bot.in_view("zombie") else _WATER_DETOUR
    for shape in _SHAPES:
        wet = grid.union(before(bank, step) for step in shape.floor)
        for gaps, corners in enumerate(_corners(bot, shape)):
            work = gaps * _STEPS_PER_WALL + len(shape.floor)
            if corners:
                yield work + detour, work, shape, corners
            if detour and corners & wet:
                yield work, work, shape, corners & wet


def _corners(bot: Bot, shape: Shape) -> list[Cells]:
    """Where the bot can afford this shape, with no wall to build, with one, with two..."""
    cells, stone = bot.cells, bot.inventory["stone"]
    holes = openings(bot)
    walls = without(grid.MAP, holes | cells["unseen"]) | cells["edge"]
    floor = without(bot.ground, bot.occupied) | bot.diggable | bot.bridgeable
    floor = without(floor, beside(bot.sightings["zombie"] | bot.sightings["skeleton"]))
    corners = grid.MAP
    for step in shape.floor:
        corners &= before(floor, step)
    buildable = dict.fromkeys(shape.found, bot.loopholes)  # turning to water is no step
    buildable |= dict.fromkeys(shape.built, without(holes, bot.occupied))
    by_count = [corners] + [0] * min(stone + 1, len(buildable))
    for step, gaps in buildable.items():
        there, to_build = before(walls, step), before(gaps, step)
        by_count = [
            same & there | fewer & to_build
            for same, fewer in zip(by_count, [0, *by_count], strict=False)
        ]
    if len(by_count) > stone + 1:  # the last stone has to come out of the floor
        by_count[-1] &= grid.union(before(cells["stone"], step) for step in shape.floor)
    return by_count
