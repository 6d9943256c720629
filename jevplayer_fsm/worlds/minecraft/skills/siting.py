"""Choosing where to build a portal: dry, firm, and as close to the lava as that allows."""

import math
from collections.abc import Generator
from itertools import product

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Waiting
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Away, Centre, Near
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from jevplayer_fsm.worlds.minecraft.skills.travel import reach_free_ground
from jevplayer_fsm.worlds.minecraft.terrain import (
    DIGGABLE,
    FLOOR,
    LOOSE,
    OPEN,
    PLANT,
    SIDES,
    UNKNOWN,
    shift,
)

_PLACES_TRIED = 10
_STEP = 4  # blocks; little more is known of the ground around


def choose_site(bot: Bot) -> Generator[Waiting | None, None, Site]:
    """The first place where the mould can be made."""
    shore, tried = bot.feet, list[Cell]()
    for _ in range(_PLACES_TRIED):
        yield from reach_free_ground(bot)
        yield from bot.attempt(Centre(), 2)
        sites = [Site(bot.feet, side) for side in SIDES]
        if fitting := [site for site in sites if _fits(bot, site)]:
            return min(fitting, key=lambda site: len(to_dig(bot, site) + 2 * to_fill(bot, site)))
        tried.append(bot.feet)
        if place := (yield from _likely_place(bot, shore, tried)):
            tried.append(place)
        yield from bot.walk(Near(place) if place else Away(tuple(tried), _STEP), seconds=15)
    bot.memory.rest_around(bot.feet, 24, bot.tick, ["lava"])
    raise SkillFailed("there is no dry, firm place for a portal here")


def _likely_place(
    bot: Bot, shore: Cell, tried: list[Cell]
) -> Generator[Waiting | None, None, Cell | None]:
    """The nearest to the shore with nothing known against it. None lies lower, under the lava."""
    terrain, span = bot.terrain, range(-_STEP, _STEP + 1)
    places = [shift(bot.feet, *step) for step in product(span, range(-1, 4), span)]
    places = [
        place
        for place in places
        if place[1] >= shore[1]
        and terrain.has_floor(place)
        and all(math.dist(place, other) >= 2 for other in tried)
    ]
    for count, place in enumerate(sorted(places, key=lambda place: effort(shore, place)), 1):
        if any(_may_fit(bot, Site(place, side)) for side in SIDES):
            return place
        if count % 4 == 0:
            yield None  # all at once would hold up a tick
    return None


def _may_fit(bot: Bot, site: Site) -> bool:
    terrain = bot.terrain
    if any(terrain[cell] not in OPEN + FLOOR + UNKNOWN for cell in site.surroundings()):
        return False
    hollow, memory = site.hollow(), bot.memory
    return (
        all(terrain[cell] in OPEN + DIGGABLE + UNKNOWN for cell in hollow)
        and not any(memory.has_seen("obsidian", cell) for cell in hollow)
        and not any(memory.is_resting(cell, bot.tick) for cell in hollow)
        and memory.stations.keys().isdisjoint(hollow)
        and all(
            terrain[at] != LOOSE for cell in hollow if (at := shift(cell, 0, 1, 0)) not in hollow
        )
    )


def _fits(bot: Bot, site: Site) -> bool:
    return (
        not bot.senses.is_guarded
        and bot.terrain.has_floor(site.stand)
        and _may_fit(bot, site)
        and all(bot.terrain[cell] != UNKNOWN for cell in site.surroundings())
        and len(to_fill(bot, site)) <= bot.count(bot.building_blocks())
    )


def to_dig(bot: Bot, site: Site) -> list[Cell]:
    return [cell for cell in site.hollow() if bot.terrain[cell] in DIGGABLE + PLANT]


def to_fill(bot: Bot, site: Site) -> list[Cell]:
    return [cell for cell in site.mould() if bot.terrain[cell] not in FLOOR]
