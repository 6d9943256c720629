"""What the Defuser sees in one pass. All of it is work for a thread."""

import struct
from collections.abc import Mapping, Sequence

import numpy as np
from isal.isal_zlib import compress, crc32
from msgspec import Struct
from PIL import Image

from jevplayer_fsm.matches.bomb.experiment import MAX_FRAMES
from jevplayer_fsm.matches.bomb.frames import Frames
from jevplayer_fsm.matches.bomb.marks import draw_marks
from jevplayer_fsm.matches.bomb.regions import find_regions
from jevplayer_fsm.protocols.chat import Picture
from jevplayer_fsm.settings import Settings

_BLINKING_MODULES = ("Simon", "Morse")
_CROSSING_WIRES = "WireSequence"

_PNG_SIGNATURE = b"\x89PNG\r\n\x1a\n"
_PLAIN_8_BIT_RGB = bytes([8, 2, 0, 0, 0])
_LESS_ROW_ABOVE = 2


class MarkedView(Struct, frozen=True, kw_only=True):
    shown: Sequence[bytes]
    """PNGs, oldest first. The last has the marks."""
    pictures: Sequence[Picture]
    """The same, for the model."""
    marks: Mapping[str, tuple[float, float]]
    """Where each letter leads: from 0 to 1, across and down."""
    unmarked: Image.Image
    mask: Image.Image | None


def look(frames: Frames, module_in_focus: str | None, settings: Settings) -> MarkedView:
    *earlier, last = frames.newest(MAX_FRAMES if module_in_focus in _BLINKING_MODULES else 1)
    mask, marked, regions = frames.mask(), last, {}
    if mask and settings.interaction_location_method == "set-of-marks":
        regions = find_regions(mask, crossing=module_in_focus == _CROSSING_WIRES)
        marked = draw_marks(last, regions, module_in_focus)
    size = settings.image_width, settings.image_height
    shown = [png(resized(image, size)) for image in (*earlier, marked)]
    return MarkedView(
        shown=shown,
        pictures=[Picture.from_png(each) for each in shown],
        marks={
            letters: (region.x / last.width, region.y / last.height)
            for letters, region in regions.items()
        },
        unmarked=resized(last, size),
        mask=mask,
    )


def resized(image: Image.Image, size: tuple[int, int]) -> Image.Image:
    return image.resize(size, Image.Resampling.LANCZOS)


def png(image: Image.Image) -> bytes:
    """Of an RGB image. Pillow tries every filter on every row, which would be most of a pass."""
    rows = np.asarray(image).reshape(image.height, -1)
    lines = np.empty((image.height, 1 + rows.shape[1]), dtype=np.uint8)
    lines[:, 0], lines[:, 1:] = _LESS_ROW_ABOVE, rows
    lines[1:, 1:] -= rows[:-1]
    chunks = (
        b"IHDR" + struct.pack(">II", *image.size) + _PLAIN_8_BIT_RGB,
        b"IDAT" + compress(lines.data),
        b"IEND",
    )
    return _PNG_SIGNATURE + b"".join(
        (len(chunk) - 4).to_bytes(4) + chunk + crc32(chunk).to_bytes(4) for chunk in chunks
    )
