"""Menu entries that fetch what the bot dropped in dying in the Nether."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.danger import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose
from jevplayer_fsm.worlds.minecraft.offers.steps import seconds_to
from jevplayer_fsm.worlds.minecraft.skills import gathering, portals

_FURTHEST = 250  # blocks of effort from the portal
_DASH = 40
_GAIN = "the gear that was dropped in the Nether"
_RISK = "perhaps all health, without armour"


def grave_offers(bot: Bot) -> Offers:
    there = bot.memories.get(game.NETHER)
    if not (there and there.portal and (grave := there.grave)):
        return
    if bot.is_in_overworld:
        way, portal = effort(there.portal, grave.cell), portals.known_portal(bot)
        is_ready = bot.count(game.tools("pickaxe", "stone")) and not bot.armour_pieces
        if portal and is_ready and way <= _FURTHEST:
            seconds = 10 + seconds_to(bot, portal) + way / 3
            skill = partial(portals.return_to_grave, bot, portal)
            yield Purpose(Need.MILESTONE, ratings.RECOVER_ITEMS, _GAIN).option(
                "recover_items", seconds, skill, limit=120 + 3 * seconds, risk=_RISK
            )
    elif bot.memory is there and bot.tick < grave.gone_at:
        skill = partial(gathering.recover, bot, grave.cell)
        is_dash = effort(bot.feet, grave.cell) <= _DASH and bot.senses.health > LOW_HEALTH
        rating = ratings.ARM_ABROAD if is_dash and not bot.armour_pieces else ratings.RECOVER_ABROAD
        yield Purpose(Need.MILESTONE, rating, _GAIN).option(
            "recover_items", 6 + seconds_to(bot, grave.cell), skill, limit=300
        )
