"""Getting about: the key presses from which every skill is built.

A routine yields one key a step, and reads the outcome from the bot's memory when it is resumed.
"""

from collections.abc import Callable, Generator
from contextlib import suppress
from typing import TypeAlias

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import (
    DIRECTIONS,
    Cell,
    Cells,
    Direction,
    before,
    beside,
    has,
)
from jevplayer_fsm.worlds.crafter.memory import MOVES
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import WALKABLE

Keys: TypeAlias = Generator[str, None, None]

_PATIENCE = 4
"""Steps to wait for a creature to get out of the only way."""


def push(bot: Bot, direction: Direction) -> str:
    """The next key toward entering a neighbouring cell: turn, bridge, dig or walk."""
    target = bot.cell + direction
    material = bot.material(target)
    if material == "lava":
        raise SkillFailed("lava is in the way")
    if material in WALKABLE:
        return "noop" if under_fire(bot, target, 1) else MOVES[direction]
    if bot.facing != direction:
        return MOVES[direction]
    return "place_stone" if material == "water" else "do"


def use(bot: Bot, target: Cell) -> str:
    """The next key toward working on a neighbour that cannot be walked into."""
    direction = target - bot.cell
    return "do" if bot.facing == direction else MOVES[direction]


def neighbour(bot: Bot, cells: Cells) -> Cell | None:
    """One of these cells that is beside the bot, the one that it faces if possible."""
    if cells:
        for direction in (bot.facing, *DIRECTIONS):
            if has(cells, bot.cell + direction):
                return bot.cell + direction
    return None


def under_fire(bot: Bot, cell: Cell, steps: int) -> Direction | None:
    """The heading of an arrow that will reach this cell within so many steps."""
    for arrow, heading in bot.arrows.items():
        for flown in range(1, steps + 1):
            ahead = arrow + flown * heading
            if ahead == cell:
                return heading
            if bot.material(ahead) not in (*WALKABLE, "water", "lava"):
                break
    return None


def travel(bot: Bot, goals: Callable[[], Cells], patience: int = _PATIENCE) -> Keys:
    """Go to the nearest goal, and keep to it until it is gone or something is in the way."""
    route: list[Cell] = []
    waited = guessed = 0
    while not has(cells := goals(), bot.cell):
        if route and route[-1] == bot.cell:
            route.pop()
        if (
            not route
            or not has(cells, route[0])
            or _is_in_doubt(bot, route[-1])
            or guessed & bot.view
        ):
            goal = bot.nearest(cells)
            route = bot.flood.route(goal) if goal else []
            guessed = _guessed(bot, route)
        if route:
            yield push(bot, route[-1] - bot.cell)
        elif bot.figures and cells and waited < patience:
            waited += 1
            yield "noop"
        else:
            raise SkillFailed("there is no way there")


def go_to(bot: Bot, cell: Cell) -> Keys:
    """Head for a cell that the bot has just found a way to, for as long as there is one."""
    with suppress(SkillFailed):
        yield from travel(bot, lambda: 1 << cell, patience=0)


def _guessed(bot: Bot, route: list[Cell]) -> Cells:
    """The third cell of the route that has not been seen. Once it has, the route is due a check."""
    unseen = [cell for cell in reversed(route) if bot.material(cell) == "unseen"]
    return 1 << unseen[:3][-1] if unseen else 0


def _is_in_doubt(bot: Bot, cell: Cell) -> bool:
    if cell in bot.figures or cell - bot.cell not in DIRECTIONS:
        return True
    material = bot.material(cell)
    if material == "water" and not bot.inventory["stone"]:
        return True
    return bool(bot.figures) and has(bot.risky, cell)


def work(bot: Bot, things: Callable[[], Cells], task: str) -> Keys:
    """Go to the nearest of these things and work on it, until the task is done once more."""
    done = bot.times_done(task)
    while bot.times_done(task) == done:
        if target := neighbour(bot, things()):
            yield use(bot, target)
            continue
        for key in travel(bot, lambda: beside(things())):
            yield key
            if bot.times_done(task) > done:  # it lay on the way
                return


def line_up(bot: Bot, spots: Cells, stands: Cells = grid.MAP) -> Keys:
    """End on one of `stands`, facing one of `spots`, with that spot clear.

    Turning toward open ground is also a step onto it, so the bot needs a run-up of one cell.
    """
    while True:
        ground = grid.without(bot.ground, bot.occupied)
        passable = ground | bot.diggable
        if has(stands, bot.cell):
            if has(spots & ground, bot.cell + bot.facing):
                return
            if solid := neighbour(bot, spots & bot.diggable):
                yield use(bot, solid)
                continue
        run_ups = {
            way: passable & before(stands & passable & before(spots & passable, way), way)
            for way in DIRECTIONS
        }
        yield from _run_up(bot, run_ups)


def _run_up(bot: Bot, run_ups: dict[Direction, Cells]) -> Keys:
    starts = grid.union(run_ups.values())
    yield from travel(bot, lambda: starts)
    start = bot.cell
    way = next(way for way in (bot.facing, *DIRECTIONS) if has(run_ups[way], start))
    while bot.cell == start:
        yield push(bot, way)
        if start + way in bot.figures:
            return


def place(bot: Bot, thing: str, spots: Cells = grid.MAP, stands: Cells = grid.MAP) -> Keys:
    yield from line_up(bot, spots, stands)
    yield from confirmed(bot, f"place_{thing}")


def confirmed(bot: Bot, key: str) -> Keys:
    """Press a key that places or makes something, and see that it did."""
    done = bot.times_done(key)
    yield key
    if bot.times_done(key) == done:
        raise SkillFailed(f"{key} had no effect")
