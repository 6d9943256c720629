"""Menu entries that move the plan on, and stock up for it."""

from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Craft, Hunt, Mine, Names, Smelt
from jevplayer_fsm.worlds.minecraft.goals.milestones import Agenda
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers.menu import NEXT_STEP, Offers, option, words
from jevplayer_fsm.worlds.minecraft.offers.survival import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.planner import Step
from jevplayer_fsm.worlds.minecraft.skills import gathering, making, travel
from jevplayer_fsm.worlds.minecraft.skills.survival import is_sheltered

STONE = frozenset({"stone", "deepslate"})

_PLAN = 50
_LOGS_PER_TRIP = 10
_BLOCKS_PER_SECOND = 3
_CLIMB_SECONDS = 1.5  # for each block
_ORE_RANGE = 45
_DETOUR = 12
_FOOD_STORE = 24  # food points, raw
_ORE_STORE = {"coal": 12, "iron": 32, "diamond": 64}


def work_offers(bot: Bot, agenda: Agenda) -> Offers:
    steps = agenda.steps()
    yield from _inventory(bot, steps)
    yield from _portal(bot, agenda)
    yield from _grave(bot)
    yield from _food(bot)
    if steps:
        yield from _step(bot, agenda, steps)
    if bot.carried.free:
        yield from _stocking_up(bot)
    skill = partial(travel.explore, bot, bool)
    seconds, risk = 20 + _CLIMB_SECONDS * bot.senses.cover, _outdoor_risk(bot)
    yield option("explore", Need.SPARE, 12, "new ground, no progress", seconds, skill, risk=risk)


def describe_step(bot: Bot, step: Step) -> str:
    knowledge = bot.knowledge
    groups = {"logs": knowledge.logs, "planks": knowledge.planks, "food": knowledge.meals}
    group = (name for name, items in groups.items() if len(step.items) > 1 and step.items <= items)
    more = "more " if bot.count(step.items) else ""
    return f"{step.amount} {more}{next(group, None) or words(max(step.items))}"


def _step(bot: Bot, agenda: Agenda, steps: list[Step]) -> Offers:
    way, items, amount = step = steps[0]
    gain = f"{describe_step(bot, step)}, {NEXT_STEP}"
    if isinstance(way, Craft):
        skill = partial(making.craft, bot, lambda: next(iter(agenda.steps()), None))
        seconds = 10 if way.needs_table else 3
        yield option("craft_essentials", Need.MILESTONE, _PLAN + 6, gain, seconds, skill)
    elif isinstance(way, Smelt):
        source = max(sorted(way.sources), key=lambda item: bot.count([item]))
        yield from _smelting(bot, source, amount, Need.MILESTONE, _PLAN + 2, gain)
    elif isinstance(way, Hunt):
        yield from _hunting(bot, way.creatures, items, amount, Need.MILESTONE, _PLAN, gain)
    else:
        yield from _mining(bot, way, items, amount, gain)


def _outdoors(bot: Bot, rating: float) -> float:
    """By night it is better to mine until morning, or with no pickaxe to stay in a shelter.

    But a pickaxe that is running out must be kept for the climb.
    """
    uses = bot.pickaxe_uses()
    can_stay = uses > 2 * bot.senses.cover + 30 if uses else is_sheltered(bot)
    return min(rating, 25) if bot.is_night and can_stay else rating


def _outdoor_risk(bot: Bot) -> str:
    return "about 8 health to the night's monsters" if bot.is_night else ""


def _mining(bot: Bot, way: Mine, items: Names, amount: int, gain: str) -> Offers:
    blocks = way.blocks
    bot.watch(blocks)
    if blocks <= STONE:
        skill = partial(gathering.quarry, bot, blocks, items, amount)
        yield option("mine_stone", Need.MILESTONE, _PLAN, gain, 4 + 2 * amount, skill)
        return
    seam = game.seam(max(blocks), deep_world=bot.knowledge.deep_world)
    within = _ORE_RANGE if seam else gathering.SEARCH_RANGE
    rating = _PLAN if seam else _outdoors(bot, _PLAN)
    if blocks <= bot.knowledge.logs and not bot.is_night:
        amount = max(amount, _LOGS_PER_TRIP - bot.count(items))
    found = partial(bot.nearest, blocks, within)
    if found() and (seam or bot.senses.cover <= 6):
        yield from _mine_known(bot, blocks, items, amount, within, Need.MILESTONE, rating, gain)
    elif seam:
        skill = partial(travel.branch_mine, bot, seam, partial(_sees_ore, bot, found))
        yield option("branch_mine", Need.MILESTONE, rating, f"looks for {gain}", 60, skill)
    else:
        yield from _searching(bot, found, Need.MILESTONE, rating, gain)


