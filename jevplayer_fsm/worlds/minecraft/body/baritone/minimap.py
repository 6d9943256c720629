"""The ground that the bot has seen, as a map from above."""

import math

from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import AIR, Terrain
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Map

_RADIUS = 16
_MOST_COLUMNS = 60_000
_LAND_TICKS = 60


class Minimap:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._ground: dict[tuple[int, int], tuple[int, str]] = {}
        """The level and the name last seen in each column."""
        self._land_seen_at = [-math.inf] * 8

    def draw(self, cell: Cell, name: str, eye_level: float) -> None:
        """Keep the highest block seen in a column, leaving out what hangs overhead."""
        x, y, z = cell
        if y > eye_level:
            return
        level, _ = self._ground.get((x, z), (y, ""))
        if y >= level or level > eye_level + 1 or self._terrain.kind(x, level, z) == AIR:
            self._ground[x, z] = y, name

    def note_land(self, dx: float, dz: float, tick: int) -> None:
        self._land_seen_at[round(math.atan2(dz, dx) * 4 / math.pi) % 8] = tick

    def around(self, feet: Cell, tick: int) -> Map:
        if len(self._ground) > _MOST_COLUMNS:
            self._ground.clear()
        palette = {"": "0"}

        def letter(x: int, z: int) -> str:
            level, name = self._ground.get((x, z), (0, ""))
            name = name if level - feet[1] <= 8 else ""
            return palette.get(name) or palette.setdefault(name, chr(48 + len(palette)))

        offsets = range(-_RADIUS, _RADIUS + 1)
        rows = ["".join([letter(feet[0] + dx, feet[2] + dz) for dx in offsets]) for dz in offsets]
        land = tuple(tick - seen_at < _LAND_TICKS for seen_at in self._land_seen_at)
        return Map(tuple(palette), tuple(rows), land)
