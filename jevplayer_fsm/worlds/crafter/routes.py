"""Routes over the remembered map: on foot, through rock and trees, and over water."""

from collections.abc import Sequence
from typing import NamedTuple

from jevplayer_fsm.meter import Account
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import Cell, Cells, beside, has, within, without
from jevplayer_fsm.worlds.crafter.memory import Memory
from jevplayer_fsm.worlds.crafter.rules import SOURCES
from jevplayer_fsm.worlds.crafter.sight import Sight

# What it costs to enter a cell, in steps. A stone laid on water can be mined, which leaves a path.
_WALK, _DIG, _BRIDGE, _RISK = 1, 3, 5, 8
_ANY_DISTANCE = 1000


class Goal(NamedTuple):
    cell: Cell
    steps: int


class Flood:
    """The cheapest ways from one cell to all others, worked out only as far as anyone asks."""

    def __init__(self, start: Cell, terrain: Sequence[tuple[int, Cells]], clock: Account) -> None:
        self._terrain = [(cost, cells) for cost, cells in terrain if cells]
        self._clock = clock
        self._rings = [1 << start]  # the cells at each cost
        self._borders = [beside(1 << start)]
        self._reached = 1 << start
        self._open = without(sum(cells for _, cells in terrain), self._reached)

    def nearest(self, cells: Cells, limit: int = _ANY_DISTANCE) -> Goal | None:
        if not cells:
            return None
        with self._clock:
            rings = self._rings
            for steps in range(0 if cells & self._reached else len(rings), limit + 1):
                if steps == len(rings) and not self._spread():
                    break
                if found := rings[steps] & cells:
                    return Goal(found.bit_length() - 1, steps)
        return None

    def _spread(self) -> bool:
        borders = self._borders
        if not any(borders[-_RISK:]):
            return False
        ring = 0
        for cost, cells in self._terrain:
            if cost <= len(borders):
                ring |= borders[-cost] & cells
        ring &= self._open
        self._open ^= ring
        self._reached |= ring
        self._rings.append(ring)
        borders.append(beside(ring))
        return True

    def route(self, goal: Goal) -> list[Cell]:
        """The cells to enter, the last one first. In rock a turn costs a step, so go straight."""
        with self._clock:
            (cell, steps), heading = goal, grid.DOWN
            route = []
            while steps:
                route.append(cell)
                bit = 1 << cell
                steps -= next(cost for cost, cells in self._terrain if cells & bit)
                ring = self._rings[steps]
                if not has(ring, cell - heading):
                    heading = next(way for way in grid.DIRECTIONS if has(ring, cell - way))
                cell -= heading
            return route


class Bot(Memory):
    """A memory that can find its way."""

    def __init__(self, sight: Sight, clock: Account) -> None:
        super().__init__(sight)
        self._clock = clock
        self._flood: tuple[int, Flood] | None = None

    def nearest(self, cells: Cells, limit: int = _ANY_DISTANCE) -> Goal | None:
        return self.flood.nearest(cells, limit) if cells else None

    def steps_to(self, things: Cells, limit: int = _ANY_DISTANCE) -> int | None:
        """How far it is to a cell beside one of these, if there is a way."""
        goal = self.nearest(beside(things), limit)
        return goal.steps if goal else None

    @property
    def flood(self) -> Flood:
        if self._flood is None or self._flood[0] != self.steps:
            with self._clock:
                self._flood = self.steps, Flood(self.cell, self._terrain(), self._clock)
        return self._flood[1]

    def _terrain(self) -> list[tuple[int, Cells]]:
        taken = sum(1 << cell for cell in self.figures) | self.garden
        walk, dig, bridge = without(self.ground, taken), self.diggable, self.bridgeable
        risky = self.risky & (walk | dig | bridge)
        safe = [(_WALK, walk), (_DIG, dig), (_BRIDGE, bridge)]
        return [(cost, without(cells, risky)) for cost, cells in safe] + [(_RISK, risky)]

    def sources(self, item: str) -> Cells:
        """Where the bot knows of this item and can take it. The walls of plants are left alone."""
        material, tool = SOURCES[item]
        if tool and not self.inventory[tool]:
            return 0
        cells = self.cells[material]
        return without(cells, beside(self.garden)) if self.plants else cells

    @property
    def diggable(self) -> Cells:
        cells = 0
        for material, tool in SOURCES.values():
            if not tool or self.inventory[tool]:
                cells |= self.cells[material]
        return without(cells, beside(self.garden))

    @property
    def bridgeable(self) -> Cells:
        if self.inventory["stone"] and self.inventory["wood_pickaxe"]:
            return without(self.cells["water"], beside(self.garden))
        return 0

    @property
    def risky(self) -> Cells:
        """Cells that a zombie can soon strike, or that lie open to a skeleton."""
        cells = 0
        if zombies := self.sightings["zombie"]:
            cells |= beside(within(zombies, 1, self.ground))
        if skeletons := self.sightings["skeleton"]:
            cells |= beside(within(skeletons, 3, self.ground | self.cells["water"]))
        return cells
