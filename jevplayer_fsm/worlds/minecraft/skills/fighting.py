"""Closing in on a creature and killing it, with a sword and a shield or with a bow."""

import math

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Entity, Failure, Point
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Dash, Guard, Near, Shoot, Strike
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Attempt, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature as facts_of
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.footing import (
    firmer_ground,
    is_under_low_roof,
    roof_beside,
    sidestep,
)
from jevplayer_fsm.worlds.minecraft.terrain import cell_of, shift

POINT_BLANK = 5  # any nearer, and there is no time to draw a bow or to move first
RESERVE = 6  # the health that it takes to get away from a fight

_CLOSE = 4
_MOST_TRIES = 4
_MOST_LEGS = 16
_STRAYED = 5  # from where a walk is heading
_DEFUSED = 7  # a creeper's fuse burns for as long as its prey is this close
_SWEEP = 2.5  # a sword also cuts whatever stands this near to its target
_LINE_OF_FIRE = 2
_BOWSHOT = 16
_FAR_SHOT = 28  # from further off, there is time to get out of the way
_DODGED = -4  # rested like a target, under a number that no creature has
_ASIDE = 0.4  # blocks in a quarter of a second
_PINNED_TICKS = 40
_VOLLEY_TICKS = 40
_ARROW_TICKS = 25  # for which a shooter counts as firing
_RAISING_TICKS = 7  # to turn, and for the shield to take effect
_BURN = 4  # the health that a fire still takes, on average


def in_view(bot: Bot, creature: Entity) -> Entity | None:
    """The same creature as it is now."""
    now = (*bot.senses.monsters, *bot.senses.animals)
    return next((each for each in now if each.id == creature.id), None)


def foes(bot: Bot) -> list[Entity]:
    """The threats that would have a part in a fight here."""
    return [each for each in bot.threats if each.distance <= 12 or is_near(bot, each)]


def is_near(bot: Bot, threat: Entity) -> bool:
    """Whether it has to be dealt with now."""
    reach = 0 if threat.name == "ghast" else facts_of(threat.name).reach  # it is walked past
    berth = 12 if bot.is_outclassed_by(threat) else 8
    is_hitting = bot.is_under_attack and threat.firing and threat.distance <= _FAR_SHOT
    return is_hitting or threat.distance <= max(berth, min(reach, _BOWSHOT))


def is_outmatched(bot: Bot) -> bool:
    """Whether beating them all would leave too little health to get away with."""
    them = foes(bot)
    is_counted = any(facts_of(each.name).lingers for each in them)  # fires do not add up
    health = bot.senses.health - _BURN * (bot.senses.burning and not is_counted)
    # Once blows are being traded, breaking off costs as much as finishing.
    reserve = RESERVE / 2 if len(them) == 1 and is_counted and bot.is_under_attack else RESERVE
    return health - bot.cost_of_beating(*them) < reserve


def kill(bot: Bot, creature: Entity) -> Attempt:
    """Close in and strike. It also succeeds if another monster becomes the nearer danger."""

    def is_close() -> bool:
        now = in_view(bot, creature)
        return now is not None and now.visible and now.distance < _CLOSE

    failure: Failure | None = None
    tries = 0
    with bot.minding_shots():
        for _ in range(_MOST_LEGS):
            creature = in_view(bot, creature) or creature
            if not is_close() or (failure and failure.reason == "out_of_reach"):
                if _must_break_off(bot):
                    return Failure("unsafe", "too hurt to go on")
                if halt := (yield from _close_in(bot, creature, is_close=is_close())):
                    if _is_pinned_by(bot, creature):
                        return halt
                    tries += 1
                if math.dist(bot.feet, creature.position) < 3 and not in_view(bot, creature):
                    return Failure("gone", "it is gone")
            if is_close():
                if not (failure := (yield from strike(bot, creature, chase=True))):
                    return None
                if not in_view(bot, creature):
                    return Failure("gone", "it is gone")
                tries += 1
            if tries >= _MOST_TRIES:
                break
    return failure or Failure("gone", "it got away")


def _is_pinned_by(bot: Bot, creature: Entity) -> bool:
    """Whether standing about in search of a route would be paid for in burns."""
    now = in_view(bot, creature)
    return bool(now and now.visible and facts_of(now.name).flies and is_near(bot, now))


def _must_break_off(bot: Bot) -> bool:
    return bot.is_under_attack and is_outmatched(bot)


