"""The milestones of the eyes of ender."""

from collections.abc import Sequence
from functools import partial

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.goals.nether import RODS, rods_owned
from jevplayer_fsm.worlds.minecraft.goals.provisions import provisions
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers
from jevplayer_fsm.worlds.minecraft.offers.spares import safekeeping_offers, trophy_offers
from jevplayer_fsm.worlds.minecraft.planner import Want, plan, want
from jevplayer_fsm.worlds.minecraft.skills import gathering, spares
from jevplayer_fsm.worlds.minecraft.skills.endermen import ENDERMAN, ROOF_BLOCKS, own_roof

EYES = 12

_CLIMB_TICKS, _DEEP_CLIMB_TICKS = 1000, 3000  # before dusk, to be up from the diamonds by dark
_MEALS_FOR_A_NIGHT = 6


def _pearls(bot: Bot) -> int:
    return bot.count(["ender_pearl", "ender_eye"]) + spares.stored(bot)["ender_pearl"]


def _chest(bot: Bot) -> Sequence[Want]:
    site = bot.memory.site
    return (want("chest"),) if site and not spares.has_chest(bot, site) else ()


def _is_hunting_time(bot: Bot) -> bool:
    """The hour is the same at every depth, or a bot that had climbed fast would go down again."""
    climb = _DEEP_CLIMB_TICKS if bot.knowledge.deep_world else _CLIMB_TICKS
    is_late = game.DUSK - climb <= bot.senses.time < game.DAWN
    return is_late or gathering.prey(bot, ENDERMAN) is not None


class Pearls(Goal):
    """By day it stocks up for the night, and then gives way to later goals."""

    def is_met(self, bot: Bot) -> bool:
        return bot.count(["ender_pearl", "ender_eye"]) >= EYES

    def can_wait(self, bot: Bot) -> bool:
        if _pearls(bot) >= EYES or _is_hunting_time(bot) or bot.senses.dimension != self.dimension:
            return False
        return not plan(bot.knowledge, bot.stock(), self.kit(bot))

    def kit(self, bot: Bot) -> Sequence[Want]:
        if _pearls(bot) >= EYES or gathering.prey(bot, ENDERMAN):
            return ()
        if not _is_hunting_time(bot):
            return (*provisions(bot), *_chest(bot))
        if bot.count(game.BUILDING_BLOCKS) < ROOF_BLOCKS and not (bot.threats or own_roof(bot)):
            return (Want(game.TOOL_STONE & bot.knowledge.items, 2 * ROOF_BLOCKS),)
        return ()

    def requires(self, bot: Bot) -> Sequence[Want]:
        missing = EYES - _pearls(bot)
        return (want("ender_pearl", bot.count(["ender_pearl"]) + missing),) if missing > 0 else ()

    def offers(self, bot: Bot) -> Offers:
        if _pearls(bot) >= EYES:
            yield from trophy_offers(bot)

    def chances(self, bot: Bot) -> Offers:
        if rods_owned(bot) >= RODS and _pearls(bot) < EYES:
            yield from safekeeping_offers(bot, has_time=not _is_hunting_time(bot))


class Eyes(Pearls):
    def is_met(self, bot: Bot) -> bool:
        return bot.count(["ender_eye"]) >= EYES

    def requires(self, bot: Bot) -> Sequence[Want]:
        is_all_here = _pearls(bot) >= EYES and not spares.stored(bot)
        return self.wants if is_all_here else super().requires(bot)


def milestones(knowledge: Knowledge) -> list[Goal]:
    supplies = (Want(knowledge.meals, _MEALS_FOR_A_NIGHT),)
    pearls, eyes = (partial(kind, supplies=supplies, has_hours=True) for kind in (Pearls, Eyes))
    return [
        pearls("ender_pearls", f"{EYES} ender pearls", (want("ender_pearl", EYES),)),
        eyes("eyes_of_ender", f"{EYES} eyes of ender", (want("ender_eye", EYES),)),
    ]
