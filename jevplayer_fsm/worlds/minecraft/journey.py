"""Where the bot has been in this match, for the map beside the 3D view."""

import math
from secrets import token_hex

from msgspec import Struct

from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import view
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Map
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.game import OVERWORLD
from jevplayer_fsm.worlds.minecraft.manners import between
from jevplayer_fsm.worlds.minecraft.skills.travel import PORTAL_BLOCK

MOST_STEPS = 20_000
"""Past this many, the older half of the trail is dropped."""

_STRIDE = 4
_LEAP = 24  # a respawn or a teleport, which is drawn as no line
_GROUND_SPACING = 8
_STEPS_AT_ONCE = 300
_GROUNDS_AT_ONCE = 20


class _Step(Struct, frozen=True):
    dimension: str
    cell: Cell
    is_underground: bool
    is_leap: bool
    ground: Map | None


class Journey:
    def __init__(self, bot: Bot, settings: Settings) -> None:
        self._bot = bot
        self._boxes = [between(box[:3], box[3:]) for box in settings.protected_boxes]
        self._epoch = token_hex(4)
        self._map_centre = bot.feet
        self._steps: list[_Step] = []
        self._mapped: set[tuple[str, int, int]] = set()
        self._deaths: list[tuple[str, Cell, str]] = []

    @property
    def _is_underground(self) -> bool:
        return self._bot.is_in_overworld and self._bot.senses.cover > 3

    def update(self) -> None:
        """With each new map, so that it is centred on the bot."""
        bot, last = self._bot, self._steps[-1] if self._steps else None
        dimension, (x, _, z) = bot.senses.dimension, bot.feet
        self._map_centre = bot.feet
        gap = math.dist(last.cell, bot.feet) if last and last.dimension == dimension else math.inf
        if gap < _STRIDE:
            return
        square, ground = (dimension, x // _GROUND_SPACING, z // _GROUND_SPACING), None
        if not self._is_underground and gap < _LEAP and square not in self._mapped:
            self._mapped.add(square)
            ground = bot.map
        self._steps.append(_Step(dimension, bot.feet, self._is_underground, gap >= _LEAP, ground))
        if len(self._steps) > MOST_STEPS:
            self._epoch, self._steps = token_hex(4), self._steps[MOST_STEPS // 2 :]
            self._mapped.clear()

    def note_death(self, cause: str) -> None:
        self._deaths = [*self._deaths[-99:], (self._bot.senses.dimension, self._bot.feet, cause)]

    def since(self, version: int) -> dict[str, object]:
        """The steps that the page lacks, and the places of the dimension that the bot is in."""
        bot, memory, dimension = self._bot, self._bot.memory, self._bot.senses.dimension
        steps, grounds = [], 0
        for step in self._steps[version : version + _STEPS_AT_ONCE]:
            rows = view.letters(step.ground) if step.ground else None
            steps.append([step.dimension, step.cell, step.is_underground, step.is_leap, rows])
            if (grounds := grounds + bool(rows)) == _GROUNDS_AT_ONCE:
                break
        return {
            "epoch": self._epoch,
            "version": version + len(steps),
            "steps": steps,
            "colours": {letter: tile.colour for letter, tile in view.LEGEND.items()},
            "dimension": dimension,
            "bot": bot.feet,
            "map_centre": self._map_centre,
            "around": view.letters(bot.map),
            "is_underground": self._is_underground,
            "home": memory.home or memory.shelter,
            "portals": [cell for _, cell in memory.blocks(PORTAL_BLOCK, bot.tick)],
            "deaths": [(cell, cause) for place, cell, cause in self._deaths if place == dimension],
            "protected": memory.protected + self._boxes * (dimension == OVERWORLD),
        }
