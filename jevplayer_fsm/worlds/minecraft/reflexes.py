"""Emergencies. `due` runs on every tick, so it only compares what the snapshot already holds."""

import math
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Reflex, Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Air, Away, Dash, Dig, Near
from jevplayer_fsm.worlds.minecraft.bot import Bot, must, pause
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.skills import survival
from jevplayer_fsm.worlds.minecraft.skills.fighting import evade, is_crossing_fire, shot_at, strike
from jevplayer_fsm.worlds.minecraft.terrain import (
    DIGGABLE,
    FLOOR,
    HAZARD,
    LAVA,
    OPEN,
    WATER,
    beside,
    cell_of,
    shift,
)

LOW_AIR = 4
STARVING = 2

_BLOCKED = -3  # rested like a target, under a number that no creature has
_TICKS_TO_DECIDE = 30
_SURE_SHOT = 20  # from further off, a shot misses whoever keeps moving across it


def _is_burning(bot: Bot) -> bool:
    """On fire, with something to be done about it: flames to keep from, or water to reach."""
    senses = bot.senses
    if not senses.burning or WATER in senses.touching:
        return False
    if bot.terrain.has(WATER):
        return True
    # The Nether is never without flames, and under attack there are better things to do.
    around = (*beside(bot.feet), *beside(shift(bot.feet, 0, -1, 0)))
    is_by_flames = any(bot.terrain[cell] in (LAVA, HAZARD) for cell in around)
    return is_by_flames and not bot.threats and not survival.is_sheltered(bot)


def _is_in_flames(bot: Bot) -> bool:
    return bot.senses.burning and HAZARD in bot.senses.touching


def _is_shot_at(bot: Bot) -> bool:
    if bot.minds_shots or not (shooter := shot_at(bot)):
        return False
    is_due = shooter.distance <= _SURE_SHOT or not is_crossing_fire(bot, shooter)
    return is_due and not bot.memory.is_resting(_BLOCKED, bot.tick)


def _evade(bot: Bot) -> Skill:
    yield from evade(bot)
    bot.memory.rest(_BLOCKED, bot.tick, _TICKS_TO_DECIDE)  # or steady fire would pin it down


def _is_starving(bot: Bot) -> bool:
    return bot.senses.food <= STARVING and survival.best_food(bot) is not None


def _refuge(bot: Bot, *, wet: bool) -> Cell | None:
    """The nearest safe cell that a straight run can reach: water if `wet`, else dry ground."""
    terrain, (x, y, z) = bot.terrain, bot.senses.position

    def is_in_line(cell: Cell) -> bool:
        top = max(cell[1], bot.feet[1]) + 1
        points = (
            cell_of((x + (cell[0] + 0.5 - x) * part, top, z + (cell[2] + 0.5 - z) * part))
            for part in (0.25, 0.5, 0.75, 1)
        )
        return all(terrain[point] not in FLOOR for point in points)

    def cost(cell: Cell) -> float:
        around = (*beside(cell), *beside(shift(cell, 0, -1, 0)))
        hot = sum(terrain[near] in (LAVA, HAZARD) for near in around)
        return math.dist((cell[0] + 0.5, cell[1], cell[2] + 0.5), (x, y, z)) + 1.5 * bool(hot)

    cells = terrain.find(WATER) if wet else filter(terrain.can_stand, terrain.find(OPEN))
    reachable = (cell for cell in cells if -3 <= cell[1] - y <= 1.5 and is_in_line(cell))
    return min(reachable, key=cost, default=None)


def _escape(bot: Bot) -> Skill:
    """Out of lava or fire by the shortest way, and up if there is none."""
    refuge = _refuge(bot, wet=False) or _refuge(bot, wet=True) or shift(bot.feet, 0, 2, 0)
    yield from bot.do(Dash(refuge), 4)


def _leave_lava(bot: Bot) -> Skill:
    """Lava that flows will follow."""
    yield from _escape(bot)
    yield from _back_off(bot, until=lambda: LAVA in bot.senses.touching)


