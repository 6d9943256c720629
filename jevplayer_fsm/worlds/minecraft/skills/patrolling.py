"""Walking the trail to and fro. That way is open already, and monsters spawn afresh along it."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Near
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.fighting import may_bridge
from jevplayer_fsm.worlds.minecraft.skills.roaming import has_lately_met_blaze
from jevplayer_fsm.worlds.minecraft.skills.travel import sampled

_SHORTEST, _LONGEST = 110, 170  # as the crow flies; a monster vanishes 128 blocks from a player
_MARKS_AT_ONCE = 12
_MOST_FAILURES = 3
_PATROL = -5  # rested like a target, under a number that no creature has
_BREAK_SECONDS, _LONG_BREAK_SECONDS = 40, 150  # in which the trail is made longer


def next_round(bot: Bot) -> list[Cell]:
    """The marks that are left of this round, or else those of a new one: back, and out again."""
    trail = bot.memory.trail
    if trail.round or bot.memory.is_resting(_PATROL, bot.tick):
        return trail.round
    back, span = list[Cell](), 0.0
    for mark in trail.marks[::-2]:
        back.append(mark)
        if (span := max(span, math.dist(mark[::2], bot.feet[::2]))) >= _LONGEST:
            break
    return [*back, *back[-2::-1]] if span >= _SHORTEST else []


def patrol(bot: Bot, found: Callable[[], object]) -> Skill:
    marks = bot.memory.trail.round = next_round(bot)
    failures = 0
    for _ in range(_MARKS_AT_ONCE):
        if not marks:
            break
        limit, until = min(30, 4 + effort(bot.feet, marks[0]) / 1.5), sampled(bot, found)
        failure = yield from bot.walk(Near(marks[0], 3), limit, until=until, builds=may_bridge(bot))
        if found():
            return
        del marks[0]
        if (failures := failures + 1 if failure else 0) == _MOST_FAILURES:
            marks.clear()
    if not marks:
        seconds = _BREAK_SECONDS if has_lately_met_blaze(bot) else _LONG_BREAK_SECONDS
        bot.memory.rest(_PATROL, bot.tick, seconds * TICKS_PER_SECOND)
    if failures == _MOST_FAILURES:
        raise SkillFailed("the trail is cut")
