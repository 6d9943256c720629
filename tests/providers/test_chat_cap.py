"""What the server bills stays under the cap, whatever it tells us."""

import asyncio
from contextlib import suppress

import httpx
import pytest

from jevplayer_fsm import load_settings
from jevplayer_fsm.errors import ProviderUnavailable, SpendCapReached
from jevplayer_fsm.providers.chat.client import ChatClient
from jevplayer_fsm.spend import Spend
from tests.providers.chatting import HELLO, URL, answered, client

HOSTED = "https://chat.example/v1"
TRUE_BILL = (150 * 2 + 100 * 10) / 1e6
"""For `HELLO` and an answer that uses all of its 100 tokens."""


@pytest.mark.parametrize(
    "outcome",
    [
        httpx.ReadTimeout("late"),
        httpx.ReadError("reset"),
        httpx.Response(504),
        httpx.Response(200, text="<html>"),
        httpx.Response(200, json={"error": {"message": "Lost."}}),
        answered(usage=None),
        answered(usage={"prompt_tokens": 0, "completion_tokens": 0, "total_tokens": 0}),
        answered(usage={"prompt_tokens": 150}),
        answered(usage={"prompt_tokens": "many"}),
    ],
)
async def test_a_call_of_unknown_cost_is_held_at_the_most_it_may_be(server, outcome):
    server.side_effect = [outcome] * 100
    chat = client(Spend(0.02))

    with pytest.raises(SpendCapReached):
        for _ in range(100):
            with suppress(ProviderUnavailable):
                await chat.complete(HELLO, max_tokens=100)

    assert 0.01 < server.call_count * TRUE_BILL <= 0.02


async def test_a_cancelled_call_counts_in_full(server, spend):
    arrived = asyncio.Event()

    async def never(_):
        arrived.set()
        await asyncio.Event().wait()

    server.side_effect = never
    call = asyncio.create_task(client(spend).complete(HELLO, max_tokens=100))
    await arrived.wait()

    call.cancel()
    await asyncio.wait([call])

    assert spend.usd >= TRUE_BILL


def thinking(tokens):
    return {"completion_tokens_details": {"reasoning_tokens": tokens}}


@pytest.mark.parametrize(
    "usage",
    [
        {"completion_tokens": 424, "total_tokens": 1016},  # Gemini
        {"completion_tokens": 996, "total_tokens": 1016, **thinking(572)},  # OpenAI
        {"completion_tokens": 424, "total_tokens": 1016, **thinking(572)},  # xAI
        {"completion_tokens": 424, **thinking(572)},
    ],
)
async def test_thinking_is_counted_once(server, spend, usage):
    server.return_value = answered(usage={"prompt_tokens": 20, **usage})

    await client(spend).complete(HELLO, max_tokens=1000)

    assert spend.output_tokens == 996


@pytest.mark.parametrize(
    ("url", "prices", "usd", "warned"),
    [
        (HOSTED, {}, 0.015 + 0.00375, ["Input", "Output"]),
        (HOSTED, {"Input": 2}, 0.002 + 0.00375, ["Output"]),
        (HOSTED, {"Input": 0, "Output": 0}, 0, []),
        (URL, {}, 0, []),
        (URL, {"Output": 10}, 0.015 + 0.0005, ["Input"]),
        (URL, {"Input": 0}, 0.00375, ["Output"]),
    ],
)
async def test_a_missing_price_is_a_high_one(respx_mock, spend, log, url, prices, usd, warned):
    respx_mock.post(f"{url}/chat/completions").return_value = answered()
    flags = {f"chat{side}UsdPerMillion": price for side, price in prices.items()}
    settings = load_settings(environ={}, flags={"chatBaseUrl": url, "chatModel": "m", **flags})

    await ChatClient(settings, spend).complete(HELLO, max_tokens=100)

    assert spend.usd == pytest.approx(usd)
    assert [side for side in ("Input", "Output") if f"chat{side}Usd" in "".join(log)] == warned
