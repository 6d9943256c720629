"""The milestone of a portal that the bot has built and lit."""

from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.goal import Goal
from jevplayer_fsm.worlds.minecraft.goals.kit import IRON_PICKAXE, STONE_PICKAXE
from jevplayer_fsm.worlds.minecraft.goals.provisions import (
    FLINT_AND_STEEL,
    IRON_SWORD,
    KEPT,
    lighter,
    provisions,
)
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers
from jevplayer_fsm.worlds.minecraft.offers.portals import flint_offers, frame_offers, water_offers
from jevplayer_fsm.worlds.minecraft.planner import Want, plan, want
from jevplayer_fsm.worlds.minecraft.skills.framing import OBSIDIAN, blocks_missing
from jevplayer_fsm.worlds.minecraft.skills.portals import known_portal

_BUCKETS = Want(game.BUCKETS, 2)  # one for the water and one for the lava
_FIRE = ("flint", "flint_and_steel")
_SHORT_CLIMB = 24
_STICKS_PER_PICKAXE = 2
_USES_FOR_THE_LAVA = 180
_FEWEST_STICKS, _LOGS = 10, 6
_STICKS_FOR_A_CHEST = 24  # its planks, and some wood left over


class Portal(Goal):
    def is_met(self, bot: Bot) -> bool:
        memory = bot.memories[game.OVERWORLD]
        return memory.site is not None and memory.portal in memory.site.opening()

    def can_wait(self, bot: Bot) -> bool:
        """Somebody else's portal will do as well."""
        return not bot.is_in_overworld or known_portal(bot) is not None

    def kit(self, bot: Bot) -> Sequence[Want]:
        """It is got beforehand, since the lava may lie deep."""
        if bot.memory.site:
            return ()
        has_wood = "chest" in bot.inventory or bot.sticks() >= _STICKS_FOR_A_CHEST
        return (*first_provisions(bot), want("chest")) if has_wood else first_provisions(bot)

    def requires(self, bot: Bot) -> Sequence[Want]:
        """Gravel is likely to turn up on the way, so it is not sought before the frame stands."""
        if bot.count(OBSIDIAN) >= blocks_missing(bot):
            return (*lighter(bot),)
        return (_BUCKETS, FLINT_AND_STEEL if bot.count(_FIRE) else want("iron_ingot"))

    def offers(self, bot: Bot) -> Offers:
        if not plan(bot.knowledge, bot.stock(), [*self.kit(bot), *self.requires(bot)]):
            yield from frame_offers(bot)

    def chances(self, bot: Bot) -> Offers:
        if bot.count(IRON_SWORD.items) and not self.can_wait(bot):
            yield from flint_offers(bot)
            yield from water_offers(bot, is_due=False)


def first_provisions(bot: Bot) -> Sequence[Want]:
    """By night, or from far down, what the surface has can wait for a look through the portal."""
    if bot.is_night or bot.senses.cover > _SHORT_CLIMB:
        later = [bot.knowledge.meals, bot.knowledge.logs]
        if bot.sticks() < _STICKS_PER_PICKAXE and bot.pickaxe_uses() >= _USES_FOR_THE_LAVA:
            later += [STONE_PICKAXE.items, IRON_PICKAXE.items]
        return [each for each in provisions(bot) if each.items not in later]
    # The way to the lava may wear out several pickaxes.
    logs = [Want(bot.knowledge.logs, _LOGS)] if bot.sticks() < _FEWEST_STICKS else []
    return [*provisions(bot), *logs]


def milestone() -> Goal:
    return Portal("portal", "a lit portal", (_BUCKETS,), equipment=KEPT)
