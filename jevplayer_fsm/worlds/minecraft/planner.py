"""Turns "have these items" into steps, by playing the recipes through on a copy of the inventory.

What one want takes is gone for the next, so ingredients are never counted twice. A plan is cheap,
and is made again after every step.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Crafting,
    Hunting,
    Knowledge,
    Mining,
    Names,
    Smelting,
    Way,
)

TABLE = frozenset({"crafting_table"})
FURNACE = frozenset({"furnace"})

_MOST_SMELTS_ON_WOOD = 6
_SPARE_LOGS = 2
_SECONDS_AT_A_TABLE, _SECONDS_BY_HAND = 6, 2


class Want(NamedTuple):
    items: Names
    amount: int = 1


class PlanStep(NamedTuple):
    way: Way
    items: Names
    amount: int


def want(item: str, amount: int = 1) -> Want:
    return Want(frozenset({item}), amount)


def plan(knowledge: Knowledge, carried: Mapping[str, int], wants: Iterable[Want]) -> list[PlanStep]:
    """The steps in an order that works. All of one thing is gathered in one go."""
    planner = _Planner(knowledge, carried)
    for items, amount in wants:
        # A tool that is kept for one want serves the next as well.
        if missing := amount - min(amount, sum(planner.kept[item] for item in items)):
            planner.kept += planner.obtain(items, missing)
    return planner.steps


@lru_cache(maxsize=256)
def ingredients(knowledge: Knowledge, items: Names) -> Names:
    """The items themselves, and all that is gathered or made on the way to one from nothing."""
    return items.union(*(step.items for step in plan(knowledge, {}, [Want(items)])))


def independent(knowledge: Knowledge, steps: Iterable[PlanStep]) -> list[PlanStep]:
    """Those that need nothing from an earlier one, and so may be done in any order."""
    free, pending = [], set[str]()
    for step in steps:
        if pending.isdisjoint(_inputs(knowledge, step.way)):
            free.append(step)
        pending |= step.items
    return free


def end_products(knowledge: Knowledge, steps: Sequence[PlanStep]) -> list[PlanStep]:
    """Those that make nothing for a later one."""
    return [
        step
        for index, step in enumerate(steps, 1)
        if all(step.items.isdisjoint(_inputs(knowledge, later.way)) for later in steps[index:])
    ]


def used_up(steps: Iterable[PlanStep]) -> Counter[str]:
    """By the crafts among them. One name stands for all that would do in its place."""
    used: Counter[str] = Counter()
    for way, _, amount in steps:
        if isinstance(way, Crafting):
            used.update([min(cell) for cell in way.cells] * (amount // way.makes))
    return used


def _inputs(knowledge: Knowledge, way: Way) -> Names:
    match way:
        case Crafting():
            return (TABLE if way.needs_table else frozenset()).union(*way.cells)
        case Smelting():
            return way.sources | FURNACE | game.COAL | knowledge.planks
        case Mining():
            return way.tools
        case Hunting():
            return frozenset()


def is_crafting(steps: Iterable[PlanStep]) -> bool:
    """Whether all of them are crafts."""
    return all(isinstance(step.way, Crafting) for step in steps)


def is_ore(step: PlanStep) -> bool:
    return isinstance(step.way, Mining) and min(step.way.blocks).endswith("_ore")


def seconds_for(step: PlanStep) -> float:
    """What the step usually takes, with the search. All progress is measured in this."""
    match step.way:
        case Crafting():
            return _SECONDS_AT_A_TABLE if step.way.needs_table else _SECONDS_BY_HAND
        case Smelting():
            return step.amount * game.SECONDS_PER_SMELT
        case _:
            return step.amount * step.way.seconds


class _Planner:
    def __init__(self, knowledge: Knowledge, carried: Mapping[str, int]) -> None:
        self._knowledge = knowledge
        self._stock = Counter(carried)
        self.kept: Counter[str] = Counter()  # not to be used up, but still good as a tool
        self.steps: list[PlanStep] = []

    def obtain(self, items: Names, amount: int) -> Counter[str]:
        """Take them from the stock, after adding the steps that put them there."""
        taken = self._take(items, amount)
        while missing := amount - taken.total():
            self._produce(*self._choose(items), missing)
            taken += self._take(items, missing)
        return taken

    def _take(self, items: Names, amount: int) -> Counter[str]:
        taken: Counter[str] = Counter()
        for item in sorted(items & self._stock.keys()):
            taken[item] = min(self._stock[item], amount - taken.total())
            self._stock[item] -= taken[item]
        return taken

    def _count(self, items: Names) -> int:
        return sum(self._stock[item] for item in items & self._stock.keys())

    def _choose(self, items: Names) -> tuple[Way, Names]:
        """A way that the stock allows at once, or else the cheapest, with any that tie with it."""
        ranked = self._knowledge.ranked(items)
        least, _, cheapest = ranked[0]
        for _, item, way in ranked:
            if self._is_at_hand(item, way, cheapest):
                return way, frozenset({item})
        return _merge([(item, way) for seconds, item, way in ranked if seconds == least])

    def _is_at_hand(self, item: str, way: Way, cheapest: Way) -> bool:
        # What can be mined is not made: no logs are burnt for charcoal while there is coal to find.
        if isinstance(way, Smelting):
            return not isinstance(cheapest, Mining) and self._count(way.sources) > 0
        return isinstance(way, Crafting) and all(
            item not in cell and self._count(cell) >= amount
            for cell, amount in Counter(way.cells).items()
        )

    def _produce(self, way: Way, items: Names, amount: int) -> None:
        if isinstance(way, Crafting):
            times = math.ceil(amount / way.makes)
            cells = Counter(way.cells)
            # Use up what is at hand first; the rest may come another way.
            at_hand = min(self._count(cell) // each for cell, each in cells.items())
            times = min(times, at_hand or times)
            for cell, each in cells.items():
                self.obtain(cell, each * times)
            if way.needs_table:
                self._own(TABLE)
            amount = times * way.makes
        elif isinstance(way, Smelting):
            if self._knowledge.seconds(way.sources) > self._knowledge.seconds(items):
                amount = min(amount, self._count(way.sources))
            self.obtain(way.sources, amount)
            self._own(FURNACE)
            self._fuel(amount)
        elif isinstance(way, Mining) and way.tools:
            self._own(way.tools)
        self._stock[min(items)] += amount
        self._add(PlanStep(way, items, amount))

    def _own(self, tools: Names) -> None:
        if not self._count(tools) and not any(self.kept[tool] for tool in tools):
            self.kept += self.obtain(tools, 1)

    def _fuel(self, smelts: int) -> None:
        if self._count(game.COAL) or smelts > _MOST_SMELTS_ON_WOOD:
            lumps, logs = math.ceil(smelts / game.SMELTS_PER_COAL), self._knowledge.logs
            # With no coal, a spare log is burnt to charcoal sooner than a seam is found.
            if not self._count(game.COAL) and self._count(logs) >= lumps + _SPARE_LOGS:
                self._produce(Smelting(logs), frozenset({"charcoal"}), lumps)
            self.obtain(game.COAL, lumps)
        else:
            self.obtain(self._knowledge.planks, math.ceil(smelts / game.SMELTS_PER_WOOD))

    def _add(self, step: PlanStep) -> None:
        if isinstance(step.way, Mining | Hunting):
            for index, earlier in enumerate(self.steps):
                if earlier[:2] == step[:2]:
                    self.steps[index] = earlier._replace(amount=earlier.amount + step.amount)
                    return
        self.steps.append(step)


def _merge(ties: list[tuple[str, Way]]) -> tuple[Way, Names]:
    """One way that stands for its equals: any log, any farm animal, the planks of any log."""
    item, way = ties[0]
    items = {item}
    for other_item, other in ties[1:]:
        if isinstance(way, Mining) and isinstance(other, Mining):
            way = Mining(way.blocks | other.blocks, way.tools, way.seconds)
        elif isinstance(way, Hunting) and isinstance(other, Hunting):
            way = Hunting(way.creatures | other.creatures, way.seconds)
        elif isinstance(way, Crafting) and isinstance(other, Crafting) and len(way.cells) == 1:
            way = Crafting(((way.cells[0] | other.cells[0],),), way.makes)
        else:
            continue
        items.add(other_item)
    return way, frozenset(items)
