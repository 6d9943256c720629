"""Menu entries that stock up: food, and what the goals ahead will need."""

from functools import partial

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.body.messages import Entity
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting, Names, Smelting
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ore, ratings, steps
from jevplayer_fsm.worlds.minecraft.offers.furnaces import furnace_offers
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose, spare, words
from jevplayer_fsm.worlds.minecraft.offers.steps import DETOUR, SHALLOW
from jevplayer_fsm.worlds.minecraft.offers.survival import HUNGRY
from jevplayer_fsm.worlds.minecraft.skills import gathering, survival, travel

_FOOD_STORE = 24  # food points, raw
_HANDY_PREY, _PREY_FOR_A_TRIP = 24, 60  # blocks
_FEWEST_LOGS = 1
_LOGS_FOR_A_MINE = 6
_LOGS_AT_ONCE = 6
_MOST_LOGS = 20
_FEWEST_ORE = 3  # for a detour to have been worth it
_LONG_DETOUR = 30
_HURT = 16  # health


def supply_offers(bot: Bot, outlook: Outlook) -> Offers:
    yield from _cooking(bot)
    yield from furnace_offers(bot, outlook)
    if not bot.is_in_overworld:
        return
    yield from _hunting(bot, outlook)
    if bot.carried.free:
        yield from _logs(bot, outlook)
        yield from _mining(bot, outlook)
    yield from _exploring(bot, outlook)


def _is_work_here(outlook: Outlook) -> bool:
    """Whether the next step needs no trip. If it is being rested, no trip will help it either."""
    return any(isinstance(step.way, Crafting | Smelting) for step in outlook.steps[:1])


def _exploring(bot: Bot, outlook: Outlook) -> Offers:
    if _is_work_here(outlook):
        purpose = spare(ratings.EXPLORE, "another spot to work at, no progress")
        yield purpose.option("explore", 20, partial(travel.linger, bot))
        return
    seconds = 20 + steps.CLIMB_SECONDS * bot.senses.cover
    yield spare(ratings.EXPLORE, "new ground, no progress").option(
        "explore", seconds, partial(travel.explore, bot, bool), risk=steps.outdoor_risk(bot)
    )


def handy_prey(bot: Bot, within: float = _HANDY_PREY) -> Entity | None:
    """An animal that can be had for a short detour."""
    if bot.senses.cover > SHALLOW or not bot.count(game.tools("sword")):
        return None
    target = gathering.prey(bot, game.FARM_ANIMALS)
    return target if target and effort(bot.feet, target.position) < within else None


def _hunting(bot: Bot, outlook: Outlook) -> Offers:
    food, store, meals = bot.senses.food, bot.food_points(), bot.knowledge.meals
    is_short = food <= 12 or (bot.senses.health <= 10 and food < 18)
    is_wanted = bot.count(bot.meals()) < outlook.supply_of(meals)
    is_welcome = is_wanted or store < _FOOD_STORE
    is_empty = not store and meals.isdisjoint(bot.stock())
    if is_empty and is_short and (food <= 4 or not bot.is_night) and not steps.is_barren(bot):
        purpose = Purpose(Need.FOOD, ratings.HUNT_WHEN_HUNGRY, "food, ending the hunger")
        yield from steps.hunting(bot, game.FARM_ANIMALS, meals, 6, purpose)
    elif is_welcome and bot.senses.cover <= SHALLOW and gathering.prey(bot, game.FARM_ANIMALS):
        # Before a long trip a walk is cheaper than the climb back for food would be.
        is_handy = is_wanted and handy_prey(bot, _PREY_FOR_A_TRIP)
        rating = ratings.HANDY_PREY if is_handy else ratings.SPARE_FOOD
        yield from steps.hunting(bot, game.FARM_ANIMALS, meals, 4, spare(rating, "food for later"))


