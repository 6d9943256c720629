"""The milestones of the eyes of ender."""

from collections.abc import Sequence
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose
from jevplayer_fsm.worlds.minecraft.planner import Want, want
from jevplayer_fsm.worlds.minecraft.skills import gathering, survival
from jevplayer_fsm.worlds.minecraft.skills.endermen import ROOF_BLOCKS

EYES = 12

_ENDERMAN = frozenset({"enderman"})
_CLIMB_TICKS = 30  # for each block of cover
_ROOFS_PER_NIGHT = 5
_WAIT_SECONDS = 30


def _pearls(bot: Bot) -> int:
    return bot.count(["ender_pearl", "ender_eye"])


def _is_hunting_time(bot: Bot) -> bool:
    """Endermen come out at night. From a mine, the bot sets off in time to be up by then."""
    is_dusk_near = game.DUSK - _CLIMB_TICKS * bot.senses.cover <= bot.senses.time < game.DAWN
    return is_dusk_near or gathering.prey(bot, _ENDERMAN) is not None


class Pearls(Goal):
    """By day it gives way to later goals, or else gets ready for the night."""

    def is_met(self, bot: Bot) -> bool:
        return _pearls(bot) >= EYES

    def can_wait(self, bot: Bot) -> bool:
        return _pearls(bot) < EYES and not _is_hunting_time(bot)

    def requires(self, bot: Bot) -> Sequence[Want]:
        blocks = bot.count(game.BUILDING_BLOCKS)
        stone = Want(game.TOOL_STONE, ROOF_BLOCKS * _ROOFS_PER_NIGHT)
        if self.can_wait(bot):
            return (stone,) if blocks < stone.amount else ()
        if blocks < ROOF_BLOCKS and not gathering.prey(bot, _ENDERMAN):
            return (stone,)
        return (want("ender_pearl", EYES - bot.count(["ender_eye"])),)

    def offers(self, bot: Bot) -> Offers:
        if self.can_wait(bot):
            gain = "waits for the night, when endermen come out"
            purpose = Purpose(Need.MILESTONE, ratings.WAIT_FOR_MORNING, gain)
            yield purpose.option("hold", _WAIT_SECONDS, partial(survival.hold, bot, _WAIT_SECONDS))


class Eyes(Pearls):
    def is_met(self, bot: Bot) -> bool:
        return bot.count(["ender_eye"]) >= EYES

    def requires(self, bot: Bot) -> Sequence[Want]:
        return self.wants if _pearls(bot) >= EYES else super().requires(bot)


def milestones() -> list[Goal]:
    return [
        Pearls("ender_pearls", f"{EYES} ender pearls", (want("ender_pearl", EYES),)),
        Eyes("eyes_of_ender", f"{EYES} eyes of ender", (want("ender_eye", EYES),)),
    ]
