"""The milestones of the Nether."""

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER, OVERWORLD
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.skills.travel import known_portal


class Crossing(Goal):
    """Being in the goal's dimension. It waits until a portal has been seen."""

    def is_met(self, bot: Bot) -> bool:
        return bot.senses.dimension == self.dimension

    def can_wait(self, bot: Bot) -> bool:
        return known_portal(bot) is None


def milestones() -> list[Goal]:
    there = Crossing("nether", "the Nether", dimension=NETHER)
    back = Crossing(
        "nether_return", "the way home", dimension=OVERWORLD, after=there, is_lasting=True
    )
    return [there, back]