def _sees_ore(bot: Bot, found: Callable[[], object]) -> bool:
    return bool(found()) or any(bot.nearest(blocks, _DETOUR) for blocks in _useful_ores(bot))


def _useful_ores(bot: Bot) -> list[Names]:
    knowledge = bot.knowledge
    stores = ((knowledge.ores(kind), most) for kind, most in _ORE_STORE.items())
    return [
        blocks
        for blocks, most in stores
        if bot.can_harvest(blocks) and bot.count(knowledge.drops(blocks)) < most
    ]


def _mine_known(
    bot: Bot,
    blocks: Names,
    items: Names,
    amount: int,
    within: float,
    need: Need,
    rating: float,
    gain: str,
) -> Offers:
    if bot.can_harvest(blocks) and (nearest := bot.nearest(blocks, within)):
        block, cell = nearest
        name, risk = "mine_stone" if block in STONE else "gather", ""
        if block in bot.knowledge.logs:
            name, risk = "gather_wood", _outdoor_risk(bot)
        elif block.endswith("_ore"):
            name = f"mine_ore_{block.removeprefix('deepslate_').removesuffix('_ore')}"
        seconds = effort(bot.feet, cell) / _BLOCKS_PER_SECOND + 3 * min(amount, 12)
        skill = partial(gathering.mine, bot, blocks, items, amount, within)
        yield option(name, need, rating, gain, seconds, skill, limit=150, risk=risk)


def _searching(
    bot: Bot, found: Callable[[], object], need: Need, rating: float, gain: str
) -> Offers:
    risk = _outdoor_risk(bot)
    if bot.senses.cover > 6 and bot.senses.dimension == "overworld":
        skill, seconds = partial(travel.climb_out, bot), bot.senses.cover * _CLIMB_SECONDS
        gain = f"climbs to the surface for {gain}"
        yield option("climb_out", need, rating, gain, seconds, skill, risk=risk)
    else:
        skill = partial(travel.explore, bot, found)
        yield option("explore", need, rating, f"looks for {gain}", 20, skill, risk=risk)


def _hunting(
    bot: Bot, creatures: Names, items: Names, amount: int, need: Need, rating: float, gain: str
) -> Offers:
    found = partial(gathering.prey, bot, creatures)
    # Monsters are to be had only by night, and a bot that is fit goes out for them.
    if need is not Need.FOOD and (
        creatures <= game.FARM_ANIMALS or bot.senses.health <= LOW_HEALTH
    ):
        rating = _outdoors(bot, rating)
    if (target := found()) and (bot.senses.cover <= 6 or target in bot.senses.monsters):
        seconds = effort(bot.feet, target.position) / _BLOCKS_PER_SECOND + 5 * amount
        skill = partial(gathering.hunt, bot, creatures, items, amount)
        yield option("hunt", need, rating, gain, seconds, skill, limit=180, risk=_outdoor_risk(bot))
    else:
        yield from _searching(bot, found, need, rating, gain)


def _smelting(bot: Bot, source: str, amount: int, need: Need, rating: float, gain: str) -> Offers:
    has_furnace = "furnace" in bot.inventory or "furnace" in making.stations(bot).values()
    if has_furnace and source in bot.inventory and making.fuel_for(bot, source, amount):
        amount = min(amount, bot.inventory[source], making.SMELT_BATCH)
        skill = partial(making.smelt, bot, source, amount)
        seconds = 4 + amount * game.SECONDS_PER_SMELT
        yield option("smelt", need, rating, gain, seconds, skill, limit=180)


def _food(bot: Bot) -> Offers:
    food, store, meals = bot.senses.food, bot.food_points(), bot.knowledge.meals
    target = gathering.prey(bot, game.FARM_ANIMALS)
    is_short = food <= 12 or (bot.senses.health <= 10 and food < 18)
    if not store and is_short and (food <= 4 or not bot.is_night):
        gain = "food, ending the hunger"
        yield from _hunting(bot, game.FARM_ANIMALS, meals, 6, Need.FOOD, 64, gain)
    elif target and store < _FOOD_STORE and bot.senses.cover <= 6:
        is_handy = effort(bot.feet, target.position) < 30 and bot.count(game.tools("sword")) > 0
        rating = 54 if is_handy else 15
        yield from _hunting(bot, game.FARM_ANIMALS, meals, 4, Need.SPARE, rating, "food for later")

    if raw := [meat for meat in game.RAW_MEAT if meat in bot.inventory]:
        meat = max(raw, key=bot.inventory.__getitem__)
        is_needed = food <= 17 and bot.meals() <= set(raw)
        is_safe = not bot.threats and (bot.is_underground or not bot.is_night)
        need, rating = (Need.FOOD, 62) if is_needed and is_safe else (Need.SPARE, 14)
        gain = f"cooked {meat}, {'ending the hunger' if is_needed else 'no progress'}"
        yield from _smelting(bot, meat, bot.inventory[meat], need, rating, gain)


