"""Building a home, and living in it. `plots` has its plan."""

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.worlds.crafter import grid, plots, shelter, skills
from jevplayer_fsm.worlds.crafter.grid import Cells, beside, has, without
from jevplayer_fsm.worlds.crafter.moves import Keys, neighbour, place, travel, use
from jevplayer_fsm.worlds.crafter.plots import Plot
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import (
    DAY_STEPS,
    FULL,
    PLANT_FOOD,
    STARVING_STEPS_PER_HEALTH,
    STEPS_PER_POINT,
)

_THIRSTY = 5
_SAFE_HEALTH = 3
_WORTH_GOING_BACK = 15


def best_plot(bot: Bot) -> Plot | None:
    """The bot's own for as long as it can be mended, and otherwise the nearest."""
    home, cells = bot.home, bot.cells
    is_begun = home and (home.beds & bot.garden or bot.nearest(home.floor, _WORTH_GOING_BACK))
    if home and is_begun and home.spring & cells["water"]:
        spoilt = without(home.beds, cells["grass"] | cells["tree"]) | home.dam & bot.ground
        if not spoilt and not home.floor & (cells["table"] | cells["furnace"]):
            return home
    with bot.searching:
        banks = plots.banks(cells, taken=bot.garden | bot.fences | bot.bad_plots)
        if goal := bot.nearest(grid.union(banks.values())):
            bearing = next(bearing for bearing in banks if has(banks[bearing], goal.cell))
            return plots.plot_at(goal.cell, *bearing)
    return None


def bare_beds(bot: Bot, plot: Plot) -> Cells:
    return without(plot.beds, bot.garden)


def gaps(bot: Bot, walls: Cells) -> Cells:
    return walls & (bot.ground | bot.cells["water"])


def is_built(bot: Bot, plot: Plot) -> bool:
    return not bare_beds(bot, plot) and not gaps(bot, plot.outer_walls)


def build(bot: Bot, plot: Plot) -> Keys:
    """Add whatever is missing. The saplings come first, so that no plant stands long unwalled."""
    bot.home = plot
    yield from travel(bot, lambda: grid.overlooking(plot.nook))
    try:
        yield from _add_beds_and_walls(bot, plot)
    except SkillFailed:
        if not bot.figures.keys() - bot.plants.keys():  # no creature is to blame
            bot.home, bot.bad_plots = None, bot.bad_plots | plot.floor
        raise
    yield from _go_in(bot, plot)


def _add_beds_and_walls(bot: Bot, plot: Plot) -> Keys:
    while not is_built(bot, plot):
        beds = bare_beds(bot, plot)
        if bot.inventory["sapling"] < beds.bit_count():
            yield from skills.collect_sapling(bot)
        elif beds:
            yield from place(bot, "plant", beds)
        else:
            yield from place(bot, "stone", gaps(bot, plot.outer_walls))


def live(bot: Bot, plot: Plot) -> Keys:
    """Go in, and spend a day drinking, eating and sleeping, unless a plant is lost."""
    yield from _go_in(bot, plot)
    start = bot.steps
    while bot.steps < start + DAY_STEPS and is_built(bot, plot):
        if bot.steps > start and not bot.is_night and not feeds(bot, plot):
            return
        vitals, ripe = bot.inventory, plot.beds & skills.ripe_plants(bot)
        if vitals["drink"] <= _THIRSTY:
            yield from skills.drink(bot)
        elif ripe and vitals["food"] <= FULL - PLANT_FOOD:
            yield from _work_on(bot, ripe)
        elif not has(plot.nook, bot.cell):
            yield from travel(bot, lambda: plot.nook)
        elif vitals["energy"] < FULL:
            yield from shelter.sleep(bot)
        else:
            yield "noop"


def feeds(bot: Bot, plot: Plot) -> bool:
    """Whether a plant will be ripe before hunger has done much harm."""
    wait = min(steps for plant, steps in bot.plants.items() if has(plot.beds, plant))
    spare_health = max(bot.inventory["health"] - _SAFE_HEALTH, 0)
    lasts = bot.inventory["food"] * STEPS_PER_POINT["food"]
    return wait <= lasts + spare_health * STARVING_STEPS_PER_HEALTH + 1


def _work_on(bot: Bot, things: Cells) -> Keys:
    yield from travel(bot, lambda: beside(things) & bot.room)
    if target := neighbour(bot, things):
        yield use(bot, target)


def _go_in(bot: Bot, plot: Plot) -> Keys:
    while not has(plot.floor, bot.cell) or gaps(bot, plot.inner_walls):
        yield from travel(bot, lambda: plot.floor)
        if not (holes := gaps(bot, plot.inner_walls)):
            return
        if not bot.inventory["stone"]:
            raise SkillFailed("there is no stone to close the door with")
        yield shelter.toward_a_gap(bot, plot.floor, holes)
