"""Menu entries for danger, health, food and shelter."""

import math
from collections.abc import Iterable
from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.body.messages import Entity
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.milestones import Agenda
from jevplayer_fsm.worlds.minecraft.offers.menu import NEXT_STEP, Offers, option, words
from jevplayer_fsm.worlds.minecraft.skills import making, survival

LOW_HEALTH = 10
HUNGRY = 14
NEAR = 8

_BOWSHOT = 16
_TORCH_SPACING = 14


def survival_offers(bot: Bot, agenda: Agenda) -> Offers:
    yield from _danger(bot)
    yield from _rest(bot, agenda)
    if not bot.threat_within(survival.REACH):
        yield from _upkeep(bot)


def with_peril(bot: Bot, options: Iterable[Option]) -> list[Option]:
    """Add what ignoring a monster would cost. Without that, work beside one looks free."""
    pressing = _pressing(bot)
    if not pressing:
        return list(options)
    lost = 2 * sum(_health_lost(bot, threat) for threat in pressing)
    amount = lost if lost < bot.senses.health else "all"
    peril = f"{amount} health to the {words(pressing[0].name)} near"
    return [
        each if each.need is Need.DANGER else replace(each, cost=f"{each.cost}, {peril}")
        for each in options
    ]


def is_near(threat: Entity) -> bool:
    return threat.distance <= (_BOWSHOT if threat.name in game.ARCHERS else NEAR)


def _pressing(bot: Bot) -> list[Entity]:
    return list(filter(is_near, bot.threats))


def _health_lost(bot: Bot, monster: Entity) -> int:
    """What beating it is likely to cost. Archers back away while they shoot."""
    lost = 8 if monster.name == "creeper" else 6 if monster.name in game.ARCHERS else 3
    is_armed = (bot.weapon() or "").endswith(("_sword", "_axe"))
    return math.ceil(lost * (1 if is_armed else 2.5) * (1 - 0.14 * len(bot.carried.worn)))


def _danger(bot: Bot) -> Offers:
    health = bot.senses.health
    close = [threat for threat in bot.threats if threat.distance <= 12 or is_near(threat)]
    lost = sum(_health_lost(bot, threat) for threat in close)
    is_outmatched = health - lost < 6
    is_pressing = bool(_pressing(bot))
    need = Need.DANGER if is_pressing else Need.SPARE
    if targets := [t for t in close if not bot.memory.is_resting(t.id, bot.tick)]:
        target = targets[0]
        is_level = abs(target.position[1] - bot.feet[1]) < 3
        is_safe = target.name != "creeper" or (len(close) == 1 and health - lost >= 10)
        is_wise = is_pressing and is_level and is_safe and not is_outmatched
        gain = f"kills the {words(target.name)}, ending that danger"
        skill, risk = partial(survival.fight, bot, target), f"{lost} health"
        yield option("fight", need, 85 if is_wise else 10, gain, 6, skill, limit=30, risk=risk)
    if bot.threat_within(16) or health <= LOW_HEALTH:
        # Under fire it is the next best thing to a fight, and beats working on.
        is_wise = is_pressing and (
            is_outmatched or close[0].name == "creeper" or bot.is_under_attack
        )
        gain = "gets away from the danger" if bot.threats else "leaves this place, no progress"
        skill = partial(survival.flee, bot)
        yield option("flee", need, 82 if is_wise else 8, gain, 8, skill, limit=30)


def _rest(bot: Bot, agenda: Agenda) -> Offers:
    senses, is_sheltered = bot.senses, survival.is_sheltered(bot)
    is_weak = senses.health <= LOW_HEALTH
    can_heal = survival.is_healing(bot) or survival.best_food(bot) is not None
    is_exposed = bot.is_night and not bot.is_underground

    is_of_use = not is_sheltered or agenda.current.name == "shelter_bed"
    if is_of_use and not bot.threat_within(survival.REACH) and survival.can_shelter(bot):
        need, rating, gain = Need.SPARE, 6, "a shelter that nothing calls for, no progress"
        if is_weak and (bot.threat_within(16) or (can_heal and is_exposed)):
            need, rating, gain = Need.DANGER, 88, "shelter from the danger, to heal in"
        elif is_exposed and len(bot.threats) > 1 and not agenda.hunts_monsters:
            need, rating, gain = Need.SHELTER, 70, "shelter from the night's monsters"
        elif agenda.current.name == "shelter_bed":
            need, rating, gain = Need.MILESTONE, 52, f"a shelter, {NEXT_STEP}"
        skill = partial(survival.build_shelter, bot)
        yield option("build_shelter", need, rating, gain, 6, skill, limit=40)

    if survival.is_healing(bot) and senses.health < 16 and not bot.threat_within(12):
        rating = 66 if is_sheltered or is_weak else 20
        yield option(
            "hold", Need.HEALTH, rating, "5 health back", 20, partial(survival.hold, bot, 20)
        )
    elif is_sheltered and bot.is_night and not bot.pickaxe_uses():
        skill = partial(survival.hold, bot, 20)
        yield option("hold", Need.SHELTER, 40, "shelter from the night's monsters", 20, skill)
    else:
        yield option(
            "hold", Need.SPARE, 1, "nothing, no progress", 5, partial(survival.hold, bot, 5)
        )

    beds = bot.can("sleep") and bot.knowledge.beds.intersection(bot.inventory)
    if beds and bot.is_night and not bot.threat_within(NEAR) and survival.bed_site(bot):
        skill = partial(survival.sleep, bot, min(beds))
        yield option("sleep", Need.SHELTER, 68, "skips the night", 12, skill, limit=45)


def _upkeep(bot: Bot) -> Offers:
    senses = bot.senses
    if senses.food < survival.FULL and (food := survival.best_food(bot)):
        points = bot.knowledge.foods[food]
        need, rating, gain = Need.SPARE, 5, f"{points:.0f} food, mostly wasted"
        if senses.health < 16 and senses.food < survival.HEALS_FROM:
            need, rating, gain = Need.HEALTH, 78, f"{points:.0f} food, so that health comes back"
        elif senses.food <= (8 if food in game.RAW_MEAT else HUNGRY):
            need, rating, gain = Need.FOOD, 72, f"{points:.0f} food, ending the hunger"
        yield option("eat", need, rating, gain, 2, partial(survival.eat, bot), limit=30)

    if bot.can("wear") and (pieces := making.better_armour(bot)):
        gain = f"the {words(pieces[0])} softens blows"
        yield option("wear_armour", Need.HEALTH, 74, gain, 1, partial(making.wear_armour, bot))

    if "torch" in bot.inventory and senses.light <= 7 and (bot.is_underground or bot.is_night):
        is_lit = any(math.dist(bot.feet, torch) < _TORCH_SPACING for torch in bot.memory.torches)
        rating = 51 if senses.cover > 4 and not is_lit and not bot.threats else 4
        skill = partial(survival.place_torch, bot)
        gain = "more light, no progress" if is_lit else "light, so no monster spawns here"
        yield option("place_torch", Need.SPARE, rating, gain, 1, skill)
