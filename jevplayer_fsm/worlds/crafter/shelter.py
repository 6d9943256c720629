"""Digging in, and what the bot does inside."""

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DIRECTIONS, Cells, has
from jevplayer_fsm.worlds.crafter.memory import MOVES
from jevplayer_fsm.worlds.crafter.moves import Keys, go_to, line_up, neighbour, push, travel, use
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import DAWN, FULL
from jevplayer_fsm.worlds.crafter.sites import Site, best_site, is_sheltered

_SIEGE_ENDS = 40
_CAMP_STEPS = 60


def dig_in(bot: Bot) -> Keys:
    """A site is given up when a creature steps into it, or the way to it has cut its walls."""
    while not is_sheltered(bot):
        site, start = best_site(bot), bot.steps
        if not site:
            raise SkillFailed("there is no place to dig in")
        plot = site.walls | site.floor
        for key in _make_shelter(bot, site):
            yield key
            if any(has(plot, cell) for cell in bot.figures):
                break
        if bot.steps == start:
            yield "noop"


def _make_shelter(bot: Bot, site: Site) -> Keys:
    while (gaps := site.walls & bot.ground) and bot.inventory["stone"]:
        yield from line_up(bot, gaps, avoid=grid.without(site.walls, gaps))
        yield "place_stone"
    if not has(site.floor, bot.cell):
        yield from go_to(bot, site.door)
    bed = site.door + site.way
    while has(site.floor, bot.cell) and not site.walls & bot.ground:
        if bot.cell == bed and bot.facing == -site.way and bot.inventory["stone"]:
            yield "place_stone"
            return
        if bot.cell == bed + site.way:
            yield push(bot, -site.way)
        elif has(bot.ground | bot.diggable | bot.bridgeable, bot.cell + site.way):
            yield push(bot, site.way)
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
    """Spend a while in this area, in a shelter if it has one."""
    yield from travel(bot, lambda: area)
    site = best_site(bot)
    if site and has(area, site.door):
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
