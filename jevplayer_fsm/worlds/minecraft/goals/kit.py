"""What the bot takes along, whatever the goal, when a plan sends it mining or hunting."""

from collections.abc import Iterator, Sequence

from jevplayer_fsm.worlds.minecraft.bot import MOST_FURNACES, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting, Hunting, Mining, Smelting
from jevplayer_fsm.worlds.minecraft.goals.arms import fighting_kit
from jevplayer_fsm.worlds.minecraft.planner import FURNACE, TABLE, PlanStep, Want, is_ore, want
from jevplayer_fsm.worlds.minecraft.skills.making import stations

SWORD = Want(game.tools("sword", "stone"))
AXE = Want(game.tools("axe", "stone"))
SHOVEL = Want(game.tools("shovel", "stone"))
STONE_PICKAXE = Want(game.tools("pickaxe", "stone"))
IRON_PICKAXE = Want(game.tools("pickaxe", "iron"))
EVERYDAY = (
    STONE_PICKAXE,
    SWORD,
    Want(TABLE),
    Want(FURNACE),
    *map(want, ("torch", "chest", "gravel")),
)
"""Whatever the goal, neither these nor their makings are thrown out."""

_TORCHES_PER_COAL = 4
_MOST_TORCHES_AT_ONCE = 16
_STICKS_KEPT, _STICKS_FOR_A_TRIP = 4, 12  # for pickaxes
_STICKS_TO_SPARE = 12
_BLOCKS_WORTH_A_TOOL = 8
_STONE_PER_FURNACE = 8
_STONE_PER_TOOL = _INGOTS_PER_PICKAXE = 3


def kit_for(bot: Bot, steps: Sequence[PlanStep]) -> Iterator[Want]:
    is_mining = any(is_ore(step) for step in steps)
    if is_mining:
        # With the table, a pickaxe that wears out can be replaced on the spot.
        yield from (_pickaxe(bot), SWORD, Want(TABLE))
        yield from _torches(bot)
    elif any(isinstance(step.way, Hunting) for step in steps):
        yield SWORD
    if "crafting_table" in (*bot.inventory, *stations(bot).values()):
        yield from _hand_tools(bot, steps, is_mining=is_mining)
        yield from _furnaces(bot, steps)
        yield from fighting_kit(bot)


def _pickaxe(bot: Bot) -> Want:
    """One that has worn out is replaced by the best that the pack allows."""
    stock = bot.stock()
    is_needed = STONE_PICKAXE.items.isdisjoint(stock)
    has_iron = bot.count(["iron_ingot"]) >= _INGOTS_PER_PICKAXE
    return IRON_PICKAXE if is_needed and has_iron else STONE_PICKAXE


def _torches(bot: Bot) -> Iterator[Want]:
    """More once the last is used, if the pack holds what they are made of."""
    kept = _STICKS_FOR_A_TRIP if bot.count(game.tools("sword", "iron")) else _STICKS_KEPT
    batches = min(bot.count(game.COAL), bot.sticks() - kept)
    if batches > 0 and "torch" not in bot.inventory:
        yield want("torch", min(_TORCHES_PER_COAL * batches, _MOST_TORCHES_AT_ONCE))


def _stone(bot: Bot) -> int:
    return max(bot.count([stone]) for stone in game.TOOL_STONE)


def _hand_tools(bot: Bot, steps: Sequence[PlanStep], *, is_mining: bool) -> Iterator[Want]:
    """An axe or a shovel, if the pack holds its makings and there is enough work for it."""

    def amount_of(blocks: frozenset[str]) -> int:
        return sum(n for way, _, n in steps if isinstance(way, Mining) and blocks & way.blocks)

    if _stone(bot) < _STONE_PER_TOOL or bot.sticks() < _STICKS_KEPT:
        return
    if amount_of(bot.knowledge.logs) >= _BLOCKS_WORTH_A_TOOL:
        yield AXE
    # A mine runs through enough dirt and gravel to pay for a shovel, though not for a stop.
    is_handy = "crafting_table" in stations(bot).values() and bot.sticks() >= _STICKS_TO_SPARE
    if amount_of(game.SOIL) >= _BLOCKS_WORTH_A_TOOL or (is_mining and is_handy):
        yield SHOVEL


def _furnaces(bot: Bot, steps: Sequence[PlanStep]) -> Iterator[Want]:
    """More of them when it comes to smelting, if the pack holds the stone."""
    step = next((step for step in steps if not isinstance(step.way, Crafting)), None)
    if step and isinstance(step.way, Smelting) and not step.way.sources & game.TOOL_STONE:
        idle = bot.count(FURNACE) + [*stations(bot).values()].count("furnace")
        possible = idle + _stone(bot) // _STONE_PER_FURNACE
        if (furnaces := min(step.amount, possible, MOST_FURNACES - len(bot.batches()))) > 1:
            yield Want(FURNACE, furnaces)
