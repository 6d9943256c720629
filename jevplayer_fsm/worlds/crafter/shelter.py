"""Shelter: a dead end two cells deep, in rock or in a lake, closed with one stone.

#####
D12##      Walk in to 2, step back to 1, which turns the bot to the door, and fill D.
#####
"""

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import (
    DIRECTIONS,
    Cells,
    Direction,
    before,
    has,
    union,
    without,
)
from jevplayer_fsm.worlds.crafter.memory import MOVES
from jevplayer_fsm.worlds.crafter.moves import Keys, go_to, neighbour, push, travel, use
from jevplayer_fsm.worlds.crafter.routes import Bot, Goal
from jevplayer_fsm.worlds.crafter.rules import DAWN, FULL

_SIEGE_ENDS = 40
_CAMP_STEPS = 30
_DETOUR = 6
"""Steps worth going for a shelter with water in reach."""


def is_sheltered(bot: Bot) -> bool:
    ground = bot.ground
    room = grid.within(1 << bot.cell, 2, ground)
    if without(grid.beside(room) & ground, room):
        return False
    return not room & (bot.sightings["zombie"] | bot.sightings["skeleton"])


def _doors(bot: Bot, *, arrow_proof: bool = False) -> dict[Direction, Cells]:
    """For each direction of walking in, the doors of all possible shelters."""
    ground = bot.ground
    cells = bot.cells
    solid = cells["edge"] | cells["stone"] | cells["tree"]
    solid |= cells["coal"] | cells["iron"] | cells["diamond"]
    walls = solid | cells["water"]
    shields = solid if arrow_proof else walls
    taken = bot.garden | bot.sightings["zombie"] | bot.sightings["skeleton"] | bot.sightings["cow"]
    room = without(ground | bot.diggable | bot.bridgeable, taken)
    inner = room if bot.inventory["stone"] else bot.sources("stone")
    doors = {}
    for way in DIRECTIONS:
        side = grid.across(way)
        inner_cells = inner & before(walls, side) & before(walls, -side) & before(shields, way)
        beds = room & before(shields, side) & before(shields, -side) & before(inner_cells, way)
        doors[way] = room & before(beds, way)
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
    if _way_in(bot, _doors(bot, arrow_proof=True)):
        return Goal(bot.cell, 0)
    doors = _doors(bot)
    nearest = Goal(bot.cell, 0) if _way_in(bot, doors) else bot.nearest(union(doors.values()))
    if not nearest:
        return None
    detour = _DETOUR if bot.inventory["stone"] >= 4 else _DETOUR + 15
    if bot.sightings["zombie"]:
        detour = 2
    proof = union(_doors(bot, arrow_proof=True).values())
    return bot.nearest(proof, nearest.steps + detour) or nearest


def dig_in(bot: Bot) -> Keys:
    while not is_sheltered(bot):
        door = site(bot)
        if not door:
            raise SkillFailed("there is no place to dig in")
        for key in go_to(bot, door.cell):
            yield key
            if bot.sightings["zombie"] and bot.steps % 4 == 0:
                break
        else:
            yield from _enter(bot)


def _enter(bot: Bot) -> Keys:
    while not is_sheltered(bot):
        doors = _doors(bot, arrow_proof=True)
        if not _way_in(bot, doors):
            doors = _doors(bot)
        if bot.inventory["stone"] and has(doors[-bot.facing], bot.cell + bot.facing):
            yield "place_stone"
        elif way := _way_in(bot, doors):
            yield push(bot, way)
        else:
            return


def sleep(bot: Bot) -> Keys:
    """Sleep until rested, or until a blow ends it."""
    yield "sleep"
    while bot.sight.asleep:
        yield "noop"


def rest(bot: Bot) -> Keys:
    """Dig in, and stay until the bot is rested and healed, and the way out is clear."""
    start = bot.steps
    yield from dig_in(bot)
    while bot.steps == start or has_cause_to_stay(bot):
        yield from _close_loopholes(bot)
        if bot.inventory["drink"] < FULL - 1:
            yield from _sip(bot)
        if bot.inventory["energy"] < FULL:
            yield from sleep(bot)
        else:
            yield "noop"
    yield from _sip(bot)


def camp(bot: Bot, area: Cells) -> Keys:
    """Spend a while in a shelter near this area."""
    yield from travel(bot, lambda: area)
    if site(bot):
        yield from rest(bot)
    for _ in range(_CAMP_STEPS):
        yield "noop"


def _sip(bot: Bot) -> Keys:
    """Drink from any water in the walls, and go back to bed."""
    bed, water = bot.cell, bot.cells["water"]
    if bot.inventory["drink"] == FULL:
        return
    if not neighbour(bot, water) and (other := neighbour(bot, bot.ground & grid.beside(water))):
        yield MOVES[other - bed]
    while bot.inventory["drink"] < FULL and (spring := neighbour(bot, water)):
        yield use(bot, spring)
    if bot.cell != bed:
        yield MOVES[bed - bot.cell]


def _close_loopholes(bot: Bot) -> Keys:
    """Water stops a zombie but not an arrow, so lay stone on it in every line of fire."""
    for way in DIRECTIONS:
        far = bot.is_free(bot.cell + way)
        loophole = bot.cell + way * (1 + far)
        if bot.inventory["stone"] and bot.material(loophole) == "water":
            yield MOVES[way]
            yield "place_stone"
            if far:
                yield MOVES[-way]


def is_besieged(bot: Bot) -> bool:
    """Morning zombies vanish by themselves, and each one fought costs two health."""
    return bool(bot.sightings["zombie"]) and not _SIEGE_ENDS <= bot.hour < DAWN


def has_cause_to_stay(bot: Bot) -> bool:
    vitals = bot.inventory
    if bot.is_night or vitals["energy"] < FULL - 3:
        return True
    fed = min(vitals["food"], vitals["drink"])
    return (fed > 2 and vitals["health"] < FULL - 3) or (fed > 0 and is_besieged(bot))
