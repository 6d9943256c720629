"""Menu entries that look after the bot's things."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.offers.steps import seconds_to, unless_overland
from jevplayer_fsm.worlds.minecraft.skills import gathering, light, making, pack

_NEARLY_FULL = 2  # free slots


def chore_offers(bot: Bot, outlook: Outlook) -> Offers:
    yield from _making_room(bot, outlook)
    yield from _stations(bot)
    yield from _grave(bot)
    yield from _light(bot)


def _making_room(bot: Bot, outlook: Outlook) -> Offers:
    junk = pack.old_armour(bot, outlook.asked_for())
    purpose = spare(ratings.DROP_OLD_ARMOUR, "a pack without outclassed armour")
    if bot.carried.free <= _NEARLY_FULL:
        junk = pack.junk(bot, outlook.needed(bot.knowledge), outlook.asked_for())
        purpose = Purpose(Need.MILESTONE, ratings.MAKE_ROOM, f"{len(junk)} free slots")
    if junk and bot.can("toss"):
        yield purpose.option("make_room", 8, partial(pack.throw_out, bot, junk))


def _stations(bot: Bot) -> Offers:
    for cell, name in making.stations(bot).items():
        if bot.carried.free and bot.can_harvest(frozenset({name})):
            gain = f"the {words(name)} that was left"
            purpose = Purpose(Need.MILESTONE, ratings.FETCH_STATION, gain)
            purpose = unless_overland(bot, cell, purpose)
            skill = partial(making.retrieve, bot, cell)
            yield purpose.option("pick_up", 4 + seconds_to(bot, cell), skill)


def _grave(bot: Bot) -> Offers:
    grave = bot.memory.grave
    if grave and (not grave.is_buried or bot.count(game.tools("pickaxe"))):
        seconds = 6 + seconds_to(bot, grave.cell)
        if bot.tick + 1.5 * seconds * TICKS_PER_SECOND < grave.gone_at:
            is_risky = bot.is_night and not (grave.is_buried or grave.is_precious)
            rating = ratings.RECOVER_BY_NIGHT if is_risky else ratings.RECOVER_ITEMS
            if grave.is_precious and not bot.count(game.tools("pickaxe")):
                rating = ratings.RECOVER_TROPHIES
            things = "rods or pearls" if grave.is_precious else "tools"
            purpose = Purpose(Need.MILESTONE, rating, f"the {things} dropped in dying")
            skill = partial(gathering.recover, bot, grave.cell)
            yield purpose.option("recover_items", seconds, skill, limit=240)


def _light(bot: Bot) -> Offers:
    is_dark = bot.senses.light <= light.DIM and (bot.is_underground or bot.is_night)
    if is_dark and "torch" in bot.inventory and bot.is_in_overworld:  # the Nether's spawn in light
        rating = ratings.LIGHT_THE_WAY if light.is_torch_due(bot) else ratings.NEEDLESS_TORCH
        gain = (
            "more light, no progress" if light.is_lit(bot) else "light, so no monster spawns here"
        )
        purpose = spare(rating, gain)
        yield purpose.option("place_torch", 1, partial(light.place_torch, bot))