def _close_in(bot: Bot, creature: Entity, *, is_close: bool) -> Attempt:
    """One leg of the way to it: a walk, a wait for it to come, or a stop behind the shield."""
    foe, is_threat = facts_of(creature.name), creature in bot.threats

    def has_come() -> bool:
        now = in_view(bot, creature)
        return not is_close and now is not None and now.visible and now.distance < _CLOSE

    if is_threat and not foe.shoots and not is_close:
        if foe.is_tall and (shelter := roof_beside(bot)):
            yield from bot.walk(Near(shelter), 1, builds=False)
            yield from bot.attempt(Centre(), 1)
        elif creature.distance > POINT_BLANK:
            yield from take_footing(bot)
        if foe.is_tall and is_under_low_roof(bot):
            return (yield from bot.attempt(Guard(creature.id), 5, until=has_come))
    if shot_at(bot) and not is_close:
        yield from evade(bot)
    creature = in_view(bot, creature) or creature
    set_out = moved_at = bot.tick
    place = bot.feet

    def is_stopped() -> bool:
        return bot.tick > moved_at + _PINNED_TICKS and _is_pinned_by(bot, creature)

    def is_over() -> bool:
        nonlocal place, moved_at
        if bot.feet != place:
            place, moved_at = bot.feet, bot.tick
        now = in_view(bot, creature)
        has_strayed = (
            now and math.dist(now.position, creature.position) > _STRAYED + now.distance / 4
        )
        # A bow is drawn for a long while, but a fireball is seen only once it is on its way.
        shooter = shot_at(bot)
        is_shot_at = shooter and (bot.tick > set_out + 10 or facts_of(shooter.name).flies)
        return bool(has_come() or has_strayed or is_shot_at or is_stopped() or _must_break_off(bot))

    seconds = min(30, 4 + effort(bot.feet, creature.position) / 2)
    is_aloft = foe.flies and creature.distance > _CLOSE  # nearer, it is round a corner
    is_screened = creature.distance < 3 and not creature.visible  # then only digging gets at it
    goal = Near(cell_of(creature.position), 2.5 if is_aloft else 0 if is_screened else 1.5)
    # A bridge or a pillar is no place to be hit on.
    builds = not is_threat or (foe.flies and creature.distance > _BOWSHOT and may_bridge(bot))
    failure = yield from bot.walk(goal, seconds, until=is_over, builds=builds)
    return Failure("no_route", "no route") if is_stopped() and not has_come() else failure


def may_bridge(bot: Bot) -> bool:
    return all(each.name != "ghast" for each in bot.threats)


def take_footing(bot: Bot) -> Skill:
    """Step back from a brink, so that a blow does not knock the bot over it."""
    if spot := firmer_ground(bot):
        yield from bot.walk(Near(spot), 2, until=lambda: bot.threat_within(3), builds=False)


def shot_at(bot: Bot) -> Entity | None:
    """The nearest whose shot could be stopped or dodged, unless a blow is the nearer danger."""
    if bot.threat_within(_CLOSE):
        return None
    # A fireball is one of a volley, but an arrow that has just struck is spent.
    is_spent = bot.tick < bot.hurt_at + _ARROW_TICKS and not bot.senses.burning
    firing = (it for it in bot.threats if it.firing and (facts_of(it.name).flies or not is_spent))
    return next((each for each in firing if _can_block(bot, each) or _can_dodge(bot, each)), None)


def _can_block(bot: Bot, shooter: Entity) -> bool:
    """A ghast's blast takes the ground from under a shield, so it is better to keep moving."""
    return bot.has_shield and shooter.name != "ghast"


def _can_dodge(bot: Bot, shooter: Entity) -> bool:
    """A fireball is slow enough. A second step might lead back into the volley."""
    is_slow = facts_of(shooter.name).flies and shooter.distance > POINT_BLANK
    is_ready = is_slow and not bot.memory.is_resting(_DODGED, bot.tick)
    return is_ready and sidestep(bot, shooter) is not None


def is_crossing_fire(bot: Bot, shooter: Entity) -> bool:
    """Whether the bot is moving out of its line of fire as it is."""
    return _off_line(bot.senses.position, shooter.position, bot.track[0]) > _ASIDE


def evade(bot: Bot) -> Skill:
    if not (shooter := shot_at(bot)):
        return
    if _can_block(bot, shooter):
        yield from _block(bot, shooter)
    else:
        bot.memory.rest(_DODGED, bot.tick, _VOLLEY_TICKS)
        if spot := sidestep(bot, shooter):
            started = bot.tick  # from where a blast throws it, the same run may lead over a brink
            yield from bot.attempt(
                Dash(shift(spot, 0, -1, 0)), 1.2, until=lambda: _is_thrown(bot, started)
            )


def _is_thrown(bot: Bot, since: int) -> bool:
    return bot.hurt_at > since and not bot.senses.on_ground


