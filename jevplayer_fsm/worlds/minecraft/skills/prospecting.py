"""Looking for ore: along a cave if one is in sight, and else by a tunnel with spy holes."""

import math
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Below, Column, Dig, Near, Tunnel
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import Seam
from jevplayer_fsm.worlds.minecraft.memory.sightings import STRETCH, effort, stretch
from jevplayer_fsm.worlds.minecraft.skills.light import light_the_way
from jevplayer_fsm.worlds.minecraft.skills.travel import QUARTER, ahead, reach_free_ground, sampled
from jevplayer_fsm.worlds.minecraft.terrain import OPEN, shift

CAVE_FLOOR = frozenset({"cave_floor"})
"""No block of the game: the body's name for a place to stand on, deep under the ground."""
NEAR_FURNACE = 20
"""Work that goes on while one burns keeps this close to it."""

_LEGS = 6
_LEG = 4  # a vein seldom fits between two spy holes this far apart
_ARM = 4
_LONGEST_RUN = 4  # in stretches; then the tunnel turns, and so stays near the way out
_ROOF = 5  # blocks of rock that make a tunnel a mine
_CAVE_NEAR, _CAVE_FAR = 5, 30
_FIT_FOR_CAVES = 14  # health


def branch_mine(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    """Get down to the seam and tunnel along it, until ore shows or there is a cave to weigh up."""
    is_cave_declined = cave_in_sight(bot, seam) is not None

    def shows_something() -> object:
        return found() or (not is_cave_declined and cave_in_sight(bot, seam))

    return _search(bot, partial(_dig_on, bot, seam, shows_something), shows_something)


def follow_cave(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    """Walk through caves until ore shows, and tunnel on from where one ends."""

    def leg() -> Skill:
        if cave := cave_in_sight(bot, seam):
            yield from light_the_way(bot)
            yield from _walk_into(bot, cave, found)
        else:
            yield from _dig_on(bot, seam, lambda: found() or cave_in_sight(bot, seam))

    return _search(bot, leg, found)


def _search(bot: Bot, leg: Callable[[], Skill], found: Callable[[], object]) -> Skill:
    if bot.senses.is_guarded and not bot.is_underground:
        yield from reach_free_ground(bot)
    start = bot.feet
    for _ in range(_LEGS):
        yield from leg()
        if found():
            return
    if math.dist(start, bot.feet) < 3:
        raise SkillFailed("the rock here cannot be tunnelled")


def _dig_on(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    return (_descend if is_above(bot, seam) else _tunnel)(bot, seam, found)


def depth_to(bot: Bot, seam: Seam) -> int:
    """The blocks that are still to be dug down."""
    return bot.feet[1] - _level(bot, seam) if is_above(bot, seam) else 0


def _level(bot: Bot, seam: Seam) -> int:
    return min(seam.best, bot.feet[1] - _ROOF) if bot.senses.cover < _ROOF else seam.best


def is_above(bot: Bot, seam: Seam) -> bool:
    return bot.feet[1] > max(_level(bot, seam), seam.lowest) + 2


def _descend(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    below = Below(max(_level(bot, seam), bot.feet[1] - 12))
    if (yield from bot.walk(below, seconds=25, until=sampled(bot, found))):
        yield from bot.walk(Column(ahead(bot, bot.memory.heading, 16), 4), seconds=15)


def cave_in_sight(bot: Bot, seam: Seam) -> Cell | None:
    """A place in a cave where the bot has not been: the one that is furthest in, within reason."""
    if bot.threats or bot.senses.health < _FIT_FOR_CAVES:
        return None
    feet, memory, furnaces = bot.feet, bot.memory, bot.batches()
    places = (
        cell
        for _, cell in memory.blocks(CAVE_FLOOR, bot.tick)
        if seam.lowest <= cell[1] <= seam.best + seam.headroom
        and math.dist(feet, cell) >= _CAVE_NEAR
        and effort(feet, cell) <= _CAVE_FAR
        and stretch(cell) not in memory.tunnelled
        and all(effort(furnace, cell) <= NEAR_FURNACE for furnace in furnaces)
    )
    # Going up or down counts against a place, since it may mean building or digging.
    return max(places, key=lambda at: math.dist(feet, at) - 3 * abs(at[1] - feet[1]), default=None)


def _walk_into(bot: Bot, cell: Cell, found: Callable[[], object]) -> Skill:
    seconds = 5 + effort(bot.feet, cell) / 2
    yield from bot.walk(Near(cell, 2), seconds, until=sampled(bot, found))
    if not found():  # reached or not, it is no place to try again
        bot.memory.tunnelled.add(stretch(cell))


def _tunnel(bot: Bot, seam: Seam, found: Callable[[], object]) -> Skill:
    memory, y = bot.memory, bot.feet[1]
    memory.heading = _fresh_heading(bot)
    x, _, z = ahead(bot, memory.heading, _LEG)
    target = (x, min(max(y, seam.lowest), y + 3), z)
    if (yield from bot.walk(Tunnel(target), seconds=15, until=sampled(bot, found))):
        memory.heading += QUARTER
        return
    yield from light_the_way(bot)
    for turn in (QUARTER, -QUARTER):
        yield from spy_hole(bot, memory.heading + turn, found)


def spy_hole(bot: Bot, heading: float, found: Callable[[], object]) -> Skill:
    """A hole at eye level bares four faces for each block dug, where a tunnel bares three."""
    for cell in [shift(ahead(bot, heading, depth), 0, 1, 0) for depth in range(1, _ARM + 1)]:
        is_rock = bot.terrain[cell] == "#" and cell not in bot.memory.stations
        if found() or not is_rock or bot.terrain[shift(cell, 0, 1, 0)] in "s" + OPEN:
            return
        if (yield from bot.attempt(Dig(cell), 5)):
            return


def _fresh_heading(bot: Bot) -> float:
    """Straight on or to a side, whichever does not run along an old tunnel."""

    def is_known(heading: float, stretches: int) -> bool:
        return stretch(ahead(bot, heading, stretches * STRETCH)) in bot.memory.tunnelled

    straight = round(bot.memory.heading / QUARTER) * QUARTER
    turns = (straight + QUARTER, straight - QUARTER)
    is_long = all(is_known(straight, -back) for back in range(1, _LONGEST_RUN + 1))
    headings = (*turns, straight) if is_long else (straight, *turns)
    return min(headings, key=lambda heading: is_known(heading, 1))
