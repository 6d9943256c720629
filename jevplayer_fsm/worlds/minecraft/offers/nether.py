"""Menu entries for a trip in the Nether: press on, or go home."""

import math
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.body.messages import Entity
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import OVERWORLD
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose
from jevplayer_fsm.worlds.minecraft.offers.portals import crossing
from jevplayer_fsm.worlds.minecraft.skills import gathering, patrolling, roaming
from jevplayer_fsm.worlds.minecraft.skills.survival import HEALS_FROM

BLAZE = frozenset({"blaze"})
ROD = frozenset({"blaze_rod"})

_FEWEST_USES = 60  # of pickaxes, to dig the way back with
_MEALS_TO_SET_OUT, _MEALS_TO_GO_ON = 4, 2
_AT_THE_PORTAL = 24
_FIT = 16  # the health for one more fight, and the way home
_WORTH_THE_WAY = 95  # blocks of effort
_RISK = "about 3 health to the Nether's monsters"


def rod_offers(bot: Bot, missing: int, *, has_spare_pickaxe: bool) -> Offers:
    found = partial(_blaze_in_reach, bot)
    if blaze := found():
        gain = f"an even chance of a blaze rod, with {missing} still missing"
        seconds = 5 + steps.seconds_to(bot, blaze.position)
        skill = partial(gathering.hunt, bot, BLAZE, ROD, missing)
        risk = f"about {math.ceil(bot.cost_of_beating(blaze))} health"
        yield Purpose(Need.MILESTONE, ratings.QUICK_STEP, gain).option(
            "hunt", seconds, skill, limit=180, risk=risk
        )
    yield from _searching(bot, found)
    yield from _patrolling(bot, bool if blaze else found)
    if lack := shortage(bot, has_spare_pickaxe=has_spare_pickaxe):
        gain = f"gets home alive, for the {lack} running out"
        yield from crossing(bot, Purpose(Need.MILESTONE, ratings.TURN_BACK, gain))


def _blaze_in_reach(bot: Bot) -> Entity | None:
    blaze = gathering.prey(bot, BLAZE)
    return blaze if blaze and effort(bot.feet, blaze.position) <= _WORTH_THE_WAY else None


def _searching(bot: Bot, found: Callable[[], object]) -> Offers:
    until = bool if found() else found  # a blaze that was passed over does not end the search
    bricks, is_inside = roaming.fortress_in_sight(bot), roaming.is_in_fortress(bot)
    if bricks and not is_inside:
        # Having only stepped off the bricks, it would be called back at every turn.
        rating = ratings.NEXT_STEP + (-1 if roaming.has_just_left_fortress(bot) else 1)
        purpose = Purpose(Need.MILESTONE, rating, "the fortress, where blazes live")
        skill = partial(roaming.reach_fortress, bot, until)
        yield purpose.option("reach_fortress", 5 + steps.seconds_to(bot, bricks), skill, risk=_RISK)
    gain = "looks for blazes" if bricks else "looks for a fortress and its blazes"
    skill = partial(
        roaming.roam, bot, lambda: until() or (not bricks and roaming.fortress_in_sight(bot))
    )
    yield Purpose(Need.MILESTONE, ratings.NEXT_STEP, gain).option("explore", 40, skill, risk=_RISK)


def _patrolling(bot: Bot, found: Callable[[], object]) -> Offers:
    """It pays only where blazes have shown, and not while they still do."""
    has_met_blazes = bot.memory.haunt or bot.count(ROD)
    if has_met_blazes and patrolling.next_round(bot) and not roaming.is_among_blazes(bot):
        gain = "looks for blazes along the way that it came"
        yield Purpose(Need.MILESTONE, ratings.NEXT_STEP + 1.5, gain).option(
            "patrol", 40, partial(patrolling.patrol, bot, found), risk=_RISK
        )


def shortage(bot: Bot, *, has_spare_pickaxe: bool) -> str | None:
    """What is running out that the Nether cannot make good."""
    hungry_below = HEALS_FROM if bot.senses.health < _FIT else HEALS_FROM - 4
    is_going_hungry = not bot.food_points() and bot.senses.food < hungry_below
    if is_going_hungry or _is_short_of_meals(bot):
        return "food"
    return "pickaxes" if bot.pickaxe_uses() < _FEWEST_USES and not has_spare_pickaxe else None


def _is_short_of_meals(bot: Bot) -> bool:
    """The last one is for healing on the way home. At the portal, more are easily fetched."""
    if bot.tick < bot.memories[OVERWORLD].barren_until or not (portal := bot.memory.portal):
        return False
    is_at_portal = effort(bot.feet, portal) <= _AT_THE_PORTAL
    return bot.count(bot.meals()) < (_MEALS_TO_SET_OUT if is_at_portal else _MEALS_TO_GO_ON)
