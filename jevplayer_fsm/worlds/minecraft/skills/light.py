"""Lighting the way."""

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Place
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.skills.making import clear_spot


def place_torch(bot: Bot) -> Skill:
    bot.memory.torches = [*bot.memory.torches[-50:], bot.feet]
    cell = yield from clear_spot(bot)
    yield from bot.do(Place(cell, "torch"), 4)
