"""Follows many lines of sight at once, each until its view is blocked."""

from operator import attrgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import BOTTOM, HEIGHT, SIDE, Blocks
from jevplayer_fsm.worlds.minecraft.body.messages import Point

RANGE = 48

_OPACITY = attrgetter("opacity")
_CROSSINGS = np.arange(RANGE)
_MOST_CELLS = 76  # on a ray; one along a diagonal is cut a little short


class Hit(NamedTuple):
    ray: int
    x: int
    y: int
    z: int
    id: int
    distance: float


def spread(first: int, count: int) -> NDArray[np.float64]:
    """Unit vectors. Two irrational strides cover the sphere evenly, call after call."""
    numbers = np.arange(first, first + count)
    yaw = numbers * 0.7548776662 % 1 * 2 * np.pi
    # Every other ray stays near the horizon, where far things are.
    rise = (numbers * 0.5698402910 % 1 * 2 - 1) * np.where(numbers % 2, 1, 0.25)
    flat = np.sqrt(1 - rise**2)
    return np.stack([np.cos(yaw) * flat, rise, np.sin(yaw) * flat], axis=1)


def cast(blocks: Blocks, eye: Point, ways: NDArray[np.float64]) -> list[Hit]:
    """Each loaded cell that a ray sees and that is not air, ray by ray and the nearest first."""
    origin = np.array([blocks.west, BOTTOM, blocks.north])
    start = np.array(eye) - origin
    to_edge = np.where(ways > 0, 1 - start % 1, start % 1)
    # Between two crossings of a cell's wall a ray is in one cell, so none is ever skipped.
    crossings = (to_edge[..., None] + _CROSSINGS) / np.maximum(np.abs(ways), 1e-9)[..., None]
    distances = np.sort(crossings.reshape(len(ways), -1))[:, : _MOST_CELLS + 1]
    middles = (distances[:, :-1] + distances[:, 1:]) / 2
    x, y, z = (
        np.clip(start[axis] + ways[:, axis, None] * middles, 0, size - 1).astype(np.intp)
        for axis, size in enumerate((SIDE, HEIGHT, SIDE))
    )
    ids = blocks.grid[y, z, x]
    opacity = blocks.table(_OPACITY)[ids]
    is_seen = (opacity.cumsum(axis=1) - opacity < 0.999) & (distances[:, 1:] < RANGE)
    found = np.nonzero(is_seen & (ids > blocks.air))
    cells = (axis[found] + offset for axis, offset in zip((x, y, z), origin, strict=True))
    columns = (found[0], *cells, ids[found], distances[found])
    return list(map(Hit, *(column.tolist() for column in columns)))
