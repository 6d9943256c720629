"""The structs are the protocol. Its page, the sidecar and the reader must agree with them."""

import asyncio
import re
from pathlib import Path
from typing import get_args
from unittest.mock import Mock

import msgspec
import pytest

from jevplayer_fsm.worlds.minecraft.body.lines import Lines
from jevplayer_fsm.worlds.minecraft.body.messages import PROTOCOL, Capability, Chat, Message, Reason
from jevplayer_fsm.worlds.minecraft.body.requests import Request
from tests.worlds.minecraft.body import declarations

PAGE = (Path(__file__).parents[4] / "docs" / "minecraft-body.md").read_text()


def test_the_sidecars_types_are_up_to_date():
    assert declarations.FILE.read_text() == declarations.declarations(), "run scripts/body-types"


def test_the_page_has_a_row_for_everything_that_crosses_the_line():
    rows = " ".join(re.findall(r"^\| (.*?) \|", PAGE, re.MULTILINE))
    tags = [struct.tag for struct in declarations.structs() if struct.tag]
    names = [*tags, *get_args(Capability), *get_args(Reason)]
    assert [name for name in names if f"`{name}`" not in rows] == []
    assert f"**version {PROTOCOL}**" in PAGE


def test_the_pages_session_is_valid():
    lines = re.findall(r"^([<>]) (.*)", PAGE, re.MULTILINE)
    read = [msgspec.json.decode(line, type=Message if by == "<" else Request) for by, line in lines]
    assert read[0].protocol == PROTOCOL


async def received(data):
    reader = asyncio.StreamReader(limit=200)
    reader.feed_data(data)
    reader.feed_eof()
    return await Lines(reader, Mock()).receive()


async def test_a_field_from_a_newer_body_is_ignored():
    assert await received(b'{"type": "chat", "text": "hi", "colour": 3}\n') == Chat("hi")


@pytest.mark.parametrize(
    ("data", "detail"),
    [
        (b"", "the body stopped"),
        (b'{"type": "chat", "te', "the body stopped"),
        (b'{"type": "dance"}\n', "unreadable: Invalid value 'dance'"),
        (b'{"type": "senses", "health": "full"}\n', "$.health"),
        (b'{"type": "chat", "text": "\xff"}\n', "unreadable"),
        (b"x" * 300 + b"\n", "unreadable"),
    ],
)
async def test_a_line_that_cannot_be_read_ends_the_connection_and_says_why(data, detail):
    assert detail in (await received(data)).detail
