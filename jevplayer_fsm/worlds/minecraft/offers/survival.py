"""Menu entries for danger, health, food and shelter."""

import math
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.body.messages import Entity
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Hunting
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.skills import pack, survival

LOW_HEALTH = 10
HUNGRY = 14
NEAR = 8

_WIDE_BERTH = 12  # for what is too strong to fight
_BOWSHOT = 16


def survival_offers(bot: Bot, outlook: Outlook) -> Offers:
    yield from _danger(bot)
    yield from _shelter(bot, outlook)
    yield from _rest(bot)
    if not bot.threat_within(survival.REACH):
        yield from _upkeep(bot)


def with_peril(bot: Bot, options: Iterable[Option]) -> list[Option]:
    """Add what ignoring a monster would cost. Without that, work beside one looks free."""
    pressing = [threat for threat in bot.threats if is_near(bot, threat)]
    if not pressing:
        return list(options)
    lost = _health_words(bot, 2 * _health_lost(bot, pressing))
    peril = f"{lost} to the {words(pressing[0].name)} near"
    return [
        each if each.need is Need.DANGER else replace(each, cost=f"{each.cost}, {peril}")
        for each in options
    ]


def is_near(bot: Bot, threat: Entity) -> bool:
    berth = _WIDE_BERTH if bot.is_outclassed_by(threat) else NEAR
    return threat.distance <= max(berth, min(creature(threat.name).reach, _BOWSHOT))


def _health_lost(bot: Bot, monsters: Iterable[Entity]) -> float:
    return sum(bot.cost_of_beating(monster) for monster in monsters)


def _health_words(bot: Bot, lost: float) -> str:
    return f"{math.ceil(lost) if lost < bot.senses.health else 'all'} health"


def _danger(bot: Bot) -> Offers:
    health = bot.senses.health
    close = [threat for threat in bot.threats if threat.distance <= 12 or is_near(bot, threat)]
    lost = _health_lost(bot, close)
    is_outmatched = health - lost < 6
    is_pressing = any(is_near(bot, threat) for threat in close)
    need = Need.DANGER if is_pressing else Need.SPARE
    targets = [
        threat
        for threat in close
        if not bot.memory.is_resting(threat.id, bot.tick) and not bot.is_outclassed_by(threat)
    ]
    if targets:
        target = targets[0]
        is_level = abs(target.position[1] - bot.feet[1]) < 3
        is_safe = not creature(target.name).explodes or (len(close) == 1 and health - lost >= 10)
        is_wise = is_pressing and is_level and is_safe and not is_outmatched
        rating = ratings.WINNABLE_FIGHT if is_wise else ratings.UNWISE_FIGHT
        purpose = Purpose(need, rating, f"kills the {words(target.name)}, ending that danger")
        skill = partial(survival.fight, bot, target)
        yield purpose.option("fight", 6, skill, limit=30, risk=_health_words(bot, lost))
    if bot.threat_within(16) or health <= LOW_HEALTH:
        # Under fire it is the next best thing to a fight, and beats working on.
        is_wise = is_pressing and (
            is_outmatched or creature(close[0].name).explodes or bot.is_under_attack
        )
        rating = ratings.NEEDED_FLIGHT if is_wise else ratings.NEEDLESS_FLIGHT
        gain = "gets away from the danger" if bot.threats else "leaves this place, no progress"
        yield Purpose(need, rating, gain).option("flee", 8, partial(survival.flee, bot), limit=30)


def shelter_offers(bot: Bot, purpose: Purpose) -> Offers:
    if not bot.threat_within(survival.REACH) and survival.can_shelter(bot):
        yield purpose.option("build_shelter", 6, partial(survival.build_shelter, bot), limit=40)


def _shelter(bot: Bot, outlook: Outlook) -> Offers:
    if survival.is_sheltered(bot):
        return
    can_heal = survival.is_healing(bot) or survival.best_food(bot) is not None
    is_exposed = bot.is_night and not bot.is_underground
    hunts_monsters = any(
        isinstance(step.way, Hunting) and not step.way.creatures & game.FARM_ANIMALS
        for step in outlook.steps[:1]
    )
    purpose = spare(ratings.NEEDLESS_SHELTER, "a shelter that nothing calls for, no progress")
    if bot.senses.health <= LOW_HEALTH and (bot.threat_within(16) or (can_heal and is_exposed)):
        gain = "shelter from the danger, to heal in"
        purpose = Purpose(Need.DANGER, ratings.SHELTER_TO_HEAL, gain)
    elif is_exposed and len(bot.threats) > 1 and not hunts_monsters:
        gain = "shelter from the night's monsters"
        purpose = Purpose(Need.SHELTER, ratings.SHELTER_FROM_MONSTERS, gain)
    yield from shelter_offers(bot, purpose)


def _rest(bot: Bot) -> Offers:
    health, is_sheltered = bot.senses.health, survival.is_sheltered(bot)
    purpose, seconds = spare(ratings.DO_NOTHING, "nothing, no progress"), 5
    if survival.is_healing(bot) and health < 16 and not bot.threat_within(12):
        is_due = is_sheltered or health <= LOW_HEALTH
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
        yield purpose.option("sleep", 12, partial(survival.sleep, bot, min(beds)), limit=45)


def _upkeep(bot: Bot) -> Offers:
    senses = bot.senses
    if senses.food < survival.FULL and (food := survival.best_food(bot)):
        points = f"{bot.knowledge.foods[food]:.0f} food"
        purpose = spare(ratings.NEEDLESS_MEAL, f"{points}, mostly wasted")
        if senses.health < 16 and senses.food < survival.HEALS_FROM:
            gain = f"{points}, so that health comes back"
            purpose = Purpose(Need.HEALTH, ratings.EAT_TO_HEAL, gain)
        elif senses.food <= (8 if food in game.RAW_MEAT else HUNGRY):
            purpose = Purpose(Need.FOOD, ratings.EAT, f"{points}, ending the hunger")
        yield purpose.option("eat", 2, partial(survival.eat, bot), limit=30)

    if bot.can("wear") and (pieces := pack.better_armour(bot)):
        gain = f"the {words(pieces[0])} softens blows"
        purpose = Purpose(Need.HEALTH, ratings.WEAR_ARMOUR, gain)
        yield purpose.option("wear_armour", 1, partial(pack.wear_armour, bot))
