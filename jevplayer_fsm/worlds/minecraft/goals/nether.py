"""The milestones of the Nether."""

from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER, OVERWORLD
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.goals.portal import first_provisions
from jevplayer_fsm.worlds.minecraft.goals.provisions import (
    FLINT_AND_STEEL,
    IRON_SWORD,
    KEPT,
    provisions,
    spare_pickaxe,
)
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers
from jevplayer_fsm.worlds.minecraft.offers.nether import rod_offers
from jevplayer_fsm.worlds.minecraft.planner import Want, want
from jevplayer_fsm.worlds.minecraft.skills.portals import known_portal
from jevplayer_fsm.worlds.minecraft.skills.roaming import is_in_fortress
from jevplayer_fsm.worlds.minecraft.skills.spares import stored

RODS = 6


class Crossing(Goal):
    """Being in the goal's dimension. It waits until a portal is known."""

    def is_met(self, bot: Bot) -> bool:
        return bot.senses.dimension == self.dimension

    def can_wait(self, bot: Bot) -> bool:
        return known_portal(bot) is None

    def kit(self, bot: Bot) -> Sequence[Want]:
        """With no iron sword, the bot has only been asked to step through."""
        return first_provisions(bot) if bot.count(IRON_SWORD.items) else ()


class Expedition(Goal):
    """Work in the Nether, for which the bot stocks up before each trip."""

    def can_wait(self, bot: Bot) -> bool:
        return bot.senses.dimension != NETHER and known_portal(bot) is None

    def kit(self, bot: Bot) -> Sequence[Want]:
        return (*provisions(bot), FLINT_AND_STEEL)

    def requires(self, bot: Bot) -> Sequence[Want]:
        return spare_pickaxe(bot)

    def offers(self, bot: Bot) -> Offers:
        return rod_offers(
            bot, max(1, RODS - rods_owned(bot)), has_spare_pickaxe=bool(spare_pickaxe(bot))
        )


class Fortress(Expedition):
    def is_met(self, bot: Bot) -> bool:
        return bot.senses.dimension == NETHER and is_in_fortress(bot)


class Rods(Expedition):
    def is_met(self, bot: Bot) -> bool:
        return rods_owned(bot) >= RODS


def rods_owned(bot: Bot) -> int:
    """Those that wait at home, or have been ground or made into eyes, still count."""
    whole = bot.count(["blaze_rod"]) + stored(bot)["blaze_rod"]
    return whole + bot.count(["blaze_powder", "ender_eye"]) // 2


def round_trip() -> tuple[Goal, Goal]:
    there = Crossing("nether", "the Nether", dimension=NETHER)
    back = Crossing(
        "nether_return", "the way home", dimension=OVERWORLD, after=there, is_lasting=True
    )
    return there, back


def milestones() -> list[Goal]:
    text, wants = f"{RODS} blaze rods", (want("blaze_rod", RODS),)
    rods = Rods("blaze_rods", text, wants, equipment=KEPT, dimension=NETHER, can_be_lost=True)
    return [Fortress("fortress", "a fortress", dimension=NETHER, serves=rods), rods]
