"""Every way to get every item in this version, and which of them is cheapest."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import filterfalse
from typing import TypeAlias

from msgspec import Struct

from jevplayer_fsm.worlds.minecraft.body.messages import Catalogue, RecipeFacts
from jevplayer_fsm.worlds.minecraft.facts import game

Names: TypeAlias = frozenset[str]
"""Items, blocks or creatures of which any one will do."""

Grid: TypeAlias = tuple[tuple[Names, ...], ...]

_HUNT_SECONDS = 15
_CRAFT_SECONDS = 0.5
_PLACED_BY_PLAYERS = re.compile(r"potted_|wall_|^lit_|_wire$|^tripwire|piston|cauldron|_cake$")


class Mining(Struct, frozen=True):
    blocks: Names
    tools: Names
    seconds: float


class Hunting(Struct, frozen=True):
    creatures: Names
    seconds: float


class Crafting(Struct, frozen=True):
    grid: Grid
    makes: int

    @property
    def cells(self) -> list[Names]:
        return [cell for row in self.grid for cell in row if cell]

    @property
    def needs_table(self) -> bool:
        return len(self.grid) > 2 or any(len(row) > 2 for row in self.grid)


class Smelting(Struct, frozen=True):
    sources: Names


Way: TypeAlias = Mining | Hunting | Crafting | Smelting


class Knowledge:
    def __init__(self, catalogue: Catalogue) -> None:
        self.version = catalogue.version
        self.items = catalogue.items
        self.blocks = catalogue.blocks
        self.deep_world = "deepslate" in self.blocks and not self.version.startswith("1.17")
        self.foods = {
            name: points for name, points in catalogue.foods.items() if name not in game.NEVER_EATEN
        }
        self.meals = frozenset(self.foods) - {"rotten_flesh"}
        self.logs = self._matching(r"(?!stripped).*_log|(crimson|warped)_stem")
        self.planks = self._matching(r".*_planks")
        self.beds = self._matching(r".*_bed")
        self._ways: dict[str, list[Way]] = defaultdict(list)
        for item, way in (*_recipes(catalogue), *self._smelting()):
            self._ways[item].append(way)
        for item, way in (*self._mining(), *self._hunting(catalogue)):
            self._ways[item].append(way)
        self._seconds: dict[str, float] = {}
        self._ranked: dict[Names, list[tuple[float, str, Way]]] = {}
        self._settle_costs()

    def seconds(self, items: Names) -> float:
        """What one of the cheapest of them costs from nothing; infinite if none can be had."""
        return min((self._seconds.get(item, math.inf) for item in items), default=math.inf)

    def ranked(self, items: Names) -> list[tuple[float, str, Way]]:
        """The ways to any of them, each with its cost and its item, the cheapest first."""
        if items not in self._ranked:
            ways = ((item, way) for item in items for way in self._ways.get(item, ()))
            costed = ((self._seconds_by(way), item, way) for item, way in ways)
            self._ranked[items] = sorted(costed, key=lambda entry: entry[:2])
        return self._ranked[items]

    def _seconds_by(self, way: Way) -> float:
        if isinstance(way, Crafting):
            return _CRAFT_SECONDS + sum(map(self.seconds, way.cells)) / way.makes
        if isinstance(way, Smelting):
            return game.SECONDS_PER_SMELT + self.seconds(way.sources)
        return way.seconds

    def drops(self, blocks: Names) -> Names:
        return frozenset(item for block in blocks for item in self.blocks[block].drops)

    def ores(self, kind: str) -> Names:
        return frozenset({f"{kind}_ore", f"deepslate_{kind}_ore"} & self.blocks.keys())

    def sticks_in(self, item: str) -> int:
        return 8 if item in self.logs else 2 if item in self.planks else int(item == "stick")

    def _matching(self, pattern: str) -> Names:
        return frozenset(filter(re.compile(pattern).fullmatch, self.items))

    def _smelting(self) -> Iterator[tuple[str, Way]]:
        yield "charcoal", Smelting(self.logs)
        for source, item in game.SMELTING.items():
            if {source, item} <= self.items:
                yield item, Smelting(frozenset({source}))

    def _mining(self) -> Iterator[tuple[str, Way]]:
        made = set(self._ways)
        for block, facts in self.blocks.items():
            seconds = game.seconds_to_get(block)
            if seconds is None and (block in made or _PLACED_BY_PLAYERS.search(block)):
                continue
            blocks = frozenset({block})
            for item in facts.drops:
                yield item, Mining(blocks, facts.tools, seconds or game.RARE)
            if block in game.CHANCE_DROPS:
                yield game.CHANCE_DROPS[block], Mining(blocks, facts.tools, game.RARE / 3)

    def _hunting(self, catalogue: Catalogue) -> Iterator[tuple[str, Way]]:
        for creature, loot in (catalogue.loot | game.LOOT).items():
            rarity = game.RARE / 2 if creature in game.LOOT else 10 * game.RARE
            seconds = _HUNT_SECONDS if creature in game.FARM_ANIMALS else rarity
            for item in self.items.intersection(loot):
                yield item, Hunting(frozenset({creature}), seconds)

    def _settle_costs(self) -> None:
        """Relax until nothing gets cheaper. Each craft adds a little, so cycles never pay."""
        changed = True
        while changed:
            changed = False
            for item, ways in self._ways.items():
                seconds = min(map(self._seconds_by, ways))
                if seconds < self._seconds.get(item, math.inf) - 0.01:
                    self._seconds[item], changed = seconds, True


def _dyes_a_bed(recipe: RecipeFacts) -> bool:
    """From nothing this is the cheapest way to a black bed, so a plan would overlook its wool."""
    names = (name for row in recipe.grid for cell in row for name in cell)
    return recipe.item.endswith("_bed") and any(name.endswith("_bed") for name in names)


def _recipes(catalogue: Catalogue) -> Iterator[tuple[str, Way]]:
    """The data lists a recipe once for each species. Fold those into one that takes any."""
    folded: dict[tuple[str, int, object], list[Grid]] = defaultdict(list)
    for recipe in filterfalse(_dyes_a_bed, catalogue.recipes):
        shape = tuple(tuple(map(bool, row)) for row in recipe.grid)
        grids = folded[recipe.item, recipe.count, shape]
        for index, grid in enumerate(grids):
            pairs = {
                (ours, theirs)
                for our_row, their_row in zip(grid, recipe.grid, strict=True)
                for ours, theirs in zip(our_row, their_row, strict=True)
                if ours != theirs
            }
            if len(pairs) <= 1:  # they differ in one ingredient
                grids[index] = tuple(
                    tuple(map(frozenset.union, *rows))
                    for rows in zip(grid, recipe.grid, strict=True)
                )
                break
        else:
            grids.append(recipe.grid)
    for (item, count, _), grids in folded.items():
        for grid in grids:
            yield item, Crafting(grid, count)
