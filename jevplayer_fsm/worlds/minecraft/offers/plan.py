"""Menu entries for the plan: each step that can be taken now, by each way that there is."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Crafting,
    Hunting,
    Mining,
    Names,
    Smelting,
)
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import (
    CRAFT,
    Offers,
    Outlook,
    Purpose,
    listed,
    words,
)
from jevplayer_fsm.worlds.minecraft.offers.ore import ORE_RANGE, prospecting
from jevplayer_fsm.worlds.minecraft.offers.steps import (
    CLIMB_SECONDS,
    describe_step,
    hunting,
    in_sight,
    is_near_surface,
    mining_known,
    outdoors,
    searching,
    smelting,
)
from jevplayer_fsm.worlds.minecraft.planner import (
    PlanStep,
    end_products,
    independent,
    seconds_for,
    used_up,
)
from jevplayer_fsm.worlds.minecraft.skills import gathering, making, travel
from jevplayer_fsm.worlds.minecraft.skills.highlands import is_in_mountains, seek_mountain
from jevplayer_fsm.worlds.minecraft.skills.prospecting import (
    NEAR_FURNACE,
    is_above,
)

_LOGS_PER_TRIP = 6
_SCARCE = ("iron_ingot", "gold_ingot", "diamond")  # what one goal takes, another has to wait for


def step_offers(
    bot: Bot, outlook: Outlook, replan: Callable[[], list[PlanStep]], *, is_current: bool
) -> Offers:
    """The plan's first step, and each that could as well be done before it."""
    for index, step in enumerate(independent(bot.knowledge, outlook.steps)):
        if (index or not is_current) and _is_trifle(bot, _run_from(bot, outlook, step)):
            continue
        for option in _step(bot, outlook, step, replan):
            if not index:
                yield option
            elif option.name != "climb_out":  # the next step would lead back down
                yield replace(option, rating=min(option.rating, ratings.OTHER_STEP))


def _step(
    bot: Bot, outlook: Outlook, step: PlanStep, replan: Callable[[], list[PlanStep]]
) -> Offers:
    way, items, amount = step
    purpose = Purpose(Need.MILESTONE, ratings.NEXT_STEP, describe_step(bot, step), outlook.goal)
    if bot.batches() and leads_away(bot, step):
        purpose = purpose.rated(ratings.AWAY_FROM_FURNACE)
    match way:
        case Crafting() if making.has_makings(bot, way):
            yield _crafting(bot, outlook, step, replan, purpose.rated(ratings.STATION_STEP))
        case Smelting():
            source = max(sorted(way.sources), key=lambda item: bot.count([item]))
            if source in game.RAW_METAL - outlook.asked_for() and _is_unhurried(bot):
                amount = bot.count([source])  # the rest may as well go in with it
            yield from smelting(bot, source, amount, purpose.rated(ratings.STATION_STEP))
        case Hunting():
            yield from hunting(bot, way.creatures, items, amount, purpose)
        case Mining():
            yield from _mining(bot, outlook, way.blocks, items, amount, purpose)


def _crafting(
    bot: Bot,
    outlook: Outlook,
    step: PlanStep,
    replan: Callable[[], list[PlanStep]],
    purpose: Purpose,
) -> Option:
    """That step and the crafts that follow on from it."""
    is_first = step is outlook.steps[0]

    def next_craft() -> PlanStep | None:
        if is_first:
            return next(iter(replan()), None)
        free = independent(bot.knowledge, replan())
        return next((each for each in free if _can_craft(bot, each)), None)

    run = _run_from(bot, outlook, step)
    made = [describe_step(bot, each) for each in end_products(bot.knowledge, run)]
    used = [f"{amount} {words(item)}" for item, amount in used_up(run).items() if item in _SCARCE]
    return purpose._replace(gain=listed(made)).option(
        CRAFT,
        sum(map(seconds_for, run)),
        partial(making.craft, bot, next_craft),
        risk=listed(used),
    )


def _run_from(bot: Bot, outlook: Outlook, step: PlanStep) -> list[PlanStep]:
    if step is outlook.steps[0] and _follows_on(bot, step):
        return [*takewhile(partial(_follows_on, bot), outlook.steps)]
    return [step]


def _is_trifle(bot: Bot, run: Sequence[PlanStep]) -> bool:
    """Planks and sticks take a moment when they are needed. Making them early is no alternative."""
    return all(step.items <= bot.knowledge.planks | {"stick"} for step in run)


def _follows_on(bot: Bot, step: PlanStep) -> bool:
    """A craft that does not have to wait for a furnace."""
    if not isinstance(step.way, Crafting):
        return False
    burning = {batch.product for batch in bot.batches().values()}
    return _can_craft(bot, step) or all(burning.isdisjoint(cell) for cell in step.way.cells)


def _can_craft(bot: Bot, step: PlanStep) -> bool:
    return isinstance(step.way, Crafting) and making.has_makings(bot, step.way)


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


def seconds_of(bot: Bot, steps: Sequence[PlanStep]) -> float:
    """The work of a plan, with the climb to the surface if a step calls for one."""
    is_below = bot.is_in_overworld and not is_near_surface(bot)
    climbs = is_below and any(_is_outdoors(bot, step) for step in steps)
    return sum(map(seconds_for, steps)) + climbs * bot.senses.cover * CLIMB_SECONDS


def _is_outdoors(bot: Bot, step: PlanStep) -> bool:
    if not isinstance(step.way, Mining):
        return isinstance(step.way, Hunting)
    seam = game.seam(max(step.way.blocks), deep_world=bot.knowledge.deep_world)
    return seam is None and not step.way.blocks <= game.STONE


def _mining(
    bot: Bot, outlook: Outlook, blocks: Names, items: Names, amount: int, purpose: Purpose
) -> Offers:
    bot.watch(blocks)
    if not bot.is_in_overworld:
        yield from mining_known(bot, blocks, items, amount, ORE_RANGE, purpose)
        return
    if blocks <= game.STONE:
        skill, worth = partial(gathering.quarry, bot, blocks, items, amount), 2 * amount
        yield purpose.option("mine_stone", 4 + worth, skill, worth=worth)
        return
    seam = game.seam(max(blocks), deep_world=bot.knowledge.deep_world)
    within = ORE_RANGE if seam else gathering.SEARCH_RANGE
    purpose = purpose if seam else outdoors(bot, purpose)
    if blocks <= bot.knowledge.logs and not bot.is_night:
        amount = max(amount, _LOGS_PER_TRIP - bot.count(items))
    found = partial(bot.nearest, blocks, within)
    if found() and (seam or is_near_surface(bot)):
        yield from mining_known(bot, blocks, items, amount, within, purpose)
        # What is in sight is not enough, so there is a search to be made, now or afterwards.
        if seam and not seam.in_mountains and in_sight(bot, blocks, within) < amount:
            purpose = purpose.rated(min(purpose.rating, ratings.OTHER_STEP))
            yield from prospecting(bot, outlook, seam, bool, purpose.looking())
    elif seam and seam.in_mountains and not is_in_mountains(bot):
        purpose = outdoors(bot, purpose)._replace(gain=f"a mountain, for {purpose.gain}")
        yield from searching(bot, found, purpose, seek_mountain)
    elif seam:
        yield from prospecting(bot, outlook, seam, found, purpose.looking())
    else:
        yield from searching(bot, found, purpose, travel.explore)
