"""Where a shelter can be made: a dead end two cells deep, closed with one stone.

     .##.
     D12#      Walk in to 2, step back to 1, which turns the bot to the door, and fill D.
     .##.

Rock, trees and water serve as the five walls. Any that are missing are built first.
"""

from typing import NamedTuple, TypeAlias

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DIRECTIONS, Cell, Cells, Direction, before, has
from jevplayer_fsm.worlds.crafter.routes import Bot

Doors: TypeAlias = dict[Direction, Cells]
"""For each direction of walking in, the cells that can be a door."""

_STEPS_PER_WALL = 5
_LAKE_STEPS = 6
"""A lake takes longer than rock: water stops a zombie but not an arrow, so it must be filled."""


class Site(NamedTuple):
    steps: int
    """To get there, and to do whatever more it needs than a dead end in rock."""
    door: Cell
    way: Direction

    @property
    def walls(self) -> Cells:
        return sum(1 << self.door + step for step in _wall_steps(self.way))

    @property
    def floor(self) -> Cells:
        return sum(1 << self.door + depth * self.way for depth in range(3))


def _wall_steps(way: Direction) -> tuple[int, ...]:
    side = grid.across(way)
    return way + side, way - side, 2 * way + side, 2 * way - side, 3 * way


def is_sheltered(bot: Bot) -> bool:
    room = grid.within(1 << bot.cell, 2, bot.ground)
    if grid.without(grid.beside(room) & bot.ground, room):
        return False
    return not room & (bot.sightings["zombie"] | bot.sightings["skeleton"])


def best_site(bot: Bot) -> Site | None:
    if not bot.inventory["wood_pickaxe"]:  # it could not get out again
        return None
    with bot.searching:
        cells, stone = bot.cells, bot.inventory["stone"]
        rock = cells["edge"] | cells["stone"] | cells["tree"]
        rock |= cells["coal"] | cells["iron"] | cells["diamond"]
        taken = grid.union(bot.sightings.values()) | bot.garden
        room = grid.without(bot.ground | bot.diggable | bot.bridgeable, taken)
        # With no stone in hand, the one for the door has to come out of the shelter itself.
        inner = room if stone else bot.sources("stone")
        rooms = {way: room & before(room & before(inner, way), way) for way in DIRECTIONS}

        best = _nearest(bot, _walled(rooms, rock, 0, 0)[0], 0, None)
        if best and best.steps <= _STEPS_PER_WALL:
            return best
        lake_steps = _LAKE_STEPS if stone > 3 else 3 * _LAKE_STEPS
        best = _nearest(bot, _walled(rooms, rock | cells["water"], 0, 0)[0], lake_steps, best)
        buildable = grid.without(bot.ground, taken)
        for count, doors in enumerate(_walled(rooms, rock, buildable, min(stone - 1, 5))):
            best = _nearest(bot, doors, count * _STEPS_PER_WALL, best)
        return best


def _walled(rooms: Doors, walls: Cells, buildable: Cells, most: int) -> list[Doors]:
    """The doors of the rooms that lack no wall, at most one, at most two... up to `most`."""
    by_count: list[Doors] = [{} for _ in range(max(most, 0) + 1)]
    for way, doors in rooms.items():
        lacking = [doors] * len(by_count)
        for step in _wall_steps(way):
            there, to_build = before(walls, step), before(buildable, step)
            lacking = [
                cells & there | fewer & to_build
                for cells, fewer in zip(lacking, [0, *lacking], strict=False)
            ]
        for found, cells in zip(by_count, lacking, strict=True):
            found[way] = cells
    return by_count


def _nearest(bot: Bot, doors: Doors, work: int, best: Site | None) -> Site | None:
    """The nearest of these sites, if with so much `work` it is still better than the `best`."""
    if best and best.steps <= work:
        return best
    for depth in (2, 1, 0):
        for way in (-bot.facing, *DIRECTIONS):
            if has(doors[way], door := bot.cell - depth * way):
                return Site(work, door, way)
    anywhere = grid.union(doors.values())
    goal = bot.nearest(anywhere, best.steps - work - 1) if best else bot.nearest(anywhere)
    if not goal:
        return best
    way = next(way for way in DIRECTIONS if has(doors[way], goal.cell))
    return Site(goal.steps + work, goal.cell, way)
