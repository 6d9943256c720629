"""What the bot has seen: the map so far, its own place on it, and the creatures it has met."""

from collections import deque
from collections.abc import Callable, Mapping
from typing import Any, Generic, TypeVar

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DOWN, RIGHT, Cell, Cells, Direction, without
from jevplayer_fsm.worlds.crafter.plots import Plot
from jevplayer_fsm.worlds.crafter.rules import (
    ACHIEVEMENTS,
    ACTIVE_RANGE,
    DAY_STEPS,
    DAYBREAK,
    MAP_SIZE,
    MATERIALS,
    NIGHTFALL,
    RIPENING_STEPS,
    VIEW_HEIGHT,
    VIEW_WIDTH,
    VITALS,
    WALKABLE,
)
from jevplayer_fsm.worlds.crafter.sight import Sight

T = TypeVar("T")

MOVES = {direction: f"move_{name}" for direction, name in grid.DIRECTIONS.items()}
_HEADINGS = {key: direction for direction, key in MOVES.items()}
_ARROWS = {f"arrow-{name}": direction for direction, name in grid.DIRECTIONS.items()}
_SPELL_STEPS, _SPELLS = 75, 8


class per_step(Generic[T]):
    """A property that is worked out at most once a step, and is then a plain attribute."""

    def __init__(self, method: Callable[[Any], T]) -> None:
        self._method = method

    def __get__(self, memory: "Memory", _: object) -> T:
        name = self._method.__name__
        value = memory.__dict__[name] = self._method(memory)
        memory.derived.append(name)
        return value


