"""Gathering, crafting, hunting, gardening and exploring."""

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import Cells, around, beside, without
from jevplayer_fsm.worlds.crafter.moves import (
    Keys,
    confirmed,
    line_up,
    neighbour,
    place,
    push,
    travel,
    use,
    work,
)
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import FULL

_CLOSE_BY = 6
_KILLS = {"cow": "eat_cow", "zombie": "defeat_zombie", "skeleton": "defeat_skeleton"}

# On the map's top row and left column, Crafter overlooks a table that is right beside the player.
_WORKABLE = grid.MAP & grid.MAP << grid.RIGHT & grid.MAP << grid.DOWN


def collect(bot: Bot, item: str, enough: int) -> Keys:
    """Fetch one of an item, then more while they are close by."""
    while True:
        yield from work(bot, lambda: bot.sources(item), f"collect_{item}")
        if bot.inventory[item] >= enough or bot.steps_to(bot.sources(item), _CLOSE_BY) is None:
            return


def drink(bot: Bot) -> Keys:
    while True:
        yield from work(bot, lambda: bot.cells["water"], "collect_drink")
        if bot.inventory["drink"] == FULL:
            return


def hunt(bot: Bot, creature: str) -> Keys:
    yield from work(bot, lambda: bot.sightings[creature], _KILLS[creature])


def track(bot: Bot, creature: str) -> Keys:
    """Look where they were last seen, until one is in view or all have proved to be gone."""
    for key in travel(bot, lambda: beside(bot.sightings[creature])):
        yield key
        if bot.in_view(creature) or not bot.sightings[creature]:
            return


def workplaces(bot: Bot, stations: tuple[str, ...]) -> Cells:
    """The cells from which all these stations can be used."""
    cells = _WORKABLE
    for station in stations:
        cells &= around(bot.cells[station])
    return cells


def dry_land(bot: Bot) -> Cells:
    """Where a station may stand. It cannot be moved again, so it must not block a bridge."""
    return without(grid.MAP, around(bot.cells["water"]) & bot.cells["path"] | bot.fences)


def make(bot: Bot, tool: str, standing: tuple[str, ...], missing: tuple[str, ...]) -> Keys:
    """Make a tool at the stations that are `standing`, after adding those that are `missing`."""
    for station in missing:
        yield from place(bot, station, dry_land(bot), workplaces(bot, standing))
        standing += (station,)
    yield from travel(bot, lambda: workplaces(bot, standing))
    yield from confirmed(bot, f"make_{tool}")


def collect_sapling(bot: Bot) -> Keys:
    before = bot.times_done("collect_sapling")
    while bot.times_done("collect_sapling") == before:
        yield from line_up(bot, bot.cells["grass"])
        yield "do"


def beds(bot: Bot) -> Cells:
    """Grass with room around it to wall a plant in."""
    grass = bot.cells["grass"]
    cramped = without(grid.MAP, bot.ground | bot.cells["tree"]) | bot.cells["edge"] | bot.garden
    return without(grass, around(around(cramped)))


def lone_plants(bot: Bot) -> Cells:
    """Those that are not in the bot's home."""
    return without(bot.garden, bot.home.beds) if bot.home else bot.garden


def gaps(bot: Bot) -> Cells:
    """Open ground beside a plant. Any creature that steps there destroys it."""
    return beside(lone_plants(bot)) & bot.ground


def plant(bot: Bot) -> Keys:
    yield from place(bot, "plant", beds(bot))
    yield from fence(bot)


def fence(bot: Bot) -> Keys:
    while bot.inventory["stone"] and (open_sides := gaps(bot) & around(bot.view)):
        yield from place(bot, "stone", open_sides)


def ripe_plants(bot: Bot) -> Cells:
    return sum(1 << plant for plant, steps in bot.plants.items() if steps <= 1)


def eat_plant(bot: Bot) -> Keys:
    """Open a lone ripe plant's wall, eat, and close the wall again."""
    before = bot.times_done("eat_plant")
    while bot.times_done("eat_plant") == before:
        ripe = ripe_plants(bot) & lone_plants(bot)
        if target := neighbour(bot, ripe):
            yield use(bot, target)
        elif (wall := neighbour(bot, _gates(bot))) and bot.is_empty(wall):
            yield push(bot, wall - bot.cell)
        elif wall:
            yield "noop"
        else:
            yield from travel(bot, lambda: beside(_gates(bot)))
    yield from fence(bot)


def _gates(bot: Bot) -> Cells:
    ripe = ripe_plants(bot) & lone_plants(bot)
    return beside(ripe) & (bot.ground | bot.cells["stone"] | bot.cells["tree"])


def step_aside(bot: Bot) -> Keys:
    far = without(grid.MAP, grid.within(1 << bot.cell, 3))
    yield from travel(bot, lambda: far)


def wait(bot: Bot, steps: int) -> Keys:
    """Stand still, but not in a line of fire."""
    end = bot.steps + steps
    while bot.steps < end:
        if grid.has(bot.in_bowshot, bot.cell) and bot.nearest(without(grid.MAP, bot.in_bowshot)):
            yield from travel(bot, lambda: without(grid.MAP, bot.in_bowshot))
        yield "noop"
