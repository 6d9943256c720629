"""Menu entries for a step of the plan: craft, smelt, hunt, mine, or look for what it needs."""

from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Crafting,
    Hunting,
    Mining,
    Names,
    Smelting,
)
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import NEXT_STEP, Offers, Outlook, Purpose, words
from jevplayer_fsm.worlds.minecraft.offers.survival import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.planner import PlanStep
from jevplayer_fsm.worlds.minecraft.skills import gathering, making, travel
from jevplayer_fsm.worlds.minecraft.skills.survival import is_sheltered

DETOUR = 12
SHALLOW = 6  # with no more cover than this, the surface is a few steps away
CLIMB_SECONDS = 1.5  # for each block

_LOGS_PER_TRIP = 6
_BLOCKS_PER_SECOND = 3
_ORE_RANGE = 45


def step_offers(bot: Bot, outlook: Outlook, replan: Callable[[], list[PlanStep]]) -> Offers:
    if not outlook.steps:
        return
    way, items, amount = step = outlook.steps[0]
    purpose = Purpose(Need.MILESTONE, ratings.NEXT_STEP, f"{describe_step(bot, step)}, {NEXT_STEP}")
    match way:
        case Crafting():
            skill = partial(making.craft, bot, lambda: next(iter(replan()), None))
            seconds = 10 if way.needs_table else 3
            yield purpose.rated(ratings.CRAFT_STEP).option("craft_essentials", seconds, skill)
        case Smelting():
            source = max(sorted(way.sources), key=lambda item: bot.count([item]))
            yield from smelting(bot, source, amount, purpose.rated(ratings.QUICK_STEP))
        case Hunting():
            yield from hunting(bot, way.creatures, items, amount, purpose)
        case Mining():
            yield from _mining(bot, outlook, way.blocks, items, amount, purpose)


def describe_step(bot: Bot, step: PlanStep) -> str:
    knowledge = bot.knowledge
    groups = {"logs": knowledge.logs, "planks": knowledge.planks, "food": knowledge.meals}
    group = (name for name, items in groups.items() if len(step.items) > 1 and step.items <= items)
    more = "more " if bot.count(step.items) else ""
    return f"{step.amount} {more}{next(group, None) or words(max(step.items))}"


def seconds_to(bot: Bot, place: Cell | Point) -> float:
    return effort(bot.feet, place) / _BLOCKS_PER_SECOND


def outdoors(bot: Bot, purpose: Purpose) -> Purpose:
    """By night it is better to mine until morning, or with no pickaxe to stay in a shelter.

    But a pickaxe that is running out must be kept for the climb.
    """
    uses = bot.pickaxe_uses()
    can_stay = uses > 2 * bot.senses.cover + 30 if uses else is_sheltered(bot)
    if bot.is_night and can_stay:
        return purpose.rated(min(purpose.rating, ratings.OUTDOORS_BY_NIGHT))
    return purpose


def outdoor_risk(bot: Bot) -> str:
    return "about 8 health to the night's monsters" if bot.is_night else ""


def _mining(
    bot: Bot, outlook: Outlook, blocks: Names, items: Names, amount: int, purpose: Purpose
) -> Offers:
    bot.watch(blocks)
    if blocks <= game.STONE:
        skill = partial(gathering.quarry, bot, blocks, items, amount)
        yield purpose.option("mine_stone", 4 + 2 * amount, skill)
        return
    seam = game.seam(max(blocks), deep_world=bot.knowledge.deep_world)
    within = _ORE_RANGE if seam else gathering.SEARCH_RANGE
    purpose = purpose if seam else outdoors(bot, purpose)
    if blocks <= bot.knowledge.logs and not bot.is_night:
        amount = max(amount, _LOGS_PER_TRIP - bot.count(items))
    found = partial(bot.nearest, blocks, within)
    if found() and (seam or bot.senses.cover <= SHALLOW):
        yield from mining_known(bot, blocks, items, amount, within, purpose)
    elif seam:
        yield from prospecting(bot, outlook, seam, found, purpose.looking())
    else:
        yield from _searching(bot, found, purpose)


