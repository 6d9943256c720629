"""What the bot takes into the Nether, where little of it can be had."""

from collections import Counter
from collections.abc import Iterator, Sequence

from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.kit import IRON_PICKAXE, STONE_PICKAXE
from jevplayer_fsm.worlds.minecraft.offers.steps import is_barren, is_near_surface
from jevplayer_fsm.worlds.minecraft.planner import Want, is_crafting, plan, want
from jevplayer_fsm.worlds.minecraft.skills.making import stations

FLINT_AND_STEEL = want("flint_and_steel")
IRON_SWORD = Want(game.tools("sword", "iron"))
KEPT = (IRON_PICKAXE, IRON_SWORD, FLINT_AND_STEEL)

_FEWEST_MEALS, _MEALS = 8, 16
_FEWEST_BLOCKS, _BLOCKS = 32, 60
_FEWEST_USES, _FEWEST_USES_ABROAD = 250, 100
_FEWEST_STICKS, _LOGS = 6, 4
_RAW_WORTH_COOKING = 3
_INGOTS_TO_SPARE = 4


def provisions(bot: Bot) -> Iterator[Want]:
    """Each is topped up well past the point at which it is missed, or it would be fetched daily."""
    stock, meals = bot.stock(), bot.knowledge.meals
    if sum(stock[meal] for meal in meals) < _FEWEST_MEALS and not (is_barren(bot) and bot.meals()):
        yield Want(meals, _MEALS)
    for meat in game.RAW_MEAT:
        if stock[meat] >= _RAW_WORTH_COOKING:
            yield want(cooked := game.SMELTING[meat], stock[cooked] + stock[meat])
    yield IRON_SWORD
    if stock["iron_ingot"] >= _INGOTS_TO_SPARE:  # a stone one will do, so no ore is sought for it
        yield IRON_PICKAXE
    if bot.pickaxe_uses() < _FEWEST_USES:
        yield _another_pickaxe(bot)
    if bot.sticks() < _FEWEST_STICKS and is_near_surface(bot):  # for more pickaxes
        yield Want(bot.knowledge.logs, _LOGS)
    if bot.count(game.TOOL_STONE) < _FEWEST_BLOCKS:
        yield Want(game.TOOL_STONE & bot.knowledge.items, _BLOCKS)
    if "piglin_spawn_egg" in bot.knowledge.items:  # piglins leave alone whoever wears gold
        yield want("golden_boots")


def _another_pickaxe(bot: Bot) -> Want:
    stock = bot.stock()
    return Want(STONE_PICKAXE.items, sum(stock[item] for item in STONE_PICKAXE.items) + 1)


def spare_pickaxe(bot: Bot) -> Sequence[Want]:
    """Netherrack wears a pickaxe out as fast as stone does. More are made from the pack."""
    if bot.pickaxe_uses() >= _FEWEST_USES_ABROAD:
        return ()
    another = _another_pickaxe(bot)
    stock = bot.stock() + Counter(stations(bot).values())
    return (another,) if is_crafting(plan(bot.knowledge, stock, (another,))) else ()


def lighter(bot: Bot) -> Iterator[Want]:
    """Flint is sifted out of gravel, so the plan asks only for the gravel until then."""
    if bot.count(["flint", "flint_and_steel"]):
        yield FLINT_AND_STEEL
    else:
        yield from (want("gravel"), want("iron_ingot"))
