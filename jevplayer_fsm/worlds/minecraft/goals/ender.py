"""The milestones of the eyes of ender."""

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.planner import want

EYES = 12


class Pearls(Goal):
    def is_met(self, bot: Bot) -> bool:
        return bot.count(["ender_pearl", "ender_eye"]) >= EYES


def milestones() -> list[Goal]:
    return [
        Pearls("ender_pearls", f"{EYES} ender pearls", (want("ender_pearl", EYES),)),
        Goal("eyes_of_ender", f"{EYES} eyes of ender", (want("ender_eye", EYES),)),
    ]
