"""Routes over the remembered map: on foot, through rock and trees, and over water."""

from collections.abc import Sequence
from typing import NamedTuple

from jevplayer_fsm.meter import Account
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import Cell, Cells, beside, has, within, without
from jevplayer_fsm.worlds.crafter.memory import Memory, per_step
from jevplayer_fsm.worlds.crafter.rules import (
    DAWN,
    FULL,
    SLEEP_STEPS_PER_POINT,
    SOURCES,
    VIEW_HEIGHT,
    VIEW_WIDTH,
)
from jevplayer_fsm.worlds.crafter.sight import Sight

# What it costs to enter a cell, in steps. A stone laid on water can be mined, which leaves a path.
_WALK, _DIG, _BRIDGE, _RISK = 1, 3, 5, 8
_RISK_PER_WOUND = 3
_ANY_DISTANCE = 1000
_ZOMBIE_REACH = 5
_POINT_BLANK, _BOWSHOT = 3, 5
_SKELETON_ROAMS = 3
_FIT = 6
_STOCKED = 3
_SETTING_OUT = 8
_LOOKOUTS = sum(1 << grid.cell_at(x, y) for x in range(4, 61, 4) for y in (*range(3, 60, 4), 60))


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

    def best_view(self, layers: Sequence[Cells]) -> Goal | None:
        """The lookout that brings the most of these cells into view, for the steps it takes."""
        with self._clock:
            lookouts = _LOOKOUTS & grid.overlooking(grid.union(layers))
            most = VIEW_WIDTH * VIEW_HEIGHT * len(layers)
            best, best_yield = None, 0.0
            for steps in range(1, _ANY_DISTANCE):
                if not lookouts or most <= best_yield * (steps + _SETTING_OUT):
                    break
                if steps == len(self._rings) and not self._spread():
                    break
                for cell in grid.each(self._rings[steps] & lookouts):
                    lookouts ^= 1 << cell
                    view = grid.view_from(cell)
                    seen = sum((view & layer).bit_count() for layer in layers)
                    if seen > best_yield * (steps + _SETTING_OUT):
                        best, best_yield = Goal(cell, steps), seen / (steps + _SETTING_OUT)
            return best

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
        self.searching = clock

    def nearest(self, cells: Cells, limit: int = _ANY_DISTANCE) -> Goal | None:
        return self.flood.nearest(cells, limit) if cells else None

    def steps_to(self, things: Cells, limit: int = _ANY_DISTANCE) -> int | None:
        """How far it is to a cell beside one of these, if there is a way."""
        goal = self.nearest(beside(things), limit) if things else None
        return goal.steps if goal else None

    @per_step
    def flood(self) -> Flood:
        with self.searching:
            return Flood(self.cell, self._terrain(), self.searching)

    def _terrain(self) -> list[tuple[int, Cells]]:
        walk, dig, bridge = without(self.ground, self.occupied), self.diggable, self.bridgeable
        dig |= self.cells["unseen"]  # a guess, put right when it comes into view
        if self.keeps_indoors:
            outdoors = self.outdoors
            walk, dig, bridge = (without(cells, outdoors) for cells in (walk, dig, 0))
        risky, exposed = self.risky & (walk | dig | bridge), self.exposed
        safe = [
            (_WALK, without(walk, exposed)),
            (_DIG, without(dig, exposed) | walk & exposed),
            (_BRIDGE, bridge | dig & exposed),
        ]
        risk = _RISK + _RISK_PER_WOUND * (FULL - self.inventory["health"])
        return [(cost, without(cells, risky)) for cost, cells in safe] + [(risk, risky)]

    @per_step
    def outdoors(self) -> Cells:
        """Where zombies spawn or soon get to, and the walls that keep them there."""
        return beside(
            within(self.cells["grass"] | self.sightings["zombie"], _ZOMBIE_REACH, self.ground)
        )

    @per_step
    def keeps_indoors(self) -> bool:
        """At night, no route leads out of the rock, unless the bot must eat or drink."""
        if not self.is_night:
            return False
        vitals = self.inventory
        bedtime = DAWN - (FULL - vitals["energy"]) * SLEEP_STEPS_PER_POINT
        if self.hour >= bedtime or not 1 < vitals["energy"] < FULL - 1 or vitals["health"] < _FIT:
            return False
        if min(vitals["food"], vitals["drink"]) <= _STOCKED:
            return False
        return not (
            has(grid.around(self.cells["water"]), self.cell) or has(self.outdoors, self.cell)
        )

    def sources(self, item: str) -> Cells:
        """Where the bot knows of this item and can take it. The walls of plants are left alone."""
        material, tool = SOURCES[item]
        if tool and not self.inventory[tool]:
            return 0
        cells = self.cells[material]
        if self.keeps_indoors:
            cells = without(cells, self.outdoors)
        return without(cells, self.fences) if self.plants or self.home else cells

    @per_step
    def fences(self) -> Cells:
        """What is neither dug nor bridged."""
        return beside(self.garden) | (self.home.spring | self.home.dam if self.home else 0)

    @per_step
    def diggable(self) -> Cells:
        cells = 0
        for material, tool in SOURCES.values():
            if not tool or self.inventory[tool]:
                cells |= self.cells[material]
        return without(cells, self.fences)

    @per_step
    def bridgeable(self) -> Cells:
        if self.inventory["stone"] and self.inventory["wood_pickaxe"]:
            return without(self.cells["water"], self.fences)
        return 0

    @per_step
    def risky(self) -> Cells:
        """Cells that a zombie can soon strike. A wounded bot gives it more room."""
        zombies, steps = self.sightings["zombie"], 1 if self.inventory["health"] >= _FIT else 2
        return zombies and beside(within(zombies, steps, self.ground))

    @property
    def exposed(self) -> Cells:
        """Cells that a skeleton in view can shoot at too short a range for dodging."""
        return self._lines_of_fire(self.in_view("skeleton"), _POINT_BLANK)

    @property
    def in_bowshot(self) -> Cells:
        return self._lines_of_fire(self.in_view("skeleton"), _BOWSHOT)

    @per_step
    def loopholes(self) -> Cells:
        """Water stops a zombie but not an arrow. This is the water that may soon be shot over."""
        skeletons = self.sightings["skeleton"]
        archers = skeletons and within(skeletons, _SKELETON_ROAMS, self.ground)
        return self.cells["water"] & self._lines_of_fire(archers, _BOWSHOT)

    def _lines_of_fire(self, archers: Cells, reach: int) -> Cells:
        cells = 0
        if archers:
            clear = self.ground | self.cells["water"] | self.cells["lava"] | self.cells["unseen"]
            for way in grid.DIRECTIONS:
                flight = archers
                for _ in range(reach):
                    flight = grid.before(flight, way)
                    cells |= flight
                    flight &= clear
        return cells
