"""Crafter 1.8.3 on plain numbers: many times faster, and cheap to copy.

A seed and the same keys give the same game as the library, which a test checks step by step. The
library still generates the world, and supplies the recipes.
"""

import math
import pickle
from pathlib import Path
from random import Random

from crafter import constants

from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.game import Game
from jevplayer_fsm.worlds.crafter.grid import DOWN, LEFT, RIGHT, UP
from jevplayer_fsm.worlds.crafter.rules import (
    ACTIVE_RANGE,
    DAY_STEPS,
    FULL,
    MAP_SIZE,
    MATERIALS,
    VIEW_HEIGHT,
    VIEW_WIDTH,
)
from jevplayer_fsm.worlds.crafter.sight import Sight
from scripts.playouts.creatures import (
    GROUND,
    TILE,
    XS,
    YS,
    Chunk,
    Cow,
    Land,
    Plant,
    Skeleton,
    Thing,
    Zombie,
)

LAST_STEP = 10_000

_MOVES = {f"move_{name}": way for way, name in grid.DIRECTIONS.items()}
_FACINGS = {LEFT: (-1, 0), RIGHT: (1, 0), UP: (0, -1), DOWN: (0, 1)}
_PASSABLE = GROUND | {TILE["lava"]}
_SWORDS = ("iron_sword", 5), ("stone_sword", 3), ("wood_sword", 2)
_KILLS = {Cow: "eat_cow", Zombie: "defeat_zombie", Skeleton: "defeat_skeleton"}
_COLUMNS = [grid.VIEW_CORNER + column * RIGHT for column in range(VIEW_WIDTH)]
_IN_VIEW = {
    top + row: (column - VIEW_WIDTH // 2, row - VIEW_HEIGHT // 2)
    for column, top in enumerate(_COLUMNS)
    for row in range(VIEW_HEIGHT)
    if top + row
}


class FastGame:
    def __init__(self, game: Game) -> None:
        """Takes over a game in which no step has been made."""
        world, player = game.env._world, game.env._player
        tiles = bytearray(grid.CELL_COUNT)
        for x, column in enumerate(world._mat_map):
            tiles[grid.cell_at(x, 0) : grid.cell_at(x, MAP_SIZE)] = column.tobytes()
        # numpy and Python share the Mersenne Twister, so the same state gives the same numbers.
        dice, (_, words, place, *_) = Random(), world.random.get_state()
        dice.setstate((3, (*words.tolist(), place), None))
        self.land = land = Land(tiles, grid.cell_at(*player.pos.tolist()), dice)
        kinds = {kind.look: kind for kind in _KILLS}
        for creature in world.objects[1:]:
            land.add(kinds[creature.texture](grid.cell_at(*creature.pos.tolist())))
        land.player.health = self._last_health = player.health
        self.inventory: dict[str, int] = player.inventory.copy()
        self.achievements: dict[str, int] = player.achievements.copy()
        self.steps, self.over, self._facing = 0, False, DOWN
        self._hunger = self._thirst = self._fatigue = self._recovery = 0.0

    def look(self) -> Sight:
        land = self.land
        cell, tiles = land.player.cell, land.tiles
        seen = [thing for thing in land.nearby or land.things if thing.cell - cell in _IN_VIEW]
        seen.sort(key=_cell_of)
        return Sight(
            tiles=b"".join([tiles[cell + top : cell + top + VIEW_HEIGHT] for top in _COLUMNS]),
            figures=[(thing.look, *_IN_VIEW[thing.cell - cell]) for thing in seen],
            inventory={**self.inventory, "health": land.player.health},
            facing=_FACINGS[self._facing],
            asleep=land.asleep,
            daylight=self._daylight(),
            achievements=self.achievements,
        )

    def picture(self) -> None:
        return None

    def step(self, key: str) -> None:
        land = self.land
        self.steps += 1
        count = len(land.things)
        self._press(key)
        self._live()
        sown = land.things[count:]  # a new plant starts to grow on the next step
        for thing in self._nearby():
            if thing not in sown:
                thing.act(land)
        if self.steps % 10 == 0:
            self._stock_chunks()
            land.nearby = None
        self.over = land.player.health <= 0 or self.steps >= LAST_STEP

    def _nearby(self) -> list[Thing]:
        land = self.land
        x, y = XS[land.player.cell], YS[land.player.cell]
        land.nearby = [
            thing
            for thing in (land.things if land.nearby is None else land.nearby)
            if abs(XS[thing.cell] - x) + abs(YS[thing.cell] - y) <= ACTIVE_RANGE
        ]
        return land.nearby

    def _daylight(self) -> float:
        return 1 - abs(math.cos(math.pi * (self.steps / DAY_STEPS % 1 + 0.3))) ** 3

    def _press(self, key: str) -> None:
        land = self.land
        if land.asleep:
            if self.inventory["energy"] < FULL:
                return
            land.asleep = False
            self._achieve("wake_up")
        verb, _, name = key.partition("_")
        ahead = land.player.cell + self._facing
        if verb == "move":
            self._facing = _MOVES[key]
            if land.move(land.player, self._facing, _PASSABLE):
                land.nearby = None
            if land.tiles[land.player.cell] == TILE["lava"]:
                land.player.health = 0
        elif verb == "do":
            self._strike(land.at[ahead]) if ahead in land.at else self._collect(ahead)
        elif verb == "sleep":
            land.asleep = self.inventory["energy"] < FULL
        elif verb == "place":
            recipe = constants.place[name]
            fits = ahead not in land.at and MATERIALS[land.tiles[ahead]] in recipe["where"]
            if fits and self._pay(recipe["uses"], key):
                land.add(Plant(ahead)) if name == "plant" else land.lay(ahead, name)
        elif verb == "make":
            recipe = constants.make[name]
            if self._stations().issuperset(recipe["nearby"]) and self._pay(recipe["uses"], key):
                self._gain(name, 1)

    def _stations(self) -> set[str]:
        cell = self.land.player.cell
        if not XS[cell] or not YS[cell]:  # Crafter's slice of the map is empty there
            return set()
        return {MATERIALS[self.land.tiles[near]] for near in grid.each(grid.around(1 << cell))}

    def _strike(self, thing: Thing) -> None:
        if isinstance(thing, Plant):
            if thing.look == "plant-ripe":
                thing.grown, thing.look = 0, "plant"
                self._gain("food", 4)
                self._achieve("eat_plant")
        elif isinstance(thing, Cow | Zombie | Skeleton):
            thing.health -= next((blow for sword, blow in _SWORDS if self.inventory[sword]), 1)
            if thing.health <= 0:
                self._achieve(_KILLS[type(thing)])
                if isinstance(thing, Cow):
                    self._gain("food", 6)
                    self._hunger = 0

    def _collect(self, cell: int) -> None:
        material = MATERIALS[self.land.tiles[cell]]
        if material == "water":
            self._thirst = 0
        source = constants.collect.get(material)
        if source and all(self.inventory[tool] for tool in source["require"]):
            self.land.lay(cell, source["leaves"])
            if self.land.dice.random() <= source.get("probability", 1):
                for item, count in source["receive"].items():
                    self._gain(item, count)
                    self._achieve(f"collect_{item}")

    def _pay(self, price: dict[str, int], achievement: str) -> bool:
        if any(self.inventory[item] < count for item, count in price.items()):
            return False
        for item, count in price.items():
            self._gain(item, -count)
        self._achieve(achievement)
        return True

    def _gain(self, item: str, count: int) -> None:
        """A vital may pass its bounds until the end of the player's turn."""
        total = self.inventory[item] + count
        self.inventory[item] = total if item in ("food", "drink") else min(total, FULL)

    def _achieve(self, name: str) -> None:
        self.achievements = {**self.achievements, name: self.achievements[name] + 1}

    def _live(self) -> None:
        vitals, player, asleep = self.inventory, self.land.player, self.land.asleep
        pace = 0.5 if asleep else 1
        self._hunger += pace
        if self._hunger > 25:
            self._hunger = 0
            vitals["food"] -= 1
        self._thirst += pace
        if self._thirst > 20:
            self._thirst = 0
            vitals["drink"] -= 1
        self._fatigue = min(self._fatigue - 1, 0) if asleep else self._fatigue + 1
        if not -10 <= self._fatigue <= 30:
            vitals["energy"] += 1 if asleep else -1
            self._fatigue = 0
        thrives = vitals["food"] > 0 and vitals["drink"] > 0 and (asleep or vitals["energy"] > 0)
        self._recovery += 1 / pace if thrives else -pace
        if not -15 <= self._recovery <= 25:
            player.health = max(0, min(player.health + (1 if thrives else -1), FULL))
            self._recovery = 0
        for vital in ("food", "drink", "energy"):
            if not 0 <= vitals[vital] <= FULL:
                vitals[vital] = FULL if vitals[vital] > 0 else 0
        if player.health < self._last_health:
            self.land.asleep = False
        self._last_health = player.health

    def _stock_chunks(self) -> None:
        light, chance = self._daylight(), self.land.dice.random
        zombies, cows = int(3.5 - 3 * light), int(1.5 + light)
        for chunk in list(self.land.chunks.values()):
            things, grass = chunk.things, chunk.space[TILE["grass"]]
            count = len(things[Zombie])
            if count < zombies and grass >= 50 and chance() < 0.3:
                self._spawn(chunk, Zombie, "grass", 6)
            elif count > zombies and chance() < 0.4:
                self._despawn(things[Zombie], 0)
            count = len(things[Skeleton])
            if not count and chunk.space[TILE["path"]] >= 6 and chance() < 0.1:
                self._spawn(chunk, Skeleton, "path", 7)
            elif count > 2 and chance() < 0.1:
                self._despawn(things[Skeleton], 7)
            count = len(things[Cow])
            if not count and grass >= 30 and chance() < 0.01:
                self._spawn(chunk, Cow, "grass", 5)
            elif count > cows and chance() < 0.1:
                self._despawn(things[Cow], 5)

    def _spawn(self, chunk: Chunk, kind: type[Thing], material: str, clearance: int) -> None:
        land, tile = self.land, TILE[material]
        cells = [cell for cell in chunk.cells if land.tiles[cell] == tile]
        cell = cells[land.below(len(cells))]
        if cell not in land.at and land.distance(cell) >= clearance:
            land.add(kind(cell))

    def _despawn(self, creatures: list[Thing], clearance: int) -> None:
        creature = sorted(creatures, key=_cell_of)[self.land.below(len(creatures))]
        if self.land.distance(creature.cell) >= clearance:
            self.land.remove(creature)


def _cell_of(thing: Thing) -> int:
    return thing.cell


def new_game(seed: int, cache: Path) -> FastGame:
    """Generating a world takes as long as thousands of steps, so each is kept in `cache`."""
    file = cache / f"{seed}.pickle"
    if not file.exists():
        cache.mkdir(parents=True, exist_ok=True)
        file.write_bytes(pickle.dumps(FastGame(Game(seed))))
    game: FastGame = pickle.loads(file.read_bytes())
    return game
