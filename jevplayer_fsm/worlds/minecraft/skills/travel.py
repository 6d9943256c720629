"""Getting about: exploring, tunnelling for ore, climbing out, and portals."""

import math
from collections.abc import Callable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Away,
    Below,
    Column,
    Dash,
    Land,
    Near,
    Surface,
    Tunnel,
    Wild,
)
from jevplayer_fsm.worlds.minecraft.bot import Bot, must, pause
from jevplayer_fsm.worlds.minecraft.facts.game import Seam
from jevplayer_fsm.worlds.minecraft.terrain import PORTAL, WATER, cell_of, shift

PORTAL_BLOCK = frozenset({"nether_portal"})

_PORTAL_RANGE = 300
_LEG = 32
_TUNNEL_LEG = 8
_ROOF = 5  # blocks of rock that make a tunnel a mine
_QUARTER = math.pi / 2


def _ahead(bot: Bot, heading: float, blocks: int) -> Cell:
    return shift(bot.feet, round(math.cos(heading) * blocks), 0, round(math.sin(heading) * blocks))


def _chunk(cell: Cell) -> tuple[int, int]:
    return cell[0] >> 4, cell[2] >> 4


def explore(bot: Bot, found: Callable[[], object]) -> Skill:
    """Cross the surface towards ground that has not been covered, until something is found."""
    if bot.senses.dimension == "overworld" and bot.senses.cover > 3:
        yield from climb_out(bot)
    memory, start = bot.memory, bot.feet

    def staleness(turn: int) -> float:
        heading = memory.heading + turn * _QUARTER / 2
        chunks = (_chunk(_ahead(bot, heading, blocks)) for blocks in (20, _LEG, 48))
        shows_land = bot.map.land[round(heading / (_QUARTER / 2)) % 8]
        return sum(memory.visits[chunk] for chunk in chunks) + abs(turn) / 3 + (not shows_land)

    for _ in range(2):
        memory.visits[_chunk(bot.feet)] += 1
        memory.heading += min(range(-3, 5), key=staleness) * _QUARTER / 2
        target = _ahead(bot, memory.heading, _LEG)
        if (yield from bot.walk(Column(target, 6), seconds=20, until=_sampled(bot, found))):
            memory.visits[_chunk(target)] += 3
        if found():
            return
    if math.dist(start, bot.feet) < 4:
        raise SkillFailed("no way on from here")


def _sampled(bot: Bot, condition: Callable[[], object]) -> Callable[[], object]:
    """Searching the memory is too dear for every tick."""
    return lambda: bot.tick % 10 == 0 and condition()


def climb_out(bot: Bot) -> Skill:
    start = bot.feet
    failure = yield from bot.walk(Surface(), seconds=75)
    if failure and bot.feet[1] <= start[1]:
        yield from step_aside(bot)
        raise SkillFailed(f"cannot climb out: {failure}")


def branch_mine(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    """Dig down to the seam, then straight along it, until the walls show something."""
    if bot.senses.is_guarded and not bot.is_underground:
        yield from reach_free_ground(bot)
    memory, start = bot.memory, bot.feet
    until = _sampled(bot, found)
    for _ in range(4):
        y = bot.feet[1]
        level = min(seam.best, y - _ROOF) if bot.senses.cover < _ROOF else seam.best
        if y > max(level, seam.lowest) + 2:
            level = max(level, y - 12)
            if (yield from bot.walk(Below(level), seconds=25, until=until)):
                yield from bot.walk(Column(_ahead(bot, memory.heading, 16), 4), seconds=15)
        else:
            memory.tunnelled.add(_stretch(bot.feet))
            memory.heading = _fresh_heading(bot)
            x, _, z = _ahead(bot, memory.heading, _TUNNEL_LEG)
            target = (x, min(max(y, seam.lowest), y + 3), z)
            if (yield from bot.walk(Tunnel(target), seconds=25, until=until)):
                memory.heading += _QUARTER
        if found():
            return
    if math.dist(start, bot.feet) < 3:
        raise SkillFailed("the rock here cannot be tunnelled")


def _stretch(cell: Cell) -> Cell:
    return cell[0] // _TUNNEL_LEG, cell[1] // 4, cell[2] // _TUNNEL_LEG


def _fresh_heading(bot: Bot) -> float:
    """Straight on or to a side, whichever does not run along an old tunnel."""
    ahead = round(bot.memory.heading / _QUARTER) * _QUARTER
    return min(
        (ahead, ahead + _QUARTER, ahead - _QUARTER),
        key=lambda heading: _stretch(_ahead(bot, heading, _TUNNEL_LEG)) in bot.memory.tunnelled,
    )


def step_aside(bot: Bot) -> Skill:
    """Leave the spot, by a hop if no route can be found, and take another heading."""
    bot.memory.heading += _QUARTER
    if (yield from bot.walk(Away((bot.feet,), 4), seconds=6)):
        spots = [cell for cell in bot.terrain.find(".") if bot.terrain.can_stand(cell)]
        spots = [cell for cell in spots if 1 <= math.dist(cell, bot.feet) < 2.5]
        if spots:
            yield from bot.do(Dash(spots[bot.tick % len(spots)]), 2)


def move_on(bot: Bot) -> Skill:
    """Give up every target around here, and leave."""
    bot.memory.rest_around(bot.feet, 16, bot.tick)
    for animal in bot.memory.animals(bot.tick):
        bot.memory.rest(animal.id, bot.tick)
    bot.memory.heading += _QUARTER
    if (yield from bot.walk(Away((bot.feet,), 16), seconds=25)):
        yield from step_aside(bot)


def reach_free_ground(bot: Bot) -> Skill:
    """Get to dry land on which it may dig and build."""
    if bot.senses.is_guarded:
        yield from must(bot.walk(Wild(), seconds=30))
    elif WATER in bot.senses.touching:
        yield from must(bot.walk(Land(), seconds=20))


def known_portal(bot: Bot) -> Cell | None:
    nearest = bot.nearest(PORTAL_BLOCK, _PORTAL_RANGE)
    return nearest and nearest[1]


def cross_portal(bot: Bot, seen: Cell) -> Skill:
    """Walk into a lit portal, wait to be carried over, and step out on the other side."""
    origin, memory = bot.senses.dimension, bot.memory

    def is_over() -> bool:
        return bot.senses.dimension != origin

    failure = yield from bot.walk(Near(seen, 3), seconds=60, until=is_over)
    sills = [cell for cell in bot.terrain.find(PORTAL) if bot.terrain.has_floor(cell)]
    if not is_over() and sills:
        sill = min(sills, key=lambda cell: math.dist(cell, bot.feet))
        if bot.terrain[bot.feet] == PORTAL:  # a portal takes no one who has not first left it
            yield from _leave_portal(bot)
        failure = yield from bot.walk(Near(sill), seconds=15, until=is_over)
        yield from pause(200, is_over)
    if not is_over():
        memory.rest(seen, bot.tick, 600)
        raise SkillFailed(failure or "the portal is not lit")
    yield from pause(20)
    yield from pause(200, lambda: bot.terrain.has(PORTAL) and bot.senses.on_ground)
    if bot.terrain.has(PORTAL):
        bot.memory.note([("nether_portal", *cell) for cell in bot.terrain.find(PORTAL)], ())
        yield from _leave_portal(bot)


def _leave_portal(bot: Bot) -> Skill:
    cells = (*bot.terrain.find(PORTAL), cell_of(bot.senses.position))
    yield from bot.walk(Away(cells, 2), seconds=10)
    yield from pause(20)
