"""Menu entries for a step of the plan: craft, smelt, hunt, mine, or look for what it needs."""

import math
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import takewhile

from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need, Option, Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import cost_of_fight, creature
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Crafting,
    Hunting,
    Mining,
    Names,
    Smelting,
)
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import CRAFT, Offers, Outlook, Purpose, words
from jevplayer_fsm.worlds.minecraft.offers.survival import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.planner import PlanStep, independent, seconds_for
from jevplayer_fsm.worlds.minecraft.skills import gathering, making, travel
from jevplayer_fsm.worlds.minecraft.skills.highlands import is_in_mountains, seek_mountain
from jevplayer_fsm.worlds.minecraft.skills.prospecting import (
    CAVE_FLOOR,
    NEAR_FURNACE,
    branch_mine,
    cave_in_sight,
    depth_to,
    follow_cave,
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
_VEIN = 4
_MOST_IN_A_SHIFT = 12
_SEARCH_SECONDS = 30
_CAVE_YIELD = 2  # against a tunnel's, in the same time
_FIGHTS_BY_NIGHT, _FIGHTS_IN_A_CAVE = 2.5, 0.5
_PIECES_FOR_THE_NIGHT = 3

_Search = Callable[[Bot, Callable[[], object]], Skill]


def step_offers(bot: Bot, outlook: Outlook, replan: Callable[[], list[PlanStep]]) -> Offers:
    """The plan's first step, and each that could as well be done before it."""
    for index, step in enumerate(independent(bot.knowledge, outlook.steps)):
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

    run = [*takewhile(_is_craft, outlook.steps)] if is_first else [step]
    gain = describe_step(bot, run[-1])
    seconds = sum(map(seconds_for, run))
    if len(run) == len(outlook.steps):
        purpose = Purpose(purpose.need, purpose.rating, f"{gain}, ready for {purpose.goal}")
    else:
        purpose = purpose._replace(gain=gain)
    return purpose.option(CRAFT, seconds, partial(making.craft, bot, next_craft))


def _is_craft(step: PlanStep) -> bool:
    return isinstance(step.way, Crafting)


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


def describe_step(bot: Bot, step: PlanStep) -> str:
    return describe_items(bot, step.items, step.amount)


def describe_items(bot: Bot, items: Names, amount: int) -> str:
    knowledge = bot.knowledge
    groups = {"logs": knowledge.logs, "planks": knowledge.planks, "food": knowledge.meals}
    group = (name for name, kinds in groups.items() if len(items) > 1 and items <= kinds)
    more = "more " if bot.count(items) else ""
    return f"{amount} {more}{next(group, None) or words(max(items))}"


def is_overworld(bot: Bot) -> bool:
    """Elsewhere there is no surface, whatever the cover, and no tree, animal or seam to seek."""
    return bot.senses.dimension == game.OVERWORLD


def is_near_surface(bot: Bot) -> bool:
    return is_overworld(bot) and bot.senses.cover <= SHALLOW


def seconds_to(bot: Bot, place: Cell | Point) -> float:
    return effort(bot.feet, place) / _BLOCKS_PER_SECOND


def outdoors(bot: Bot, purpose: Purpose) -> Purpose:
    """By night it is better to mine until morning, or with no pickaxe to stay in a shelter.

    But a pickaxe that is running out must be kept for the climb, and armour makes the night safe.
    """
    uses = bot.pickaxe_uses()
    can_stay = uses > 2 * bot.senses.cover + 30 if uses else is_sheltered(bot)
    if keeps_in(bot) and can_stay:
        return purpose.rated(min(purpose.rating, ratings.OUTDOORS_BY_NIGHT))
    return purpose


def keeps_in(bot: Bot) -> bool:
    """Whether it is night, and the bot is not fit to be out in it."""
    is_fit = len(bot.carried.worn) >= _PIECES_FOR_THE_NIGHT and bot.senses.health > LOW_HEALTH
    return bot.is_night and not is_fit


def outdoor_risk(bot: Bot) -> str:
    return _risk(bot, _FIGHTS_BY_NIGHT, "the night's monsters") if bot.is_night else ""


def _risk(bot: Bot, fights: float, source: str) -> str:
    """What so many fights with a common monster cost, with what the bot holds and wears."""
    each = cost_of_fight([creature("zombie")], bot.weapon(), bot.carried.worn)
    return f"about {math.ceil(fights * each)} health to {source}"


def _mining(
    bot: Bot, outlook: Outlook, blocks: Names, items: Names, amount: int, purpose: Purpose
) -> Offers:
    bot.watch(blocks)
    if not is_overworld(bot):
        yield from mining_known(bot, blocks, items, amount, _ORE_RANGE, purpose)
        return
    if blocks <= game.STONE:
        skill, worth = partial(gathering.quarry, bot, blocks, items, amount), 2 * amount
        yield purpose.option("mine_stone", 4 + worth, skill, worth=worth)
        return
    seam = game.seam(max(blocks), deep_world=bot.knowledge.deep_world)
    within = _ORE_RANGE if seam else gathering.SEARCH_RANGE
    purpose = purpose if seam else outdoors(bot, purpose)
    if blocks <= bot.knowledge.logs and not bot.is_night:
        amount = max(amount, _LOGS_PER_TRIP - bot.count(items))
    found = partial(bot.nearest, blocks, within)
    if found() and (seam or is_near_surface(bot)):
        yield from mining_known(bot, blocks, items, amount, within, purpose)
        # What is in sight is not enough, so there is a search to be made, now or afterwards.
        if seam and not seam.in_mountains and _in_sight(bot, blocks, within) < amount:
            purpose = purpose.rated(min(purpose.rating, ratings.OTHER_STEP))
            yield from prospecting(bot, outlook, seam, bool, purpose.looking())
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
    if not is_overworld(bot):
        return
    bot.watch(CAVE_FLOOR)
    others = useful_ores(bot, outlook)
    had_pickaxe, was_burning = _has_pickaxe(bot), seconds_left(bot)

    def search(skill: Callable[[Bot, game.Seam, Callable[[], object]], Skill]) -> Skill:
        # Ore that was close by when the search was chosen is no reason to end it.
        close = [blocks for blocks in others if bot.nearest(blocks, DETOUR)]
        declined = {each for blocks in close for each in bot.memory.blocks(blocks, bot.tick)}

        def is_over() -> bool:
            if _has_pickaxe(bot) < had_pickaxe or (was_burning and not seconds_left(bot)):
                return True
            ores = (bot.nearest(blocks, DETOUR) for blocks in others)
            return bool(found() or any(ore and ore not in declined for ore in ores))

        return skill(bot, seam, is_over)

    seconds = depth_to(bot, seam) * CLIMB_SECONDS + _SEARCH_SECONDS
    tunnel = purpose._replace(gain=f"tunnels and {purpose.gain}")
    yield tunnel.option("branch_mine", seconds, partial(search, branch_mine), worth=_SEARCH_SECONDS)
    if place := cave_in_sight(bot, seam):
        cave = purpose._replace(gain=f"walks a cave and {purpose.gain}")
        yield cave.rated(purpose.rating + ratings.CAVE).option(
            "follow_cave",
            seconds_to(bot, place) + _SEARCH_SECONDS,
            partial(search, follow_cave),
            risk=_risk(bot, _FIGHTS_IN_A_CAVE, "the cave's monsters"),
            worth=_CAVE_YIELD * _SEARCH_SECONDS,
        )


def for_iron(bot: Bot, outlook: Outlook, otherwise: Purpose) -> Purpose:
    """A search at the level of iron is progress while the goals call for more than is in sight."""
    blocks = bot.knowledge.ores("iron")
    items, is_seen = bot.knowledge.drops(blocks), bot.nearest(blocks, _ORE_RANGE)
    seen = _in_sight(bot, blocks, _ORE_RANGE) if is_seen else 0
    if bot.can_harvest(blocks) and outlook.missing(items) > seen:
        return outlook.purpose(items, otherwise).looking()
    return otherwise


def _has_pickaxe(bot: Bot) -> bool:
    """One that takes ore, and is not about to break."""
    return not game.tools("pickaxe", "stone").isdisjoint(bot.stock())


def _in_sight(bot: Bot, blocks: Names, within: float) -> int:
    """About how many there are to be had. Of a vein or a tree, only a part shows."""
    seen = bot.memory.blocks(blocks, bot.tick)
    return max(_VEIN, sum(effort(bot.feet, cell) <= within for _, cell in seen))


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
        likely = min(amount, _in_sight(bot, blocks, within), _MOST_IN_A_SHIFT)
        if purpose.goal:
            purpose = purpose._replace(gain=describe_items(bot, items, likely))
        seconds, worth = seconds_to(bot, cell) + 3 * likely, likely * bot.knowledge.seconds(items)
        skill = partial(gathering.mine, bot, blocks, items, amount, within + _DRIFT)
        yield purpose.option(name, seconds, skill, limit=150, risk=risk, worth=worth)


def _searching(bot: Bot, found: Callable[[], object], purpose: Purpose, search: _Search) -> Offers:
    risk = outdoor_risk(bot)
    if bot.senses.cover > SHALLOW and is_overworld(bot):
        skill, seconds = partial(travel.climb_out, bot), bot.senses.cover * CLIMB_SECONDS
        purpose = purpose._replace(gain=f"climbs to the surface for {purpose.gain}")
        yield purpose.option("climb_out", seconds, skill, risk=risk)
    else:
        yield purpose.looking().option("explore", 20, partial(search, bot, found), risk=risk)


def hunting(bot: Bot, creatures: Names, items: Names, amount: int, purpose: Purpose) -> Offers:
    found, is_farming = partial(gathering.prey, bot, creatures), creatures <= game.FARM_ANIMALS
    if is_farming and not is_overworld(bot):
        return
    # Monsters are to be had only by night, and a bot that is fit goes out for them.
    if (is_farming or bot.senses.health <= LOW_HEALTH) and purpose.need is not Need.FOOD:
        purpose = outdoors(bot, purpose)
    if (target := found()) and (is_near_surface(bot) or target in bot.senses.monsters):
        seconds = seconds_to(bot, target.position) + 5 * amount
        skill = partial(gathering.hunt, bot, creatures, items, amount)
        worth, risk = amount * bot.knowledge.seconds(items), outdoor_risk(bot)
        yield purpose.option("hunt", seconds, skill, limit=180, risk=risk, worth=worth)
    else:
        yield from _searching(bot, found, purpose, travel.forage if is_farming else travel.explore)


def is_barren(bot: Bot) -> bool:
    """Whether a search for food has lately failed, and hunger does not yet force another."""
    is_rested = bot.tick < bot.memory.barren_until and bot.senses.food > _STARVING
    return is_rested and not gathering.prey(bot, game.FARM_ANIMALS)


def smelting(bot: Bot, source: str, amount: int, purpose: Purpose) -> Offers:
    if share := charges(bot, source, amount):
        seconds = 3 * len(share) + total(share) * game.SECONDS_PER_SMELT / len(share)
        if purpose.goal:
            product = frozenset({game.SMELTING.get(source, "charcoal")})
            purpose = purpose._replace(gain=describe_items(bot, product, total(share)))
        skill, worth = partial(load, bot, source, amount), total(share) * game.SECONDS_PER_SMELT
        yield purpose.option("smelt", seconds, skill, worth=worth)
