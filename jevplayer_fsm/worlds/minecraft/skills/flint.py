"""Getting flint out of gravel, which drops it one time in ten."""

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Dig, Place
from jevplayer_fsm.worlds.minecraft.bot import Bot, pause
from jevplayer_fsm.worlds.minecraft.skills.gathering import collect
from jevplayer_fsm.worlds.minecraft.skills.making import clear_spot

_DROPS = frozenset({"flint", "gravel"})
_MOST_TRIES = 50
_PICKUP_TICKS = 16


def sift(bot: Bot) -> Skill:
    """Put the same gravel down and dig it up, until it turns to flint."""
    before, feet, cell = bot.count(["flint"]), None, bot.feet

    def has_flint() -> bool:
        return bot.count(["flint"]) > before

    for _ in range(_MOST_TRIES):
        if has_flint() or "gravel" not in bot.inventory:
            break
        if bot.feet != feet:
            cell = yield from clear_spot(bot)
            feet = bot.feet
        yield from bot.do(Place(cell, "gravel"), 4)
        yield from bot.do(Dig(cell, "gravel"), 6)
        if "gravel" not in bot.inventory:
            yield from pause(_PICKUP_TICKS, lambda: has_flint() or "gravel" in bot.inventory)
        is_flint_down = any(drop.name == "flint" for drop in bot.senses.drops)
        if not has_flint() and (is_flint_down or "gravel" not in bot.inventory):
            yield from collect(bot, _DROPS)
            feet = None  # it may now stand half in the cell
    if not has_flint():
        raise SkillFailed("the gravel gave no flint")
