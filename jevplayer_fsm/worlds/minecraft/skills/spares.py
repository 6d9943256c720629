"""The chest by the bot's portal, which holds the start of a new kit."""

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


def keep_spares(bot: Bot, site: Site) -> Skill:
    bot.memory.rest(site.chest, bot.tick)  # one try, for the portal does not depend on it
    yield from go_to(bot, Near(site.stand))
    if not has_chest(bot, site):
        yield from bot.do(Place(site.chest, "chest"), 6)
    kept = carried_along(bot)
    bot.memory.spares = tuple(sorted({*bot.memory.spares, *kept}))
    yield from stow(bot, site.chest, kept)


def fetch_spares(bot: Bot, site: Site) -> Skill:
    """Once it has stood at the chest, it takes it for empty."""
    yield from go_to(bot, Near(site.stand))
    items, bot.memory.spares = bot.memory.spares, ()
    before = bot.count(items)
    failure = yield from bot.attempt(Take(site.chest, items), 30)
    yield from pause(20, lambda: bot.count(items) > before)
    if bot.count(items) <= before:
        raise SkillFailed(failure or "the chest was empty")
