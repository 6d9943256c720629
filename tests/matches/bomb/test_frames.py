import base64
import random
import struct

import pytest
from PIL import Image

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.matches.bomb.frames import Frames
from jevplayer_fsm.matches.bomb.sight import look
from tests.matches.bomb.game import encode_frames


def read(reply):
    frames = Frames(memoryview(reply))
    return frames.newest(16), frames.mask()


def reply_of(has_mask, count, height, width, pixels=b""):
    return b'"%s"' % base64.b64encode(struct.pack("<BIII", has_mask, count, height, width) + pixels)


def noise(chance, most_frames=4):
    """Some frames of one small size, and perhaps a mask."""
    size = chance.randint(1, 9), chance.randint(1, 9)
    mask, *frames = (
        Image.frombytes("RGB", size, chance.randbytes(size[0] * size[1] * 3))
        for _ in range(1 + chance.randint(1, most_frames))
    )
    return frames, chance.choice([mask, None])


def test_the_bottom_row_comes_first_and_the_mask_last():
    (frame,), mask = read(reply_of(1, 1, 2, 1, bytes(range(12))))

    assert frame.size == (1, 2)
    assert frame.tobytes() == bytes([3, 4, 5, 0, 1, 2])
    assert mask.tobytes() == bytes([9, 10, 11, 6, 7, 8])


def test_any_frames_come_back_as_they_were_sent():
    chance = random.Random(1)
    for _ in range(200):
        frames, mask = noise(chance, most_frames=20)
        assert read(b'"%s"' % encode_frames(frames, mask)) == (frames[-16:], mask)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (b"", "cut short"),
        (b'""', "cut short"),
        (b"null", "cut short"),
        (b'{"frames": [1, 2, 3, 4, 5]}', "not base64"),
        (reply_of(0, 0, 4, 4), "0 frames"),
        (reply_of(0, 1, 0, 4), "4 by 0"),
        (reply_of(0, 1, 2**31, 2**31), "2147483648 by"),
        (reply_of(0, 2**32 - 1, 4096, 4096), "characters where"),
        (reply_of(1, 1, 2, 2, bytes(12)), "characters where"),
    ],
)
def test_a_reply_that_is_not_what_its_header_says_is_refused(reply, cause):
    with pytest.raises(WorldError, match=cause):
        read(reply)


def test_a_damaged_reply_gives_a_picture_or_a_world_error():
    chance, settings = random.Random(2), Settings(image_width=64, image_height=64)
    pictures = refusals = 0
    for _ in range(1500):
        reply = bytearray(b'"%s"' % encode_frames(*noise(chance)))
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(chance.choice([20, len(reply) + 1]))
            length = chance.choice([0, 1, 1, 1, 4])
            junk = bytes(chance.choices(b'AAAAQg/+=="\\\n\xff', k=length))
            reply[at : at + chance.choice([length, length, length, 1, 1000])] = junk
        try:
            sight = look(Frames(memoryview(reply)), chance.choice([None, "Simon"]), settings)
        except WorldError:
            refusals += 1
        else:
            pictures += bool(sight.pictures)
    assert min(pictures, refusals) > 50
