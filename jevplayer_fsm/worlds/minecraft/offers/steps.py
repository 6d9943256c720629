"""Menu entries for one piece of work, whatever it is for: mine, hunt, smelt or search."""

import math
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Need, Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import cost_of_fight, creature
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Names,
)
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.danger import LOW_HEALTH
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Purpose, words
from jevplayer_fsm.worlds.minecraft.planner import PlanStep
from jevplayer_fsm.worlds.minecraft.skills import gathering, travel
from jevplayer_fsm.worlds.minecraft.skills.endermen import ENDERMAN
from jevplayer_fsm.worlds.minecraft.skills.prowling import prowl
from jevplayer_fsm.worlds.minecraft.skills.smelting import charges, load, total
from jevplayer_fsm.worlds.minecraft.skills.survival import HEALS_FROM, is_sheltered

DETOUR = 12
SHALLOW = 6  # with no more cover than this, the surface is a few steps away
CLIMB_SECONDS = 1.5  # for each block

_BLOCKS_PER_SECOND = 3
_DRIFT = 2  # the bot may take a step between an offer and its start
_STARVING = 6
_MINE_DEPTH = 16
_VEIN = 4
_MOST_IN_A_SHIFT = 12
_FIGHTS_BY_NIGHT = 2.5

_Search = Callable[[Bot, Callable[[], object]], Skill]


def describe_step(bot: Bot, step: PlanStep) -> str:
    return describe_items(bot, step.items, step.amount)


def describe_items(bot: Bot, items: Names, amount: int) -> str:
    knowledge = bot.knowledge
    groups = {"logs": knowledge.logs, "planks": knowledge.planks, "food": knowledge.meals}
    group = (name for name, kinds in groups.items() if len(items) > 1 and items <= kinds)
    more = "more " if bot.count(items) else ""
    return f"{amount} {more}{next(group, None) or words(max(items))}"


def is_near_surface(bot: Bot) -> bool:
    return bot.is_in_overworld and bot.senses.cover <= SHALLOW


def seconds_to(bot: Bot, place: Cell | Point) -> float:
    return effort(bot.feet, place) / _BLOCKS_PER_SECOND


def outdoors(bot: Bot, purpose: Purpose) -> Purpose:
    """By night it is better to mine until morning, or with no pickaxe to stay in a shelter.

    But a pickaxe that is running out must be kept for the climb.
    """
    uses = bot.pickaxe_uses()
    depth = max(bot.senses.cover, _MINE_DEPTH)  # or it would climb out only to dig in again
    can_stay = uses > 2 * depth + 30 if uses else is_sheltered(bot)
    if bot.is_night and can_stay:
        return purpose.rated(min(purpose.rating, ratings.OUTDOORS_BY_NIGHT))
    return purpose


def unless_overland(bot: Bot, place: Cell, purpose: Purpose) -> Purpose:
    """The way there counts as work in the open, if it starts at the surface and is not short."""
    is_overland = is_near_surface(bot) and effort(bot.feet, place) > DETOUR
    return outdoors(bot, purpose) if is_overland else purpose


def outdoor_risk(bot: Bot) -> str:
    return risk_of(bot, _FIGHTS_BY_NIGHT, "the night's monsters") if bot.is_night else ""


def risk_of(bot: Bot, fights: float, source: str) -> str:
    """What so many fights with a common monster cost, with what the bot holds and wears."""
    each = cost_of_fight([creature("zombie")], bot.weapon(), bot.carried.worn)
    return f"about {math.ceil(fights * each)} health to {source}"


def in_sight(bot: Bot, blocks: Names, within: float) -> int:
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
        likely = min(amount, in_sight(bot, blocks, within), _MOST_IN_A_SHIFT)
        if purpose.goal:
            purpose = purpose._replace(gain=describe_items(bot, items, likely))
        seconds = seconds_to(bot, cell) + 3 * likely
        worth = min(likely, purpose.missing) * bot.knowledge.seconds(items)
        skill = partial(gathering.mine, bot, blocks, items, amount, within + _DRIFT)
        yield purpose.option(name, seconds, skill, limit=150, risk=risk, worth=worth)


def searching(bot: Bot, found: Callable[[], object], purpose: Purpose, search: _Search) -> Offers:
    risk = outdoor_risk(bot)
    if bot.senses.cover > SHALLOW and bot.is_in_overworld:
        skill, seconds = partial(travel.climb_out, bot), bot.senses.cover * CLIMB_SECONDS
        purpose = purpose._replace(gain=f"climbs to the surface for {purpose.gain}")
        yield purpose.option("climb_out", seconds, skill, risk=risk)
    else:
        yield purpose.looking().option("explore", 20, partial(search, bot, found), risk=risk)


def hunting(bot: Bot, creatures: Names, items: Names, amount: int, purpose: Purpose) -> Offers:
    found, is_farming = partial(gathering.prey, bot, creatures), creatures <= game.FARM_ANIMALS
    if is_farming and not bot.is_in_overworld:
        return
    # Monsters are to be had only by night, and a bot that is fit goes out for them.
    can_heal = bot.food_points() > 0 or bot.senses.food >= HEALS_FROM
    is_fit = bot.senses.health > LOW_HEALTH and can_heal
    if (is_farming or not is_fit) and purpose.need is not Need.FOOD:
        purpose = outdoors(bot, purpose)
    is_on_its_level = is_near_surface(bot) or not bot.is_in_overworld
    if (target := found()) and (is_on_its_level or target in bot.senses.monsters):
        seconds = seconds_to(bot, target.position) + 5 * amount
        skill = partial(gathering.hunt, bot, creatures, items, amount)
        worth, risk = amount * bot.knowledge.seconds(items), outdoor_risk(bot)
        yield purpose.option("hunt", seconds, skill, limit=180, risk=risk, worth=worth)
    else:
        search = prowl if creatures == ENDERMAN and bot.is_in_overworld else travel.explore
        yield from searching(bot, found, purpose, travel.forage if is_farming else search)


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
        worth = min(total(share), purpose.missing) * game.SECONDS_PER_SMELT
        yield purpose.option("smelt", seconds, partial(load, bot, source, amount), worth=worth)
