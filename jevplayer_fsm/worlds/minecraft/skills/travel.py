"""Getting about: exploring and climbing out."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Away,
    Column,
    Dash,
    Land,
    Surface,
    Wild,
)
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot, must, pause
from jevplayer_fsm.worlds.minecraft.terrain import WATER, chunk_of, shift

PORTAL_BLOCK = frozenset({"nether_portal"})
QUARTER = math.pi / 2
LEG = 32

_STROLL = 6
_LINGER_TICKS = 20 * TICKS_PER_SECOND
_FORAGE_TICKS = 30 * TICKS_PER_SECOND
_BARREN_TICKS = 600 * TICKS_PER_SECOND


def ahead(bot: Bot, heading: float, blocks: int) -> Cell:
    return shift(bot.feet, round(math.cos(heading) * blocks), 0, round(math.sin(heading) * blocks))


def explore(bot: Bot, found: Callable[[], object]) -> Skill:
    """Cross the surface towards ground that has not been covered, until something is found."""
    if bot.is_in_overworld and bot.senses.cover > 3:
        yield from climb_out(bot)
    memory, start = bot.memory, bot.feet

    def staleness(turn: int) -> float:
        heading = memory.heading + turn * QUARTER / 2
        chunks = (chunk_of(ahead(bot, heading, blocks)) for blocks in (20, LEG, 48))
        shows_land = bot.map.land[round(heading / (QUARTER / 2)) % 8]
        return sum(memory.visits[chunk] for chunk in chunks) + abs(turn) / 3 + (not shows_land)

    for _ in range(2):
        memory.visits[chunk_of(bot.feet)] += 1
        memory.heading += min(range(-3, 5), key=staleness) * QUARTER / 2
        yield from walk_leg(bot, within=6, seconds=20, until=found)
        if found():
            return
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way on from here")


def walk_leg(bot: Bot, *, within: int, seconds: float, until: Callable[[], object]) -> Skill:
    """One leg on the heading. Ground that it cannot get to counts as well searched."""
    target = ahead(bot, bot.memory.heading, LEG)
    if (yield from bot.walk(Column(target, within), seconds, until=sampled(bot, until))):
        bot.memory.visits[chunk_of(target)] += 3


def forage(bot: Bot, found: Callable[[], object]) -> Skill:
    """Look for animals. A land that shows none for a while is not searched again soon."""
    if bot.senses.cover > 3:
        yield from climb_out(bot)
    started = bot.tick
    while not found():
        if bot.tick - started >= _FORAGE_TICKS:
            bot.memory.barren_until = bot.tick + _BARREN_TICKS
            return
        yield from explore(bot, found)


def sampled(bot: Bot, condition: Callable[[], object]) -> Callable[[], object]:
    """Searching the memory is too dear for every tick."""
    return lambda: bot.tick % 10 == 0 and condition()


def climb_out(bot: Bot) -> Skill:
    start = bot.feet
    failure = yield from bot.walk(Surface(), seconds=75)
    if failure and bot.feet[1] <= start[1]:
        yield from step_aside(bot)
        raise SkillFailed(f"cannot climb out: {failure}")


def step_aside(bot: Bot) -> Skill:
    """Leave the spot, by a hop if no route can be found, and take another heading."""
    bot.memory.heading += QUARTER
    if (yield from bot.walk(Away((bot.feet,), 4), seconds=6)):
        spots = [cell for cell in bot.terrain.find(".") if bot.terrain.can_stand(cell)]
        spots = [cell for cell in spots if 1 <= math.dist(cell, bot.feet) < 2.5]
        if spots:
            yield from bot.do(Dash(spots[bot.tick % len(spots)]), 2)


def linger(bot: Bot) -> Skill:
    """Take a few steps, in case the spot was at fault, and wait there."""
    start = bot.feet
    yield from bot.walk(Away((start,), _STROLL), seconds=8)
    if bot.feet == start:
        raise SkillFailed("no way on from here")
    yield from pause(_LINGER_TICKS)


def move_on(bot: Bot) -> Skill:
    """Give up every target around here, and leave."""
    bot.memory.rest_around(bot.feet, 16, bot.tick)
    for animal in bot.memory.animals(bot.tick):
        bot.memory.rest(animal.id, bot.tick)
    bot.memory.heading += QUARTER
    if (yield from bot.walk(Away((bot.feet,), 16), seconds=25)):
        yield from step_aside(bot)


def reach_free_ground(bot: Bot) -> Skill:
    """Get to dry land on which it may dig and build."""
    if bot.senses.is_guarded:
        yield from must(bot.walk(Wild(), seconds=30))
    elif WATER in bot.senses.touching:
        yield from must(bot.walk(Land(), seconds=20))
