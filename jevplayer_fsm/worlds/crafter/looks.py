"""How the bot's view is drawn in a terminal."""

from jevplayer_fsm.protocols.world import Tile, View
from jevplayer_fsm.worlds.crafter import grid
from jevplayer_fsm.worlds.crafter.memory import Memory
from jevplayer_fsm.worlds.crafter.rules import FULL, VIEW_HEIGHT, VIEW_WIDTH, VITALS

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


def view(memory: Memory) -> View:
    figures = {**memory.figures, memory.cell: "player-asleep" if memory.sight.asleep else "player"}
    corner = memory.cell + grid.VIEW_CORNER
    rows = [
        "".join(
            _LETTERS[figures.get(cell) or memory.material(cell)]
            for cell in range(start, start + VIEW_WIDTH * grid.RIGHT, grid.RIGHT)
        )
        for start in range(corner, corner + VIEW_HEIGHT)
    ]
    gauges = {vital: (float(memory.inventory[vital]), float(FULL)) for vital in VITALS}
    return View(
        rows=rows, gauges={**gauges, "daylight": (round(memory.sight.daylight * FULL), FULL)}
    )
