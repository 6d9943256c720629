"""Looking after the pack: what to wear, what to keep, and throwing out the rest."""

import math
from collections import Counter
from collections.abc import Sequence

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Away, Toss, Tunnel, Wear
from jevplayer_fsm.worlds.minecraft.bot import Bot, must
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Names
from jevplayer_fsm.worlds.minecraft.terrain import OPEN, SIDES, shift

_SLOTS_TO_FREE = 12
_STACKS_KEPT = 2


def _best(bot: Bot, kind: str, tiers: Sequence[str]) -> str | None:
    owned = (f"{tier}_{kind}" for tier in reversed(tiers))
    return next((item for item in owned if item in bot.inventory), None)


def better_armour(bot: Bot) -> list[str]:
    """Carried pieces that beat what is worn."""
    best = (_best(bot, part, game.ARMOUR_TIERS) for part in game.ARMOUR_PARTS)
    return [item for item in best if item and item not in bot.carried.worn]


def wear_armour(bot: Bot) -> Skill:
    for item in better_armour(bot):
        yield from bot.do(Wear(item), 4)
        if item not in bot.carried.worn:
            raise SkillFailed(f"the {item} did not go on")


def _is_outclassed(bot: Bot, item: str) -> bool:
    """Gear of which the bot has a better kind. A stone pickaxe is still good as a spare."""
    tier, _, kind = item.partition("_")
    tiers = game.ARMOUR_TIERS if kind in game.ARMOUR_PARTS else game.TIERS
    if tier not in tiers or item in game.tools("pickaxe", "stone") or tier == "diamond":
        return False
    is_gear = kind in (*game.ARMOUR_PARTS, "sword", "pickaxe", "axe", "shovel")
    return is_gear and _best(bot, kind, tiers) != item


def old_armour(bot: Bot, asked_for: Names) -> list[str]:
    """One name for each carried piece that is worse than the one being worn."""
    worn = {item.rpartition("_")[2] for item in bot.carried.worn}
    names = (stack.name for stack in bot.carried.stacks if stack.name not in asked_for)
    return [name for name in names if name.rpartition("_")[2] in worn and _is_outclassed(bot, name)]


def junk(bot: Bot, needed: Names, asked_for: Names = frozenset()) -> list[str]:
    """One name for each stack that can go, the easiest to replace first.

    `needed` is what the goals ahead ask for, and all that goes into it.
    """
    knowledge = bot.knowledge
    useful = needed.union(knowledge.meals, knowledge.beds, bot.building_blocks()[:1])
    gear = {stack.name for stack in bot.carried.stacks if stack.uses is not None}
    spare: list[tuple[float, str]] = []
    for name, stacks in Counter(stack.name for stack in bot.carried.stacks).items():
        if _is_outclassed(bot, name) and name not in asked_for:
            spare += [(0, name)] * stacks
        elif name not in gear and not game.PRECIOUS.search(name):
            kept = _STACKS_KEPT if name in useful else 0
            spare += [(knowledge.seconds(frozenset({name})), name)] * (stacks - kept)
    return [name for _, name in sorted(spare)[:_SLOTS_TO_FREE]]


def throw_out(bot: Bot, items: Sequence[str]) -> Skill:
    """Throw them along the longest open line, and leave before they can be picked up again."""
    free, feet = bot.carried.free, bot.feet

    def room(side: tuple[int, int]) -> int:
        line = (bot.terrain[shift(feet, side[0] * far, 1, side[1] * far)] for far in range(1, 5))
        return next((far for far, kind in enumerate(line) if kind not in OPEN), 4)

    if max(map(room, SIDES)) < 3:  # in a shaft it would all fall back at the bot's feet
        yield from must(bot.walk(Tunnel(shift(feet, 4, 0, 0)), seconds=15))
        feet = bot.feet
    dx, dz = max(SIDES, key=room)
    heap = shift(feet, 4 * dx, 1, 4 * dz)
    bot.memory.junk_heap = heap, frozenset(items)
    yield from bot.do(Toss(tuple(items), heap), 15)
    bot.memory.heading = math.atan2(-dz, -dx)
    yield from bot.walk(Away((heap,), 6), seconds=8)
    if bot.carried.free <= free:
        raise SkillFailed("no slot came free")
