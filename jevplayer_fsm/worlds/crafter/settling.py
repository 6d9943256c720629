"""Offers of a home, in which the bot can live for good once there is nothing left to seek."""

from collections.abc import Iterator, Sequence
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.crafter import home
from jevplayer_fsm.worlds.crafter.offer import Offer
from jevplayer_fsm.worlds.crafter.routes import Bot
from jevplayer_fsm.worlds.crafter.rules import DAY_STEPS, NIGHTFALL

_CHORES = ("collect_stone", "collect_sapling", "place_plant", "wall_in_plant", "tend_plant")
"""A home makes up for these."""
_NEXT_DOOR, _WALK_HOME = 12, 40
"""The most steps at which home counts as near, by night and by day."""
_LATEST_FINISH = NIGHTFALL + 10
_SAPLING_STEPS, _WALL_STEPS = 12, 4
_WORTH = 200


def offers(bot: Bot, progress: Sequence[Offer]) -> Iterator[Offer]:
    """`progress` is what else there is to do."""
    is_busy = any(it.need is Need.MILESTONE and it.name not in _CHORES for it in progress)
    if is_busy or not bot.inventory["wood_pickaxe"] or not (plot := home.best_plot(bot)):
        return
    if not (goal := bot.nearest(plot.floor)):
        return
    gain = "water, plants to eat and a safe bed, all within walls"
    gain += "" if "eat_plant" in bot.achieved else "; leads to achievement eat_plant"
    walls = home.gaps(bot, plot.walls).bit_count()
    if bot.inventory["stone"] < walls:
        return
    if home.is_built(bot, plot):
        is_near = goal.steps <= (_NEXT_DOOR if bot.is_night else _WALK_HOME)
        need = Need.HEALTH if is_near and home.feeds(bot, plot) else Need.MILESTONE
        if need is Need.MILESTONE and bot.is_night and is_near:
            need = Need.SHELTER
        steps, keys = goal.steps + DAY_STEPS, partial(home.live, bot, plot)
        yield Offer("live_at_home", need, steps + _WORTH, steps, gain, keys)
    else:
        saplings = max(home.bare_beds(bot, plot).bit_count() - bot.inventory["sapling"], 0)
        steps = goal.steps + _SAPLING_STEPS * saplings + _WALL_STEPS * walls
        keys, price = partial(home.build, bot, plot), f"uses {walls} stone"
        is_fed = min(bot.inventory["food"], bot.inventory["drink"]) > 2
        need = Need.FOOD if is_fed and bot.hour + steps < _LATEST_FINISH else Need.MILESTONE
        yield Offer("build_home", need, steps + _WORTH, steps, gain, keys, price)
