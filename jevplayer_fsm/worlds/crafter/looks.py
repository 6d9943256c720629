"""How the bot's view is drawn in a terminal."""

from jevplayer_fsm.protocols.world import Tile, View
from jevplayer_fsm.worlds.crafter import aims
from jevplayer_fsm.worlds.crafter.rules import FULL, MATERIALS, VIEW_HEIGHT, VITALS
from jevplayer_fsm.worlds.crafter.sight import Sight

_GRASS, _PATH, _STONE = "#4f9a41", "#9a8468", "#6f7378"

LEGEND = {
    " ": Tile("edge", "#15171a"),
    "~": Tile("water", "#2f6fc4", "~ "),
    ".": Tile("grass", _GRASS),
    "#": Tile("stone", _STONE),
    "_": Tile("path", _PATH),
    ":": Tile("sand", "#dcc98a"),
    "T": Tile("tree", _GRASS, "🌲"),
    "!": Tile("lava", "#e2531b", "🔥"),
    "c": Tile("coal", _STONE, "⚫"),
    "i": Tile("iron", _STONE, "🟠"),
    "d": Tile("diamond", _STONE, "💎"),
    "t": Tile("table", "#8a5a2b", "🔨"),
    "f": Tile("furnace", "#3d3f42", "🔥"),
    "C": Tile("cow", _GRASS, "🐄"),
    "Z": Tile("zombie", "#8f2d2d", "🧟"),
    "S": Tile("skeleton", "#8f2d2d", "💀"),
    "p": Tile("plant", _GRASS, "🌱"),
    "P": Tile("plant-ripe", _GRASS, "🍓"),
    "{": Tile("arrow-left", _PATH, "<-"),
    "}": Tile("arrow-right", _PATH, "->"),
    "'": Tile("arrow-up", _PATH, "/\\"),
    ",": Tile("arrow-down", _PATH, "\\/"),
    "@": Tile("player", "#f2d35b", "🤖"),
    "z": Tile("player-asleep", "#39407a", "💤"),
}
_LETTERS = {tile.name: letter for letter, tile in LEGEND.items()}
_TILE_LETTERS = "".join(_LETTERS.get(name, " ") for name in MATERIALS).ljust(256).encode()
_GAUGES = [(float(level), float(FULL)) for level in range(FULL + 1)]


def view(sight: Sight, achieved: frozenset[str]) -> View:
    letters = bytearray(sight.tiles.translate(_TILE_LETTERS))
    player = "player-asleep" if sight.asleep else "player", 0, 0
    for look, right, down in (*sight.figures, player):
        letters[len(letters) // 2 + right * VIEW_HEIGHT + down] = ord(_LETTERS[look])
    columns = letters.decode()
    rows = [columns[row::VIEW_HEIGHT] for row in range(VIEW_HEIGHT)]
    gauges = {vital: _GAUGES[sight.inventory[vital]] for vital in VITALS}
    gauges["daylight"] = _GAUGES[round(sight.daylight * FULL)]
    plan = aims.plan(achieved)
    return View(rows=rows, gauges=gauges, goal=plan[0], plan=plan)
