"""The chest by the bot's portal, which holds the start of a new kit, and the rods and pearls."""

from collections import Counter
from collections.abc import Sequence

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Near, Place, Take
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from jevplayer_fsm.worlds.minecraft.skills.errands import go_to, in_pack, stow

_MEALS_KEPT = 16
_NEVER_NEEDED = ("stone_sword", "iron_ingot", *sorted(game.RAW_IRON), *sorted(game.BUCKETS))


def carried_along(bot: Bot) -> dict[str, int]:
    """For each item that can be spared, how many stay in the pack."""
    kept = dict.fromkeys(_NEVER_NEEDED, 0) | dict.fromkeys(sorted(bot.meals()), _MEALS_KEPT)
    kept |= dict.fromkeys(sorted(game.COAL), 4)
    kept.pop(bot.weapon() or "", None)
    return {item: most for item, most in kept.items() if in_pack(bot, {item}) > most}


def has_chest(bot: Bot, site: Site) -> bool:
    return bot.memory.own.get(site.chest) == "chest"


def can_stow(bot: Bot, site: Site) -> bool:
    is_there = "chest" in bot.inventory or has_chest(bot, site)
    return is_there and not bot.memory.is_resting(site.chest, bot.tick)


def stored(bot: Bot) -> Counter[str]:
    return bot.memories[game.OVERWORLD].trophies


def keep_spares(bot: Bot, site: Site) -> Skill:
    yield from _go_to_chest(bot, site)
    kept = carried_along(bot)
    bot.memory.spares = tuple(sorted({*bot.memory.spares, *kept}))
    yield from stow(bot, site.chest, kept)


def keep_trophies(bot: Bot, site: Site) -> Skill:
    yield from _go_to_chest(bot, site)
    memory, carried = bot.memory, _trophies(bot)
    memory.trophies += carried  # beforehand, or the rods would for a moment seem lost
    try:
        yield from stow(bot, site.chest, dict.fromkeys(sorted(carried), 0))
    finally:
        memory.trophies -= _trophies(bot) & carried


def _go_to_chest(bot: Bot, site: Site) -> Skill:
    bot.memory.rest(site.chest, bot.tick)  # one try, for nothing depends on it
    yield from go_to(bot, Near(site.stand))
    if not has_chest(bot, site):
        yield from bot.do(Place(site.chest, "chest"), 6)


def _trophies(bot: Bot) -> Counter[str]:
    return +Counter({item: bot.count([item]) for item in game.TROPHIES})


def fetch_spares(bot: Bot, site: Site) -> Skill:
    """Once it has stood at the chest, it takes it for empty."""
    yield from go_to(bot, Near(site.stand))
    items, bot.memory.spares = bot.memory.spares, ()
    yield from _take(bot, site, items)


def fetch_trophies(bot: Bot, site: Site) -> Skill:
    """What a fight or a full pack made it leave is fetched next time."""
    yield from go_to(bot, Near(site.stand))
    before = _trophies(bot)
    try:
        yield from _take(bot, site, sorted(stored(bot)))
    except SkillFailed:
        if bot.carried.free:
            stored(bot).clear()
        raise
    finally:
        bot.memory.trophies -= _trophies(bot) - before


def _take(bot: Bot, site: Site, items: Sequence[str]) -> Skill:
    before = bot.count(items)
    failure = yield from bot.attempt(Take(site.chest, tuple(items)), 30)
    yield from pause(20, lambda: bot.count(items) > before)
    if bot.count(items) <= before:
        raise SkillFailed(failure or "the chest was empty")
