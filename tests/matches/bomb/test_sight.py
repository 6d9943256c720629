import random
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageDraw

from jevplayer_fsm import Settings
from jevplayer_fsm.matches.bomb.frames import Frames
from jevplayer_fsm.matches.bomb.regions import MAX_REGIONS, find_regions
from jevplayer_fsm.matches.bomb.sight import look, png
from tests.matches.bomb.game import WiresGame, encode_frames

RED, GREEN, BLUE, YELLOW = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 0)


def mask_of(*boxes, size=(100, 100)):
    """Each box is a colour, then left, top, right and bottom, all inclusive."""
    mask = Image.new("RGB", size)
    for colour, *corners in boxes:
        ImageDraw.Draw(mask).rectangle(corners, colour)
    return mask


def points(mask, crossing=False):
    regions = find_regions(mask, crossing=crossing)
    return {letter: (region.x, region.y) for letter, region in regions.items()}


def sight_of(frames, mask, module=None, **settings):
    settings = {"image_width": frames[0].width, "image_height": frames[0].height} | settings
    return look(Frames(memoryview(encode_frames(frames, mask))), module, Settings(**settings))


def shown(sight):
    return [Image.open(BytesIO(each)) for each in sight.shown]


def test_letters_go_by_rows_that_overlap_by_half():
    mask = mask_of(
        (RED, 60, 10, 69, 19),
        (GREEN, 10, 15, 19, 24),  # half of it is level with the red one
        (BLUE, 60, 50, 69, 59),
        (YELLOW, 10, 56, 19, 65),  # and less than half of this with the blue one
    )

    assert points(mask) == {
        "A": (14.5, 19.5),
        "B": (64.5, 14.5),
        "C": (64.5, 54.5),
        "D": (14.5, 60.5),
    }


def test_a_fading_edge_belongs_to_its_region():
    assert points(mask_of((RED, 0, 0, 9, 9), ((60, 0, 0), 10, 0, 19, 9))) == {"A": (9.5, 4.5)}


def test_ten_pixels_are_a_speck_and_eleven_a_region():
    assert points(mask_of((RED, 0, 0, 9, 0), (BLUE, 0, 50, 10, 50))) == {"A": (5, 50)}


def test_crossing_wires_are_clicked_and_lettered_near_their_left_ends():
    mask = mask_of()
    ImageDraw.Draw(mask).line([(20, 80), (79, 0)], BLUE, 3)
    ImageDraw.Draw(mask).line([(20, 30), (79, 95)], RED, 3)

    found = points(mask, crossing=True)

    assert [mask.getpixel((int(x), int(y))) for x, y in found.values()] == [RED, BLUE]
    assert [x for x, _ in found.values()] == pytest.approx([30, 30], abs=1)


def test_letters_go_on_past_z_up_to_a_limit():
    boxes = [((255, 2 * n, 0), 0, 4 * n, 9, 4 * n + 2) for n in range(MAX_REGIONS + 20)]

    letters = list(points(mask_of(*boxes, size=(10, 500))))

    assert letters[24:28] == ["Y", "Z", "AA", "AB"]
    assert len(letters) == MAX_REGIONS


def test_a_mark_is_a_share_of_the_frame_whatever_the_size_shown():
    mask = mask_of((RED, 4, 4, 15, 15), (BLUE, 30, 18, 41, 29), size=(48, 36))

    sight = sight_of([mask], mask, image_width=640, image_height=480)

    assert sight.marks["B"] == (35.5 / 48, 23.5 / 36)
    assert shown(sight)[0].size == (640, 480)


def test_marks_leave_a_wire_its_colour():
    frame, mask = WiresGame(size=(640, 480)).draw(is_zoomed=True)

    (marked,) = shown(sight_of([frame], mask, "Wires"))

    on_wires = np.asarray(mask).max(axis=2) == 255
    change = np.abs(np.asarray(marked).astype(int) - np.asarray(frame))
    assert change[on_wires].max() <= 1
    assert change.any()


def test_no_letter_covers_the_passwords_display():
    frame, submit = Image.new("RGB", (100, 100), "green"), (YELLOW, 30, 68, 70, 76)
    mask = mask_of((RED, 45, 20, 55, 25), (BLUE, 45, 60, 55, 65), submit)

    (marked,) = shown(sight_of([frame], mask, "Password"))

    display = 0, 28, 100, 58
    assert marked.crop(display).tobytes() == frame.crop(display).tobytes()


@pytest.mark.parametrize(
    ("module", "count"), [("Simon", 16), ("Morse", 16), ("Wires", 1), (None, 1)]
)
def test_a_blinking_module_gets_several_frames_and_only_the_last_has_marks(module, count):
    frames = [Image.new("RGB", (100, 100), (n, n, n)) for n in range(18)]

    *earlier, last = shown(sight_of(frames, mask_of((RED, 40, 40, 60, 60)), module))

    assert [each.tobytes() for each in earlier] == [each.tobytes() for each in frames[-count:-1]]
    assert last.getpixel((0, 0)) == (17, 17, 17)
    assert last.tobytes() != frames[-1].tobytes()


@pytest.mark.parametrize(
    ("mask", "method"),
    [
        (None, "set-of-marks"),
        (mask_of(), "set-of-marks"),
        (mask_of((RED, 40, 40, 60, 60)), "coordinates"),
    ],
    ids=["no mask", "an empty mask", "coordinates"],
)
def test_without_marks_the_frame_is_shown_as_it_is(mask, method):
    frame = Image.new("RGB", (100, 100), "teal")

    sight = sight_of([frame], mask, interaction_location_method=method)

    assert sight.marks == {}
    assert shown(sight)[0].tobytes() == frame.tobytes()


@pytest.mark.parametrize("size", [(1, 1), (7, 300), (300, 7)])
def test_pillow_reads_our_png_back_unchanged(size):
    image = Image.frombytes("RGB", size, random.Random(5).randbytes(size[0] * size[1] * 3))

    Image.open(BytesIO(png(image))).verify()
    assert Image.open(BytesIO(png(image))).tobytes() == image.tobytes()


def test_any_mask_gives_marks_within_the_picture():
    chance = random.Random(3)
    modules = [None, "Keypad", "Memory", "Password", "Wires", "Venn", "WireSequence"]
    marks = []
    for _ in range(150):
        size = chance.randint(1, 60), chance.randint(1, 60)
        corners = [(chance.randint(-9, 40), chance.randint(-9, 40)) for _ in range(8)]
        boxes = [(tuple(chance.randbytes(3)), x, y, x + 20, y + 5) for x, y in corners]
        mask = mask_of(*boxes, size=size)
        marks += sight_of([mask], mask, chance.choice(modules)).marks.values()
    assert len(marks) > 200
    assert all(0 <= share < 1 for mark in marks for share in mark)
