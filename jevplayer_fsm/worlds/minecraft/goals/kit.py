"""What the bot takes along, whatever the goal, when a plan sends it mining or hunting."""

from collections.abc import Iterator, Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Hunting, Mining
from jevplayer_fsm.worlds.minecraft.planner import FURNACE, TABLE, PlanStep, Want, want

SWORD = Want(game.tools("sword", "stone"))
STONE_PICKAXE = Want(game.tools("pickaxe", "stone"))
IRON_PICKAXE = Want(game.tools("pickaxe", "iron"))
EVERYDAY = (STONE_PICKAXE, SWORD, Want(TABLE), Want(FURNACE), want("torch"))
"""Whatever the goal, neither these nor their makings are thrown out."""

_TORCHES_PER_COAL = 4
_MOST_TORCHES_AT_ONCE = 16


def kit_for(bot: Bot, steps: Sequence[PlanStep]) -> Iterator[Want]:
    if any(isinstance(way, Mining) and min(way.blocks).endswith("_ore") for way, _, _ in steps):
        # With the table, a pickaxe that wears out can be replaced on the spot.
        yield from (STONE_PICKAXE, SWORD, Want(TABLE))
        yield from _torches(bot)
    elif any(isinstance(step.way, Hunting) for step in steps):
        yield SWORD


def _torches(bot: Bot) -> Iterator[Want]:
    """More once the last is used, if the pack holds what they are made of."""
    knowledge = bot.knowledge
    sticks = bot.count(["stick"]) + 2 * bot.count(knowledge.planks) + 8 * bot.count(knowledge.logs)
    batches = min(bot.count(game.COAL), sticks - 4)  # the last sticks are for pickaxes
    if batches > 0 and "torch" not in bot.inventory:
        yield want("torch", min(_TORCHES_PER_COAL * batches, _MOST_TORCHES_AT_ONCE))
