"""Crafting and smelting, and putting down the stations for them."""

import math
from collections import Counter
from collections.abc import Callable, Generator

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill, Waiting
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Centre,
    Craft,
    Dig,
    Grid,
    Place,
    Reach,
    Smelt,
)
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting, Names
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.planner import PlanStep
from jevplayer_fsm.worlds.minecraft.skills.gathering import collect, dig_out
from jevplayer_fsm.worlds.minecraft.skills.travel import reach_free_ground, step_aside
from jevplayer_fsm.worlds.minecraft.terrain import OPEN, PLANT, beside, shift

SMELT_BATCH = 8

_STATION_RANGE = 40
_CRAFT_BATCH = 8


def stations(bot: Bot) -> dict[Cell, str]:
    """The bot's own tables and furnaces that stand near enough to use."""
    return {
        cell: name
        for cell, name in bot.memory.stations.items()
        if effort(bot.feet, cell) <= _STATION_RANGE and not bot.memory.is_resting(cell, bot.tick)
    }


def craft(bot: Bot, next_step: Callable[[], PlanStep | None]) -> Skill:
    """Work through the plan for as long as its next step is a craft, then pack up the table."""
    table = None
    while (step := next_step()) and isinstance(step.way, Crafting):
        if step.way.needs_table and table is None:
            table = yield from _set_up(bot, "crafting_table")
        times = min(step.amount // step.way.makes, _CRAFT_BATCH)
        grid, times = _lay_out(bot, step.way, times)
        before = bot.count(step.items)
        at = table if step.way.needs_table else None
        yield from bot.do(Craft(grid, times, at), 6 + 3 * times)
        yield from pause(10, lambda: bot.count(step.items) > before)  # noqa: B023
        if bot.count(step.items) <= before:
            raise SkillFailed(f"no {min(step.items)} came of it")
    if table:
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


def fuel_for(bot: Bot, source: str, smelts: int) -> tuple[str, int, int] | None:
    """The fuel to burn, how much of it, and how many of the smelts that is enough for."""
    wood = bot.knowledge.planks | bot.knowledge.logs - {source}
    for fuels, each in ((game.COAL, game.SMELTS_PER_COAL), (wood, game.SMELTS_PER_WOOD)):
        if carried := sorted(fuels.intersection(bot.inventory)):
            fuel = max(carried, key=lambda name: (name.endswith("_planks"), bot.inventory[name]))
            amount = min(math.ceil(smelts / each), bot.inventory[fuel])
            return fuel, amount, min(smelts, int(amount * each))
    return None


def smelt(bot: Bot, source: str, amount: int) -> Skill:
    product = [game.SMELTING.get(source, "charcoal")]
    before = bot.count(product)
    furnace = yield from _set_up(bot, "furnace")
    if (fuelling := fuel_for(bot, source, min(amount, SMELT_BATCH))) is None:
        raise SkillFailed("no fuel")
    fuel, fuel_count, count = fuelling
    load = Smelt(furnace, source, count, fuel, fuel_count)
    seconds = 15 + count * game.SECONDS_PER_SMELT * 1.2
    failure = yield from bot.attempt(load, seconds, waiting=True)
    yield from pack_up(bot, furnace)
    if bot.count(product) <= before:
        raise SkillFailed(failure or f"no {product[0]} came of it")


def _set_up(bot: Bot, station: str) -> Generator[Waiting | None, None, Cell]:
    """Stand at such a station: one left nearby, or the carried one, put down."""
    standing = [cell for cell, name in stations(bot).items() if name == station]
    if standing and station not in bot.inventory:
        cell = min(standing, key=lambda cell: effort(bot.feet, cell))
        if failure := (yield from bot.walk(Reach(cell, 2.5), seconds=25)):
            bot.memory.rest(cell, bot.tick)
            raise SkillFailed(f"cannot get to the {station}: {failure}")
        return cell
    for _ in range(2):  # a creature may be standing in the first spot
        cell = yield from clear_spot(bot)
        # Noted first, so that a station is not lost track of if a reflex cuts in.
        bot.memory.stations[cell] = station
        if not (failure := (yield from bot.attempt(Place(cell, station), 6))):
            return cell
        bot.memory.stations.pop(cell, None)
        bot.memory.rest(cell, bot.tick)
    raise SkillFailed(failure)


def clear_spot(bot: Bot) -> Generator[Waiting | None, None, Cell]:
    """An empty cell with a floor, next to the bot. In a shaft it is dug out of the wall."""
    yield from reach_free_ground(bot)
    for _ in range(2):
        yield from bot.attempt(Centre(), 2)
        terrain = bot.terrain
        spots = [
            cell
            for cell in (*beside(bot.feet), *beside(shift(bot.feet, 0, 1, 0)))
            if terrain.has_floor(cell) and not bot.memory.is_resting(cell, bot.tick)
        ]
        if empty := [cell for cell in spots if terrain[cell] in OPEN]:
            return min(empty, key=lambda cell: terrain[cell] == PLANT)
        for cell in spots:
            is_free = terrain.is_safe_to_dig(cell) and cell not in bot.memory.stations
            if is_free and terrain[shift(cell, 0, 1, 0)] != "s":
                yield from bot.do(Dig(cell), 12)
                return cell
        yield from step_aside(bot)
    raise SkillFailed("no room to put it down")


def pack_up(bot: Bot, cell: Cell) -> Skill:
    """Take a station along. A furnace gives up whatever is in it."""
    name = bot.memory.stations.get(cell)
    if name and bot.can_harvest(frozenset({name})) and not (yield from dig_out(bot, name, cell)):
        yield from collect(bot, bot.knowledge.items.difference(game.BUILDING_BLOCKS))


def retrieve(bot: Bot, cell: Cell) -> Skill:
    name = bot.memory.stations[cell]
    before = bot.count([name])
    yield from pack_up(bot, cell)
    if bot.count([name]) <= before:
        bot.memory.rest(cell, bot.tick)
        raise SkillFailed(f"the {name} was not picked up")
