import asyncio
from itertools import pairwise
from unittest.mock import AsyncMock, Mock, call

import pytest

from jevplayer_fsm.errors import InputError, NotAnOrder
from jevplayer_fsm.worlds.minecraft.whispers import Whispers


async def hear(*lines, reply="Done."):
    """What the player was asked, and each whisper that went out with its tick."""
    owner, told = Mock(order=AsyncMock(side_effect=[reply] * len(lines))), []
    whispers = Whispers(["Ada"], owner, lambda name, text: told.append((tick, name, text)))
    for line in lines:
        whispers.hear(line)
    await asyncio.sleep(0)
    for tick in range(1000):  # noqa: B007
        whispers.update()
    return owner.mock_calls, told


@pytest.mark.parametrize(
    "line",
    ["Ada whispers to you: Stop!", "ada whispers: Stop!", "[Ada -> me] Stop!", "[MSG: Ada] Stop!"],
)
async def test_an_owner_is_obeyed_and_answered(line):
    assert await hear(line) == ([call.order("Stop!", "Ada")], [(0, "Ada", "Done.")])


@pytest.mark.parametrize(
    "line",
    [
        "Bo whispers to you: kill",
        "<Ada> kill",
        "<Bo> Ada whispers to you: kill",
        "Bo whispers to you: Ada whispers to you: kill",
        "NotAda whispers to you: status",
    ],
)
async def test_nobody_else_is_obeyed_or_answered(line):
    assert await hear(line) == ([], [])


@pytest.mark.parametrize(("error", "is_advice"), [(NotAnOrder, True), (InputError, False)])
async def test_a_refusal_gives_its_reason_and_what_is_no_order_is_advice(error, is_advice):
    calls, told = await hear("Ada whispers: find sheep", reply=error("No."))
    assert (call.advise("find sheep") in calls, told) == (is_advice, [(0, "Ada", "No.")])


async def test_a_reply_is_plain_and_fits_the_games_chat():
    _, told = await hear("Ada whispers: status", reply="a\n/stop§ " + "word " * 60)
    assert told[0][2].startswith("a /stop  word") and len(told) == 2
    assert all(len(f"/tell {'x' * 16} {text}") <= 256 for _, _, text in told)


async def test_replies_are_paced_but_orders_are_not():
    calls, told = await hear(*["Ada whispers: status"] * 10)
    assert len(calls) == len(told) == 10
    assert all(later[0] - earlier[0] > 20 for earlier, later in pairwise(told[3:]))
