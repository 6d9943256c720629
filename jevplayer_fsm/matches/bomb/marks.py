"""Draws set-of-marks: an outline, a faint tint and a letter for each region.

Marks must not change the puzzle. Outlines lie outside their regions, a wire keeps its colour, and
letters stand clear of the displays, lights and numbers that a module's rules ask about.
"""

import math
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from jevplayer_fsm.matches.bomb.regions import Region

INK = (255, 0, 255)
"""Magenta, which no module uses as a clue."""
TINT = 0.06
TAGS_PER_HEIGHT = 32

_LEFT, _RIGHT, _ABOVE, _BELOW = (-1, 0), (1, 0), (0, -1), (0, 1)


class _Style(NamedTuple):
    sides: tuple[tuple[int, int], ...] = (_LEFT, _RIGHT, _ABOVE, _BELOW)
    """Where a region's letter may go."""
    gap: float = 0
    """Between the two, in tags."""
    has_wires: bool = False
    dodges: bool = True
    """Whether a letter may go inwards to keep off other regions and letters."""


_STYLES = {
    "Keypad": _Style((_LEFT, _RIGHT)),
    "WhosOnFirst": _Style((_LEFT, _RIGHT)),
    "Memory": _Style((_BELOW,)),
    "Password": _Style((_ABOVE, _BELOW), dodges=False),  # inwards is the display
    "Wires": _Style((_LEFT,), has_wires=True),
    "Venn": _Style((_BELOW,), gap=1.4, has_wires=True),  # beyond the stars
    "WireSequence": _Style((_LEFT,), gap=1.4, has_wires=True),  # beyond the numbers
}


def draw_marks(
    frame: Image.Image, regions: Mapping[str, Region], module_in_focus: str | None
) -> Image.Image:
    if not regions:
        return frame
    style = _STYLES.get(module_in_focus or "", _Style())
    owners = np.zeros((frame.height, frame.width), dtype=np.uint8)
    for number, region in enumerate(regions.values(), 1):
        owners[region.rows, region.columns] = number
    marked = _outlined(frame, owners, _inks(frame, regions, style))

    taken = owners > 0
    middle = np.mean([(region.x, region.y) for region in regions.values()], axis=0).tolist()
    for letters, region in regions.items():
        tag = _tag(letters, max(frame.height // TAGS_PER_HEIGHT, 10))
        places = [_beside(region, side, tag.size, style.gap, frame.size) for side in style.sides]
        # What a module shows lies among its buttons, so the farther out the better.
        places.sort(key=lambda it: -math.dist(it.centre, middle))
        place = min(places, key=lambda it: taken[it.area].sum()) if style.dodges else places[0]
        marked.paste(tag, (place.left, place.top))
        taken[place.area] = True
    return marked


def _inks(frame: Image.Image, regions: Mapping[str, Region], style: _Style) -> list[int]:
    """A palette, by the number of the region."""
    if not style.has_wires:
        return [*INK] * (len(regions) + 1)
    pixels = np.asarray(frame)
    own = [np.median(pixels[region.rows, region.columns], axis=0) for region in regions.values()]
    return [*INK, *map(int, np.concatenate(own))]


def _outlined(frame: Image.Image, owners: NDArray[np.uint8], palette: list[int]) -> Image.Image:
    around = np.pad(owners, 1)
    beside = np.maximum(around[1:-1, :-2], around[1:-1, 2:])
    grown = np.maximum(np.maximum(around[:-2, 1:-1], around[2:, 1:-1]), np.maximum(beside, owners))
    ink = Image.fromarray(grown)
    ink.putpalette(palette)
    strength = (owners > 0) * np.uint8(255 * TINT)
    strength[grown > owners] = 255
    return Image.composite(ink.convert("RGB"), frame, Image.fromarray(strength))


@cache
def _tag(letters: str, side: int) -> Image.Image:
    tag = Image.new("RGB", (side * (len(letters) + 1) // 2, side), "black")
    pen = ImageDraw.Draw(tag)
    pen.rectangle((0, 0, tag.width - 1, side - 1), outline=INK)
    font = ImageFont.load_default(side * 0.85)
    pen.text((tag.width / 2, side / 2), letters, fill="white", font=font, anchor="mm")
    return tag


class _Place(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.top, self.top + self.height), slice(self.left, self.left + self.width)

    @property
    def centre(self) -> tuple[float, float]:
        return self.left + self.width / 2, self.top + self.height / 2


def _beside(
    region: Region, side: tuple[int, int], size: tuple[int, int], gap: float, frame: tuple[int, int]
) -> _Place:
    """A tag's place by the region's farthest pixels on that side, and within the frame."""
    (across, down), (width, height) = side, size
    reach = region.columns * across if across else region.rows * down
    end = reach >= reach.max() - height // 4
    x = region.columns[end].mean() + across * (width * (0.5 + gap) + height / 4) - width / 2
    y = region.rows[end].mean() + down * height * (0.75 + gap) - height / 2
    left, top = min(round(x), frame[0] - width), min(round(y), frame[1] - height)
    return _Place(max(left, 0), max(top, 0), width, height)
