"""Menu entries that build a portal, and that cross one."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, spare
from jevplayer_fsm.worlds.minecraft.skills import buckets, framing, portals, roaming, travel
from jevplayer_fsm.worlds.minecraft.skills.depths import heard, seek_lava
from jevplayer_fsm.worlds.minecraft.skills.flint import sift
from jevplayer_fsm.worlds.minecraft.skills.framing import OBSIDIAN

_GRAVEL = frozenset({"gravel"})
_HANDY = 70  # blocks of effort
_OBSIDIAN_RANGE = 45
_MOULD_SECONDS = 45
_CAST_SECONDS = 10
_MINE_SECONDS = 13
_BLOCKS_PER_SECOND = 3


def _progress(rating: float, gain: str) -> Purpose:
    return Purpose(Need.MILESTONE, rating, gain)


def portal_offers(bot: Bot, *, is_next_step: bool) -> Offers:
    other = "the Nether" if bot.is_in_overworld else "the overworld"
    if is_next_step:
        yield from crossing(bot, _progress(ratings.CROSS_PORTAL, f"reaches {other}"))
        found = partial(portals.known_portal, bot)
        if not bot.is_in_overworld and not found():
            purpose = _progress(ratings.NEXT_STEP, "a portal to the overworld").looking()
            yield purpose.option("explore", 40, partial(roaming.roam, bot, found))
    else:
        yield from crossing(bot, spare(ratings.NEEDLESS_PORTAL, f"reaches {other}"))


def crossing(bot: Bot, purpose: Purpose) -> Offers:
    if portal := portals.known_portal(bot):
        seconds = 8 + portals.way_to(bot, portal) / _BLOCKS_PER_SECOND
        skill = partial(portals.cross_portal, bot, portal)
        yield purpose.option("cross_portal", seconds, skill, limit=120 + 3 * seconds)


def flint_offers(bot: Bot) -> Offers:
    if bot.count(["flint", "flint_and_steel"]) or bot.threats:
        return
    bot.watch(_GRAVEL)
    purpose = _progress(ratings.QUICK_STEP, "flint, to light the portal")
    if "gravel" in bot.inventory:
        yield purpose.option("sift_gravel", 15, partial(sift, bot))
    else:
        yield from steps.mining_known(bot, _GRAVEL, _GRAVEL | {"flint"}, 1, steps.DETOUR, purpose)


def water_offers(bot: Bot, *, is_due: bool) -> Offers:
    """Until it is due, only what is close at hand is fetched."""
    if "water_bucket" in bot.inventory or "bucket" not in bot.inventory:
        return
    purpose = _progress(ratings.QUICK_STEP, "a bucket of water, to turn lava to obsidian")
    found = partial(buckets.source, bot, "water")
    if (water := found()) and (is_due or effort(bot.feet, water) <= _HANDY):
        skill = partial(buckets.fill, bot, "water")
        yield purpose.option("fetch_water", 3 + steps.seconds_to(bot, water), skill, limit=240)
    elif is_due:
        seconds = 20 + steps.CLIMB_SECONDS * bot.senses.cover
        skill = partial(travel.explore, bot, found)
        yield purpose.looking().option("explore", seconds, skill, risk=steps.outdoor_risk(bot))


def frame_offers(bot: Bot) -> Offers:
    """Cast the obsidian where it is to stand, or mine it and carry it there."""
    missing, carried = framing.blocks_missing(bot), bot.count(OBSIDIAN)
    site = bot.memory.site
    approach = steps.seconds_to(bot, site.stand) if site else _MOULD_SECONDS
    if not missing:
        if "flint_and_steel" in bot.inventory:
            purpose = _progress(ratings.QUICK_STEP, "a lit portal")
            yield purpose.option("light_portal", 3 + approach, partial(framing.light_frame, bot))
    elif carried >= missing:
        purpose = _progress(ratings.QUICK_STEP, "the portal's whole frame")
        yield purpose.option("build_portal", missing + approach, partial(framing.lay_frame, bot))
    else:
        yield from _mining(bot, missing - carried)
        if "water_bucket" in bot.inventory:
            yield from _from_lava(bot, missing, approach)
        elif site and framing.spilt_water(bot):
            purpose = _progress(ratings.QUICK_STEP, "the water that was left in the mould")
            skill = partial(framing.fetch_spilt_water, bot, site)
            yield purpose.option("fetch_water", 3 + approach, skill)
        elif bot.is_night and not any(buckets.source(bot, each) for each in ("water", "lava")):
            yield from _lava_search(bot)  # caves hold water too
        else:
            yield from water_offers(bot, is_due=True)


def _mining(bot: Bot, amount: int) -> Offers:
    # Once a frame is begun, the nearest obsidian is the frame itself.
    if not bot.memory.site:
        purpose = _progress(ratings.QUICK_STEP, f"{amount} obsidian for the portal's frame")
        for offer in steps.mining_known(bot, OBSIDIAN, OBSIDIAN, amount, _OBSIDIAN_RANGE, purpose):
            yield purpose.option("mine_obsidian", _MINE_SECONDS * amount, offer.skill, limit=150)


def _from_lava(bot: Bot, missing: int, approach: float) -> Offers:
    lava, risk = buckets.source(bot, "lava"), "a little health beside the lava"
    has_two_buckets = bot.count(["bucket", "lava_bucket"]) > 0
    if has_two_buckets and (lava or (bot.memory.site and "lava_bucket" in bot.inventory)):
        seconds = approach + _CAST_SECONDS * missing + steps.seconds_to(bot, lava or bot.feet)
        purpose = _progress(ratings.NEXT_STEP, f"{missing} obsidian cast in the portal's frame")
        skill = partial(framing.cast_frame, bot)
        yield purpose.option("cast_portal", seconds, skill, limit=420, risk=risk)
    if lava and bot.can_harvest(OBSIDIAN) and not bot.memory.site:
        purpose = _progress(ratings.SEARCH_MEANWHILE, "obsidian to mine for the portal's frame")
        skill = partial(buckets.quench, bot, lava)
        yield purpose.option("quench_lava", 8 + steps.seconds_to(bot, lava), skill, risk=risk)
    if not lava:
        yield from _lava_search(bot)


def _lava_search(bot: Bot) -> Offers:
    def found() -> object:
        is_dry = "water_bucket" not in bot.inventory
        return buckets.source(bot, "lava") or (is_dry and buckets.source(bot, "water"))

    if seam := game.seam("obsidian", deep_world=bot.knowledge.deep_world):
        purpose = _progress(ratings.NEXT_STEP - 1, "lava, to make the portal's obsidian").looking()
        seconds = 60 + steps.CLIMB_SECONDS * max(0, bot.feet[1] - seam.best)
        if sound := heard(bot):
            purpose = purpose._replace(gain=f"{purpose.gain}, where it was heard")
            seconds = 10 + 3 * steps.seconds_to(bot, sound)
        skill = partial(seek_lava, bot, seam.best, found)
        yield purpose.option("seek_lava", seconds, skill, limit=240)
