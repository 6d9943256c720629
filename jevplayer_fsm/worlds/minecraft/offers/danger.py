"""Menu entries for a monster: fight it, shoot it, take cover or leave."""

import math
from collections.abc import Iterable, Sequence
from functools import partial

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.body.messages import Entity
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot, must
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, words
from jevplayer_fsm.worlds.minecraft.skills import survival
from jevplayer_fsm.worlds.minecraft.skills.fighting import (
    POINT_BLANK,
    foes,
    has_clear_shot,
    is_crowded,
    is_near,
    is_outmatched,
    shoot,
)
from jevplayer_fsm.worlds.minecraft.skills.footing import may_lose_the_ground

LOW_HEALTH = 10

_BLOCKS_PER_SECOND = 4
_ARROW_DAMAGE, _SECONDS_PER_ARROW = 7, 1.3
_GHAST_AT_HAND = 8  # too near to dodge, and two blows kill it
_LONG_SHOT = 40  # from here, every other arrow misses


def with_peril(bot: Bot, options: Iterable[Option]) -> list[Option]:
    """Add what ignoring a monster would cost. Without that, work beside one looks free."""
    pressing = [threat for threat in bot.threats if is_near(bot, threat)]
    if not pressing:
        return list(options)
    lost = _health_words(bot, 2 * bot.cost_of_beating(*pressing))
    peril = f"{lost} to the {words(pressing[0].name)} near"
    return [
        each if each.need is Need.DANGER else replace(each, cost=f"{each.cost}, {peril}")
        for each in options
    ]


def _health_words(bot: Bot, lost: float) -> str:
    return f"{math.ceil(lost) if lost < bot.senses.health else 'all'} health"


def danger_offers(bot: Bot) -> Offers:
    """Fight, shoot, take cover or leave. Walling in is among the shelters."""
    close = foes(bot)
    is_pressing = any(is_near(bot, threat) for threat in close)
    need = Need.DANGER if is_pressing else Need.SPARE
    yield from _melee(bot, close, need)
    yield from _archery(bot, close, need)
    if survival.can_take_cover(bot) and not bot.threat_within(survival.REACH):
        yield from _cover(bot, close, need)
    if bot.threat_within(16) or is_pressing or bot.senses.health <= LOW_HEALTH:
        is_home = bot.is_in_overworld  # abroad, a wound is mostly an old burn
        # Under fire it is the next best thing to a fight, and beats working on.
        is_shot_at = bot.is_under_attack and (is_home or any(each.firing for each in close))
        is_wise = is_pressing and (
            is_outmatched(bot) or creature(close[0].name).explodes or is_shot_at
        )
        rating = ratings.NEEDED_FLIGHT if is_wise else ratings.NEEDLESS_FLIGHT
        gain = "gets away from the danger" if bot.threats else "leaves this place, no progress"
        shots = bot.cost_of_beating(*survival.shooters(bot)) / 2
        risk = f"{_health_words(bot, shots)} to shots in the back" if shots else ""
        skill = partial(survival.flee, bot)
        yield Purpose(need, rating, gain).option("flee", 8, skill, limit=30, risk=risk)


def _targets(bot: Bot, monsters: Iterable[Entity]) -> list[Entity]:
    """One that could not be reached is tried again once it has flown to the bot."""
    return [
        each
        for each in monsters
        if not bot.memory.is_resting(each.id, bot.tick)
        or (creature(each.name).flies and each.distance <= POINT_BLANK)
    ]


def _is_level(bot: Bot, monster: Entity) -> bool:
    """Whether it is a short run away, with no climb. A blaze is reached from under it."""
    rise = monster.position[1] - bot.feet[1]
    if monster.name == "ghast" and monster.distance > _GHAST_AT_HAND:
        return False
    return -3 < rise < (5 if creature(monster.name).flies else 3)


