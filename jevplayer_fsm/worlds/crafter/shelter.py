"""Shelter: a dead end two cells deep, in rock or in a lake, closed with one stone.

#####
D12##      Walk in to 2, step back to 1, which turns the bot to the door, and fill D.
#####
"""

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DIRECTIONS, Cells, Direction, before, has, without
from jevplayer_fsm.worlds.crafter.moves import Keys, neighbour, push, travel, use
from jevplayer_fsm.worlds.crafter.routes import Bot, Goal
from jevplayer_fsm.worlds.crafter.rules import DAY_STEPS, FULL

DUSK, NIGHTFALL, DAWN = 105, 150, DAY_STEPS - 5
"""Hours of the day. Zombies gather from dusk, and thin out after dawn."""
_DETOUR = 6
"""Steps worth going for a shelter with water in reach."""


def is_night(bot: Bot) -> bool:
    return NIGHTFALL <= bot.hour < DAWN


def is_sheltered(bot: Bot) -> bool:
    ground = bot.ground
    room = grid.within(1 << bot.cell, 2, ground)
    if without(grid.beside(room) & ground, room):
        return False
    return not room & (bot.sightings["zombie"] | bot.sightings["skeleton"])


def _doors(bot: Bot) -> dict[Direction, Cells]:
    """For each direction of walking in, the doors of all possible shelters."""
    ground = bot.ground
    walls = without(grid.MAP | bot.cells["edge"], ground | bot.cells["unseen"])
    if skeletons := bot.sightings["skeleton"]:  # arrows fly over water and lava
        liquid = bot.cells["water"] | bot.cells["lava"]
        walls = without(walls, liquid & grid.overlooking(grid.around(skeletons)))
    taken = bot.garden | bot.sightings["zombie"] | bot.sightings["skeleton"] | bot.sightings["cow"]
    room = without(ground | bot.diggable | bot.bridgeable, taken)
    inner = room if bot.inventory["stone"] else bot.sources("stone")
    doors = {}
    for way in DIRECTIONS:
        side = grid.across(way)
        lined = before(walls, side) & before(walls, -side)
        ends = inner & lined & before(walls, way)
        doors[way] = room & before(room & lined & before(ends, way), way)
    return doors


def _way_in(bot: Bot, doors: dict[Direction, Cells]) -> Direction | None:
    """The next move, if the bot is at or in a shelter."""
    for depth in (2, 1, 0):
        for way in (bot.facing, *DIRECTIONS):
            if has(doors[way], bot.cell - depth * way):
                return -way if depth == 2 else way
    return None


def site(bot: Bot) -> Goal | None:
    """The door of the best shelter within reach."""
    if not bot.inventory["wood_pickaxe"]:
        return None
    doors = _doors(bot)
    if _way_in(bot, doors):
        return Goal(bot.cell, 0)
    anywhere = wet = 0
    for way, cells in doors.items():
        anywhere |= cells
        wet |= cells & before(grid.beside(bot.cells["water"]), way)
    nearest = bot.nearest(anywhere)
    return nearest and (bot.nearest(wet, nearest.steps + _DETOUR) or nearest)


def dig_in(bot: Bot) -> Keys:
    while not is_sheltered(bot):
        doors = _doors(bot)
        if bot.inventory["stone"] and has(doors[-bot.facing], bot.cell + bot.facing):
            yield "place_stone"
        elif way := _way_in(bot, doors):
            yield push(bot, way)
        elif door := site(bot):
            yield from travel(bot, lambda: 1 << door.cell)
        else:
            raise SkillFailed("there is no place to dig in")


def sleep(bot: Bot) -> Keys:
    """Sleep until rested, or until a blow ends it."""
    yield "sleep"
    while bot.sight.asleep:
        yield "noop"


def rest(bot: Bot) -> Keys:
    """Dig in, and stay until it is day, the bot is rested and healed, and the way out is clear."""
    start = bot.steps
    yield from dig_in(bot)
    while bot.steps == start or has_cause_to_stay(bot):
        water = neighbour(bot, bot.cells["water"])
        if water and bot.inventory["drink"] < FULL - 1:
            while bot.inventory["drink"] < FULL:
                yield use(bot, water)
        elif bot.inventory["energy"] < FULL:
            yield from sleep(bot)
        else:
            yield "noop"
    if (water := neighbour(bot, bot.cells["water"])) is not None:
        while bot.inventory["drink"] < FULL:
            yield use(bot, water)


def has_cause_to_stay(bot: Bot) -> bool:
    vitals = bot.inventory
    if is_night(bot) or vitals["energy"] < FULL - 2:
        return True
    fed = min(vitals["food"], vitals["drink"]) > 1
    return fed and (vitals["health"] < FULL - 2 or bot.sightings["zombie"].bit_count() > 1)
