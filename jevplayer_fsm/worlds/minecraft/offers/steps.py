"""Menu entries for a step of the plan: craft, smelt, hunt, mine, or look for what it needs."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need, Skill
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
from jevplayer_fsm.worlds.minecraft.skills.highlands import is_in_mountains, seek_mountain
from jevplayer_fsm.worlds.minecraft.skills.prospecting import (
    CAVE_FLOOR,
    NEAR_FURNACE,
    branch_mine,
    is_above,
)
from jevplayer_fsm.worlds.minecraft.skills.smelting import charges, load, seconds_left, total
from jevplayer_fsm.worlds.minecraft.skills.survival import is_sheltered

DETOUR = 12
SHALLOW = 6  # with no more cover than this, the surface is a few steps away
CLIMB_SECONDS = 1.5  # for each block

_LOGS_PER_TRIP = 6
_BLOCKS_PER_SECOND = 3
_ORE_RANGE = 45
_DRIFT = 2  # the bot may take a step between an offer and its start
_STARVING = 6

_Search = Callable[[Bot, Callable[[], object]], Skill]


def step_offers(bot: Bot, outlook: Outlook, replan: Callable[[], list[PlanStep]]) -> Offers:
    if not outlook.steps:
        return
    way, items, amount = step = outlook.steps[0]
    purpose = Purpose(Need.MILESTONE, ratings.NEXT_STEP, f"{describe_step(bot, step)}, {NEXT_STEP}")
    if bot.batches() and leads_away(bot, step):
        purpose = purpose.rated(ratings.AWAY_FROM_FURNACE)
    match way:
        case Crafting() if making.has_makings(bot, way):
            skill = partial(making.craft, bot, lambda: next(iter(replan()), None))
            seconds = 10 if way.needs_table else 3
            yield purpose.rated(ratings.STATION_STEP).option("craft_essentials", seconds, skill)
        case Smelting():
            source = max(sorted(way.sources), key=lambda item: bot.count([item]))
            if source in game.RAW_METAL - outlook.asked_for() and _is_unhurried(bot):
                amount = bot.count([source])  # the rest may as well go in with it
            yield from smelting(bot, source, amount, purpose.rated(ratings.STATION_STEP))
        case Hunting():
            yield from hunting(bot, way.creatures, items, amount, purpose)
        case Mining():
            yield from _mining(bot, outlook, way.blocks, items, amount, purpose)


def _is_unhurried(bot: Bot) -> bool:
    """Whether it has fuel for a long smelt, and no iron pickaxe is waiting on a short one."""
    return bool(bot.count(game.COAL) and bot.count(game.tools("pickaxe", "iron")))


def leads_away(bot: Bot, step: PlanStep) -> bool:
    """Whether the step may take the bot far from where it is."""
    if not isinstance(step.way, Mining):
        return isinstance(step.way, Hunting)
    if step.way.blocks <= game.STONE or bot.nearest(step.way.blocks, NEAR_FURNACE):
        return False
    seam = game.seam(max(step.way.blocks), deep_world=bot.knowledge.deep_world)
    return seam is None or is_above(bot, seam)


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
    elif seam and seam.in_mountains and not is_in_mountains(bot):
        purpose = outdoors(bot, purpose)._replace(gain=f"a mountain, for {purpose.gain}")
        yield from _searching(bot, found, purpose, seek_mountain)
    elif seam:
        yield from prospecting(bot, outlook, seam, found, purpose.looking())
    else:
        yield from _searching(bot, found, purpose, travel.explore)


def useful_ores(bot: Bot, outlook: Outlook) -> Counter[Names]:
    """How many of each are still needed, of those that a pickaxe in the pack can take."""
    ores: Counter[Names] = Counter()
    for way, _, amount in outlook.later:
        if isinstance(way, Mining) and min(way.blocks).endswith("_ore"):
            ores[way.blocks] += amount
    if bot.senses.cover > SHALLOW and not bot.count({"torch", *game.COAL}):
        ores[bot.knowledge.ores("coal")] += 1
    return Counter({blocks: amount for blocks, amount in ores.items() if bot.can_harvest(blocks)})


def prospecting(
    bot: Bot, outlook: Outlook, seam: game.Seam, found: Callable[[], object], purpose: Purpose
) -> Offers:
    """Look for ore underground, until `found` holds or there is something better to do."""
    bot.watch(CAVE_FLOOR)
    others = useful_ores(bot, outlook)
    had_pickaxe, was_burning = _has_pickaxe(bot), seconds_left(bot)

    def is_over() -> bool:
        is_called_off = _has_pickaxe(bot) < had_pickaxe or (was_burning and not seconds_left(bot))
        return bool(is_called_off or found() or any(bot.nearest(ore, DETOUR) for ore in others))

    yield purpose.option("branch_mine", 60, partial(branch_mine, bot, seam, is_over))


def _has_pickaxe(bot: Bot) -> bool:
    """One that takes ore, and is not about to break."""
    return not game.tools("pickaxe", "stone").isdisjoint(bot.stock())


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
        skill = partial(gathering.mine, bot, blocks, items, amount, within + _DRIFT)
        yield purpose.option(name, seconds, skill, limit=150, risk=risk)


def _searching(bot: Bot, found: Callable[[], object], purpose: Purpose, search: _Search) -> Offers:
    risk = outdoor_risk(bot)
    if bot.senses.cover > SHALLOW and bot.senses.dimension == game.OVERWORLD:
        skill, seconds = partial(travel.climb_out, bot), bot.senses.cover * CLIMB_SECONDS
        purpose = purpose._replace(gain=f"climbs to the surface for {purpose.gain}")
        yield purpose.option("climb_out", seconds, skill, risk=risk)
    else:
        yield purpose.looking().option("explore", 20, partial(search, bot, found), risk=risk)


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
        search = travel.forage if creatures <= game.FARM_ANIMALS else travel.explore
        yield from _searching(bot, found, purpose, search)


def is_barren(bot: Bot) -> bool:
    """Whether a search for food has lately failed, and hunger does not yet force another."""
    is_rested = bot.tick < bot.memory.barren_until and bot.senses.food > _STARVING
    return is_rested and not gathering.prey(bot, game.FARM_ANIMALS)


def smelting(bot: Bot, source: str, amount: int, purpose: Purpose) -> Offers:
    if share := charges(bot, source, amount):
        seconds = 3 * len(share) + total(share) * game.SECONDS_PER_SMELT / len(share)
        yield purpose.option("smelt", seconds, partial(load, bot, source, amount))