def _kill_words(target: Entity) -> str:
    prize = {"blaze": "a blaze rod", "enderman": "an ender pearl"}.get(target.name)
    chance = f", with an even chance of {prize}" if prize else ""
    return f"kills the {words(target.name)}, ending that danger{chance}"


def _melee(bot: Bot, close: Sequence[Entity], need: Need) -> Offers:
    targets = [each for each in _targets(bot, close) if not bot.is_outclassed_by(each)]
    if not targets:
        return
    target = min(targets, key=lambda each: not _is_level(bot, each))
    foe, weapon = creature(target.name), game.weapon(bot.weapon())
    lost = bot.cost_of_beating(*close)
    is_safe = not foe.explodes or (len(close) == 1 and bot.senses.health - lost >= 10)
    is_wise = need is Need.DANGER and _is_level(bot, target) and is_safe and not is_outmatched(bot)
    rating = ratings.WINNABLE_FIGHT if is_wise else ratings.UNWISE_FIGHT
    blows = math.ceil(foe.health / weapon.damage) * weapon.ticks / TICKS_PER_SECOND
    seconds = blows + effort(bot.feet, target.position) / _BLOCKS_PER_SECOND
    skill = partial(survival.fight, bot, target)
    yield Purpose(need, rating, _kill_words(target)).option(
        "fight", seconds, skill, limit=30, risk=_health_words(bot, lost)
    )


def _is_firing(monster: Entity) -> bool:
    """A ghast that has the bot in sight is at most between two shots."""
    return monster.firing or monster.name == "ghast"


def _archery(bot: Bot, close: Sequence[Entity], need: Need) -> Offers:
    def arrows_for(monster: Entity) -> float:
        return creature(monster.name).health / _ARROW_DAMAGE * (1 + monster.distance / _LONG_SHOT)

    def can_kill(monster: Entity) -> bool:
        has_arrows = arrows_for(monster) <= bot.count(["arrow"])
        return has_arrows and not monster.spared and has_clear_shot(bot, monster)

    in_range = (each for each in bot.threats if each in close or _is_firing(each))
    if (target := next(filter(can_kill, _targets(bot, in_range)), None)) is None:
        return
    foe, arrows = creature(target.name), math.ceil(arrows_for(target))
    # Arrows are few, and are kept for what the sword is bad against.
    is_wise = (foe.explodes or not _is_level(bot, target)) and not is_outmatched(bot)
    is_wise &= not is_crowded(bot, target)
    is_due = need is Need.DANGER or _is_firing(target)
    rating = ratings.CLEAR_SHOT if is_wise and is_due else ratings.UNWISE_FIGHT
    lost = bot.cost_of_beating(*(each for each in close if each is not target or foe.shoots))
    risk = f"{arrows} arrows, {_health_words(bot, lost)}"
    yield Purpose(need, rating, _kill_words(target)).option(
        "shoot", arrows * _SECONDS_PER_ARROW, lambda: must(shoot(bot, target)), limit=20, risk=risk
    )


def _cover(bot: Bot, close: Sequence[Entity], need: Need) -> Offers:
    them = survival.shooters(bot)
    # What flies comes down to look for its prey. What stands on a ledge has to be left.
    is_of_use = is_outmatched(bot) or any(creature(each.name).flies for each in them)
    is_wise = need is Need.DANGER and is_of_use and not survival.has_tried_cover(bot)
    others = [each for each in close if each not in them]
    is_wise &= not any(is_near(bot, each) for each in others) and not may_lose_the_ground(bot)
    rating = ratings.TAKE_COVER if is_wise else ratings.NEEDLESS_FLIGHT
    gain = f"out of the {words(them[0].name)}'s line of fire, so that it has to come close"
    risk = _health_words(bot, 1 + bot.cost_of_beating(*others))
    yield Purpose(need, rating, gain).option(
        "take_cover", 7, partial(survival.take_cover, bot), limit=20, risk=risk
    )
