"""Searching the Nether by sight, and going to a fortress."""

import math
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Near
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort, stretch
from jevplayer_fsm.worlds.minecraft.skills.fighting import may_bridge
from jevplayer_fsm.worlds.minecraft.skills.prospecting import CAVE_FLOOR
from jevplayer_fsm.worlds.minecraft.skills.travel import QUARTER, ahead, sampled
from jevplayer_fsm.worlds.minecraft.terrain import chunk_of, shift

BRICKS = frozenset({"nether_bricks"})

_SIGHT = 160
_LEGS = 3
_NEAR, _FAR = 10, 48
_LEVEL, _LEEWAY = 64, 10  # most open ground, and most fortresses, lie about here
_LEAST_GAIN = 4
_TUNNEL = 16
_INSIDE = 9
_RECENT_MARKS = 4
_GROUNDS = 12  # from the nearest brick


def fortress_in_sight(bot: Bot) -> Cell | None:
    """The nearest part that it has not searched. Once it has been in one, it does not turn back."""
    memory, feet = bot.memory, bot.feet
    bricks = [at for _, at in memory.blocks(BRICKS, bot.tick)]
    fresh = [at for at in bricks if not memory.visits[chunk_of(at)]]
    if len(fresh) < len(bricks):
        fresh = [at for at in fresh if _onward(bot, at) > math.dist(feet, at) / 2]
    nearest = min(fresh, key=partial(effort, feet), default=None)
    return nearest if nearest and effort(feet, nearest) <= _SIGHT else None


def is_in_fortress(bot: Bot) -> bool:
    return bot.nearest(BRICKS, _INSIDE) is not None


def has_just_left_fortress(bot: Bot) -> bool:
    marks = bot.memory.trail.marks[-_RECENT_MARKS:]
    return any(bot.memory.nearest(BRICKS, mark, _INSIDE, bot.tick) for mark in marks)


def has_lately_met_blaze(bot: Bot) -> bool:
    return any(each.name == "blaze" for each in bot.memory.animals(bot.tick))


def is_among_blazes(bot: Bot) -> bool:
    """Whether it is in a fortress that has lately shown one, where more are likely to spawn."""
    return has_lately_met_blaze(bot) and is_in_fortress(bot)


def reach_fortress(bot: Bot, found: Callable[[], object]) -> Skill:
    start = bot.feet
    if bricks := fortress_in_sight(bot):  # so that the search goes on through it
        bot.memory.heading = math.atan2(bricks[2] - start[2], bricks[0] - start[0])
    for _ in range(_LEGS):
        if found() or is_in_fortress(bot) or (bricks := fortress_in_sight(bot)) is None:
            return
        before = effort(bot.feet, bricks)
        until = sampled(bot, lambda: found() or is_in_fortress(bot))
        top = Near(shift(bricks, 0, 1, 0), 2)
        failure = yield from bot.walk(top, 30, until=until, builds=may_bridge(bot))
        if not failure and not found():
            bot.memory.visits[chunk_of(bricks)] += 1
        elif failure and effort(bot.feet, bricks) > before - 6:
            bot.memory.rest_around(bricks, 10, bot.tick, BRICKS)
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way to the fortress")


def roam(bot: Bot, found: Callable[[], object]) -> Skill:
    """Make for open ground that is in sight and new. Where there is none, tunnel on."""
    bot.watch(CAVE_FLOOR)
    memory, start = bot.memory, bot.feet
    for leg in range(_LEGS):
        feet, spot = bot.feet, _next_spot(bot)
        memory.visits[chunk_of(feet)] = memory.visits[chunk_of(feet)] or 1
        rise = max(-_TUNNEL // 2, min(_LEVEL - feet[1], _TUNNEL // 2))
        target = spot or shift(ahead(bot, memory.heading, _TUNNEL), 0, rise, 0)
        seconds = min(24, 5 + effort(feet, target) / (2.5 if spot else 1))
        # One heading is as good as another, so a bridge over lava is the last resort.
        builds = leg == _LEGS - 1 and math.dist(start, feet) < _NEAR and may_bridge(bot)
        until = sampled(bot, found)
        failure = yield from bot.walk(Near(target, 3), seconds, until=until, builds=builds)
        if found():
            return
        memory.tunnelled.add(stretch(target))  # reached or not, it is no place to try again
        if not failure:
            memory.visits[chunk_of(target)] += 1
        elif spot:
            memory.rest_around(spot, 8, bot.tick, CAVE_FLOOR)
        if math.dist(feet[::2], bot.feet[::2]) < 4:
            memory.heading += QUARTER / (2 if spot else 1)
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way on from here")


def _next_spot(bot: Bot) -> Cell | None:
    """It keeps to one heading, as fortresses lie far apart. It leaves one that shows no blazes."""
    memory, feet = bot.memory, bot.feet
    is_near_fortress = is_in_fortress(bot) or has_just_left_fortress(bot)
    has_blazes = is_among_blazes(bot)

    def gain(cell: Cell) -> float:
        onward = _onward(bot, cell)
        is_worth_a_look = has_blazes or (onward > 0 and not memory.visits[chunk_of(cell)])
        if is_near_fortress and is_worth_a_look and _is_by_bricks(bot, cell):
            return _FAR if has_blazes else onward + _NEAR
        return onward + _off_level(feet) - _off_level(cell)

    def is_new(cell: Cell) -> bool:
        """Open ground to the side shows more than a tunnel ahead, and wears out no pickaxe."""
        return not memory.visits[chunk_of(cell)] and gain(cell) > 0

    def promise(cell: Cell) -> float:
        visits = memory.visits[chunk_of(cell)]
        return gain(cell) - 2 * abs(cell[1] - feet[1]) - 12 * visits

    spots = (
        cell
        for _, cell in memory.blocks(CAVE_FLOOR, bot.tick)
        if math.dist(feet, cell) >= _NEAR
        and effort(feet, cell) <= _FAR
        and stretch(cell) not in memory.tunnelled
        and (gain(cell) >= _LEAST_GAIN or is_new(cell))  # or it would go round a small cave
    )
    return max(spots, key=promise, default=None)


def _onward(bot: Bot, cell: Cell) -> float:
    dx, dz = cell[0] - bot.feet[0], cell[2] - bot.feet[2]
    return dx * math.cos(bot.memory.heading) + dz * math.sin(bot.memory.heading)


def _is_by_bricks(bot: Bot, cell: Cell) -> bool:
    return bot.memory.nearest(BRICKS, cell, _GROUNDS, bot.tick) is not None


def _off_level(cell: Cell) -> float:
    return 2 * max(0, abs(cell[1] - _LEVEL) - _LEEWAY)
