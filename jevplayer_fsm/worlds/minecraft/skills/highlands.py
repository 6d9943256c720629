"""Finding a mountain, for the ore that lies nowhere else."""

from collections.abc import Callable

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Column
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.travel import explore

_MOUNTAIN_LEVEL = 90  # plains and forests seldom reach it
_FLANK_LEVEL = 84
_LONGEST_CLIMB_SECONDS = 60


def is_in_mountains(bot: Bot) -> bool:
    """On or under high ground. A flank counts, or each step down to dig would be climbed again."""
    level = _FLANK_LEVEL if _mountain_in_sight(bot) else _MOUNTAIN_LEVEL
    return bot.feet[1] + bot.senses.cover >= level


def seek_mountain(bot: Bot, found: Callable[[], object]) -> Skill:
    """Climb the one in sight, or cross new ground until one shows."""
    if (peak := _mountain_in_sight(bot)) is None:
        yield from explore(bot, lambda: found() or _mountain_in_sight(bot))
        return
    before = effort(bot.feet, peak)
    failure = yield from bot.walk(Column(peak, 1), _LONGEST_CLIMB_SECONDS)
    if failure and effort(bot.feet, peak) > before - 8:
        bot.memory.rest(peak, bot.tick)


def _mountain_in_sight(bot: Bot) -> Cell | None:
    peak = bot.senses.peak
    is_high = peak and peak[1] >= _MOUNTAIN_LEVEL and not bot.memory.is_resting(peak, bot.tick)
    return peak if is_high else None
