"""Looking after the pack: what to wear, what to keep, and throwing out the rest."""

import math
from collections import Counter
from collections.abc import Sequence

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Away, Centre, Toss, Tunnel, Wear
from jevplayer_fsm.worlds.minecraft.bot import Bot, must, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import GOLD_ARMOUR
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Names
from jevplayer_fsm.worlds.minecraft.skills.prospecting import spy_hole
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, OPEN, SIDES, shift

_SLOTS_TO_FREE = 12
_STACKS_KEPT = 2
_FOR_A_BOW = ("arrow", "string", "feather", "flint")
_THROW = 4  # blocks
_PICKUP_TICKS = 50  # a thrown item cannot be picked up for 40


def _best(bot: Bot, kind: str, tiers: Sequence[str]) -> str | None:
    owned = (f"{tier}_{kind}" for tier in reversed(tiers))
    return next((item for item in owned if item in bot.inventory), None)


def has_piglins(bot: Bot) -> bool:
    """They came with 1.16."""
    return "piglin_spawn_egg" in bot.knowledge.items


def _gold_piece(bot: Bot) -> str | None:
    """The one to wear among piglins: that which gives up the least protection."""
    pieces = (f"golden_{part}" for part in reversed(game.ARMOUR_PARTS))
    return next((each for each in pieces if each in bot.inventory and has_piglins(bot)), None)


def better_armour(bot: Bot) -> list[str]:
    """Carried pieces that beat what is worn, and a shield."""
    best = {part: _best(bot, part, game.ARMOUR_TIERS) for part in game.ARMOUR_PARTS}
    if bot.senses.dimension == game.NETHER and (gold := _gold_piece(bot)):
        best[gold.removeprefix("golden_")] = gold
    owned = (item for item in (*best.values(), "shield") if item and item in bot.inventory)
    return [item for item in owned if item not in bot.carried.worn]


def wear_armour(bot: Bot) -> Skill:
    for item in better_armour(bot):
        yield from bot.do(Wear(item), 4)
        if item not in bot.carried.worn:
            raise SkillFailed(f"the {item} did not go on")


def _is_outclassed(bot: Bot, item: str) -> bool:
    """Gear of which the bot has a better kind. A stone pickaxe is still good as a spare."""
    if item in GOLD_ARMOUR and item == _gold_piece(bot):
        return False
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
    useful = needed.union(knowledge.meals, knowledge.beds, bot.building_blocks()[:1], _FOR_A_BOW)
    gear = {stack.name for stack in bot.carried.stacks if stack.uses is not None}
    spare: list[tuple[float, str]] = []
    for name, stacks in Counter(stack.name for stack in bot.carried.stacks).items():
        if name in asked_for:
            continue
        if _is_outclassed(bot, name):
            spare += [(0, name)] * stacks
        elif name not in gear and not game.PRECIOUS.search(name):
            kept = _STACKS_KEPT if name in useful else 0
            spare += [(knowledge.seconds(frozenset({name})), name)] * (stacks - kept)
    return [name for _, name in sorted(spare)[:_SLOTS_TO_FREE]]


def throw_out(bot: Bot, items: Sequence[str]) -> Skill:
    def stacks() -> int:
        return sum(stack.name in items for stack in bot.carried.stacks)

    before = stacks()
    if bot.is_underground:
        yield from _throw_into_wall(bot, items)
    if stacks() >= before:
        yield from _throw_and_leave(bot, items)
    if stacks() >= before:
        raise SkillFailed("no slot came free")


def _throw_into_wall(bot: Bot, items: Sequence[str]) -> Skill:
    """In a tunnel, a heap on the floor would be picked up again on the way back."""
    yield from bot.attempt(Centre(), 2)
    walls = [side for side in SIDES if bot.terrain[shift(bot.feet, side[0], 0, side[1])] in FLOOR]
    for dx, dz in sorted(walls, key=lambda side: -_room(bot, side))[:2]:
        yield from spy_hole(bot, math.atan2(dz, dx), bool)
        if _room(bot, (dx, dz)) == _THROW:
            yield from _throw(bot, items, (dx, dz))
            yield from pause(_PICKUP_TICKS)  # to see that it has stayed there
            return


def _throw_and_leave(bot: Bot, items: Sequence[str]) -> Skill:
    """Along the longest open line, and then away before they can be picked up again."""
    if max(_room(bot, side) for side in SIDES) < _THROW - 1:  # it would all fall back
        yield from must(bot.walk(Tunnel(shift(bot.feet, _THROW, 0, 0)), seconds=15))
    dx, dz = max(SIDES, key=lambda side: _room(bot, side))
    heap = shift(bot.feet, _THROW * dx, 1, _THROW * dz)
    yield from _throw(bot, items, (dx, dz))
    bot.memory.heading = math.atan2(-dz, -dx)
    yield from bot.walk(Away((heap,), 6), seconds=8)


def _room(bot: Bot, side: tuple[int, int]) -> int:
    """How far the air reaches that way at eye level, up to the length of a throw."""
    line = (shift(bot.feet, side[0] * far, 1, side[1] * far) for far in range(1, _THROW + 1))
    return next((far for far, cell in enumerate(line) if bot.terrain[cell] not in OPEN), _THROW)


def _throw(bot: Bot, items: Sequence[str], side: tuple[int, int]) -> Skill:
    heap = shift(bot.feet, _THROW * side[0], 1, _THROW * side[1])
    bot.memory.junk_heap = heap, frozenset(items)
    yield from bot.do(Toss(tuple(items), shift(heap, 0, 1, 0)), 15)  # a lob goes further
