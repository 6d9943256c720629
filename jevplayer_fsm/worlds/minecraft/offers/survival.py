"""Menu entries for health, food and shelter."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Hunting
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.danger import LOW_HEALTH, danger_offers
from jevplayer_fsm.worlds.minecraft.offers.grave import grave_offers
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.skills import gathering, pack, survival
from jevplayer_fsm.worlds.minecraft.skills.fighting import foes, is_outmatched
from jevplayer_fsm.worlds.minecraft.skills.footing import may_lose_the_ground
from jevplayer_fsm.worlds.minecraft.skills.spares import stored

HUNGRY = 14
NEAR = 8

_HURT, _FIT_TO_FIGHT = 16, 18
_WALL_IN_ABROAD = 12  # with less, the next monster to turn up would be too much
_BLOCKS_PER_SECOND = 4


def survival_offers(bot: Bot, outlook: Outlook) -> Offers:
    yield from danger_offers(bot)
    yield from _shelter(bot, outlook)
    yield from _rest(bot, outlook)
    yield from _loot(bot)
    yield from grave_offers(bot)
    if not bot.threat_within(survival.REACH):
        yield from _upkeep(bot, outlook)


def _loot(bot: Bot) -> Offers:
    is_abroad = not bot.is_in_overworld
    if is_abroad and survival.is_healing(bot) and bot.senses.health < _WALL_IN_ABROAD:
        return  # or it would go in and out of its shelter
    if drop := gathering.loot(bot):
        purpose = Purpose(
            Need.MILESTONE, ratings.TAKE_LOOT, f"the {words(drop.name)} that lies near"
        )
        seconds = 1 + effort(bot.feet, drop.position) / _BLOCKS_PER_SECOND
        yield purpose.option(
            "take_loot", seconds, partial(gathering.take_loot, bot, drop), limit=60
        )


def _hunts_monsters(outlook: Outlook) -> bool:
    return any(
        isinstance(step.way, Hunting) and not step.way.creatures & game.FARM_ANIMALS
        for step in outlook.steps
    )


def _is_after_pearls(bot: Bot, outlook: Outlook) -> bool:
    """Whether the rods are had, whatever small thing the bot is replacing first."""
    needed = frozenset[str]().union(*(step.items for step in outlook.required))
    return "ender_pearl" in needed and ("blaze_rod" not in needed or "blaze_rod" in stored(bot))


def _fit_health(bot: Bot, outlook: Outlook) -> float:
    """With less than this it heals before it goes on. Where fights are many, that is more."""
    is_dangerous = not bot.is_in_overworld or _hunts_monsters(outlook)
    return _FIT_TO_FIGHT if is_dangerous else LOW_HEALTH + 1


def shelter_offers(bot: Bot, purpose: Purpose) -> Offers:
    if not bot.threat_within(survival.REACH) and survival.can_shelter(bot):
        yield purpose.option("build_shelter", 6, partial(survival.build_shelter, bot), limit=40)


def _shelter(bot: Bot, outlook: Outlook) -> Offers:
    if survival.is_sheltered(bot):
        return
    can_heal = survival.is_healing(bot) or survival.best_food(bot) is not None
    is_exposed = bot.is_night and not bot.is_underground
    health, hunts_monsters = bot.senses.health, _hunts_monsters(outlook)
    is_abroad = not bot.is_in_overworld
    is_low = health <= LOW_HEALTH and (bot.threat_within(16) or (can_heal and is_exposed))
    is_two_shots_from_death = health <= 2 * bot.worst_shot
    is_low = is_low or (is_two_shots_from_death and can_heal and is_exposed and not foes(bot))
    is_low = is_low or (is_abroad and can_heal and health < _WALL_IN_ABROAD)
    # There is no running from what shoots, and no safe way to run in the Nether.
    is_cornered = bool(survival.shooters(bot)) or is_abroad
    is_losing = is_cornered and can_heal and health < _FIT_TO_FIGHT and is_outmatched(bot)
    purpose = spare(ratings.NEEDLESS_SHELTER, "a shelter that nothing calls for, no progress")
    if (is_low or is_losing) and not may_lose_the_ground(bot):
        gain = "shelter from the danger, to heal in"
        purpose = Purpose(Need.DANGER, ratings.SHELTER_TO_HEAL, gain)
    elif is_exposed and len(bot.threats) > 1 and not hunts_monsters:
        gain = "shelter from the night's monsters"
        purpose = Purpose(Need.SHELTER, ratings.SHELTER_FROM_MONSTERS, gain)
    yield from shelter_offers(bot, purpose)


def _rest(bot: Bot, outlook: Outlook) -> Offers:
    health, is_sheltered = bot.senses.health, survival.is_sheltered(bot)
    purpose, seconds = spare(ratings.DO_NOTHING, "nothing, no progress"), 5
    fit = _fit_health(bot, outlook)
    is_safe = not foes(bot) and not may_lose_the_ground(bot)
    if survival.is_healing(bot) and health < max(fit, _HURT) and is_safe:
        is_due = is_sheltered or health < fit
        rating = ratings.REST_TO_HEAL if is_due else ratings.HEAL_IN_THE_OPEN
        purpose, seconds = Purpose(Need.HEALTH, rating, "5 health back"), 20
    elif is_sheltered and bot.is_night and not bot.pickaxe_uses():
        gain = "shelter from the night's monsters"
        purpose, seconds = Purpose(Need.SHELTER, ratings.WAIT_FOR_MORNING, gain), 20
    yield purpose.option("hold", seconds, partial(survival.hold, bot, seconds))

    beds = bot.can("sleep") and bot.knowledge.beds.intersection(bot.inventory)
    is_time = survival.is_bedtime(bot) and not bot.threat_within(NEAR)
    if beds and is_time and survival.bed_site(bot):
        purpose = Purpose(Need.SHELTER, ratings.SLEEP, "skips the night")
        if _hunts_monsters(outlook) or (_is_after_pearls(bot, outlook) and bot.armour_pieces):
            purpose = spare(ratings.NEEDLESS_SHELTER, "skips the night's hunting, no progress")
        yield purpose.option("sleep", 12, partial(survival.sleep, bot, min(beds)), limit=45)


def _upkeep(bot: Bot, outlook: Outlook) -> Offers:
    senses = bot.senses
    if senses.food < survival.FULL and (food := survival.best_food(bot)):
        points = f"{bot.knowledge.foods[food]:.0f} food"
        purpose = spare(ratings.NEEDLESS_MEAL, f"{points}, mostly wasted")
        is_hurt = senses.health < max(_fit_health(bot, outlook), _HURT)
        if is_hurt and senses.food < survival.HEALS_FROM:
            gain = f"{points}, so that health comes back"
            purpose = Purpose(Need.HEALTH, ratings.EAT_TO_HEAL, gain)
        elif senses.food <= (8 if food in game.RAW_MEAT else HUNGRY):
            purpose = Purpose(Need.FOOD, ratings.EAT, f"{points}, ending the hunger")
        yield purpose.option("eat", 2, partial(survival.eat, bot), limit=30)

    if bot.can("wear") and (pieces := pack.better_armour(bot)):
        gain = f"the {words(pieces[0])} softens blows"
        is_bare = not bot.is_in_overworld and not bot.armour_pieces
        purpose = Purpose(Need.HEALTH, ratings.ARM_ABROAD if is_bare else ratings.WEAR_ARMOUR, gain)
        yield purpose.option("wear_armour", 1, partial(pack.wear_armour, bot))
