"""Hunting an enderman from under a roof that is too low for it."""

import math

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity, Failure
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Dig, Guard, Near, Place
from jevplayer_fsm.worlds.minecraft.bot import Attempt, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.fighting import RESERVE, in_view, kill
from jevplayer_fsm.worlds.minecraft.skills.footing import is_under_low_roof, roof_gaps, roof_site
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, OPEN, beside, cell_of, shift

ENDERMAN = frozenset({"enderman"})
ROOF_BLOCKS = 11  # three by three, on a post
LURING_RANGE = 24  # from under a roof that stands already

_STARING_RANGE = 12
_ROOF_RANGE = 16
_CLIMB = 2  # from under the roof, the eyes of one that stands any higher cannot be seen


def ambush(bot: Bot, enderman: Entity) -> Attempt:
    """Get near, put up the roof, and stare at it so that it comes."""
    if failure := (yield from _stalk(bot, enderman)):
        return failure
    if bot.count(game.BUILDING_BLOCKS) >= ROOF_BLOCKS or _has_roof(bot):
        yield from _get_under_roof(bot, enderman)
    if now := in_view(bot, enderman):
        if not now.angry and bot.senses.health - bot.cost_of_beating(now) < 2 * RESERVE - 2:
            return Failure("unsafe", "too hurt to pick a fight")
        yield from _rouse(bot, now)
    # One that cannot be roused or cannot come is fought in the open.
    failure = yield from kill(bot, enderman)
    if failure and (now := in_view(bot, enderman)):
        yield from bot.walk(Near(cell_of(now.position), 2), 10, until=lambda: bot.threat_within(3))
        return (yield from kill(bot, now))
    return failure


def _rouse(bot: Bot, enderman: Entity) -> Skill:
    """From the middle, the roof would hide its eyes. So the bot stares from the edge."""
    site, is_roofed = bot.feet, is_under_low_roof(bot)
    if enderman.angry:
        return
    if is_roofed:
        around = filter(bot.terrain.can_stand, _square(site))
        edge = min(around, key=lambda cell: math.dist(cell, enderman.position), default=site)
        yield from _step_to(bot, edge)
    stare = Guard(enderman.id, stare=True)
    yield from bot.attempt(stare, 2, until=lambda: _is_angry(bot, enderman))
    if is_roofed:
        yield from _step_to(bot, site)


def _square(centre: Cell) -> list[Cell]:
    return [shift(centre, dx, 0, dz) for dx in (-1, 0, 1) for dz in (-1, 0, 1)]


def _step_to(bot: Bot, cell: Cell) -> Attempt:
    return (yield from bot.walk(Near(cell), 4)) or (yield from bot.attempt(Centre(), 2))


def _is_angry(bot: Bot, enderman: Entity) -> bool:
    now = in_view(bot, enderman)
    return now is not None and now.angry


def _has_roof(bot: Bot) -> bool:
    site = roof_site(bot)
    return site is not None and not roof_gaps(bot.terrain, site)


def _stalk(bot: Bot, enderman: Entity) -> Attempt:
    start, is_roofed = bot.feet, _has_roof(bot)

    def is_in_range() -> bool:
        now = in_view(bot, enderman)
        reach = LURING_RANGE if is_roofed and bot.feet == start else _STARING_RANGE
        if now is None or not now.visible or now.distance > reach:
            return False
        return now.angry or (abs(now.position[1] - bot.feet[1]) <= _CLIMB and bot.senses.on_ground)

    for _ in range(3):
        if is_in_range():
            break
        place = (in_view(bot, enderman) or enderman).position
        seconds = min(30, 4 + effort(bot.feet, place) / 2)
        yield from bot.walk(Near(cell_of(place), 3), seconds, until=is_in_range)
    return None if is_in_range() else Failure("gone", "it got away")


def _get_under_roof(bot: Bot, enderman: Entity) -> Attempt:
    if bot.senses.is_guarded or (site := roof_site(bot)) is None:
        return Failure("no_room", "no place for a roof")
    if failure := (yield from _step_to(bot, site)):
        return failure
    for _ in range(ROOF_BLOCKS + 2):
        if not (cell := _next_block(bot, site, enderman)) or not (blocks := bot.building_blocks()):
            break
        if failure := (yield from bot.attempt(Place(cell, blocks[0]), 3)):
            return failure
    return None


def _next_block(bot: Bot, site: Cell, enderman: Entity) -> Cell | None:
    """A piece of the roof that has something to hang from, or else of a post on the far side."""
    terrain = bot.terrain
    if not (gaps := roof_gaps(terrain, site)):
        return None
    for gap in gaps:
        if any(terrain[near] in FLOOR for near in (*beside(gap), shift(gap, 0, 1, 0))):
            return gap
    foot = max(beside(site), key=lambda cell: math.dist(cell, enderman.position))
    post = (shift(foot, 0, up, 0) for up in range(3))
    return next((cell for cell in post if terrain[cell] not in FLOOR), None)


def own_roof(bot: Bot) -> Cell | None:
    """The middle of the one that it has just put up."""
    terrain, latest = bot.terrain, [*bot.memory.own][-ROOF_BLOCKS:]
    for cell in latest:
        is_whole = sum(near in latest and terrain[near] not in OPEN for near in _square(cell)) > 6
        is_near = math.dist(cell, bot.feet) <= _ROOF_RANGE
        is_left = bot.memory.is_resting(cell, bot.tick)
        if is_whole and is_near and not is_left and terrain[shift(cell, 0, -1, 0)] not in FLOOR:
            return cell
    return None


def take_down(bot: Bot, roof: Cell) -> Skill:
    bot.memory.rest(roof, bot.tick)  # from a few steps away, the bot cannot tell that it is gone
    if (yield from bot.walk(Near(shift(roof, 0, -2, 0)), 8, builds=False)):
        return
    posts = (shift(foot, 0, -down, 0) for foot in beside(roof) for down in (1, 2))
    for cell in (*_square(roof), *posts):
        name = bot.memory.own.get(cell)
        if name in game.BUILDING_BLOCKS and bot.terrain[cell] in FLOOR:
            yield from bot.attempt(Dig(cell, name), 3)
