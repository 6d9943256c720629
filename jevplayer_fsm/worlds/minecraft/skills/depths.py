"""Looking for lava. It lies at the bottom of caves, and a tunnel is dug only to meet one."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Below, Column, Near, Tunnel
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort, stretch
from jevplayer_fsm.worlds.minecraft.skills.light import light_the_way
from jevplayer_fsm.worlds.minecraft.skills.prospecting import CAVE_FLOOR
from jevplayer_fsm.worlds.minecraft.skills.travel import QUARTER, ahead, reach_free_ground, sampled
from jevplayer_fsm.worlds.minecraft.terrain import shift

_LEGS, _LEG = 6, 6
_TUNNEL_ABOVE = 2  # blocks over the lava, where a tunnel meets the caves that hold it
_CAVES_ABOVE = 28
_NEAR, _FAR = 6, 45
_AROUND = ((2, 2), (2, -2), (-2, 2), (-2, -2))  # a place beside a known stretch shows nothing new
_FIT_FOR_CAVES = 12  # health


def tunnel_level(lava_level: int) -> int:
    return lava_level + _TUNNEL_ABOVE


def seek_lava(bot: Bot, level: int, found: Callable[[], object]) -> Skill:
    bot.watch(CAVE_FLOOR)
    if bot.senses.is_guarded and not bot.is_underground:
        yield from reach_free_ground(bot)
    start = bot.feet
    for _ in range(_LEGS):
        if spot := _deeper_cave(bot, level):
            seconds = 5 + effort(bot.feet, spot) / 2
            yield from bot.walk(Near(spot, 2), seconds, until=sampled(bot, found))
            bot.memory.tunnelled.add(stretch(spot))  # reached or not, it is no place to try again
        else:
            yield from _dig_on(
                bot, tunnel_level(level), lambda: found() or _deeper_cave(bot, level)
            )
        if found():
            return
        yield from light_the_way(bot)
    if math.dist(start, bot.feet) < 3:
        raise SkillFailed("the rock here cannot be tunnelled")


def _deeper_cave(bot: Bot, level: int) -> Cell | None:
    """A place in a cave where the bot has not been: far in, and the lower the better."""
    if bot.senses.health < _FIT_FOR_CAVES:
        return None
    feet, memory = bot.feet, bot.memory
    places = (
        cell
        for _, cell in memory.blocks(CAVE_FLOOR, bot.tick)
        if cell[1] <= level + _CAVES_ABOVE
        and math.dist(feet, cell) >= _NEAR
        and effort(feet, cell) <= _FAR
        and all(stretch(shift(cell, dx, 0, dz)) not in memory.tunnelled for dx, dz in _AROUND)
    )
    return max(places, key=lambda at: min(math.dist(feet, at), 16) - 2 * at[1], default=None)


def _dig_on(bot: Bot, level: int, found: Callable[[], object]) -> Skill:
    memory, y, until = bot.memory, bot.feet[1], sampled(bot, found)
    if y > level + 3:
        if (yield from bot.walk(Below(max(level, y - 12)), 25, until=until)):
            yield from bot.walk(Column(ahead(bot, memory.heading, 16), 4), 15)
        return
    memory.heading = round(memory.heading / QUARTER) * QUARTER
    x, _, z = ahead(bot, memory.heading, _LEG)
    if (yield from bot.walk(Tunnel((x, min(level, y + 1), z)), 20, until=until)):
        memory.heading += QUARTER
