"""Crafting, and putting down and picking up tables and furnaces."""

from collections import Counter
from collections.abc import Callable, Generator

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill, Waiting
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Craft, Dig, Grid, Place, Reach
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting, Names, Smelting
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.planner import PlanStep
from jevplayer_fsm.worlds.minecraft.skills.gathering import collect, dig_out
from jevplayer_fsm.worlds.minecraft.skills.travel import reach_free_ground, step_aside
from jevplayer_fsm.worlds.minecraft.terrain import OPEN, PLANT, beside, shift

_STATION_RANGE = 40
_ROW = 6
_CRAFT_BATCH = 8


def stations(bot: Bot) -> dict[Cell, str]:
    """The bot's own tables and furnaces that stand idle, near enough to use."""
    memory = bot.memory
    return {
        cell: name
        for cell, name in memory.stations.items()
        if effort(bot.feet, cell) <= _STATION_RANGE
        and not (cell in memory.batches or memory.is_resting(cell, bot.tick))
    }


def has_makings(bot: Bot, recipe: Crafting) -> bool:
    """The plan also counts on what is still in a furnace."""
    return all(bot.count(cell) >= amount for cell, amount in Counter(recipe.cells).items())


def craft(bot: Bot, next_step: Callable[[], PlanStep | None]) -> Skill:
    """Work through the plan for as long as its next step is a craft, then pack up the table."""
    table = None
    while (step := next_step()) and isinstance(step.way, Crafting) and has_makings(bot, step.way):
        if step.way.needs_table and table is None:
            table = yield from set_up(bot, "crafting_table")
        times = min(step.amount // step.way.makes, _CRAFT_BATCH)
        grid, times = _lay_out(bot, step.way, times)
        before = bot.count(step.items)
        at = table if step.way.needs_table else None
        yield from bot.do(Craft(grid, times, at), 6 + 3 * times)
        yield from pause(10, lambda: bot.count(step.items) > before)  # noqa: B023
        if bot.count(step.items) <= before:
            raise SkillFailed(f"no {min(step.items)} came of it")
    # Before a smelt, the table can wait until the furnace burns.
    if table and not (step and isinstance(step.way, Smelting)):
        yield from pack_up(bot, table)


def _lay_out(bot: Bot, recipe: Crafting, times: int) -> tuple[Grid, int]:
    """A carried item for each cell, of one species if possible, and how often that can be laid."""
    left, needed = Counter(bot.inventory), Counter(recipe.cells)
    favourites = {cell: max(sorted(cell), key=left.__getitem__) for cell in needed}

    def pick(cell: Names) -> str:
        item = favourites[cell]
        if not left[item]:
            item = max(sorted(cell), key=left.__getitem__)
        if not left[item]:
            raise SkillFailed(f"too little {item} carried")
        left[item] -= 1
        return item

    grid = tuple(tuple(pick(cell) if cell else None for cell in row) for row in recipe.grid)
    used = Counter(item for row in grid for item in row if item)
    return grid, min(times, *(bot.inventory[item] // each for item, each in used.items()))


def go_to(bot: Bot, cell: Cell, station: str) -> Skill:
    seconds = min(60, 10 + effort(bot.feet, cell))
    if failure := (yield from bot.walk(Reach(cell, 2.5), seconds)):
        bot.memory.rest(cell, bot.tick)
        raise SkillFailed(f"cannot get to the {station}: {failure}")


def set_up(bot: Bot, station: str) -> Generator[Waiting | None, None, Cell]:
    """Stand at such a station: one left nearby, or the carried one, put down."""
    standing = [cell for cell, name in stations(bot).items() if name == station]
    if standing and station not in bot.inventory:
        cell = min(standing, key=lambda cell: effort(bot.feet, cell))
        yield from go_to(bot, cell, station)
        return cell
    for _ in range(2):  # a creature may be standing in the first spot
        cell = yield from clear_spot(bot, keep_way=station == "furnace")
        # Noted first, so that a station is not lost track of if a reflex cuts in.
        bot.memory.stations[cell] = station
        if not (failure := (yield from bot.attempt(Place(cell, station), 6))):
            return cell
        bot.memory.stations.pop(cell, None)
        bot.memory.rest(cell, bot.tick)
    raise SkillFailed(failure)


def clear_spot(bot: Bot, *, keep_way: bool = False) -> Generator[Waiting | None, None, Cell]:
    """An empty cell with a floor, next to the bot.

    It is dug out of the wall in a shaft, and with `keep_way` in a tunnel too.
    """
    yield from reach_free_ground(bot)
    for _ in range(2):
        yield from bot.attempt(Centre(), 2)
        terrain = bot.terrain
        spots = [
            cell
            for cell in (*beside(bot.feet), *beside(shift(bot.feet, 0, 1, 0)))
            if terrain.has_floor(cell)
            and shift(cell, 0, -1, 0) not in bot.memory.stations  # a click on that would open it
            and not bot.memory.is_resting(cell, bot.tick)
        ]
        empty = [cell for cell in spots if terrain[cell] in OPEN]
        empty.sort(key=lambda cell: (terrain[cell] == PLANT, _is_passage(bot, cell)))
        walls = [cell for cell in spots if _takes_a_niche(bot, cell)]
        if empty and not (keep_way and walls and _is_passage(bot, empty[0])):
            return empty[0]
        if walls:
            yield from bot.do(Dig(walls[0]), 12)
            return walls[0]
        yield from step_aside(bot)
    raise SkillFailed("no room to put it down")


def _is_passage(bot: Bot, cell: Cell) -> bool:
    """Whether a block there would be in the way in a tunnel."""
    ways = sum(bot.terrain.can_stand(near) for near in beside(cell))
    return bot.is_underground and bot.terrain.can_stand(cell) and ways == 2


def _takes_a_niche(bot: Bot, cell: Cell) -> bool:
    is_free = bot.terrain.is_safe_to_dig(cell) and cell not in bot.memory.stations
    return is_free and bot.terrain[shift(cell, 0, 1, 0)] != "s"


def pack_up(bot: Bot, cell: Cell) -> Skill:
    """Take a station along. A furnace gives up whatever is in it."""
    name = bot.memory.stations.get(cell)
    if name and bot.can_harvest(frozenset({name})) and not (yield from dig_out(bot, name, cell)):
        yield from collect(bot, bot.knowledge.items.difference(game.BUILDING_BLOCKS))


def retrieve(bot: Bot, cell: Cell) -> Skill:
    """Pick up a station, and any of its kind that stand idle beside it."""
    name = bot.memory.stations[cell]
    before = bot.count([name])
    row = [at for at, kind in stations(bot).items() if kind == name and effort(at, cell) <= _ROW]
    for each in row:
        yield from pack_up(bot, each)
    if bot.count([name]) <= before:
        bot.memory.rest(cell, bot.tick)
        raise SkillFailed(f"the {name} was not picked up")
