"""Digging in, and what the bot does inside."""

from itertools import islice

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid, plots
from jevplayer_fsm.worlds.crafter.grid import DIRECTIONS, Cells, before, beside, has
from jevplayer_fsm.worlds.crafter.memory import MOVES
from jevplayer_fsm.worlds.crafter.moves import Keys, go_to, neighbour, push, travel, use
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import DAWN, FULL
from jevplayer_fsm.worlds.crafter.sites import Site, best_site, is_sheltered, openings

_SIEGE_ENDS = 40
_CAMP_STEPS = 60
_RETHINK = 6
_STRONG = 6
HALE = 7
"""With more health than this, the bot can sit out a siege on an empty stomach."""


def dig_in(bot: Bot) -> Keys:
    """The site is chosen again on the way and after each wall, since creatures move."""
    while not is_sheltered(bot):
        site = best_site(bot)
        if not site:
            raise SkillFailed("there is no place to dig in")
        if has(site.floor, bot.cell):
            yield from _build_a_wall(bot, site)
        else:
            yield from islice(go_to(bot, site.entry), _RETHINK)


def _build_a_wall(bot: Bot, site: Site) -> Keys:
    while True:
        key = toward_a_gap(bot, site.floor, site.walls & openings(bot))
        yield key
        if key == "place_stone" or (site.floor | site.walls) & bot.occupied or is_sheltered(bot):
            return


def toward_a_gap(bot: Bot, floor: Cells, gaps: Cells) -> str:
    if not bot.inventory["stone"]:
        return _cross(bot, floor, bot.cells["stone"])
    if has(gaps, bot.cell + bot.facing):
        return "place_stone"
    if loophole := neighbour(bot, gaps & bot.cells["water"]):
        return MOVES[loophole - bot.cell]
    run_ups = {way: before(floor & before(gaps, way), way) for way in DIRECTIONS}
    for way, starts in run_ups.items():
        if has(starts, bot.cell):
            return push(bot, way)
    return _cross(bot, floor, grid.union(run_ups.values()) | beside(gaps & bot.cells["water"]))


def _cross(bot: Bot, floor: Cells, goals: Cells) -> str:
    """The next key toward one of these cells, without leaving the floor."""
    cell = neighbour(bot, floor & goals) or neighbour(bot, floor)
    assert cell
    return push(bot, cell - bot.cell)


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
        yield from dig_in(bot)  # again, if a skeleton has come to shoot over the water
        if bot.inventory["drink"] < FULL - 1:
            yield from _sip(bot)
        if bot.inventory["energy"] < FULL:
            yield from sleep(bot)
        else:
            yield _pass_time(bot)
    yield from _sip(bot)


def _pass_time(bot: Bot) -> str:
    """A floor of grass gives saplings."""
    has_grass = has(bot.cells["grass"], bot.cell + bot.facing) and bot.is_empty(
        bot.cell + bot.facing
    )
    return "do" if has_grass and bot.inventory["sapling"] < plots.BEDS else "noop"


def camp(bot: Bot, area: Cells) -> Keys:
    """Spend a while in this area, in a shelter if it has one."""
    yield from travel(bot, lambda: area)
    site = best_site(bot)
    if site and has(area, site.entry):
        yield from rest(bot)
    for _ in range(_CAMP_STEPS):
        yield "noop"


def _sip(bot: Bot) -> Keys:
    """Drink from any water in the walls."""
    while bot.inventory["drink"] < FULL and _bank(bot):
        if spring := neighbour(bot, bot.cells["water"]):
            yield use(bot, spring)
        else:
            yield from travel(bot, lambda: _bank(bot))


def _bank(bot: Bot) -> Cells:
    return grid.without(bot.room, bot.garden) & beside(bot.cells["water"])


def is_besieged(bot: Bot) -> bool:
    """Morning zombies vanish by themselves, and each one fought costs two health."""
    bearable = 1 if bot.inventory["health"] > _STRONG else 0
    return bot.sightings["zombie"].bit_count() > bearable and not _SIEGE_ENDS <= bot.hour < DAWN


def has_cause_to_stay(bot: Bot) -> bool:
    vitals = bot.inventory
    if bot.is_night or vitals["energy"] < FULL - 3:
        return True
    fed = min(vitals["food"], vitals["drink"])
    return (fed > 2 and vitals["health"] < FULL - 3) or (
        (fed > 0 or vitals["health"] > HALE) and is_besieged(bot)
    )
