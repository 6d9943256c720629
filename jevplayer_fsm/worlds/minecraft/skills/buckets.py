"""Finding water and lava, and filling buckets."""

import math
from typing import Literal, TypeAlias

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Pour, Reach, Scoop
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.terrain import LAVA, WATER, beside, shift

Liquid: TypeAlias = Literal["water", "lava"]

LIQUIDS = frozenset({"water", "lava"})

_RANGE = 220
_ARM = 3.2
_POOL = 6  # blocks across
_TRIES = 4
_FLOOD_TICKS = 50


def source(bot: Bot, liquid: Liquid) -> Cell | None:
    nearest = bot.nearest([liquid], _RANGE)
    return nearest and nearest[1]


def lava_around(bot: Bot, cell: Cell) -> int:
    """How many sources have been seen there. From afar, one stands for several."""
    return sum(math.dist(at, cell) <= _POOL for _, at in bot.memory.blocks(["lava"], bot.tick))


def go_to_shore(bot: Bot, liquid: Liquid, cell: Cell) -> Skill:
    """It may end well short of a far one, having come nearer."""
    before = effort(bot.feet, cell)
    failure = yield from bot.walk(Reach(cell, _ARM), min(60, 8 + 1.2 * before))
    if failure and effort(bot.feet, cell) > before - 8:
        bot.memory.rest_around(cell, 1.5 if before < 12 else _POOL, bot.tick, [liquid])


def fill(bot: Bot, liquid: Liquid) -> Skill:
    """Fill a bucket at the nearest source that can be got at."""
    failure: object = f"no {liquid} is known"
    for _ in range(_TRIES):
        if (cell := source(bot, liquid)) is None:
            break
        yield from go_to_shore(bot, liquid, cell)
        if math.dist(bot.feet, cell) > 2 * _ARM:
            failure = f"no way to the {liquid}"
            continue
        yield from bot.attempt(Centre(), 2)  # it comes to rest, clear of the brink
        if not (failure := (yield from bot.attempt(Scoop(cell, liquid), 8))):
            return
        bot.memory.rest(cell, bot.tick)
    raise SkillFailed(failure)


def take_back(bot: Bot, cell: Cell) -> Skill:
    """Scoop up water that was just poured, before it runs far."""
    if (yield from bot.attempt(Scoop(cell, "water"), 4)):
        yield from bot.do(Scoop(cell, "water"), 4)


def quench(bot: Bot, pool: Cell) -> Skill:
    """Let water run over a pool of lava from its shore, which leaves obsidian to mine."""
    yield from go_to_shore(bot, "lava", pool)
    terrain = bot.terrain
    banks = {shift(near, 0, 1, 0) for lava in terrain.find(LAVA) for near in beside(lava)}
    shore = [cell for cell in banks if terrain.can_stand(cell)]
    if not shore:
        bot.memory.rest_around(pool, _POOL, bot.tick, ["lava"])
        raise SkillFailed("the lava has no shore here")
    cell = min(shore, key=lambda cell: math.dist(cell, bot.feet))
    before = len(bot.memory.blocks(["obsidian"], bot.tick))
    yield from bot.do(Pour(cell, "water_bucket"), 5)
    yield from pause(_FLOOD_TICKS)
    yield from take_back(bot, cell)
    yield from pause(3 * _FLOOD_TICKS, lambda: not bot.terrain.has(WATER))
    if len(bot.memory.blocks(["obsidian"], bot.tick)) <= before:
        bot.memory.rest_around(pool, _POOL, bot.tick, ["lava"])
        raise SkillFailed("no obsidian came of it")
