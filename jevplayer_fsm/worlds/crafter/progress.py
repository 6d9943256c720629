"""Offers that lead to achievements: materials, tools, plants, fights and exploring."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import exploring, grid, moves, shelter, skills
from jevplayer_fsm.worlds.crafter.grid import Cells, without
from jevplayer_fsm.worlds.crafter.offer import Offer, achievement
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import (
    FULL,
    SOURCES,
    STATIONS,
    TOOLS,
)

_WALLS = 6
"""Stone to keep for bridges, doors and the walls of a plant."""
_STATION_STEPS = 12
"""A new station is worth about so many steps."""
_FIT_TO_FIGHT = 7
_GARDEN_SIZE = 4
_SOW = 48


def offers(bot: Bot) -> Iterator[Offer]:
    wanted = _wanted(bot)
    yield from _materials(bot, wanted)
    yield from _tools(bot)
    yield from _placing(bot)
    yield from _garden(bot)
    yield from _fights(bot)
    yield from _exploring(bot, wanted)


def _wanted(bot: Bot) -> dict[str, int]:
    """The stock of each material that the remaining achievements call for."""
    stock = Counter({"stone": _WALLS, "diamond": 1})
    tools = [recipe for tool, recipe in TOOLS.items() if not bot.inventory[tool]]
    for recipe in tools:
        stock.update(recipe.uses)
    if tools:
        stock["wood"] += 2 if bot.inventory["stone_sword"] else 4  # tables
    if tools and bot.inventory["stone_sword"]:
        stock["stone"] += 2
    return {item: min(stock[item], FULL) for item in SOURCES}


def _materials(bot: Bot, wanted: dict[str, int]) -> Iterator[Offer]:
    for item, enough in wanted.items():
        carried = bot.inventory[item]
        steps = bot.steps_to(bot.sources(item), 1000 if carried < enough else 10)
        if steps is None or carried == FULL:
            continue
        name = f"collect_{item}"
        if carried < enough:
            need, worth = Need.MILESTONE, _worth_of(bot, item)
            gain = f"{item}, of which {enough - carried} more is needed"
        else:
            need, worth, gain = Need.SPARE, -20, f"spare {item}; there is enough already"
        gain += achievement(bot.achieved, name)
        yield Offer(name, need, worth, steps + 2, gain, partial(skills.collect, bot, item, enough))


def _worth_of(bot: Bot, item: str) -> float:
    carried = bot.inventory[item]
    if item == "wood":
        return 70 if carried < 3 else 45
    if item == "stone":
        return 70 if carried < 2 else 40
    return {"coal": 50, "iron": 60, "diamond": 100}[item]


def _tools(bot: Bot) -> Iterator[Offer]:
    for tool, recipe in TOOLS.items():
        if bot.inventory[tool] or not _affords(bot, tool, ()):
            continue
        plans = []
        for count in range(len(recipe.stations) + 1):
            standing, missing = recipe.stations[:count], recipe.stations[count:]
            goal = bot.nearest(skills.workplaces(bot, standing))
            if goal and _affords(bot, tool, missing):
                plans.append((goal.steps + _STATION_STEPS * len(missing), goal, standing, missing))
        if plans:
            _, goal, standing, missing = min(plans)
            name = f"make_{tool}"
            earned = achievement(bot.achieved, name, *(f"place_{each}" for each in missing))
            gain = f"{tool.replace('_', ' ')}{earned}"
            keys = partial(skills.make, bot, tool, standing, missing)
            worth = 62 if tool.endswith("pickaxe") else 60
            if missing and tool.startswith("wood") and bot.inventory["wood"] < 6:
                worth = 35 if tool.endswith("pickaxe") else 0
            yield Offer(name, Need.MILESTONE, worth, goal.steps + 2 * len(missing) + 1, gain, keys)


def _affords(bot: Bot, tool: str, stations: tuple[str, ...]) -> bool:
    uses = [TOOLS[tool].uses, *(STATIONS[station].uses for station in stations)]
    return all(
        bot.inventory[item] >= sum(use.get(item, 0) for use in uses)
        for part in uses
        for item in part
    )


def _placing(bot: Bot) -> Iterator[Offer]:
    """Both come about by themselves, in a shelter and with iron tools. This is the direct way."""
    for thing, stone in (("stone", 1), ("furnace", STATIONS["furnace"].uses["stone"])):
        name = f"place_{thing}"
        if name not in bot.achieved and bot.inventory["stone"] >= stone:
            need = Need.MILESTONE if bot.inventory["stone"] == FULL else Need.SPARE
            keys = partial(moves.place, bot, thing)
            gain = f"new achievement {name}"
            yield Offer(name, need, 50, 2, gain, keys, f"uses {stone} stone")


def _garden(bot: Bot) -> Iterator[Offer]:
    """One walled plant earns an achievement. When nothing else is left to do, a few give food."""
    stone, gaps = bot.inventory["stone"], skills.gaps(bot)
    if stone > 1 and gaps & bot.view and bot.nearest(gaps, 10):
        gain = "walls that keep the plant alive"
        yield Offer("wall_in_plant", Need.MILESTONE, 90, 10, gain, partial(skills.fence, bot))
    walled = without(bot.garden, grid.beside(gaps))
    need, worth = Need.SPARE, 45 if len(bot.plants) < _GARDEN_SIZE and stone > 4 else -20
    if "place_plant" not in bot.achieved:
        need, worth = Need.MILESTONE, _SOW
    elif "eat_plant" not in bot.achieved and not walled and stone > 4:
        need, worth = Need.MILESTONE, 49
    if not bot.inventory["sapling"]:
        if (steps := bot.steps_to(bot.cells["grass"])) is not None:
            gain = f"a sapling to plant{achievement(bot.achieved, 'collect_sapling')}"
            keys = partial(skills.collect_sapling, bot)
            yield Offer("collect_sapling", need, worth, steps + 10, gain, keys)
    elif (steps := bot.steps_to(skills.beds(bot))) is not None:
        gain = f"a plant that gives food later{achievement(bot.achieved, 'place_plant')}"
        keys = partial(skills.plant, bot)
        yield Offer("place_plant", need, worth + 15, steps + 4 * min(stone, 4) + 1, gain, keys)
    if walled and not skills.ripe_plants(bot):
        nearby = grid.overlooking(grid.overlooking(walled))
        if goal := bot.nearest(nearby):
            gain, need, worth = (
                "the plant ripens; it grows while the player is near",
                Need.SPARE,
                70,
            )
            if "eat_plant" not in bot.achieved:
                gain, need, worth = f"{gain}; leads to achievement eat_plant", Need.MILESTONE, -100
            keys = partial(shelter.camp, bot, nearby)
            yield Offer("tend_plant", need, worth, goal.steps + 60, gain, keys)


def _fights(bot: Bot) -> Iterator[Offer]:
    armed = bot.inventory["stone_sword"] or bot.inventory["iron_sword"]
    fit = bot.inventory["health"] >= _FIT_TO_FIGHT
    for creature in ("zombie", "skeleton"):
        name = f"defeat_{creature}"
        new = name not in bot.achieved
        steps = bot.steps_to(bot.sightings[creature], 1000 if new else 30)
        if steps is None or not (new or bot.in_view(creature)):
            continue
        need = Need.MILESTONE if new and armed and fit else Need.SPARE
        gain = f"one {creature} less{achievement(bot.achieved, name)}"
        keys = partial(skills.hunt, bot, creature)
        risk = f"about {2 if armed else 4} health"
        yield Offer(name, need, 60 if need is Need.MILESTONE else -60, steps + 3, gain, keys, risk)


def _exploring(bot: Bot, wanted: dict[str, int]) -> Iterator[Offer]:
    lacking = [
        item
        for item, enough in wanted.items()
        if bot.inventory[item] < enough and not _known(bot, item)
    ]
    before = {item: _known(bot, item) for item in lacking}

    def found() -> bool:
        return any(_known(bot, item) != cells for item, cells in before.items())

    def offer(
        name: str, prospect: exploring.Prospect, sought: list[str], worth: int
    ) -> list[Offer]:
        goal = exploring.lookout(bot, prospect)
        if not goal:
            return []
        need = Need.MILESTONE if sought else Need.SPARE
        gain = f"may find {', '.join(sought)}, still needed" if sought else "more of the map"
        keys = partial(exploring.explore, bot, prospect, found)
        return [Offer(name, need, worth if sought else -10, goal.steps + 30, gain, keys)]

    in_rock = [item for item in lacking if item != "wood"]
    if "defeat_skeleton" not in bot.achieved and not bot.sightings["skeleton"]:
        in_rock.append("a skeleton")
    mountain = offer("explore_mountain", exploring.rock, in_rock, 30)
    yield from mountain
    if "wood" in lacking:
        worth = 90 if bot.inventory["wood"] < 3 else 30
        yield from offer("explore_land", exploring.land, ["wood"], worth)
    else:
        yield from offer("explore_land", exploring.land, in_rock, -10)


def _known(bot: Bot, item: str) -> Cells:
    cells = bot.cells[SOURCES[item].material]
    return without(cells, grid.beside(bot.garden)) if bot.plants else cells
