"""Loading furnaces, and coming back for what they have made."""

import math
from collections import Counter
from typing import NamedTuple

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.requests import Stoke, Unload
from jevplayer_fsm.worlds.minecraft.bot import MOST_FURNACES, TICKS_PER_SECOND, Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import Batch
from jevplayer_fsm.worlds.minecraft.skills import making

_MOST_PER_FURNACE = game.SMELTS_PER_COAL
_TICKS_PER_SMELT = game.SECONDS_PER_SMELT * TICKS_PER_SECOND
_STICKS_KEPT = 4  # the wood for these is not burnt just to save time


class Charge(NamedTuple):
    """What goes into one furnace."""

    smelts: int
    fuel: str
    fuel_count: int


def charges(bot: Bot, source: str, amount: int) -> list[Charge]:
    """The work shared among the free furnaces, so that as much is done as soon as can be."""
    amount = min(amount, bot.count([source]))
    free = bot.count(["furnace"]) + [*making.stations(bot).values()].count("furnace")
    free = min(free, MOST_FURNACES - len(bot.batches()))
    shares = [_share(bot, source, amount, furnaces) for furnaces in range(1, free + 1)]
    shares = [share for share in shares if len(share) == 1 or _spares_sticks(bot, share)]
    return max(shares, key=lambda share: (total(share), len(share)), default=[])


def total(share: list[Charge]) -> int:
    return sum(charge.smelts for charge in share)


def _share(bot: Bot, source: str, amount: int, furnaces: int) -> list[Charge]:
    left, share = Counter(bot.inventory), list[Charge]()
    for waiting in range(furnaces, 0, -1):
        smelts = min(math.ceil((amount - total(share)) / waiting), _MOST_PER_FURNACE)
        if not smelts or (charge := _fuelled(bot, left, source, smelts)) is None:
            break
        left[charge.fuel] -= charge.fuel_count
        share.append(charge)
    return share


def _fuelled(bot: Bot, left: Counter[str], source: str, smelts: int) -> Charge | None:
    wood = bot.knowledge.planks | bot.knowledge.logs - {source}
    for fuels, each in ((game.COAL, game.SMELTS_PER_COAL), (wood, game.SMELTS_PER_WOOD)):
        if carried := sorted(fuels.intersection(+left)):
            fuel = max(carried, key=lambda name: (name.endswith("_planks"), left[name]))
            count = min(math.ceil(smelts / each), left[fuel])
            return Charge(min(smelts, int(count * each)), fuel, count)
    return None


def _spares_sticks(bot: Bot, share: list[Charge]) -> bool:
    burnt = sum(bot.knowledge.sticks_in(each.fuel) * each.fuel_count for each in share)
    return not burnt or bot.sticks() - burnt >= _STICKS_KEPT


def load(bot: Bot, source: str, amount: int) -> Skill:
    """Set the furnaces going, and pack up the table that they were made at."""
    if not (share := charges(bot, source, amount)):
        raise SkillFailed("no fuel")
    product = game.SMELTING.get(source, "charcoal")
    for smelts, fuel, fuel_count in share:
        furnace = yield from making.set_up(bot, "furnace")
        yield from bot.do(Stoke(furnace, source, smelts, fuel, fuel_count), 10)
        bot.memory.batches[furnace] = Batch(product, smelts, bot.tick + smelts * _TICKS_PER_SMELT)
    for cell, station in making.stations(bot).items():
        if station == "crafting_table" and bot.carried.free:
            yield from making.pack_up(bot, cell)


def seconds_left(bot: Bot) -> float:
    """Until the last of the furnaces is done."""
    ready_at = max((batch.ready_at for batch in bot.batches().values()), default=0)
    return max(0, ready_at - bot.tick) / TICKS_PER_SECOND


def unload(bot: Bot) -> Skill:
    """Go to each furnace, wait for it if need be, and take what it has made."""
    for furnace, batch in sorted(bot.batches().items(), key=lambda each: each[1].ready_at):
        yield from making.go_to(bot, furnace, "furnace")
        before = bot.count([batch.product])
        seconds = 15 + batch.amount * game.SECONDS_PER_SMELT * 1.2
        failure = yield from bot.attempt(Unload(furnace), seconds, waiting=True)
        # Whatever is still inside comes out when the furnace is picked up.
        bot.memory.batches.pop(furnace, None)
        if bot.count([batch.product]) <= before:
            raise SkillFailed(failure or f"no {batch.product} came of it")
