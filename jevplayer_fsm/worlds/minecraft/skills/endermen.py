"""Hunting an enderman from under a roof that is too low for it."""

import math

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity, Failure
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Dig, Guard, Near, Place
from jevplayer_fsm.worlds.minecraft.bot import Attempt, Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.fighting import RESERVE, in_view, kill
from jevplayer_fsm.worlds.minecraft.skills.footing import is_under_low_roof, roof_gaps, roof_site
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, OPEN, beside, cell_of, shift, square

ENDERMAN = frozenset({"enderman"})
ROOF_BLOCKS = 11  # three by three, on a post
LURING_RANGE = 24  # from under a roof that stands already

_STARING_RANGE = 9
_ARM = 3
_CROWD = 5  # in which a creeper counts for two, and what shoots for three
_MOST_LEGS = 8
_GLIMPSE_TICKS = 20
_ROOF_RANGE = 16
_CLIMB = 2  # from under the roof, the eyes of one that stands any higher cannot be seen


def ambush(bot: Bot, enderman: Entity) -> Attempt:
    """Get near, put up the roof, and stare at it so that it comes."""
    if bot.senses.health - bot.cost_of_beating(enderman) < 2 * RESERVE - 2 and not enderman.angry:
        return Failure("unsafe", "too hurt to pick a fight")
    if not bot.is_underground:
        bot.memory.haunt = cell_of(enderman.position)
    is_lured = enderman.visible and enderman.distance <= LURING_RANGE and _has_roof(bot)
    if not is_lured and (failure := (yield from _stalk(bot, enderman, _STARING_RANGE))):
        return failure
    if bot.count(game.BUILDING_BLOCKS) >= ROOF_BLOCKS or _has_roof(bot):
        yield from _get_under_roof(bot, _last_seen(bot, enderman))
        yield from pause(_GLIMPSE_TICKS, lambda: in_view(bot, enderman))
    if now := in_view(bot, enderman):
        yield from _rouse(bot, now)
    if _is_angry(bot, enderman):
        failure = yield from kill(bot, _last_seen(bot, enderman))
        if not failure or failure.reason == "unsafe":
            return failure
    # One that cannot be roused or cannot come is fought in the open.
    failure = yield from _stalk(bot, enderman, _ARM)
    failure = failure or (yield from kill(bot, _last_seen(bot, enderman)))
    return None if _is_slain(bot, enderman) else failure


def is_beset(bot: Bot) -> bool:
    """Whether the monsters in view would leave no peace for a hunt."""
    others = [creature(each.name) for each in bot.threats if each.name not in ENDERMAN]
    return sum(3 if each.shoots else 2 if each.explodes else 1 for each in others) >= _CROWD


def _is_slain(bot: Bot, enderman: Entity) -> bool:
    """Whatever strikes the last blow, which may be a reflex, puts it to rest."""
    return bot.memory.is_resting(enderman.id, bot.tick) and not in_view(bot, enderman)


def _last_seen(bot: Bot, enderman: Entity) -> Entity:
    known = (each for each in bot.memory.animals(bot.tick) if each.id == enderman.id)
    return in_view(bot, enderman) or next(known, enderman)


def _rouse(bot: Bot, enderman: Entity) -> Skill:
    """From the middle, the roof would hide its eyes. So the bot stares from the edge."""
    site, is_roofed = bot.feet, is_under_low_roof(bot)
    if enderman.angry:
        return
    if is_roofed:
        around = filter(bot.terrain.can_stand, square(site))
        edge = min(around, key=lambda cell: math.dist(cell, enderman.position), default=site)
        yield from _step_to(bot, edge)
    stare = Guard(enderman.id, stare=True)
    yield from bot.attempt(stare, 1.5, until=lambda: _is_angry(bot, enderman))
    if is_roofed:
        yield from _step_to(bot, site)


def _step_to(bot: Bot, cell: Cell) -> Attempt:
    return (yield from bot.walk(Near(cell), 4)) or (yield from bot.attempt(Centre(), 2))


def _is_angry(bot: Bot, enderman: Entity) -> bool:
    now = in_view(bot, enderman)
    return now is not None and now.angry


def _has_roof(bot: Bot) -> bool:
    site = roof_site(bot)
    return site is not None and not roof_gaps(bot.terrain, site)


def _stalk(bot: Bot, enderman: Entity, blocks: float) -> Attempt:
    """Among trees it goes in and out of sight, so each leg leads to where it last showed."""

    def is_in_range() -> bool:
        now = in_view(bot, enderman)
        if now is None or not now.visible or now.distance > blocks:
            return False
        return now.angry or (abs(now.position[1] - bot.feet[1]) <= _CLIMB and bot.senses.on_ground)

    def is_over() -> bool:
        now = in_view(bot, enderman)
        has_strayed = now and math.dist(now.position, place) > 3 + now.distance / 3
        return bool(is_in_range() or has_strayed or is_beset(bot))

    failures = 0
    for _ in range(_MOST_LEGS):
        if is_beset(bot):
            return Failure("unsafe", "there are too many monsters about")
        if is_in_range() or failures > 1 or _is_slain(bot, enderman):
            break
        place = _last_seen(bot, enderman).position
        if not in_view(bot, enderman) and math.dist(place, bot.feet) < _ARM:
            break
        seconds = min(20, 4 + effort(bot.feet, place) / 2)
        failures += bool((yield from bot.walk(Near(cell_of(place), 1.5), seconds, until=is_over)))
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
        is_whole = sum(near in latest and terrain[near] not in OPEN for near in square(cell)) > 6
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
    for cell in (*square(roof), *posts):
        name = bot.memory.own.get(cell)
        if name in game.BUILDING_BLOCKS and bot.terrain[cell] in FLOOR:
            yield from bot.attempt(Dig(cell, name), 3)
