"""Finds the clickable things in the game's mask, and letters them in reading order."""

from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SPECK_PIXELS = 10
MAX_REGIONS = 100


class Region(NamedTuple):
    rows: NDArray[np.intp]
    columns: NDArray[np.intp]
    """With `rows`, its pixels, from the top."""
    x: float
    y: float
    """The pixel that a click goes to."""

    @property
    def top(self) -> int:
        return int(self.rows[0])

    @property
    def bottom(self) -> int:
        return int(self.rows[-1]) + 1

    def shares_row_with(self, other: "Region") -> bool:
        overlap = min(self.bottom, other.bottom) - max(self.top, other.top)
        return 2 * overlap >= min(self.bottom - self.top, other.bottom - other.top)


def find_regions(mask: Image.Image, *, crossing: bool) -> dict[str, Region]:
    """`crossing` is for wires that cross, whose middles may lie under one another."""
    groups = _pixels_by_colour(np.asarray(mask))
    if crossing:
        regions = sorted((_near_left_end(*group) for group in groups), key=lambda each: each.y)
    else:
        regions = _in_reading_order([_at_centre(*group) for group in groups])
    return {_letters(index): region for index, region in enumerate(regions)}


def _pixels_by_colour(mask: NDArray[np.uint8]) -> list[tuple[NDArray[np.intp], NDArray[np.intp]]]:
    red, green, blue = planes = mask.reshape(-1, 3).T
    lit = np.flatnonzero((red != green) | (green != blue))
    channels = np.array([plane[lit] for plane in planes], dtype=np.float32)
    # An edge fades to black. Stretching its channels gives it back the colour of its region.
    channels -= channels.min(axis=0)
    stretched = (channels / channels.max(axis=0) * 255).astype(np.int32)
    colours = stretched[0] << 16 | stretched[1] << 8 | stretched[2]
    found, sizes = np.unique(colours, return_counts=True)
    largest = np.argsort(-sizes, kind="stable")[:MAX_REGIONS]
    kept = found[largest[sizes[largest] > SPECK_PIXELS]]
    return [np.divmod(lit[colours == colour], mask.shape[1]) for colour in kept]


def _at_centre(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Region:
    return Region(rows, columns, float(columns.mean()), float(rows.mean()))


def _near_left_end(rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Region:
    span = np.unique(columns)
    x = span[len(span) // 6]
    return Region(rows, columns, float(x), float(np.median(rows[columns == x])))


def _in_reading_order(regions: list[Region]) -> list[Region]:
    lines: list[list[Region]] = []
    for region in sorted(regions, key=lambda each: each.y):
        line = next((line for line in lines if any(map(region.shares_row_with, line))), None)
        if line is None:
            lines.append([region])
        else:
            line.append(region)
    lines.sort(key=lambda line: sum(each.y for each in line) / len(line))
    return [region for line in lines for region in sorted(line, key=lambda each: each.x)]


def _letters(index: int) -> str:
    """A to Z, then AA."""
    rounds, letter = divmod(index, len(ascii_uppercase))
    return (_letters(rounds - 1) if rounds else "") + ascii_uppercase[letter]
