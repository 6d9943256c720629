"""Building a portal: shaping the mould, setting the frame and lighting it."""

import math
from collections.abc import Generator

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill, Waiting
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Centre, Dig, Near, Place, Pour, Scoop
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.memory.site import FRAME_BLOCKS, Site
from jevplayer_fsm.worlds.minecraft.skills import buckets
from jevplayer_fsm.worlds.minecraft.skills.depths import LAVA_SOUND, SHUNNED_TICKS
from jevplayer_fsm.worlds.minecraft.skills.errands import go_to
from jevplayer_fsm.worlds.minecraft.skills.portals import light
from jevplayer_fsm.worlds.minecraft.skills.siting import choose_site, to_dig, to_fill
from jevplayer_fsm.worlds.minecraft.terrain import (
    FLOOR,
    LAVA,
    OPEN,
    WATER,
    beside,
    shift,
)

OBSIDIAN = frozenset({"obsidian"})

_FEWEST_SOURCES = 7  # in sight; a pool has more under its surface
_SITES_TRIED = 4
_MOST_DIGS = 90
_DRAIN_TICKS = 100
_HARDEN_TICKS = 40
_LONGEST_CARRY = 40  # of all the lava, in blocks of effort; a frame that is nearly done gets more
_FAULTS_BORNE = 3
_SLOTS_FOR_BUCKETS = 2  # empty ones stack, and full ones do not


def missing(bot: Bot) -> list[Cell]:
    """The cells of the frame that are not obsidian yet."""
    site = bot.memory.site
    return [cell for cell in site.frame() if not _is_set(bot, cell)] if site else []


def blocks_missing(bot: Bot) -> int:
    return len(missing(bot)) if bot.memory.site else FRAME_BLOCKS


def _is_set(bot: Bot, cell: Cell) -> bool:
    is_known = bot.memory.own.get(cell) == "obsidian" or bot.memory.has_seen("obsidian", cell)
    return is_known and bot.terrain[cell] not in OPEN + WATER + LAVA


def cast_frame(bot: Bot) -> Skill:
    """Carry lava into the frame a bucket at a time, and harden each with water."""
    while blocks_missing(bot) and "water_bucket" in bot.inventory:
        if "lava_bucket" not in bot.inventory:
            yield from buckets.fill(bot, "lava")
            _weigh_site(bot)
        if not bot.memory.site and not (yield from _is_pool(bot)):
            return
        site = yield from _at_site(bot)
        for cell in missing(bot)[:1]:
            yield from _cast(bot, cell, site.frame()[cell])
        if bot.carried.free < _SLOTS_FOR_BUCKETS:
            return


def _weigh_site(bot: Bot) -> None:
    """When a pool has run dry, a new frame by the next may be less work than the trips."""
    site = bot.memory.site
    if site and effort(bot.feet, site.stand) * len(missing(bot)) > _LONGEST_CARRY * FRAME_BLOCKS:
        bot.memory.site = None


def _is_pool(bot: Bot) -> Generator[Waiting | None, None, bool]:
    """Whether there is lava enough here. If not, it goes on to the next that is known."""
    if (lava := buckets.source(bot, "lava")) is None:
        return False
    yield from buckets.go_to_shore(bot, "lava", lava)
    yield from pause(20, lambda: buckets.lava_around(bot, lava) >= _FEWEST_SOURCES)
    if math.dist(bot.feet, lava) > 6:
        return False
    if not (is_enough := buckets.lava_around(bot, lava) >= _FEWEST_SOURCES):
        bot.memory.rest_around(lava, 6, bot.tick, ["lava", *LAVA_SOUND], SHUNNED_TICKS)
    return is_enough


def _cast(bot: Bot, cell: Cell, water: Cell) -> Skill:
    """The water goes first, so that the lava never has the time to run."""
    yield from bot.do(Pour(water, "water_bucket"), 5)
    failure = yield from bot.attempt(Pour(cell, "lava_bucket"), 5)
    if not failure:
        yield from pause(_HARDEN_TICKS, lambda: bot.terrain[cell] in FLOOR)
    yield from buckets.take_back(bot, water)
    yield from pause(_HARDEN_TICKS, lambda: failure or _is_set(bot, cell))
    if not _is_set(bot, cell):
        _count_fault(bot)
        raise SkillFailed(failure or "the lava did not harden to obsidian")
    bot.memory.note_placed([("obsidian", *cell)])
    bot.memory.site_faults = 0


