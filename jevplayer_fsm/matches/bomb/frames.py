"""The game's reply to `get_frames`: raw frames and a mask, as one JSON string in base64.

The reply can be 21 MB, and most passes need two of its 17 images. Base64 can be entered at any
fourth character, so each image is decoded only when it is asked for. No step then holds the
interpreter for more than a few milliseconds.
"""

import binascii
import struct

from PIL import Image
from pybase64 import b64decode

from jevplayer_fsm.errors import WorldError

MAX_SIDE = 4096

_HEADER = struct.Struct("<?III")


class Frames:
    """Raises `WorldError` for a reply that is not what its header says."""

    def __init__(self, reply: memoryview) -> None:
        self._text = reply[1:-1] if bytes(reply[:1]) == b'"' else reply
        self._has_mask, self.count, height, width = _HEADER.unpack(self._decode(0, _HEADER.size))
        self.size = width, height
        if not (self.count and 0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise _malformed(f"it announces {self.count} frames of {width} by {height} pixels")
        self._image_bytes = width * height * 3
        expected = _characters(self._start_of(self.count + self._has_mask))
        if len(self._text) != expected:
            raise _malformed(f"it has {len(self._text)} characters where {expected} are due")

    def newest(self, count: int) -> list[Image.Image]:
        """Oldest first."""
        return [self._image(index) for index in range(self.count)[-count:]]

    def mask(self) -> Image.Image | None:
        return self._image(self.count) if self._has_mask else None

    def _start_of(self, index: int) -> int:
        return int(_HEADER.size + index * self._image_bytes)

    def _image(self, index: int) -> Image.Image:
        pixels = self._decode(self._start_of(index), self._start_of(index + 1))
        bottom_row_first = -1
        return Image.frombytes("RGB", self.size, pixels, "raw", "RGB", 0, bottom_row_first)

    def _decode(self, start: int, stop: int) -> bytes:
        groups_before, skipped = divmod(start, 3)
        text = self._text[groups_before * 4 : _characters(stop)]
        try:
            data = b64decode(text, validate=True)[skipped : skipped + stop - start]
        except binascii.Error:
            raise _malformed("it is not base64") from None
        if len(data) < stop - start:
            raise _malformed("it is cut short")
        return data


def _characters(byte_count: int) -> int:
    return -(-byte_count // 3) * 4


def _malformed(problem: str) -> WorldError:
    return WorldError(f"The game's frames cannot be read: {problem}.")
