"""What the Defuser sees in one pass. All of it is work for a thread."""

from collections.abc import Mapping, Sequence
from io import BytesIO

from msgspec import Struct
from PIL import Image

from jevplayer_fsm.protocols.chat import Picture
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.bomb.experiment import MAX_FRAMES
from jevplayer_fsm.worlds.bomb.frames import Frames
from jevplayer_fsm.worlds.bomb.marks import draw_marks
from jevplayer_fsm.worlds.bomb.regions import find_regions

_BLINKING_MODULES = ("Simon", "Morse")
_CROSSING_WIRES = "WireSequence"


class Sight(Struct, frozen=True, kw_only=True):
    shown: Sequence[bytes]
    """PNGs, oldest first. The last has the marks."""
    pictures: Sequence[Picture]
    """The same, for the model."""
    marks: Mapping[str, tuple[float, float]]
    """Where each letter leads: from 0 to 1, across and down."""
    unmarked: Image.Image
    mask: Image.Image | None


def look(frames: Frames, module_in_focus: str | None, settings: Settings) -> Sight:
    *earlier, last = frames.newest(MAX_FRAMES if module_in_focus in _BLINKING_MODULES else 1)
    mask, marked, regions = frames.mask(), last, {}
    if mask and settings.interaction_location_method == "set-of-marks":
        regions = find_regions(mask, crossing=module_in_focus == _CROSSING_WIRES)
        marked = draw_marks(last, regions, module_in_focus)
    size = settings.image_width, settings.image_height
    shown = [png(resized(image, size)) for image in (*earlier, marked)]
    return Sight(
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
    file = BytesIO()
    image.save(file, "PNG", compress_level=1)
    return file.getvalue()
