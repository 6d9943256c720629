"""Looking for endermen, which appear out of a player's way and have to be walked up to."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Land
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.skills.endermen import ENDERMAN, is_beset
from jevplayer_fsm.worlds.minecraft.skills.gathering import reclaim_roof
from jevplayer_fsm.worlds.minecraft.skills.travel import (
    LEG,
    QUARTER,
    ahead,
    climb_out,
    sampled,
    walk_leg,
)
from jevplayer_fsm.worlds.minecraft.terrain import WATER, cell_of, chunk_of, shift

_LEGS = 3
_LEASH = 200  # from any further, a bot that died would not get back to its things in time
_SHUNNED_TICKS = 45 * TICKS_PER_SECOND
_CLOSE_BEAT, _WIDE_BEAT = 40, 100
_BAD_GROUND = {"water": 4, "leaves": 1}  # endermen shun the one, and the other hides them


def prowl(bot: Bot, found: Callable[[], object]) -> Skill:
    """Cross open, dry land within reach of home, until something is found."""
    if not bot.threats:
        yield from reclaim_roof(bot)
    if bot.senses.cover > 3:
        yield from climb_out(bot)
    memory, start = bot.memory, bot.feet

    def is_leg_over() -> object:
        return found() or (not was_beset and is_beset(bot))

    for _ in range(_LEGS):
        if bot.terrain[shift(bot.feet, 0, -1, 0)] == WATER:
            yield from bot.walk(Land(), seconds=20, until=sampled(bot, found))
        if was_beset := is_beset(bot):
            _give_up_the_beat(bot)
        memory.visits[chunk_of(bot.feet)] += 1
        memory.heading = best_heading(bot)
        yield from walk_leg(bot, within=8, seconds=12, until=is_leg_over)
        if found():
            return
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way on from here")


def _give_up_the_beat(bot: Bot) -> None:
    """Or it would turn back into the crowd as soon as that was out of sight."""
    for each in bot.memory.animals(bot.tick):
        if each.name in ENDERMAN:
            bot.memory.lose_track_of(each.id)
            bot.memory.rest(each.id, bot.tick, _SHUNNED_TICKS)


def _beat(bot: Bot) -> tuple[Cell, int]:
    """A centre and a radius. Where one has appeared more will, and some land has none."""
    memory = bot.memory
    home = memory.home or memory.portal or bot.feet
    met = (each for each in reversed(memory.animals(bot.tick)) if each.name in ENDERMAN)
    beats = [(cell_of(each.position), _CLOSE_BEAT) for each in met]
    beats += [(memory.haunt, _WIDE_BEAT)] if memory.haunt else []
    near = (beat for beat in beats if math.dist(beat[0][::2], home[::2]) < _LEASH + _WIDE_BEAT)
    return next(near, (home, _LEASH))


def best_heading(bot: Bot) -> float:
    memory, (centre, radius) = bot.memory, _beat(bot)

    def cost(turn: int) -> float:
        heading = memory.heading + turn * QUARTER / 2
        visits = sum(memory.visits[chunk_of(ahead(bot, heading, far))] for far in (20, LEG, 48))
        shows_land = bot.map.land[round(heading / (QUARTER / 2)) % 8]
        strays = max(0, math.dist(ahead(bot, heading, LEG)[::2], centre[::2]) - radius) / 8
        ground = (not shows_land) + _bad_ground(bot, heading)
        return visits / 3 + abs(turn) / 2 + ground + strays + _monsters_ahead(bot, heading)

    return memory.heading + min(range(-3, 5), key=cost) * QUARTER / 2


def _monsters_ahead(bot: Bot, heading: float) -> float:
    x, _, z = bot.senses.position
    bearings = (math.atan2(each.position[2] - z, each.position[0] - x) for each in bot.threats)
    return sum(1 + math.cos(bearing - heading) for bearing in bearings)


def _bad_ground(bot: Bot, heading: float) -> float:
    """The mean over what has been seen in that direction."""
    ground, radius = bot.map, len(bot.map.rows) // 2
    rays = (heading + veer for veer in (-0.3, 0, 0.3))
    letters = (
        ground.rows[radius + round(far * math.sin(ray))][radius + round(far * math.cos(ray))]
        for ray in rays
        for far in range(radius // 3, radius + 1)
    )
    seen = [name for letter in letters if (name := ground.palette[ord(letter) - ord("0")])]
    return sum(_BAD_GROUND.get(name.rpartition("_")[2], 0) for name in seen) / max(1, len(seen))