def _block(bot: Bot, shooter: Entity) -> Skill:
    """Stand behind the shield until the shot has landed."""
    started, before = bot.tick, bot.senses

    def has_landed() -> bool:
        nonlocal before
        senses = bot.senses
        is_hit = not before.burning and (senses.burning or senses.health < before.health)
        if is_hit and bot.tick > started + _RAISING_TICKS and not bot.threat_within(_CLOSE):
            bot.shield_failures += 1
        before = senses
        return not (now := shot_at(bot)) or now.id != shooter.id

    yield from bot.attempt(Guard(shooter.id), 3, until=has_landed)


def strike(bot: Bot, creature: Entity, *, chase: bool, seconds: float = 12) -> Attempt:
    """Trade blows until it dies, or until another monster is the nearer danger.

    Without `chase`, the bot backs off as it strikes, until a creeper's fuse would have gone out.
    """
    foe = facts_of(creature.name)
    may_sweep = not _is_beside_neutral(bot, creature)

    def must_change_weapon() -> bool:
        return may_sweep and _is_beside_neutral(bot, in_view(bot, creature) or creature)

    def is_over() -> bool:
        nearest, now = bot.threat_within(2.5), in_view(bot, creature)
        if must_change_weapon() or (not chase and (now is None or now.distance > _DEFUSED)):
            return True
        return bool(nearest and now and nearest.distance < now.distance - 1)

    weapon = bot.weapon(may_sweep=may_sweep)
    is_monster = any(each.id == creature.id for each in bot.senses.monsters)
    spacing = 4.5 if foe.explodes else 2.8 if is_monster and not foe.shoots else 1
    stays_put = foe.is_tall and is_under_low_roof(bot)
    blows = Strike(
        entity=creature.id,
        weapon=weapon,
        swing_ticks=game.weapon(weapon).ticks,
        spacing=0 if stays_put else spacing if chase else _DEFUSED + 1,
        chase=chase and not stays_put,
        # A blow at a run would knock what flies out of reach, and its drops off the ledge.
        sprint=bot.sprints(urgent=is_monster) and not foe.flies,
    )
    failure = yield from bot.attempt(blows, seconds, until=is_over)
    if not failure and not in_view(bot, creature):
        bot.memory.rest(creature.id, bot.tick)  # or it would be looked for where it was last seen
    elif not failure and must_change_weapon():
        now = in_view(bot, creature) or creature
        return (yield from strike(bot, now, chase=chase, seconds=seconds))
    return failure


def _neutrals(bot: Bot, target: Entity) -> list[Entity]:
    """The monsters that are at peace with the bot, and would not be after a stray hit."""
    return [each for each in bot.senses.monsters if each.id != target.id and not bot.is_foe(each)]


def _is_beside_neutral(bot: Bot, target: Entity) -> bool:
    return any(
        math.dist(each.position, target.position) < _SWEEP for each in _neutrals(bot, target)
    )


def has_clear_shot(bot: Bot, target: Entity) -> bool:
    """Whether there is time to draw a bow on it, and nobody else whom the arrow could hit."""
    if not ("bow" in bot.inventory and "arrow" in bot.inventory) or bot.threat_within(POINT_BLANK):
        return False
    if not target.visible or facts_of(target.name).dodges:
        return False
    others = (*_neutrals(bot, target), *bot.senses.players, *bot.senses.animals)
    line = bot.senses.position, target.position
    return all(_off_line(each.position, *line) > _LINE_OF_FIRE for each in others)


def _off_line(point: Point, start: Point, through: Point) -> float:
    """How far it is from the ray, which goes on since an arrow may miss."""
    way = [b - a for a, b in zip(start, through, strict=True)]
    along = sum((p - a) * w for p, a, w in zip(point, start, way, strict=True))
    part = max(0, along / (sum(w * w for w in way) or 1))
    return math.dist(point, [a + part * w for a, w in zip(start, way, strict=True)])


def is_crowded(bot: Bot, target: Entity) -> bool:
    """Whether others would get at the bot while it stood drawing its bow."""
    return any(each.id != target.id for each in foes(bot))


def shoot(bot: Bot, target: Entity) -> Attempt:
    """Loose arrows until it dies, or comes near enough for the sword."""

    def is_over() -> bool:
        now = in_view(bot, target)
        is_blocked = (
            now and now.visible and "arrow" in bot.inventory and not has_clear_shot(bot, now)
        )
        return bool(is_blocked or _must_break_off(bot) or is_crowded(bot, target))

    with bot.minding_shots():
        yield from take_footing(bot)
        yield from evade(bot)
        failure = yield from bot.attempt(Shoot(target.id), 10, until=is_over)
    if failure or not in_view(bot, target):
        bot.memory.rest(target.id, bot.tick, 10 * TICKS_PER_SECOND)
    elif not bot.threat_within(POINT_BLANK):
        return Failure("unsafe", "it is not safe to go on shooting")
    return failure