def _cooking(bot: Bot) -> Offers:
    if raw := [meat for meat in game.RAW_MEAT if meat in bot.inventory]:
        meat = max(raw, key=bot.inventory.__getitem__)
        is_hurt = bot.senses.health < _HURT
        is_hungry = bot.senses.food <= (survival.HEALS_FROM - 1 if is_hurt else HUNGRY)
        is_needed = is_hungry and bot.knowledge.meals.intersection(bot.stock()) <= set(raw)
        is_safe = not bot.threats and (bot.is_underground or not bot.is_night)
        gain = f"cooked {meat}, {'ending the hunger' if is_needed else 'no progress'}"
        purpose = spare(ratings.SPARE_COOKING, gain)
        if is_needed and is_safe:
            purpose = Purpose(Need.FOOD, ratings.COOK_WHEN_HUNGRY, gain)
        yield from steps.smelting(bot, meat, bot.inventory[meat], purpose)


def _beside_the_plan(outlook: Outlook, items: Names, purpose: Purpose) -> Purpose:
    """If the first step is for the same items, its offer stands: it knows when to stop."""
    is_first = any(step.items & items for step in outlook.steps[:1])
    return purpose if is_first else outlook.purpose(items, purpose)


def _logs(bot: Bot, outlook: Outlook) -> Offers:
    logs = bot.knowledge.logs
    wood = bot.count(logs) + bot.count(bot.knowledge.planks) / 4
    if wood < _MOST_LOGS and bot.senses.cover <= SHALLOW:
        purpose = spare(ratings.SPARE_LOGS, "spare logs, no progress")
        is_bound_for_mine = bot.count(game.tools("pickaxe", "iron")) and ore.useful_ores(
            bot, outlook
        )
        fewest = _LOGS_FOR_A_MINE if is_bound_for_mine else _FEWEST_LOGS
        is_low = wood < max(outlook.supply_of(logs), fewest)
        if is_low and bot.count(game.tools("pickaxe", "stone")):
            purpose = spare(ratings.HANDY_LOGS, "logs, which are running low")
        purpose = steps.outdoors(bot, _beside_the_plan(outlook, logs, purpose))
        yield from steps.mining_known(bot, logs, logs, _LOGS_AT_ONCE, 40, purpose)


def _mining(bot: Bot, outlook: Outlook) -> Offers:
    knowledge = bot.knowledge
    for blocks, amount in ore.useful_ores(bot, outlook).items():
        items = knowledge.drops(blocks)
        purpose = spare(ratings.HANDY_ORE, f"spare {words(min(items))}")
        purpose = _beside_the_plan(outlook, items, purpose)
        amount, within = max(amount, _FEWEST_ORE), DETOUR
        if purpose.goal and not bot.nearest(blocks, DETOUR):
            purpose, within = purpose.rated(ratings.FOR_LATER), _LONG_DETOUR
        yield from steps.mining_known(bot, blocks, items, amount, within, purpose)

    stone = game.STONE.intersection(knowledge.blocks)
    if not bot.can_harvest(stone):
        return
    if bot.count(items := knowledge.drops(stone)) < 64:
        purpose = outlook.purpose(items, spare(ratings.SPARE_STONE, "spare stone, no progress"))
        yield from steps.mining_known(bot, stone, items, 8, DETOUR, purpose)
    if seam := game.seam("iron_ore", deep_world=knowledge.deep_world):
        rating = ratings.MINE_ON if bot.senses.cover > SHALLOW else ratings.START_A_MINE
        purpose = spare(rating, "looks for ore for later, no progress")
        if _is_work_here(outlook) and not (bot.is_night and bot.batches()):
            purpose = purpose.rated(ratings.WANDER_OFF)
        elif bot.is_night:
            gain = "looks for ore for later, away from the night's monsters"
            purpose = spare(ratings.MINE_BY_NIGHT, gain)
        purpose = ore.for_iron(bot, outlook, purpose)
        yield from ore.prospecting(bot, outlook, seam, bool, purpose)
