"""Menu entries for the chest by the portal: leave things there, and fetch them."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.skills import spares

_BESIDE_SECONDS = 5
_NAMED = 3
_WORTH_A_TRIP, _LONGEST_TRIP = 2, 120  # trophies, and seconds


def spare_offers(bot: Bot) -> Offers:
    memory = bot.memory
    if (site := memory.site) is None:
        return
    seconds = steps.seconds_to(bot, site.stand)
    if bot.count(game.tools("sword", "iron")):
        is_time = seconds <= _BESIDE_SECONDS and not memory.spares and memory.portal is not None
        if is_time and spares.can_stow(bot, site) and spares.carried_along(bot):
            purpose = spare(ratings.TURN_BACK, "spares at home, for a new kit after a death")
            yield purpose.option("keep_spares", 6 + seconds, partial(spares.keep_spares, bot, site))
    elif memory.spares and bot.count(game.tools("pickaxe", "stone")):
        gain = f"the spares at home: {', '.join(map(words, memory.spares[:_NAMED]))}"
        purpose = Purpose(Need.MILESTONE, ratings.QUICK_STEP, gain)
        skill = partial(spares.fetch_spares, bot, site)
        yield purpose.option("fetch_spares", 6 + seconds, skill, limit=120 + 3 * seconds)


def safekeeping_offers(bot: Bot, *, has_time: bool) -> Offers:
    site, carried = bot.memory.site, bot.count(game.TROPHIES)
    if not (site and carried and spares.can_stow(bot, site)):
        return
    seconds = steps.seconds_to(bot, site.stand)
    can_dig_there = bot.pickaxe_uses() >= effort(bot.feet, site.stand) / 2
    is_worth_it = has_time and carried >= _WORTH_A_TRIP and seconds <= _LONGEST_TRIP
    is_worth_it &= can_dig_there
    if seconds <= _BESIDE_SECONDS or is_worth_it:
        rating = ratings.QUICK_STEP if seconds > _BESIDE_SECONDS else ratings.KEEP_TROPHIES
        purpose = Purpose(Need.MILESTONE, rating, f"{carried} rods and pearls safe from a death")
        skill = partial(spares.keep_trophies, bot, site)
        yield purpose.option("keep_trophies", 6 + seconds, skill, limit=120 + 3 * seconds)


def trophy_offers(bot: Bot) -> Offers:
    if (site := bot.memory.site) and spares.stored(bot):
        seconds = steps.seconds_to(bot, site.stand)
        purpose = Purpose(Need.MILESTONE, ratings.QUICK_STEP, "the rods and pearls in the chest")
        skill = partial(spares.fetch_trophies, bot, site)
        yield purpose.option("fetch_trophies", 6 + seconds, skill, limit=120 + 3 * seconds)
