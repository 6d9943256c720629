"""Looking for lava: towards its sound, down through caves, or else along a tunnel."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Below, Column, Near, Tunnel
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort, stretch
from jevplayer_fsm.worlds.minecraft.skills.light import light_the_way
from jevplayer_fsm.worlds.minecraft.skills.prospecting import CAVE_FLOOR
from jevplayer_fsm.worlds.minecraft.skills.travel import QUARTER, ahead, reach_free_ground, sampled
from jevplayer_fsm.worlds.minecraft.terrain import shift

LAVA_SOUND = frozenset({"lava_sound"})
"""No block of the game: the body's name for about where lava was heard to pop."""
SHUNNED_TICKS = 1800 * TICKS_PER_SECOND
"""Lava that was too little, or not to be got at, stays so."""

_LEGS, _LEG = 6, 6
_TUNNEL_ABOVE = 5  # blocks over the lava's level, which is then within earshot
_WORTH_THE_WAY = 110  # to where lava was heard, in blocks of effort
_CAVES_ABOVE = 28
_NEAR, _FAR = 6, 45
_AROUND = ((2, 2), (2, -2), (-2, 2), (-2, -2))  # a place beside a known stretch shows nothing new
_FIT_FOR_CAVES = 12  # health


def seek_lava(bot: Bot, level: int, found: Callable[[], object]) -> Skill:
    bot.watch(CAVE_FLOOR)
    if bot.senses.is_guarded and not bot.is_underground:
        yield from reach_free_ground(bot)
    start = bot.feet
    for _ in range(_LEGS):
        if sound := heard(bot):
            yield from _dig_towards(bot, sound, found)
        elif spot := _deeper_cave(bot, level):
            seconds, until = 5 + effort(bot.feet, spot) / 2, lambda: found() or heard(bot)
            yield from bot.walk(Near(spot, 2), seconds, until=sampled(bot, until))
            bot.memory.tunnelled.add(stretch(spot))  # reached or not, it is no place to try again
        else:
            yield from _dig_on(
                bot,
                level + _TUNNEL_ABOVE,
                lambda: found() or heard(bot) or _deeper_cave(bot, level),
            )
        if found():
            return
        yield from light_the_way(bot)
    if math.dist(start, bot.feet) < 3:
        raise SkillFailed("the rock here cannot be tunnelled")


def heard(bot: Bot) -> Cell | None:
    nearest = bot.nearest(LAVA_SOUND, _WORTH_THE_WAY)
    return nearest and nearest[1]


def _dig_towards(bot: Bot, sound: Cell, found: Callable[[], object]) -> Skill:
    """From above, since the rock beside lava cannot be dug."""
    for rise in (2, 0):
        goal, before = Near(shift(sound, 0, rise, 0), 1.5), effort(bot.feet, sound)
        seconds = min(35, 8 + 1.5 * before)
        failure = yield from bot.walk(goal, seconds, until=sampled(bot, found), builds=False)
        if found() or (failure and effort(bot.feet, sound) < before - 8):
            return
    bot.memory.rest(sound, bot.tick, SHUNNED_TICKS)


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
