"""Offers that lead to achievements: materials, tools, plants, fights and exploring."""

from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import exploring, grid, moves, shelter, skills
from jevplayer_fsm.worlds.crafter.grid import Cells, without
from jevplayer_fsm.worlds.crafter.offer import Offer, achievement
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import (
    DAY_STEPS,
    DUSK,
    FULL,
    SOURCES,
    STATIONS,
    TOOLS,
)

_WALLS = 8
"""Stone to keep for bridges, doors and the walls of a plant."""
_STATION_STEPS = 12
"""A new station is worth about so many steps."""
_FIT_TO_FIGHT = 7
_GARDEN_SIZE = 4
_SOW, _SOW_BARE = 48, -60
"""The worth of a first plant, with stone to wall it in and without."""
_PURPOSES = {
    "wood": " for tools",
    "stone": " for tools and shelter",
    "coal": " for iron tools",
    "iron": " for iron tools",
    "diamond": "",
}
_USES = {
    "wood_pickaxe": "mines stone and coal, and digs a shelter",
    "stone_pickaxe": "mines iron",
    "iron_pickaxe": "mines diamond",
}


def offers(bot: Bot) -> Iterator[Offer]:
    wanted = _wanted(tuple(tool for tool in TOOLS if not bot.inventory[tool]))
    yield from _materials(bot, wanted)
    yield from _tools(bot)
    yield from _placing(bot)
    yield from _garden(bot)
    yield from _fights(bot)
    yield from _exploring(bot, wanted)


@cache
def _wanted(unmade: tuple[str, ...]) -> Mapping[str, int]:
    """The stock of each material that the remaining achievements call for."""
    stock = Counter({"stone": _WALLS, "diamond": 1})
    for tool in unmade:
        stock.update(TOOLS[tool].uses)
    if unmade:
        stock["wood"] += 4 if "stone_sword" in unmade else 2  # tables
    return {item: min(stock[item], FULL) for item in SOURCES}


def _materials(bot: Bot, wanted: Mapping[str, int]) -> Iterator[Offer]:
    for item, enough in wanted.items():
        carried = bot.inventory[item]
        if carried >= (FULL if item == "stone" else enough):
            continue
        steps = bot.steps_to(bot.sources(item), 1000 if carried < enough else 10)
        if steps is None:
            continue
        name = f"collect_{item}"
        if carried < enough:
            need, worth = Need.MILESTONE, _worth_of(bot, item)
            gain = f"{item}; {enough - carried} more needed{_PURPOSES[item]}"
        else:
            need, worth, gain = Need.SPARE, -20, "spare stone; there is enough already"
        gain += achievement(bot.achieved, name)
        yield Offer(name, need, worth, steps + 2, gain, partial(skills.collect, bot, item, enough))


def _worth_of(bot: Bot, item: str) -> float:
    carried = bot.inventory[item]
    if item == "wood":
        return 70 if carried < 3 else 45 if carried < _wood_for_tools(bot) else 25
    if item == "stone":
        return 70 if carried < 2 else 45 if carried < 4 or bot.hour >= DUSK else 22
    return {"coal": 70, "iron": 80, "diamond": 100}[item]


def _wood_for_tools(bot: Bot) -> int:
    return STATIONS["table"].uses["wood"] + sum(not bot.inventory[tool] for tool in TOOLS)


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
            gain = f"{_USES.get(tool, 'shorter fights')}{earned}"
            keys = partial(skills.make, bot, tool, standing, missing)
            worth = _worth_of_tool(bot, tool, bool(missing))
            steps = goal.steps + 2 * len(missing) + 1
            uses = ", ".join(f"{count} {item}" for item, count in _price(tool, missing).items())
            yield Offer(name, Need.MILESTONE, worth, steps, gain, keys, f"uses {uses}")


def _worth_of_tool(bot: Bot, tool: str, needs_table: bool) -> float:
    if needs_table and tool.startswith("wood") and bot.inventory["wood"] < 6:
        return 35 if tool == "wood_pickaxe" else 0  # more wood first, so that one table serves
    if tool == "stone_sword" and bot.inventory["stone_pickaxe"]:
        return 85
    return {"wood_pickaxe": 62, "stone_pickaxe": 62, "iron_pickaxe": 82}.get(tool, 60)


@cache
def _price(tool: str, stations: tuple[str, ...]) -> Counter[str]:
    return sum((Counter(STATIONS[each].uses) for each in stations), Counter(TOOLS[tool].uses))


def _affords(bot: Bot, tool: str, stations: tuple[str, ...]) -> bool:
    return all(bot.inventory[item] >= count for item, count in _price(tool, stations).items())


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
        need, worth = Need.MILESTONE, _SOW if stone > 3 or bot.steps > DAY_STEPS else _SOW_BARE
    elif "eat_plant" not in bot.achieved and not walled and stone > 4:
        need, worth = Need.MILESTONE, _SOW
    if _needs_ore(bot):
        worth -= 10
    if not bot.inventory["sapling"]:
        useful = need is Need.MILESTONE or worth > 0
        if useful and (steps := bot.steps_to(bot.cells["grass"])) is not None:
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
            gain, need, worth = "the plant ripens into food", Need.SPARE, 70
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
        if not bot.in_view(creature):
            gain = f"finds a {creature} seen earlier; leads to achievement {name}"
            name, keys = f"track_{creature}", partial(skills.track, bot, creature)
        risk = f"about {2 if armed else 4} health"
        yield Offer(name, need, 45 if need is Need.MILESTONE else -60, steps + 3, gain, keys, risk)


def _exploring(bot: Bot, wanted: Mapping[str, int]) -> Iterator[Offer]:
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
    mountain = offer("explore_mountain", exploring.rock, in_rock, 65 if _needs_ore(bot) else 50)
    yield from mountain
    if "wood" in lacking:
        worth = 90 if bot.inventory["wood"] < 3 else 30
        yield from offer("explore_land", exploring.land, ["wood"], worth)
    elif not mountain:
        sought = [f"a mountain with {' and '.join(in_rock)}"] if in_rock else []
        yield from offer("explore_land", exploring.land, sought, -10)


def _needs_ore(bot: Bot) -> bool:
    """Whether the iron pickaxe is waiting for something that is yet to be found."""
    lacking = (ore for ore in ("coal", "iron") if not bot.inventory[ore])
    return not bot.inventory["iron_pickaxe"] and not all(_known(bot, ore) for ore in lacking)


def _known(bot: Bot, item: str) -> Cells:
    cells = bot.cells[SOURCES[item].material]
    return without(cells, bot.fences) if bot.plants else cells
