"""Menu entries for the furnaces: load them, work nearby while they burn, and empty them."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.offers import ore, ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.offers.plan import leads_away
from jevplayer_fsm.worlds.minecraft.skills import prospecting, smelting

_FEWEST_ORE, _ORE_WORTH_A_STOP = 3, 8
_SECONDS_FOR_A_VEIN = 8
_SECONDS_FOR_A_SEARCH = 15


def furnace_offers(bot: Bot, outlook: Outlook) -> Offers:
    if bot.batches():
        yield from _emptying(bot, outlook)
        yield from _meanwhile(bot, outlook)
    else:
        yield from _carried_ore(bot, outlook)


def _seconds_to_spare(bot: Bot) -> float:
    """Before the bot has to start back."""
    way_back = max((steps.seconds_to(bot, cell) for cell in bot.batches()), default=0)
    return smelting.seconds_left(bot) - way_back


def _emptying(bot: Bot, outlook: Outlook) -> Offers:
    batches = bot.batches()
    amount = sum(batch.amount for batch in batches.values())
    product = min(batch.product for batch in batches.values())
    seconds = 2 + max(smelting.seconds_left(bot), steps.seconds_to(bot, min(batches)))
    gain = f"{amount} {words(product)} from the furnace"
    rating, worth = ratings.EMPTY_FURNACE, float(amount * game.SECONDS_PER_SMELT)
    if _seconds_to_spare(bot) > 0:  # it burns no faster for being watched
        rating, gain, worth = ratings.WAIT_FOR_FURNACE, f"waits for {gain}", seconds
    purpose = Purpose(Need.MILESTONE, rating, gain, outlook.goal_made_of(bot.knowledge, product))
    purpose = steps.unless_overland(bot, min(batches), purpose)
    skill = partial(smelting.unload, bot)
    yield purpose.option("smelt", seconds, skill, limit=240, worth=worth)


def _meanwhile(bot: Bot, outlook: Outlook) -> Offers:
    """Time at a furnace is free, so any ore will do, whether or not a goal calls for it."""
    knowledge, seconds = bot.knowledge, _seconds_to_spare(bot)
    if seconds < _SECONDS_FOR_A_VEIN or not bot.carried.free or not bot.is_in_overworld:
        return
    for blocks in map(knowledge.ores, ("iron", "coal")):
        items = knowledge.drops(blocks)
        if bot.count(items) < 32:
            purpose = spare(ratings.ORE_MEANWHILE, f"{words(min(items))} while the furnace burns")
            purpose = outlook.purpose(items, purpose)
            yield from steps.mining_known(bot, blocks, items, 3, steps.DETOUR, purpose)
    seam = game.seam("iron_ore", deep_world=knowledge.deep_world)
    if seam and seconds > _SECONDS_FOR_A_SEARCH and ore.useful_ores(bot, outlook):
        here = seam._replace(lowest=min(seam.lowest, bot.feet[1]), best=bot.feet[1])
        if not prospecting.is_above(bot, here):
            purpose = spare(ratings.SEARCH_MEANWHILE, "looks for ore while the furnace burns")
            purpose = ore.for_iron(bot, outlook, purpose)
            yield from ore.prospecting(bot, outlook, here, bool, purpose)


def _carried_ore(bot: Bot, outlook: Outlook) -> Offers:
    """A load of ore is put on as soon as there is mining to go on with beside the furnace."""
    if not outlook.steps or bot.threats or not bot.count(game.COAL):
        return
    is_staying = not leads_away(bot, outlook.steps[0])
    for raw in sorted(outlook.ore_to_smelt()):
        if (amount := bot.count([raw])) >= _FEWEST_ORE:
            ingot, is_due = game.SMELTING[raw], is_staying and amount >= _ORE_WORTH_A_STOP
            rating = ratings.SMELT_ON_THE_WAY if is_due else ratings.FOR_LATER
            purpose = spare(rating, f"{words(ingot)} for later")
            purpose = outlook.purpose(frozenset({ingot}), purpose)
            if is_due or purpose.goal:
                yield from steps.smelting(bot, raw, amount, purpose)
