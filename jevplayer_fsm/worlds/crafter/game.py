"""The real Crafter. This is the only module that touches it, and `look` is all that it tells."""

import copy
import io
from itertools import compress
from typing import Any

import crafter
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from jevplayer_fsm.worlds.crafter.rules import MAP_SIZE, VIEW_HEIGHT, VIEW_WIDTH
from jevplayer_fsm.worlds.crafter.sight import Sight

_ACROSS, _DOWN = VIEW_WIDTH // 2, VIEW_HEIGHT // 2
_PLACES = [
    (column * VIEW_HEIGHT + row, column - _ACROSS, row - _DOWN)
    for column in range(VIEW_WIDTH)
    for row in range(VIEW_HEIGHT)
]
_SPRITE_SIZE = (16, 16)


class RepeatableEnv(crafter.Env):  # type: ignore[misc]
    """Crafter with its rules unchanged, in which a seed and the same keys give the same game."""

    def _obs(self) -> None:
        """Draw nothing: a night frame would use up the game's random numbers."""

    def _balance_chunk(self, chunk: object, objs: set[Any]) -> None:
        # Crafter picks the creature to remove from a set, whose order depends on memory addresses.
        super()._balance_chunk(chunk, sorted(objs, key=lambda creature: creature.pos.tolist()))


class Game:
    def __init__(self, seed: int) -> None:
        """Generates the world, which takes about a second."""
        self.env = RepeatableEnv(seed=seed)
        self.env.reset()
        self.over = False
        self._picture: bytes | None = None
        self._keys = {name: number for number, name in enumerate(self.env.action_names)}

    def step(self, key: str) -> None:
        self.over = self.env.step(self._keys[key])[2]
        self._picture = None

    def look(self) -> Sight:
        world, player = self.env._world, self.env._player
        x, y = player.pos.tolist()
        figures = []
        occupants = memoryview(_window(world._obj_map, x, y)).cast("I")
        for place, right, down in compress(_PLACES, occupants):
            if right or down:
                figures.append((world._objects[occupants[place]].texture, right, down))
        return Sight(
            tiles=_window(world._mat_map, x, y),
            figures=figures,
            inventory=player.inventory.copy(),
            facing=player.facing,
            asleep=player.sleeping,
            daylight=float(world.daylight),
            achievements=player.achievements.copy(),
        )

    def picture(self) -> bytes:
        """The view as Crafter draws it, without the row of items."""
        if self._picture is None:
            # The painter gets the same world with other dice, for the noise of the night.
            scene = copy.copy(self.env._world)
            scene.random = np.random.default_rng(self.env._step)
            self.env._local_view._world = scene
            pixels = self.env._local_view(self.env._player, _SPRITE_SIZE).transpose(1, 0, 2)
            png = io.BytesIO()
            Image.fromarray(pixels.astype(np.uint8)).save(png, "PNG", compress_level=1)
            self._picture = png.getvalue()
        return self._picture


def _window(layer: NDArray[Any], x: int, y: int) -> bytes:
    """The 9x7 cells around (x, y), with zeros beyond the edge of the map."""
    left, top = x - _ACROSS, y - _DOWN
    if 0 <= left <= MAP_SIZE - VIEW_WIDTH and 0 <= top <= MAP_SIZE - VIEW_HEIGHT:
        return layer[left : left + VIEW_WIDTH, top : top + VIEW_HEIGHT].tobytes()
    part = layer[max(left, 0) : left + VIEW_WIDTH, max(top, 0) : top + VIEW_HEIGHT]
    window = np.zeros((VIEW_WIDTH, VIEW_HEIGHT), layer.dtype)
    window[max(-left, 0) :, max(-top, 0) :][: part.shape[0], : part.shape[1]] = part
    return window.tobytes()
