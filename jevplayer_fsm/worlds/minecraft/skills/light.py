"""Lighting the way."""

import math

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Place
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.skills.making import clear_spot

DIM = 7  # monsters spawn at this light level or less, before 1.18

_SPACING = 10
_ROOF = 4
_MOST_REMEMBERED = 50


def is_lit(bot: Bot) -> bool:
    """Some servers never send a torch's light, so the bot's own torches count as well."""
    is_by_torch = any(math.dist(bot.feet, torch) < _SPACING for torch in bot.memory.torches)
    return is_by_torch or bot.senses.light > DIM


def is_torch_due(bot: Bot) -> bool:
    senses = bot.senses
    is_free = "torch" in bot.inventory and not (bot.threats or senses.is_guarded)
    return is_free and senses.cover > _ROOF and not is_lit(bot)


def place_torch(bot: Bot) -> Skill:
    _note_torch(bot)
    cell = yield from clear_spot(bot)
    yield from bot.do(Place(cell, "torch"), 4)


def light_the_way(bot: Bot) -> Skill:
    """In passing, at the bot's feet. The work goes on whether or not it takes."""
    if is_torch_due(bot) and bot.terrain[bot.feet] == "." and bot.terrain.has_floor(bot.feet):
        _note_torch(bot)
        yield from bot.attempt(Place(bot.feet, "torch"), 2)


def _note_torch(bot: Bot) -> None:
    """Before it is placed, so that a spot that takes none is not tried for ever."""
    bot.memory.torches = [*bot.memory.torches[-_MOST_REMEMBERED:], bot.feet]
