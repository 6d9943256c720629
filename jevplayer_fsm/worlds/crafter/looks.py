"""How the bot's view is drawn in a terminal."""

from jevplayer_fsm.protocols.world import Tile, View
from jevplayer_fsm.worlds.crafter import aims
from jevplayer_fsm.worlds.crafter.memory import Memory
from jevplayer_fsm.worlds.crafter.rules import FULL, MATERIALS, VIEW_HEIGHT, VITALS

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


def view(memory: Memory) -> View:
    sight = memory.sight
    letters = bytearray(sight.tiles.translate(_TILE_LETTERS))
    player = "player-asleep" if sight.asleep else "player", 0, 0
    for look, right, down in (*sight.figures, player):
        letters[len(letters) // 2 + right * VIEW_HEIGHT + down] = ord(_LETTERS[look])
    rows = [letters[row::VIEW_HEIGHT].decode() for row in range(VIEW_HEIGHT)]
    gauges = {vital: (float(memory.inventory[vital]), float(FULL)) for vital in VITALS}
    gauges["daylight"] = round(sight.daylight * FULL), FULL
    plan = aims.plan(memory.achieved)
    return View(rows=rows, gauges=gauges, goal=plan[0], plan=plan)
