import json
import random
from base64 import b64decode

import pytest
from faststream.redis.parser import BinaryMessageFormatV1

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.service import RemoteError
from jevplayer_fsm.service.envelope import JSON, TEXT, pack, unpack
from jevplayer_fsm.service.wire import raise_if_error, read_request
from tests.packages import ROOT

CAPTURE = ROOT.parent / "shared" / "reference" / "player-wire-frames.jsonl"
"""JSON lines, each with a frame's `payload_base64` and its `decoded` headers."""


@pytest.fixture
def captured():
    """What GPTNT's own services published, as (bytes, what they made of them)."""
    if not CAPTURE.exists():
        pytest.skip("there is no capture of GPTNT's traffic beside the repository")
    rows = map(json.loads, CAPTURE.read_text().splitlines())
    frames = [(b64decode(row["payload_base64"]), row["decoded"]) for row in rows]
    return [(frame, decoded) for frame, decoded in frames if frame.startswith(b"\x89BIN")]


def test_every_captured_frame_is_read_and_written_again_byte_for_byte(captured):
    assert len(captured) > 100
    for frame, decoded in captured:
        headers, body = unpack(frame)
        assert headers == decoded["headers"]
        kind = headers.get("content-type")
        value = json.loads(bytes(body)) if kind == JSON else str(body, "utf-8") or None
        if kind == JSON and isinstance(value, str):
            continue  # a game's frames: no player sends a JSON string
        again = pack(
            value, correlation_id=headers["correlation_id"], reply_to=headers.get("reply_to")
        )
        assert again == frame


def test_captured_errors_are_raised_with_their_status_and_reason(captured):
    raised = set()
    for frame, _ in captured:
        try:
            raise_if_error(unpack(frame).body)
        except RemoteError as error:
            raised.add((error.status_code, error.reason))
    assert raised == {
        (500, None),
        (503, None),
        (503, "scripted failure"),
        (503, "Cannot send action to the game in PostGame state"),
    }


@pytest.mark.parametrize("value", [{}, {"message": "Three wires → red"}, 0, True, "é\nb", None])
async def test_we_write_the_bytes_that_faststream_writes(value):
    theirs = await BinaryMessageFormatV1.encode(
        message=value, reply_to="back", headers=None, correlation_id="1"
    )
    their_body, their_headers = BinaryMessageFormatV1.parse(theirs)
    assert unpack(theirs) == (their_headers, their_body)

    body, headers = BinaryMessageFormatV1.parse(pack(value, correlation_id="1", reply_to="back"))
    assert headers == their_headers
    is_json = headers.get("content-type") == JSON
    assert json.loads(body) == json.loads(their_body) if is_json else body == their_body


def test_the_older_json_form_is_read():
    message = json.dumps({"data": "{}", "headers": {"reply_to": "back", "odd": 1}}).encode()
    assert unpack(message) == ({"reply_to": "back"}, b"{}")


@pytest.mark.parametrize("message", [b"", b"{}", b'{"data": 1}', b"go north", b"\xff", b"[" * 9999])
def test_anything_else_is_a_bare_body(message):
    assert unpack(message) == ({}, message)


def test_a_frame_cut_short_in_its_headers_gives_none_of_them():
    frame = pack(None, correlation_id="1", reply_to="somewhere")
    assert all(unpack(frame[:length]).headers == {} for length in range(len(frame)))


def test_a_large_body_is_not_copied():
    frame = pack("x" * 100_000, correlation_id="1")
    assert unpack(frame).body.obj is frame


def test_what_is_packed_is_unpacked():
    dice = random.Random(1)
    for _ in range(500):
        text, ident, reply_to = (
            "".join(dice.choices('a é\n\0{"𝄞', k=dice.randrange(1, 300))) for _ in range(3)
        )
        assert unpack(pack(text, correlation_id=ident, reply_to=reply_to)) == (
            {"correlation_id": ident, "content-type": TEXT, "reply_to": reply_to},
            text.encode(),
        )


def test_damaged_frames_are_read_or_refused_and_can_always_be_answered():
    dice = random.Random(2)
    whole = [
        pack({"message": "é", "list": [1.5, None]}, correlation_id="1", reply_to="back"),
        pack({"__exception__": True, "headers": {"X-Reason": "no"}}, correlation_id="1"),
        json.dumps({"data": "{}", "headers": {"reply_to": "b", "correlation_id": "1"}}).encode(),
    ]
    outcomes = set()
    for _ in range(10_000):
        frame = bytearray(dice.choice(whole))
        for _ in range(dice.randrange(1, 4)):
            at = dice.randrange(len(frame) + 1)
            junk = dice.choice([b"", b"\0", b"\xff\xff", b"\\ud800", b"[" * 50, dice.randbytes(1)])
            frame[at : at + dice.choice([0, len(junk), 1, 500])] = junk
        headers, body = unpack(bytes(frame))
        pack(True, correlation_id=headers.get("correlation_id", ""))
        try:
            raise_if_error(body)
            outcomes.add((bool(headers), type(read_request(body))))
        except (InputError, RemoteError) as error:
            outcomes.add((bool(headers), type(error)))
    assert outcomes >= {(True, dict), (True, InputError), (True, RemoteError), (False, InputError)}
