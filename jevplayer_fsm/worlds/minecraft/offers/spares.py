"""Menu entries that leave spares by the portal, and fetch them after a death."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.offers import ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.skills import spares

_BESIDE_SECONDS = 5
_NAMED = 3


def spare_offers(bot: Bot) -> Offers:
    memory = bot.memory
    if (site := memory.site) is None:
        return
    seconds = steps.seconds_to(bot, site.stand)
    if bot.count(game.tools("sword", "iron")):
        is_time = seconds <= _BESIDE_SECONDS and not memory.spares and memory.portal is not None
        has_chest = "chest" in bot.inventory or spares.has_chest(bot, site)
        is_free = has_chest and not memory.is_resting(site.chest, bot.tick)
        if is_time and is_free and spares.carried_along(bot):
            purpose = spare(ratings.TURN_BACK, "spares at home, for a new kit after a death")
            yield purpose.option("keep_spares", 6 + seconds, partial(spares.keep_spares, bot, site))
    elif memory.spares and bot.count(game.tools("pickaxe", "stone")):
        gain = f"the spares at home: {', '.join(map(words, memory.spares[:_NAMED]))}"
        purpose = Purpose(Need.MILESTONE, ratings.QUICK_STEP, gain)
        skill = partial(spares.fetch_spares, bot, site)
        yield purpose.option("fetch_spares", 6 + seconds, skill, limit=120 + 3 * seconds)
