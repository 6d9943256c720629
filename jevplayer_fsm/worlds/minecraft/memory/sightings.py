"""What the bot remembers of one dimension: blocks seen, places visited, targets that failed."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity, Point, Sighting
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from jevplayer_fsm.worlds.minecraft.memory.trail import Trail

STRETCH = 8

_MOST_PER_BLOCK = 160
_MOST_OWN = 2000
_CLIMB_WEIGHT = 3  # a block up or down takes about as long as three along
_REST_TICKS = 3600
_ANIMAL_TICKS = 1800


def effort(start: Cell | Point, end: Cell | Point) -> float:
    """The distance in blocks of level walking."""
    return math.hypot(start[0] - end[0], start[2] - end[2]) + _CLIMB_WEIGHT * abs(start[1] - end[1])


def stretch(cell: Cell) -> Cell:
    """The part of the underground that a cell lies in."""
    return cell[0] // STRETCH, cell[1] // 4, cell[2] // STRETCH


class Batch(NamedTuple):
    """What a furnace is making."""

    product: str
    amount: int
    ready_at: int


class Grave(NamedTuple):
    """Where the bot dropped its things in dying."""

    cell: Cell
    is_buried: bool
    gone_at: int
    """The tick at which dropped items vanish."""
    is_precious: bool = False
    """Whether rods or pearls lie there, which took far longer to get than any tool."""


class Memory:
    def __init__(self) -> None:
        self._blocks: dict[str, dict[Cell, None]] = defaultdict(dict)  # the latest sighting last
        self._animals: dict[int, tuple[int, Entity]] = {}
        self._resting: dict[Cell | int, int] = {}
        self.visits: Counter[tuple[int, int]] = Counter()
        """How often exploring has led to each chunk."""
        self.tunnelled: set[Cell] = set()
        """The stretches that the bot has been through, by a tunnel or a cave."""
        self.stations: dict[Cell, str] = {}
        """Tables and furnaces that the bot put down and has not picked up."""
        self.batches: dict[Cell, Batch] = {}
        """The furnaces among them that are loaded."""
        self.barren_until = 0
        """The tick before which another search for animals is not worth it."""
        self.haunt: Cell | None = None
        """Where it last met a blaze, or hunted an enderman."""
        self.own: dict[Cell, str] = {}
        """The blocks that it has placed, the latest last. Some may be gone."""
        self.protected: list[tuple[Cell, Cell]] = []
        """The boxes that owners have asked it to leave alone."""
        self.home: Cell | None = None
        """Where an owner has said that it lives."""
        self.shelter: Cell | None = None
        """The last one that the bot built."""
        self.site: Site | None = None
        """Where it is building its portal, or has built it."""
        self.site_faults = 0
        """How often in a row the work there has failed."""
        self.portal: Cell | None = None
        """The sill of the portal that it last lit or went through. It may have gone out."""
        self.spares: tuple[str, ...] = ()
        """What it has left in the chest at the site."""
        self.trophies: Counter[str] = Counter()
        """The rods and pearls that wait there, safe from a death."""
        self.trail = Trail()
        self.grave: Grave | None = None
        self.junk_heap: tuple[Cell, frozenset[str]] | None = None
        """Where things were last thrown away, and which."""
        self.torches: list[Cell] = []
        self.heading = 0.0
        """In radians from east towards south."""

    def note(self, seen: Iterable[Sighting], gone: Iterable[Sighting]) -> None:
        for name, x, y, z in gone:
            self.forget(name, (x, y, z))
        for name, x, y, z in seen:
            cells = self._blocks[name]
            cells.pop((x, y, z), None)
            cells[x, y, z] = None
            if len(cells) > _MOST_PER_BLOCK:
                del cells[next(iter(cells))]

    def has_seen(self, name: str, cell: Cell) -> bool:
        return cell in self._blocks.get(name, ())

    def landmarks(self) -> list[Sighting]:
        """The blocks seen, each kind's latest last."""
        return [(name, *cell) for name, cells in self._blocks.items() for cell in cells]

    def note_placed(self, blocks: Iterable[Sighting]) -> None:
        for name, x, y, z in blocks:
            self.own.pop((x, y, z), None)
            self.own[x, y, z] = name
            if len(self.own) > _MOST_OWN:
                del self.own[next(iter(self.own))]

    def forget(self, name: str, cell: Cell) -> None:
        self._blocks[name].pop(cell, None)
        if self.stations.get(cell) == name:
            del self.stations[cell]
            self.batches.pop(cell, None)

    def blocks(self, names: Iterable[str], now: int) -> list[tuple[str, Cell]]:
        """Where they were seen, leaving out targets that failed lately."""
        resting = self._resting
        return [
            (name, cell)
            for name in names
            for cell in self._blocks.get(name, ())
            if resting.get(cell, 0) <= now
        ]

    def nearest(
        self, names: Iterable[str], start: Point, within: float, now: int
    ) -> tuple[str, Cell] | None:
        best = None
        for name in names:
            for cell in self._blocks.get(name, ()):
                # The straight line is quicker to measure, and never longer.
                if math.dist(start, cell) > within or self.is_resting(cell, now):
                    continue
                if (way := effort(start, cell)) <= within:
                    best, within = (name, cell), way
        return best

    def note_animals(self, animals: Iterable[Entity], now: int) -> None:
        self._animals = {
            key: last for key, last in self._animals.items() if now - last[0] < _ANIMAL_TICKS
        } | {animal.id: (now, animal) for animal in animals}

    def animals(self, now: int) -> list[Entity]:
        """Each as it was last seen."""
        return [last for at, last in self._animals.values() if now - at < _ANIMAL_TICKS]

    def lose_track_of(self, animal: int) -> None:
        self._animals.pop(animal, None)

    def rest(self, target: Cell | int, now: int, ticks: int = _REST_TICKS) -> None:
        """Leave a block or an entity alone for a while."""
        self._resting = {key: until for key, until in self._resting.items() if until > now}
        self._resting[target] = now + ticks

    def rest_around(
        self,
        centre: Cell,
        blocks: float,
        now: int,
        names: Iterable[str] = (),
        ticks: int = _REST_TICKS,
    ) -> None:
        """Leave alone what was seen near there: those blocks, or all."""
        near = [
            at
            for _, at in self.blocks(names or self._blocks, now)
            if math.dist(at, centre) <= blocks
        ]
        self._resting.update(dict.fromkeys(near, now + ticks))

    def is_junk(self, drop: Entity) -> bool:
        heap = self.junk_heap
        return heap is not None and drop.name in heap[1] and math.dist(heap[0], drop.position) < 5

    def is_resting(self, target: Cell | int, now: int) -> bool:
        return self._resting.get(target, 0) > now