def lay_frame(bot: Bot) -> Skill:
    """Set the obsidian that is carried."""
    yield from _at_site(bot)
    for cell in missing(bot)[: bot.count(OBSIDIAN)]:
        yield from bot.do(Place(cell, "obsidian"), 5)


def light_frame(bot: Bot) -> Skill:
    site = yield from _at_site(bot)
    yield from pause(_DRAIN_TICKS, lambda: all(bot.terrain[at] == "." for at in site.opening()))
    if missing(bot):
        raise SkillFailed("the frame has a gap")
    for block in bot.building_blocks()[:1]:
        yield from bot.attempt(Place(site.doorstep, block), 4)
    try:
        yield from light(bot, site.sill)
    except SkillFailed:
        _count_fault(bot)
        raise


def _count_fault(bot: Bot) -> None:
    """A site at which nothing works is given up."""
    bot.memory.site_faults += 1
    if bot.memory.site and bot.memory.site_faults >= _FAULTS_BORNE:
        _give_up(bot, bot.memory.site.sill)


def _give_up(bot: Bot, culprit: Cell) -> None:
    """No site with that cell in it is tried again soon."""
    bot.memory.rest(culprit, bot.tick)
    bot.memory.site, bot.memory.site_faults = None, 0


def _at_site(bot: Bot) -> Generator[Waiting | None, None, Site]:
    """Stand before the mould, with all in order."""
    for _ in range(_SITES_TRIED):
        site = bot.memory.site = bot.memory.site or (yield from choose_site(bot))
        try:
            yield from go_to(bot, Near(site.stand))
            yield from bot.do(Centre(), 3)
            yield from _mop_up(bot, site)
            yield from _shape(bot, site)
        except SkillFailed:
            _count_fault(bot)
            raise
        if bot.memory.site:
            return site
    raise SkillFailed("something that is protected is in the way of every site")


def spilt_water(bot: Bot) -> list[Cell]:
    """The sources that a cast has left in the mould."""
    cells = bot.memory.site.frame().values() if bot.memory.site else ()
    return [cell for cell in cells if bot.memory.has_seen("water", cell)]


def fetch_spilt_water(bot: Bot, site: Site) -> Skill:
    """It can be scooped only from where it was poured."""
    for cell in spilt_water(bot):
        bot.memory.forget("water", cell)  # one try, and then other water is sought
    yield from go_to(bot, Near(site.stand))
    yield from bot.attempt(Centre(), 3)
    yield from _mop_up(bot, site)
    if "water_bucket" not in bot.inventory:
        raise SkillFailed("the water in the mould could not be scooped up")


def _mop_up(bot: Bot, site: Site) -> Skill:
    """A fight may have broken into a cast, with the water still poured."""
    if "bucket" in bot.inventory:
        for cell in [at for at in site.frame().values() if bot.terrain[at] == WATER][-1:]:
            yield from bot.attempt(Scoop(cell, "water"), 4)


def _to_dig(bot: Bot, site: Site) -> list[Cell]:
    gaps = missing(bot)
    kept = site.frame().keys() - gaps if gaps else {*site.frame(), site.doorstep}
    return [cell for cell in to_dig(bot, site) if cell not in kept]


def _shape(bot: Bot, site: Site) -> Skill:
    hollow = site.hollow()
    for _ in range(_MOST_DIGS):
        if not (cells := _to_dig(bot, site)):
            break
        yield from pause(_DRAIN_TICKS, lambda: WATER not in map(bot.terrain.__getitem__, hollow))
        failure = yield from bot.attempt(Dig(cells[0]), 12)
        if failure and failure.reason == "protected":  # such as a prop in a mineshaft
            return _give_up(bot, cells[0])
        if failure:
            raise SkillFailed(failure)
    for _ in site.mould():
        if not (gaps := to_fill(bot, site)):
            break
        if not (blocks := bot.building_blocks()):
            raise SkillFailed("out of blocks")
        yield from bot.do(Place(max(gaps, key=lambda cell: _is_held(bot, cell)), blocks[0]), 4)


def _is_held(bot: Bot, cell: Cell) -> bool:
    """Whether there is something to place a block there against."""
    around = (*beside(cell), shift(cell, 0, -1, 0), shift(cell, 0, 1, 0))
    return any(bot.terrain[near] in FLOOR for near in around)
