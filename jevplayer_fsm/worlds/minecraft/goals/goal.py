"""A goal: what it requires, when it is met, its kit, its dimension and its offers.

Most goals are a `Goal` with some `wants`, for which the planner finds the steps. One that is met
by doing something, such as reaching a place, overrides `is_met` and `offers`. The agenda treats
them all alike, and knows none by name.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.amounts import Amount
from jevplayer_fsm.worlds.minecraft.facts.game import OVERWORLD
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers
from jevplayer_fsm.worlds.minecraft.planner import Want


@dataclass(frozen=True, eq=False)
class Goal:
    name: str
    """As `--until` and the records have it."""
    text: str
    """For the model: "an iron pickaxe"."""
    wants: tuple[Want, ...] = ()
    equipment: tuple[Want, ...] = ()
    """To be had before setting out, and replaced when it is lost or worn out."""
    supplies: tuple[Want, ...] = ()
    """Worth taking when they are close at hand, but not worth a trip."""
    dimension: str | None = OVERWORLD
    """Where the work is done, or None for wherever the bot is."""
    patience_seconds: float = math.inf
    """After this long it is given up, since nothing later depends on it."""
    serves: "Goal | None" = None
    """The goal that this one is only a step towards, and that makes it needless once met."""
    after: "Goal | None" = None
    """It counts as met only once that goal has been."""
    is_lasting: bool = False
    """Whether it stays met through a death."""
    can_be_lost: bool = False
    """Whether it is due again as soon as it is no longer met, and not only after a death."""
    is_optional: bool = False
    """Whether the goals after it can be worked on first, and so are offered beside it."""
    has_hours: bool = False
    """Whether it cannot be hurried, and so waits even when `--until` asks for it."""
    benefit: str = ""
    """For the model, what it is good for: "blocks arrows"."""
    extra_seconds: float = 0
    """The work that no plan shows, such as a walk or a build."""

    def requires(self, bot: Bot) -> Sequence[Want]:
        """What the planner is to get now."""
        return self.wants

    def remaining(self, bot: Bot) -> Sequence[Want]:
        """All that the planner is still to get, where `requires` gives only a part."""
        return self.requires(bot)

    def is_met(self, bot: Bot) -> bool:
        return all(bot.count(items) >= amount for items, amount in self.wants)

    def kit(self, bot: Bot) -> Sequence[Want]:
        """What the planner is to get first. The tools for digging and hunting go without saying."""
        return self.equipment

    def can_wait(self, bot: Bot) -> bool:
        """Whether later goals should go first for now."""
        return False

    def offers(self, bot: Bot) -> Offers:
        """Its own menu entries, beside those for the plan's steps."""
        return iter(())

    def chances(self, bot: Bot) -> Offers:
        """What is close at hand now, and would take a trip once the goal is due."""
        return iter(())


def item_goal(
    knowledge: Knowledge, name: str, amount: Amount, dimension: str | None = OVERWORLD
) -> Goal:
    """The goal of carrying that many. Raises `InputError` if there is no way to the item."""
    if knowledge.seconds(amount.items) == math.inf:
        raise InputError(f"Mining, hunting, crafting and smelting cannot yield {amount.name}.")
    number = amount.number or 1
    text = amount.name if number == 1 else f"{number} {amount.name}"
    return Goal(name, text, (Want(amount.items, number),), dimension=dimension)
