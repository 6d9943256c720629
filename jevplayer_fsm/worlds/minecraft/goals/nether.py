"""The milestones of the Nether."""

from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER, OVERWORLD
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.planner import Want, want
from jevplayer_fsm.worlds.minecraft.skills.travel import known_portal

RODS = 6


class Crossing(Goal):
    """Being in the goal's dimension. It waits until a portal has been seen."""

    def is_met(self, bot: Bot) -> bool:
        return bot.senses.dimension == self.dimension

    def can_wait(self, bot: Bot) -> bool:
        return known_portal(bot) is None


class Rods(Goal):
    def is_met(self, bot: Bot) -> bool:
        return 2 * bot.count(["blaze_rod"]) + bot.count(["blaze_powder", "ender_eye"]) >= 2 * RODS

    def requires(self, bot: Bot) -> Sequence[Want]:
        return ()


def round_trip() -> tuple[Goal, Goal]:
    there = Crossing("nether", "the Nether", dimension=NETHER)
    back = Crossing(
        "nether_return", "the way home", dimension=OVERWORLD, after=there, is_lasting=True
    )
    return there, back


def milestones() -> list[Goal]:
    return [Rods("blaze_rods", f"{RODS} blaze rods", (want("blaze_rod", RODS),), dimension=NETHER)]