def _back_off(bot: Bot, until: Callable[[], object] | None = None) -> Skill:
    flames = sorted(bot.terrain.find(LAVA + HAZARD), key=partial(math.dist, bot.feet))[:30]
    downstream = [shift(cell, 0, -3, 0) for cell in flames if bot.terrain[cell] == LAVA]
    yield from bot.walk(Away((*flames, *downstream) or (bot.feet,), 3), seconds=3, until=until)


def _leave_flames(bot: Bot) -> Skill:
    def is_out() -> bool:
        return bot.senses.on_ground and HAZARD not in bot.senses.touching

    if not survival.is_sheltered(bot) and (refuge := _refuge(bot, wet=False)):
        yield from bot.attempt(Dash(refuge), 1.2)
    if not is_out():
        yield from _dig_free(bot)


def _put_out(bot: Bot) -> Skill:
    if bot.terrain.has(WATER) and (water := _refuge(bot, wet=True)):
        yield from bot.walk(Near(water), seconds=4, until=lambda: not bot.senses.burning)
    else:
        yield from _back_off(bot)
    yield from pause(60, lambda: not bot.senses.burning or bot.threats)


def _surface(bot: Bot) -> Skill:
    yield from must(bot.walk(Air(), seconds=12))
    yield from pause(60, lambda: bot.senses.air > 15)


def _dig_free(bot: Bot) -> Skill:
    """Sand or gravel fell on the bot, or it sank into powder snow or a cobweb."""
    x, y, z = bot.senses.position
    for cell in (cell_of((x, y + 1.62, z)), cell_of((x, y + 0.1, z))):
        if bot.terrain[cell] in DIGGABLE + HAZARD:
            # What cannot be dug in time, such as a cobweb with no sword, is pushed out of.
            yield from bot.attempt(Dig(cell, reckless=True), 9)
    if HAZARD in bot.senses.touching or bot.senses.head in FLOOR:
        yield from _escape(bot)
    yield None


def _defend(bot: Bot) -> Skill:
    while threat := bot.threat_within(survival.REACH + 1):
        foe = creature(threat.name)
        if bot.is_outclassed_by(threat) and not foe.explodes:
            yield from survival.flee(bot)
            continue
        failure = yield from strike(bot, threat, chase=not foe.explodes, seconds=6)
        if failure and failure.reason == "out_of_reach":
            if not bot.threat_within(survival.REACH):  # a blow threw it where a route has to lead
                return
            raise SkillFailed(failure)


_Trigger = Callable[[Bot], object]
_REFLEXES: list[tuple[str, _Trigger, Callable[[Bot], Skill], float]] = [  # the most urgent first
    ("lava", lambda bot: LAVA in bot.senses.touching, _leave_lava, 8),
    ("drowning", lambda bot: bot.senses.air < LOW_AIR and bot.senses.head == WATER, _surface, 16),
    ("buried", lambda bot: bot.senses.head in DIGGABLE, _dig_free, 15),
    ("burning", _is_in_flames, _leave_flames, 12),
    ("hostile", lambda bot: bot.threat_within(survival.REACH), _defend, 30),
    ("burning", _is_burning, _put_out, 12),
    ("snared", lambda bot: HAZARD in bot.senses.touching, _dig_free, 15),
    ("shot_at", _is_shot_at, _evade, 4),
    ("starving", _is_starving, survival.eat, 20),
]


class Reflexes:
    def __init__(self, bot: Bot) -> None:
        self._bot = bot
        self._all = [
            (trigger, Reflex(name=name, urgency=rank, limit_seconds=limit, skill=partial(act, bot)))
            for rank, (name, trigger, act, limit) in enumerate(reversed(_REFLEXES), start=1)
        ][::-1]

    def due(self) -> list[Reflex]:
        bot, senses = self._bot, self._bot.senses
        is_clear = not (senses.touching + senses.head).strip(OPEN) and not senses.burning
        is_calm = is_clear and senses.food > STARVING and not bot.threats  # as on most ticks
        return [] if is_calm else [reflex for trigger, reflex in self._all if trigger(bot)]
