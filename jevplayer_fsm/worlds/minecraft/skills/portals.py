"""Going to a portal, lighting it, and crossing it."""

import math

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Away, Ignite, Near, Reach
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.facts.game import DROP_TICKS, NETHER
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.memory.trail import Trail
from jevplayer_fsm.worlds.minecraft.skills.errands import go_to
from jevplayer_fsm.worlds.minecraft.skills.travel import PORTAL_BLOCK
from jevplayer_fsm.worlds.minecraft.terrain import PORTAL, cell_of, shift

_RANGE = 300
_BESIDE = 3
_SHORTCUT = 20  # blocks of effort; a mark this near is made for directly
_FRUITLESS_LEGS = 4
_CROSSING_TICKS = 200


def known_portal(bot: Bot) -> Cell | None:
    """The one that it last lit or came through, or else the nearest that it has seen."""
    own = bot.memory.portal
    if own and not bot.memory.is_resting(own, bot.tick):
        return own
    nearest = bot.nearest(PORTAL_BLOCK, _RANGE)
    return nearest and nearest[1]


def way_to(bot: Bot, portal: Cell) -> float:
    """In blocks of level walking."""
    return max(effort(bot.feet, portal), bot.memory.trail.length())


def light(bot: Bot, sill: Cell) -> Skill:
    yield from bot.do(Ignite(sill), 5)
    yield from pause(20, lambda: bot.terrain[sill] == PORTAL)
    if bot.terrain[sill] != PORTAL:
        raise SkillFailed("the portal did not light")
    bot.memory.portal = sill


def cross_portal(bot: Bot, portal: Cell) -> Skill:
    """Walk into a portal, wait to be carried over, and step out on the other side."""
    origin, memory = bot.senses.dimension, bot.memory

    def is_over() -> bool:
        return bot.senses.dimension != origin

    yield from _approach(bot, portal)
    if not is_over() and not bot.terrain.has(PORTAL):
        yield from _relight(bot, portal)
    failure = None
    if not is_over() and (sill := _nearest_sill(bot)):
        memory.portal = sill
        if bot.terrain[bot.feet] == PORTAL:  # a portal takes no one who has not first left it
            yield from _step_out(bot)
        failure = yield from bot.walk(Near(sill), seconds=15, until=is_over)
        yield from pause(_CROSSING_TICKS, is_over)
    if not is_over():
        memory.rest(portal, bot.tick, 200)
        raise SkillFailed(failure or "the portal did not carry the bot over")
    yield from pause(20)
    yield from pause(_CROSSING_TICKS, lambda: bot.terrain.has(PORTAL) and bot.senses.on_ground)
    if sill := _nearest_sill(bot):
        bot.memory.portal = sill
        yield from _step_out(bot)


def mark_the_way(bot: Bot) -> None:
    """After each step in the Nether, so that no fight at the portal makes the bot lose it."""
    if bot.terrain[bot.feet] == PORTAL and bot.terrain.has_floor(bot.feet):
        bot.memory.portal, bot.memory.trail = bot.feet, Trail()
    if bot.memory.portal and bot.senses.on_ground:
        bot.memory.trail.extend(bot.feet)


def _nearest_sill(bot: Bot) -> Cell | None:
    sills = (cell for cell in bot.terrain.find(PORTAL) if bot.terrain.has_floor(cell))
    return min(sills, key=lambda cell: math.dist(cell, bot.feet), default=None)


def _approach(bot: Bot, portal: Cell) -> Skill:
    """In the Nether, back along the trail: a straight line may end at a sea of lava."""
    marks, fruitless = bot.memory.trail.marks, 0
    while bot.senses.dimension == NETHER and effort(bot.feet, portal) > _SHORTCUT and marks[1:]:
        before = len(marks)
        yield from bot.walk(Near(_mark_behind(bot, fruitless), 2), seconds=30)
        yield None  # for the trail to be cut back
        fruitless = 0 if len(marks) < before else fruitless + 1
        if fruitless > _FRUITLESS_LEGS:
            break
    yield from go_to(bot, Near(portal, _BESIDE))


def _mark_behind(bot: Bot, fruitless: int) -> Cell:
    marks, reach = bot.memory.trail.marks, _SHORTCUT if fruitless == 0 else 0
    near = (index for index, mark in enumerate(marks) if effort(bot.feet, mark) <= reach)
    return marks[max(0, min(next(near, len(marks)), len(marks) - 2 - fruitless // 2))]


def _relight(bot: Bot, sill: Cell) -> Skill:
    """A ghast's fireball puts a portal out. One that will not light again is forgotten."""
    try:
        if "flint_and_steel" not in bot.inventory or sill != bot.memory.portal:
            raise SkillFailed("the portal is not lit")
        yield from bot.walk(Reach(shift(sill, 0, -1, 0), 2.5), seconds=10)
        if bot.feet == sill:
            yield from _step_out(bot)
        yield from light(bot, sill)
    except SkillFailed:
        bot.memory.portal = None
        for name, cell in bot.memory.blocks(PORTAL_BLOCK, bot.tick):
            if math.dist(cell, sill) <= 2 * _BESIDE:
                bot.memory.forget(name, cell)
        raise


def _step_out(bot: Bot) -> Skill:
    cells = (*bot.terrain.find(PORTAL), cell_of(bot.senses.position))
    yield from bot.walk(Away(cells, 2), seconds=10)
    yield from pause(20)


def return_to_grave(bot: Bot, portal: Cell) -> Skill:
    """Dropped things do not age while nobody is in their dimension."""
    memory = bot.memories[NETHER]
    try:
        yield from cross_portal(bot, portal)
    finally:
        if memory.grave and bot.senses.dimension == NETHER:
            memory.grave = memory.grave._replace(gone_at=bot.tick + DROP_TICKS)
