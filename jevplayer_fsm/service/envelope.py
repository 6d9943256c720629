"""FastStream's message format, in which GPTNT wraps all that it publishes."""

import struct
from collections.abc import Mapping
from typing import NamedTuple

import msgspec

JSON = "application/json"
TEXT = "text/plain"

_MAGIC = b"\x89BIN\r\n\x1a\n\x00\x01"  # ends with the format's version, 1
_OFFSETS = struct.Struct(">II")
_SHORT = struct.Struct(">H")
_HEADERS_AT = len(_MAGIC) + _OFFSETS.size
_MAX_HEADER_BYTES = 2**16 - 1

_encode = msgspec.json.Encoder(enc_hook=str).encode


class Envelope(NamedTuple):
    headers: Mapping[str, str]
    body: memoryview
    """A view, since a copy of a game's frames would hold up the event loop."""


class _OlderForm(msgspec.Struct):
    data: str
    headers: dict[str, object] = {}


def pack(value: object, *, correlation_id: str, reply_to: str | None = None) -> bytes:
    """Text goes as it is, `None` as an empty body, and anything else as JSON."""
    headers, body = {"correlation_id": correlation_id}, b""
    if isinstance(value, str):
        headers["content-type"], body = TEXT, value.encode(errors="replace")
    elif value is not None:
        headers["content-type"], body = JSON, _encode(value)
    if reply_to:
        headers["reply_to"] = reply_to
    fields = [text.encode()[:_MAX_HEADER_BYTES] for pair in headers.items() for text in pair]
    block = _SHORT.pack(len(headers)) + b"".join(_SHORT.pack(len(f)) + f for f in fields)
    return b"".join((_MAGIC, _OFFSETS.pack(_HEADERS_AT, _HEADERS_AT + len(block)), block, body))


def unpack(message: bytes | memoryview) -> Envelope:
    """Never raises: what is in neither of FastStream's forms is a bare body with no headers."""
    view = memoryview(message)
    try:
        return _binary(view) if view[: len(_MAGIC)] == _MAGIC else _older(view)
    except (struct.error, ValueError, RecursionError):
        return Envelope({}, view)


def _binary(message: memoryview) -> Envelope:
    position, body_at = _OFFSETS.unpack_from(message, len(_MAGIC))
    block = message[:body_at]
    (count,) = _SHORT.unpack_from(block, position)
    position += _SHORT.size
    fields = []
    for _ in range(2 * count):
        start = position + _SHORT.size
        position = start + _SHORT.unpack_from(block, position)[0]
        fields.append(str(block[start:position], "utf-8", "replace"))
    if not position <= body_at <= len(message):
        raise ValueError("the headers are cut short")
    return Envelope(dict(zip(fields[::2], fields[1::2], strict=True)), message[body_at:])


def _older(message: memoryview) -> Envelope:
    form = msgspec.json.decode(message, type=_OlderForm)
    headers = {name: value for name, value in form.headers.items() if isinstance(value, str)}
    return Envelope(headers, memoryview(form.data.encode()))