def _stocking_up(bot: Bot) -> Offers:
    knowledge, logs = bot.knowledge, bot.knowledge.logs
    ores = _useful_ores(bot)
    for blocks in ores:
        items = knowledge.drops(blocks)
        gain = f"{words(min(items))} that later goals need"
        yield from _mine_known(bot, blocks, items, 4, _DETOUR, Need.SPARE, 53, gain)

    wood = bot.count(logs) + bot.count(knowledge.planks) / 4
    if wood < 2 * _LOGS_PER_TRIP and bot.senses.cover <= 6:
        is_low = wood < 5 and bot.count(game.tools("pickaxe", "stone")) > 0
        rating = _outdoors(bot, 51 if is_low else 11)
        gain = "logs, which are running low" if is_low else "spare logs, no progress"
        yield from _mine_known(bot, logs, logs, 6, 40, Need.SPARE, rating, gain)

    stone = STONE.intersection(knowledge.blocks)
    if bot.can_harvest(stone):
        items = knowledge.drops(stone)
        if bot.count(items) < 64:
            yield from _mine_known(
                bot, stone, items, 8, _DETOUR, Need.SPARE, 9, "spare stone, no progress"
            )
        if seam := game.seam("iron_ore", deep_world=knowledge.deep_world):
            skill = partial(travel.branch_mine, bot, seam, partial(_sees_ore, bot, bool))
            shelter = "away from the night's monsters" if bot.is_night else "no progress"
            gain = f"looks for ore for later, {shelter}"
            rating = 30 if bot.is_night else 13 if bot.senses.cover > 6 else 10
            yield option("branch_mine", Need.SPARE, rating, gain, 60, skill)


def _inventory(bot: Bot, steps: list[Step]) -> Offers:
    if bot.carried.free <= 2 and bot.can("toss"):
        cells = (cell for step in steps if isinstance(step.way, Craft) for cell in step.way.cells)
        needed = frozenset[str]().union(*cells, *(step.items for step in steps))
        if junk := making.junk(bot, needed):
            skill = partial(making.make_room, bot, needed)
            yield option("make_room", Need.MILESTONE, 65, f"{len(junk)} free slots", 6, skill)
    for cell, name in making.stations(bot).items():
        if bot.carried.free and bot.can_harvest(frozenset({name})):
            # A furnace may hold the very thing that the plan would go and mine again.
            rating = 58 if name == "furnace" else 55
            seconds = 4 + effort(bot.feet, cell) / _BLOCKS_PER_SECOND
            skill, gain = partial(making.retrieve, bot, cell), f"the {words(name)} that was left"
            yield option("pick_up", Need.MILESTONE, rating, gain, seconds, skill)


def _grave(bot: Bot) -> Offers:
    grave = bot.memory.grave
    if grave and (not grave.is_buried or bot.count(game.tools("pickaxe"))):
        seconds = 6 + effort(bot.feet, grave.cell) / _BLOCKS_PER_SECOND
        if bot.tick + 1.5 * seconds * TICKS_PER_SECOND < grave.gone_at:
            skill, gain = partial(gathering.recover, bot, grave.cell), "the tools dropped in dying"
            rating = 20 if bot.is_night and not grave.is_buried else 57
            yield option("recover_items", Need.MILESTONE, rating, gain, seconds, skill, limit=240)


def _portal(bot: Bot, agenda: Agenda) -> Offers:
    if portal := bot.nearest(travel.PORTAL_BLOCK, 300):
        need, rating = (Need.MILESTONE, 60) if agenda.seeks_portal else (Need.SPARE, 3)
        other = "the Nether" if bot.senses.dimension == "overworld" else "the overworld"
        seconds = 8 + effort(bot.feet, portal[1]) / _BLOCKS_PER_SECOND
        skill = partial(travel.cross_portal, bot, portal[1])
        yield option("cross_portal", need, rating, f"reaches {other}", seconds, skill)