class Memory:
    def __init__(self, sight: Sight) -> None:
        self.steps = 0
        self.cell = grid.cell_at(MAP_SIZE // 2, MAP_SIZE // 2)
        self.cells: dict[str, Cells] = dict.fromkeys(MATERIALS, 0)
        """Where each material was last seen."""
        self.cells["unseen"] = grid.MAP
        self.cells["edge"] = without((1 << grid.CELL_COUNT) - 1, grid.MAP)
        self._tiles = bytearray(grid.CELL_COUNT)
        for x in range(MAP_SIZE):
            top = grid.cell_at(x, 0)
            self._tiles[top : top + MAP_SIZE] = [MATERIALS.index("unseen")] * MAP_SIZE
        self.sightings: dict[str, Cells] = {"cow": 0, "skeleton": 0, "zombie": 0}
        """Where creatures were last seen. Zombies count only while they are in view."""
        self.plants: dict[Cell, int] = {}
        """For each of the bot's plants, the steps that it still has to grow."""
        self.home: Plot | None = None
        self.bad_plots: Cells = 0
        """Where a home could not be finished."""
        self.viewed: deque[Cells] = deque([0] * _SPELLS, maxlen=_SPELLS)
        """What was in view in each of the last few spells of time, the present one first."""
        self.figures: dict[Cell, str] = {}
        """Everything in view that stands on a cell."""
        self.achieved: frozenset[str] = frozenset()
        self.goal = ACHIEVEMENTS[0]
        self.belongings: dict[str, int] = {}
        self.view: Cells = 0
        self.derived: list[str] = []
        """The `per_step` properties that have been worked out in this step."""
        self.sight = sight
        self._take_in(sight, moved=True)

    def update(self, key: str, sight: Sight) -> None:
        """Take in what one step has brought."""
        self.steps += 1
        start = self.cell
        if self.steps % _SPELL_STEPS == 0:
            self.viewed.appendleft(0)
        # The game never says where the bot is. It moves first, so it can count its own steps.
        heading = _HEADINGS.get(key)
        if heading and (not self.sight.asleep or self.times_done("wake_up") < _wakings(sight)):
            target = self.cell + heading
            if self.is_free(target) or (self.material(target) == "lava" and self.is_empty(target)):
                self.cell = target
        for plant, steps in self.plants.items():
            if steps > 1 and grid.distance(plant, self.cell) <= ACTIVE_RANGE:
                self.plants[plant] = steps - 1
        self._take_in(sight, moved=self.cell != start)

    def _take_in(self, sight: Sight, *, moved: bool) -> None:
        earlier = self.sight
        if sight.achievements != earlier.achievements:  # items change only with these
            self.achieved = frozenset(name for name, times in sight.achievements.items() if times)
            self.goal = next(
                (name for name in ACHIEVEMENTS if name not in self.achieved), "survive"
            )
            self.belongings = {
                item: count
                for item, count in sight.inventory.items()
                if count and item not in VITALS
            }
        self.sight = sight
        self.inventory = sight.inventory
        self.facing: Direction = sight.facing[0] * RIGHT + sight.facing[1] * DOWN
        if moved or not self.viewed[0]:
            self.view = grid.view_from(self.cell)
            self.viewed[0] |= self.view
        if moved or sight.tiles != earlier.tiles:
            self._note_tiles(sight.tiles)
        if moved or sight.figures != earlier.figures:
            self._note_figures(sight)
        while self.derived:
            del self.__dict__[self.derived.pop()]
        self.hour = max(self.steps - DAYBREAK, 0) % DAY_STEPS
        """Steps since this day began."""
        self.is_night = self.hour >= NIGHTFALL

    def _note_tiles(self, tiles: bytes) -> None:
        known, top = self._tiles, self.cell + grid.VIEW_CORNER
        for start in range(0, VIEW_WIDTH * VIEW_HEIGHT, VIEW_HEIGHT):
            column = tiles[start : start + VIEW_HEIGHT]
            if not known.startswith(column, top):
                for cell, tile in enumerate(column, top):
                    if known[cell] != tile:
                        bit = 1 << cell
                        self.cells[MATERIALS[known[cell]]] ^= bit
                        self.cells[MATERIALS[tile]] |= bit
                        known[cell] = tile
            top += RIGHT

    def _note_figures(self, sight: Sight) -> None:
        sightings = self.sightings
        earlier, watched = sightings.copy(), self.figures
        sightings.update(cow=0, skeleton=0, zombie=0)
        self.figures = {}
        self.arrows: dict[Cell, Direction] = {}
        for look, right, down in sight.figures:
            cell = self.cell + right * RIGHT + down * DOWN
            self.figures[cell] = look
            if look in sightings:
                sightings[look] |= 1 << cell
            elif look in _ARROWS:
                self.arrows[cell] = heading = _ARROWS[look]
                # One that flies into view gives its archer away.
                sightings["skeleton"] |= without(1 << cell - heading, self.view) & grid.MAP
            elif look == "plant-ripe":
                self.plants[cell] = 0
            elif not self.plants.get(cell):
                self.plants[cell] = RIPENING_STEPS
        for creature in ("cow", "skeleton"):
            if cells := earlier[creature]:
                sightings[creature] |= without(cells, self.view) | self._strays(creature, watched)
        for plant in list(self.plants):
            if not self.figures.get(plant, "").startswith("plant") and grid.has(self.view, plant):
                del self.plants[plant]

    def _strays(self, creature: str, watched: Mapping[Cell, str]) -> Cells:
        """Where those must be that have just stepped out of view."""
        strays = 0
        for cell, look in watched.items():
            if look == creature and self.figures.get(cell) != creature:
                near = grid.beside(1 << cell)
                if grid.has(self.view, cell) and not near & self.sightings[creature]:
                    strays |= without(near & grid.MAP, self.view)
        return strays

    def material(self, cell: Cell) -> str:
        return MATERIALS[self._tiles[cell]]

    @property
    def is_at_home(self) -> bool:
        return bool(self.home and grid.has(self.home.floor, self.cell))

    def is_empty(self, cell: Cell) -> bool:
        return cell not in self.figures

    def is_free(self, cell: Cell) -> bool:
        return cell not in self.figures and MATERIALS[self._tiles[cell]] in WALKABLE

    def times_done(self, achievement: str) -> int:
        """How many times the bot has done this."""
        return self.sight.achievements[achievement]

    def in_view(self, creature: str) -> Cells:
        return self.sightings[creature] & self.view

    @per_step
    def ground(self) -> Cells:
        return self.cells["grass"] | self.cells["path"] | self.cells["sand"]

    @per_step
    def room(self) -> Cells:
        """The ground within three steps, which is all the floor of any shelter or home."""
        return grid.within(1 << self.cell, 3, self.ground)

    @per_step
    def garden(self) -> Cells:
        return sum(1 << plant for plant in self.plants)

    @per_step
    def occupied(self) -> Cells:
        return sum(1 << cell for cell in self.figures) | self.garden


def _wakings(sight: Sight) -> int:
    return sight.achievements["wake_up"]
