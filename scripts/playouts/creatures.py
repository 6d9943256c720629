"""What Crafter's creatures, arrows and plants do in a step.

Each draws its random numbers in the same order as the original, which is what keeps a game exact.
"""

from random import Random

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.grid import DOWN, LEFT, RIGHT, UP, Cell, Direction
from jevplayer_fsm.worlds.crafter.rules import MATERIALS, WALKABLE

TILE = {name: number for number, name in enumerate(MATERIALS)}
GROUND = frozenset(TILE[name] for name in WALKABLE)
XS, YS = zip(*map(grid.position, range(grid.CELL_COUNT)), strict=True)

_OPEN = GROUND | {TILE["water"], TILE["lava"]}
_WAYS = LEFT, RIGHT, UP, DOWN
_CHUNK = 12
_CHUNKS = [(x // _CHUNK, y // _CHUNK) for x, y in zip(XS, YS, strict=True)]


class Thing:
    """Whatever stands on a cell."""

    look = ""
    health = 0

    def __init__(self, cell: Cell) -> None:
        self.cell = cell
        self.removed = False

    def act(self, land: "Land") -> None:
        raise NotImplementedError


class Chunk:
    """A square of the map, in which Crafter keeps the number of creatures within bounds."""

    def __init__(self, cells: list[Cell], tiles: bytearray) -> None:
        self.cells = cells
        self.space = [0] * len(MATERIALS)
        for cell in cells:
            self.space[tiles[cell]] += 1
        self.things: dict[type[Thing], list[Thing]] = {
            kind: [] for kind in (Thing, Cow, Zombie, Skeleton, Arrow, Plant)
        }


class Land:
    """The map and all that is on it."""

    def __init__(self, tiles: bytearray, start: Cell, dice: Random) -> None:
        self.tiles = tiles
        self.dice = dice
        self.player = Thing(start)
        self.asleep = False
        self.things: list[Thing] = []
        self.at: dict[Cell, Thing] = {}
        self.chunks: dict[tuple[int, int], Chunk] = {}
        """In the order in which something first entered them. The rest are never stocked."""
        self.nearby: list[Thing] | None = None
        """Those that may be near enough to act, until the player moves or one comes or goes."""
        self._enter(self.player)

    def chunk(self, cell: Cell) -> Chunk:
        key = _CHUNKS[cell]
        if key not in self.chunks:
            cells = [c for c, its in enumerate(_CHUNKS) if its == key and self.tiles[c]]
            self.chunks[key] = Chunk(cells, self.tiles)
        return self.chunks[key]

    def lay(self, cell: Cell, material: str) -> None:
        if chunk := self.chunks.get(_CHUNKS[cell]):
            chunk.space[self.tiles[cell]] -= 1
            chunk.space[TILE[material]] += 1
        self.tiles[cell] = TILE[material]

    def add(self, thing: Thing) -> None:
        self.things.append(thing)
        self._enter(thing)
        self.nearby = None

    def remove(self, thing: Thing) -> None:
        self.things.remove(thing)
        self._leave(thing)
        thing.removed, self.nearby = True, None

    def move(self, thing: Thing, way: Direction, over: frozenset[int] = GROUND) -> bool:
        start, target = thing.cell, thing.cell + way
        if target in self.at or self.tiles[target] not in over:
            return False
        if thing.removed:
            return True
        if _CHUNKS[start] == _CHUNKS[target]:
            self.at[target] = self.at.pop(start)
            thing.cell = target
        else:
            self._leave(thing)
            thing.cell = target
            self._enter(thing)
        return True

    def _enter(self, thing: Thing) -> None:
        self.at[thing.cell] = thing
        self.chunk(thing.cell).things[type(thing)].append(thing)

    def _leave(self, thing: Thing) -> None:
        del self.at[thing.cell]
        self.chunk(thing.cell).things[type(thing)].remove(thing)

    def distance(self, cell: Cell) -> int:
        """From the player."""
        player = self.player.cell
        return int(abs(XS[cell] - XS[player]) + abs(YS[cell] - YS[player]))

    def toward_player(self, cell: Cell, long_axis: bool) -> Direction:
        right, down = XS[self.player.cell] - XS[cell], YS[self.player.cell] - YS[cell]
        if (abs(right) > abs(down)) == long_axis:
            return RIGHT if right > 0 else LEFT if right else 0
        return DOWN if down > 0 else UP if down else 0

    def any_way(self) -> Direction:
        return _WAYS[self.dice.getrandbits(32) & 3]

    def below(self, count: int) -> int:
        """As numpy's `randint` draws it."""
        mask = (1 << (count - 1).bit_length()) - 1
        while mask and (number := self.dice.getrandbits(32) & mask) >= count:
            pass
        return mask and number


class Cow(Thing):
    look, health = "cow", 3

    def act(self, land: Land) -> None:
        if self.health <= 0:
            land.remove(self)
        if land.dice.random() < 0.5:
            land.move(self, land.any_way())


class Zombie(Thing):
    look, health, cooldown = "zombie", 5, 0

    def act(self, land: Land) -> None:
        if self.health <= 0:
            land.remove(self)
        chance = land.dice.random
        if land.distance(self.cell) > 8:
            land.move(self, land.any_way())
            return
        chases = chance() < 0.9
        land.move(self, land.toward_player(self.cell, chance() < 0.8) if chases else land.any_way())
        if land.distance(self.cell) > 1:
            return
        if self.cooldown:
            self.cooldown -= 1
        else:
            land.player.health = max(land.player.health - (7 if land.asleep else 2), 0)
            self.cooldown = 5


class Skeleton(Thing):
    look, health, reload = "skeleton", 3, 0

    def act(self, land: Land) -> None:
        if self.health <= 0:
            land.remove(self)
        self.reload = max(self.reload - 1, 0)
        distance, chance = land.distance(self.cell), land.dice.random
        if distance <= 3 and land.move(self, -land.toward_player(self.cell, chance() < 0.6)):
            return
        if distance <= 5 and chance() < 0.5:
            way = land.toward_player(self.cell, True)
            ahead = self.cell + way
            if not self.reload and ahead not in land.at and land.tiles[ahead] in _OPEN:
                land.add(Arrow(ahead, way))
                self.reload = 4
        elif distance <= 8 and chance() < 0.3:
            land.move(self, land.toward_player(self.cell, chance() < 0.6))
        elif chance() < 0.2:
            land.move(self, land.any_way())


class Arrow(Thing):
    def __init__(self, cell: Cell, way: Direction) -> None:
        super().__init__(cell)
        self.way, self.look = way, f"arrow-{grid.DIRECTIONS[way]}"

    def act(self, land: Land) -> None:
        target = self.cell + self.way
        if land.move(self, self.way, _OPEN):
            return
        land.remove(self)
        if victim := land.at.get(target):
            victim.health = max(victim.health - 2, 0)
        elif MATERIALS[land.tiles[target]] in ("table", "furnace"):
            land.lay(target, "path")


class Plant(Thing):
    look, health, grown = "plant", 1, 0

    def act(self, land: Land) -> None:
        self.grown += 1
        if self.grown > 300:
            self.look = "plant-ripe"
        for way in _WAYS:
            if type(land.at.get(self.cell + way)) in (Zombie, Skeleton, Cow):
                self.health = 0
        if self.health <= 0:
            land.remove(self)