def useful_ores(bot: Bot, outlook: Outlook) -> list[Names]:
    """Those that the goals ahead still need, and that a pickaxe in the pack can take."""
    ways = (step.way for step in outlook.later)
    ores = [
        way.blocks for way in ways if isinstance(way, Mining) and min(way.blocks).endswith("_ore")
    ]
    return [blocks for blocks in ores if bot.can_harvest(blocks)]


def prospecting(
    bot: Bot, outlook: Outlook, seam: game.Seam, found: Callable[[], object], purpose: Purpose
) -> Offers:
    """Look for ore underground, until `found` holds or other ore is worth a detour."""
    others = useful_ores(bot, outlook)

    def sees_ore() -> bool:
        return bool(found()) or any(bot.nearest(blocks, DETOUR) for blocks in others)

    yield purpose.option("branch_mine", 60, partial(travel.branch_mine, bot, seam, sees_ore))


def mining_known(
    bot: Bot, blocks: Names, items: Names, amount: int, within: float, purpose: Purpose
) -> Offers:
    if bot.can_harvest(blocks) and (nearest := bot.nearest(blocks, within)):
        block, cell = nearest
        name, risk = "mine_stone" if block in game.STONE else "gather", ""
        if block in bot.knowledge.logs:
            name, risk = "gather_wood", outdoor_risk(bot)
        elif block.endswith("_ore"):
            name = f"mine_ore_{block.removeprefix('deepslate_').removesuffix('_ore')}"
        seconds = seconds_to(bot, cell) + 3 * min(amount, 12)
        skill = partial(gathering.mine, bot, blocks, items, amount, within)
        yield purpose.option(name, seconds, skill, limit=150, risk=risk)


def _searching(bot: Bot, found: Callable[[], object], purpose: Purpose) -> Offers:
    risk = outdoor_risk(bot)
    if bot.senses.cover > SHALLOW and bot.senses.dimension == game.OVERWORLD:
        skill, seconds = partial(travel.climb_out, bot), bot.senses.cover * CLIMB_SECONDS
        purpose = purpose._replace(gain=f"climbs to the surface for {purpose.gain}")
        yield purpose.option("climb_out", seconds, skill, risk=risk)
    else:
        yield purpose.looking().option(
            "explore", 20, partial(travel.explore, bot, found), risk=risk
        )


def hunting(bot: Bot, creatures: Names, items: Names, amount: int, purpose: Purpose) -> Offers:
    found = partial(gathering.prey, bot, creatures)
    # Monsters are to be had only by night, and a bot that is fit goes out for them.
    keeps_in = creatures <= game.FARM_ANIMALS or bot.senses.health <= LOW_HEALTH
    if keeps_in and purpose.need is not Need.FOOD:
        purpose = outdoors(bot, purpose)
    if (target := found()) and (bot.senses.cover <= SHALLOW or target in bot.senses.monsters):
        seconds = seconds_to(bot, target.position) + 5 * amount
        skill = partial(gathering.hunt, bot, creatures, items, amount)
        yield purpose.option("hunt", seconds, skill, limit=180, risk=outdoor_risk(bot))
    else:
        yield from _searching(bot, found, purpose)


def smelting(bot: Bot, source: str, amount: int, purpose: Purpose) -> Offers:
    has_furnace = "furnace" in bot.inventory or "furnace" in making.stations(bot).values()
    if has_furnace and source in bot.inventory and making.fuel_for(bot, source, amount):
        amount = min(amount, bot.inventory[source], making.SMELT_BATCH)
        skill = partial(making.smelt, bot, source, amount)
        yield purpose.option("smelt", 4 + amount * game.SECONDS_PER_SMELT, skill, limit=180)
