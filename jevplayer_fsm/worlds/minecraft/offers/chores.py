"""Menu entries that look after the bot's things, and take it through a portal."""

import math
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.offers.steps import seconds_to
from jevplayer_fsm.worlds.minecraft.skills import gathering, light, making, pack, travel

_NEARLY_FULL = 2  # free slots
_TORCH_SPACING = 14


def chore_offers(bot: Bot, outlook: Outlook) -> Offers:
    yield from _making_room(bot, outlook)
    yield from _stations(bot)
    yield from _grave(bot)
    yield from _light(bot)


def _making_room(bot: Bot, outlook: Outlook) -> Offers:
    if bot.carried.free > _NEARLY_FULL or not bot.can("toss"):
        return
    if junk := pack.junk(bot, outlook.needed(bot.knowledge)):
        purpose = Purpose(Need.MILESTONE, ratings.MAKE_ROOM, f"{len(junk)} free slots")
        yield purpose.option("make_room", 6, partial(pack.throw_out, bot, junk))


def _stations(bot: Bot) -> Offers:
    for cell, name in making.stations(bot).items():
        if bot.carried.free and bot.can_harvest(frozenset({name})):
            rating = ratings.FETCH_FURNACE if name == "furnace" else ratings.FETCH_TABLE
            purpose = Purpose(Need.MILESTONE, rating, f"the {words(name)} that was left")
            skill = partial(making.retrieve, bot, cell)
            yield purpose.option("pick_up", 4 + seconds_to(bot, cell), skill)


def _grave(bot: Bot) -> Offers:
    grave = bot.memory.grave
    if grave and (not grave.is_buried or bot.count(game.tools("pickaxe"))):
        seconds = 6 + seconds_to(bot, grave.cell)
        if bot.tick + 1.5 * seconds * TICKS_PER_SECOND < grave.gone_at:
            is_risky = bot.is_night and not grave.is_buried
            rating = ratings.RECOVER_BY_NIGHT if is_risky else ratings.RECOVER_ITEMS
            purpose = Purpose(Need.MILESTONE, rating, "the tools dropped in dying")
            skill = partial(gathering.recover, bot, grave.cell)
            yield purpose.option("recover_items", seconds, skill, limit=240)


def _light(bot: Bot) -> Offers:
    senses = bot.senses
    if "torch" in bot.inventory and senses.light <= 7 and (bot.is_underground or bot.is_night):
        is_lit = any(math.dist(bot.feet, torch) < _TORCH_SPACING for torch in bot.memory.torches)
        is_due = senses.cover > 4 and not (is_lit or bot.threats or senses.is_guarded)
        gain = "more light, no progress" if is_lit else "light, so no monster spawns here"
        purpose = spare(ratings.LIGHT_THE_WAY if is_due else ratings.NEEDLESS_TORCH, gain)
        yield purpose.option("place_torch", 1, partial(light.place_torch, bot))


def portal_offers(bot: Bot, *, is_next_step: bool) -> Offers:
    if portal := travel.known_portal(bot):
        other = "the Nether" if bot.senses.dimension == game.OVERWORLD else "the overworld"
        purpose = spare(ratings.NEEDLESS_PORTAL, f"reaches {other}")
        if is_next_step:
            purpose = Purpose(Need.MILESTONE, ratings.CROSS_PORTAL, purpose.gain)
        skill = partial(travel.cross_portal, bot, portal)
        yield purpose.option("cross_portal", 8 + seconds_to(bot, portal), skill)
