"""Draws set-of-marks: an outline, a faint tint and a letter for each region."""

from collections.abc import Iterator, Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from jevplayer_fsm.worlds.bomb.regions import Region

INK = (255, 0, 255)
"""Magenta. Colours are clues on a bomb, and no module uses this one."""
TINT = 0.06
TAGS_PER_HEIGHT = 24

_Box = tuple[int, int, int, int]


def draw_marks(frame: Image.Image, regions: Mapping[str, Region]) -> Image.Image:
    owners = np.zeros((frame.height, frame.width), dtype=np.uint8)
    for number, region in enumerate(regions.values(), 1):
        owners[region.rows, region.columns] = number
    taken = owners > 0

    strength = np.where(_outlines(owners), np.uint8(255), taken * np.uint8(255 * TINT))
    marked = frame.copy()
    marked.paste(INK, mask=Image.fromarray(strength))

    side = max(frame.height // TAGS_PER_HEIGHT, 8)
    for letters, region in regions.items():
        tag = _tag(letters, side)
        left, top, right, bottom = _clearest_place(region, tag.size, taken)
        marked.paste(tag, (left, top))
        taken[top:bottom, left:right] = True
    return marked


def _outlines(owners: NDArray[np.uint8]) -> NDArray[np.bool_]:
    """The pixels just outside each region, so that a thin wire keeps all of its own colour."""
    around = np.pad(owners, 1)
    beside = np.maximum(around[1:-1, :-2], around[1:-1, 2:])
    above_or_below = np.maximum(around[:-2, 1:-1], around[2:, 1:-1])
    return np.maximum(beside, above_or_below) > owners


@cache
def _tag(letters: str, side: int) -> Image.Image:
    tag = Image.new("RGB", (side * (len(letters) + 1) // 2, side), "black")
    pen = ImageDraw.Draw(tag)
    pen.rectangle((0, 0, tag.width - 1, side - 1), outline=INK)
    font = ImageFont.load_default(side * 0.8)
    pen.text((tag.width / 2, side / 2), letters, fill="white", font=font, anchor="mm")
    return tag


def _clearest_place(region: Region, size: tuple[int, int], taken: NDArray[np.bool_]) -> _Box:
    """Where a tag touches its region, and has the least of anything else under or near it."""
    (width, height), (rows, columns) = size, taken.shape
    others = taken.copy()
    others[region.rows, region.columns] = False

    def crowding(box: _Box) -> int:
        left, top, right, bottom = box
        gap = height // 2
        near = others[max(top - gap, 0) : bottom + gap, max(left - gap, 0) : right + gap]
        return int(np.count_nonzero(taken[top:bottom, left:right]) + np.count_nonzero(near))

    corners = [
        (max(min(left, columns - width), 0), max(min(top, rows - height), 0))
        for left, top in _corners_beside(region, width, height)
    ]
    return min(((x, y, x + width, y + height) for x, y in corners), key=crowding)


def _corners_beside(region: Region, width: int, height: int) -> Iterator[tuple[int, int]]:
    """A tag's top left corner: to the left of the region, to its right, below it and above it."""
    left, right = int(region.columns.min()), int(region.columns.max())
    reach = width // 4

    def row_near(column: int) -> int:
        return int(region.rows[abs(region.columns - column) <= reach].mean()) - height // 2

    def column_near(row: int) -> int:
        return int(region.columns[abs(region.rows - row) <= reach].mean()) - width // 2

    yield left - width - 1, row_near(left)
    yield right + 2, row_near(right)
    yield column_near(region.bottom - 1), region.bottom + 1
    yield column_near(region.top), region.top - height - 1
