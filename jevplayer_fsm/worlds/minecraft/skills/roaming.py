"""Searching the Nether by sight, and going to a fortress."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Near
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort, stretch
from jevplayer_fsm.worlds.minecraft.skills.prospecting import CAVE_FLOOR
from jevplayer_fsm.worlds.minecraft.skills.travel import QUARTER, ahead, sampled
from jevplayer_fsm.worlds.minecraft.terrain import shift

BRICKS = frozenset({"nether_bricks"})

_SIGHT = 160
_LEGS = 3
_NEAR, _FAR = 10, 48
_LEVEL = 60  # most open ground, and most fortresses, lie about here
_TUNNEL = 16
_INSIDE = 3
_PATROL = 12  # from the nearest brick


def fortress_in_sight(bot: Bot) -> Cell | None:
    nearest = bot.nearest(BRICKS, _SIGHT)
    return nearest and nearest[1]


def is_in_fortress(bot: Bot) -> bool:
    return bot.nearest(BRICKS, _INSIDE + 3) is not None


def reach_fortress(bot: Bot, found: Callable[[], object]) -> Skill:
    start = bot.feet
    for _ in range(_LEGS):
        if found() or is_in_fortress(bot) or (bricks := fortress_in_sight(bot)) is None:
            return
        before = effort(bot.feet, bricks)
        until = sampled(bot, lambda: found() or is_in_fortress(bot))
        failure = yield from bot.walk(Near(shift(bricks, 0, 1, 0), 2), 30, until=until)
        if failure and effort(bot.feet, bricks) > before - 6:
            bot.memory.rest_around(bricks, 10, bot.tick, BRICKS)
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way to the fortress")


def roam(bot: Bot, found: Callable[[], object]) -> Skill:
    """Make for open ground that is in sight and new. Where there is none, tunnel on."""
    bot.watch(CAVE_FLOOR)
    memory, start = bot.memory, bot.feet
    for _ in range(_LEGS):
        feet, spot = bot.feet, _next_spot(bot)
        rise = max(-_TUNNEL // 4, min(_LEVEL - feet[1], _TUNNEL // 2))
        target = spot or shift(ahead(bot, memory.heading, _TUNNEL), 0, rise, 0)
        seconds = min(30, 6 + effort(feet, target) / 1.5)
        failure = yield from bot.walk(Near(target, 3), seconds, until=sampled(bot, found))
        if found():
            return
        memory.tunnelled.add(stretch(target))  # reached or not, it is no place to try again
        if not failure:
            memory.visits[target[0] >> 4, target[2] >> 4] += 1
        elif spot:
            memory.rest_around(spot, 8, bot.tick, CAVE_FLOOR)
        if math.dist(feet[::2], bot.feet[::2]) < 4:
            memory.heading += QUARTER / (2 if spot else 1)
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way on from here")


def _next_spot(bot: Bot) -> Cell | None:
    """It keeps to one heading, as fortresses lie far apart. Having found one, it keeps to that."""
    memory, feet = bot.memory, bot.feet
    is_patrol = is_in_fortress(bot)

    def promise(cell: Cell) -> float:
        dx, dz = cell[0] - feet[0], cell[2] - feet[2]
        onward = dx * math.cos(memory.heading) + dz * math.sin(memory.heading)
        if is_patrol:
            onward = _FAR * bool(memory.nearest(BRICKS, cell, _PATROL, bot.tick))
        visits = memory.visits[cell[0] >> 4, cell[2] >> 4]
        return onward - 2 * abs(cell[1] - feet[1]) - abs(cell[1] - _LEVEL) / 2 - 12 * visits

    spots = (
        cell
        for _, cell in memory.blocks(CAVE_FLOOR, bot.tick)
        if math.dist(feet, cell) >= _NEAR
        and effort(feet, cell) <= _FAR
        and stretch(cell) not in memory.tunnelled
    )
    return max(spots, key=promise, default=None)
