"""Menu entries that turn back before the bot has to: up from a mine, or home from the Nether."""

from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.offers import ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, listed, spare
from jevplayer_fsm.worlds.minecraft.offers.portals import crossing
from jevplayer_fsm.worlds.minecraft.skills import travel

_FEW_FOOD_POINTS = 8
_FEW_STICKS = 8
_AND_BACK = "as long again to come back"


def homeward_offers(bot: Bot, outlook: Outlook) -> Offers:
    if not bot.is_in_overworld:
        yield from _home(bot)
    elif bot.senses.cover > steps.SHALLOW and outlook.supplies and (low := _running_low(bot)):
        purpose = spare(ratings.EARLY_CLIMB, f"climbs to the surface for {low}")
        risk = ", ".join(filter(None, (_AND_BACK, steps.outdoor_risk(bot))))
        seconds = bot.senses.cover * steps.CLIMB_SECONDS
        yield purpose.option("climb_out", seconds, partial(travel.climb_out, bot), risk=risk)


def _home(bot: Bot) -> Offers:
    rods, gain = bot.count(["blaze_rod"]), "gets home, away from the Nether's monsters"
    if rods:
        gain += f", with {rods} blaze rod{'s' * (rods > 1)}"
    if low := _running_low(bot):
        gain += f", for {low}"
    for option in crossing(bot, spare(ratings.EARLY_RETURN, gain)):
        yield replace(option, cost=f"{option.cost}, {_AND_BACK}")


def _running_low(bot: Bot) -> str:
    """What only the overworld's surface has."""
    is_low = {"food": bot.food_points() < _FEW_FOOD_POINTS, "wood": bot.sticks() < _FEW_STICKS}
    low = [name for name in is_low if is_low[name]]
    return f"the {listed(low)} running low" if low else ""
