"""Menu entries that look for ore: along a cave, or by a tunnel."""

from collections import Counter
from collections.abc import Callable
from functools import partial

from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Mining,
    Names,
)
from jevplayer_fsm.worlds.minecraft.offers import ratings
from jevplayer_fsm.worlds.minecraft.offers.menu import Offers, Outlook, Purpose
from jevplayer_fsm.worlds.minecraft.offers.steps import (
    CLIMB_SECONDS,
    DETOUR,
    SHALLOW,
    in_sight,
    risk_of,
    seconds_to,
)
from jevplayer_fsm.worlds.minecraft.skills.prospecting import (
    CAVE_FLOOR,
    branch_mine,
    cave_in_sight,
    depth_to,
    follow_cave,
)
from jevplayer_fsm.worlds.minecraft.skills.smelting import seconds_left

ORE_RANGE = 45

_SEARCH_SECONDS = 30
_CAVE_YIELD = 2  # against a tunnel's, in the same time
_FIGHTS_IN_A_CAVE = 0.5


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
    if not bot.is_in_overworld:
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
            risk=risk_of(bot, _FIGHTS_IN_A_CAVE, "the cave's monsters"),
            worth=_CAVE_YIELD * _SEARCH_SECONDS,
        )


def for_iron(bot: Bot, outlook: Outlook, otherwise: Purpose) -> Purpose:
    """A search at the level of iron is progress while the goals call for more than is in sight."""
    blocks = bot.knowledge.ores("iron")
    items, is_seen = bot.knowledge.drops(blocks), bot.nearest(blocks, ORE_RANGE)
    seen = in_sight(bot, blocks, ORE_RANGE) if is_seen else 0
    if bot.can_harvest(blocks) and outlook.missing(items) > seen:
        return outlook.purpose(items, otherwise).looking()
    return otherwise


def _has_pickaxe(bot: Bot) -> bool:
    """One that takes ore, and is not about to break."""
    return not game.tools("pickaxe", "stone").isdisjoint(bot.stock())
