"""Turns "have these items" into steps, by playing the recipes through on a copy of the inventory.

What one want takes is gone for the next, so ingredients are never counted twice. A plan is cheap,
and is made again after every step.
"""

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import (
    Craft,
    Hunt,
    Knowledge,
    Mine,
    Names,
    Smelt,
    Way,
)

TABLE = frozenset({"crafting_table"})
FURNACE = frozenset({"furnace"})

_MOST_SMELTS_ON_WOOD = 6
_SPARE_LOGS = 2


class Want(NamedTuple):
    items: Names
    amount: int = 1


class Step(NamedTuple):
    way: Way
    items: Names
    amount: int


def want(item: str, amount: int = 1) -> Want:
    return Want(frozenset({item}), amount)


def plan(knowledge: Knowledge, carried: Mapping[str, int], wants: Iterable[Want]) -> list[Step]:
    """The steps in an order that works. All of one thing is gathered in one go."""
    planner = _Planner(knowledge, carried)
    for items, amount in wants:
        planner.kept += planner.obtain(items, amount)
    return planner.steps


class _Planner:
    def __init__(self, knowledge: Knowledge, carried: Mapping[str, int]) -> None:
        self._knowledge = knowledge
        self._stock = Counter(carried)
        self.kept: Counter[str] = Counter()  # not to be used up, but still good as a tool
        self.steps: list[Step] = []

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
        if isinstance(way, Smelt):
            return not isinstance(cheapest, Mine) and self._count(way.sources) > 0
        return isinstance(way, Craft) and all(
            item not in cell and self._count(cell) >= amount
            for cell, amount in Counter(way.cells).items()
        )

    def _produce(self, way: Way, items: Names, amount: int) -> None:
        if isinstance(way, Craft):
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
        elif isinstance(way, Smelt):
            if self._knowledge.seconds(way.sources) > self._knowledge.seconds(items):
                amount = min(amount, self._count(way.sources))
            self.obtain(way.sources, amount)
            self._own(FURNACE)
            self._fuel(amount)
        elif isinstance(way, Mine) and way.tools:
            self._own(way.tools)
        self._stock[min(items)] += amount
        self._add(Step(way, items, amount))

    def _own(self, tools: Names) -> None:
        if not self._count(tools) and not any(self.kept[tool] for tool in tools):
            self.kept += self.obtain(tools, 1)

    def _fuel(self, smelts: int) -> None:
        if self._count(game.COAL) or smelts > _MOST_SMELTS_ON_WOOD:
            lumps, logs = math.ceil(smelts / game.SMELTS_PER_COAL), self._knowledge.logs
            # With no coal, a spare log is burnt to charcoal sooner than a seam is found.
            if not self._count(game.COAL) and self._count(logs) >= lumps + _SPARE_LOGS:
                self._produce(Smelt(logs), frozenset({"charcoal"}), lumps)
            self.obtain(game.COAL, lumps)
        else:
            self.obtain(self._knowledge.planks, math.ceil(smelts / game.SMELTS_PER_WOOD))

    def _add(self, step: Step) -> None:
        if isinstance(step.way, Mine | Hunt):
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
        if isinstance(way, Mine) and isinstance(other, Mine):
            way = Mine(way.blocks | other.blocks, way.tools, way.seconds)
        elif isinstance(way, Hunt) and isinstance(other, Hunt):
            way = Hunt(way.creatures | other.creatures, way.seconds)
        elif isinstance(way, Craft) and isinstance(other, Craft) and len(way.cells) == 1:
            way = Craft(((way.cells[0] | other.cells[0],),), way.makes)
        else:
            continue
        items.add(other_item)
    return way, frozenset(items)
