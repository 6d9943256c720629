import asyncio
import json

import httpx
import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import (
    ProviderRefused,
    ProviderUnavailable,
    SettingsError,
    SpendCapReached,
)
from jevplayer_fsm.protocols.chat import Message, Picture, PromptTooLong
from jevplayer_fsm.providers.chat.client import ChatClient
from jevplayer_fsm.settings import Secret
from jevplayer_fsm.spend import Spend

URL = "http://127.0.0.1:1/v1"
KEY = "sk-chat-0123456789abcdefghijklmnop"
HELLO = [Message("user", ["x" * 400])]
USAGE = {"prompt_tokens": 1000, "completion_tokens": 50}


@pytest.fixture
def server(respx_mock):
    return respx_mock.post(f"{URL}/chat/completions")


@pytest.fixture
def spend():
    return Spend(1.0)


def provider(spend, **settings):
    usual = {
        "chat_base_url": URL,
        "chat_model": "small",
        "chat_api_key": Secret(KEY),
        "chat_input_usd_per_million": 2,
        "chat_output_usd_per_million": 10,
    }
    return ChatClient(Settings(**usual | settings), spend)


def answered(content="Hi.", finish_reason="stop", usage=USAGE, **message):
    choice = {"message": {"content": content, **message}, "finish_reason": finish_reason}
    return httpx.Response(200, json={"model": "small-1", "choices": [choice], "usage": usage})


def error(status, message, **headers):
    return httpx.Response(status, json={"error": {"message": message}}, headers=headers)


async def test_a_request_with_a_picture_and_its_bill(server, spend):
    server.return_value = answered()
    messages = [
        Message("system", ["Be", "brief."]),
        Message("user", ["See:", Picture.from_png(b"P")]),
    ]

    reply = await provider(spend, api_key=Secret("jev-key")).complete(messages, max_tokens=60)

    request = server.calls.last.request
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,UA=="}}
    assert json.loads(request.content) == {
        "model": "small",
        "max_tokens": 60,
        "messages": [
            {"role": "system", "content": "Be\nbrief."},
            {"role": "user", "content": [{"type": "text", "text": "See:"}, picture]},
        ],
    }
    assert (reply.text, reply.model, reply.input_tokens) == ("Hi.", "small-1", 1000)
    assert (spend.calls, spend.usd) == (1, pytest.approx(0.0025))


async def test_jevs_key_never_goes_to_the_chat_server(server, spend):
    server.return_value = answered()

    await provider(spend, api_key=Secret(KEY), chat_api_key=Secret()).complete(HELLO, max_tokens=9)

    assert "Authorization" not in server.calls.last.request.headers


@pytest.mark.parametrize(
    ("response", "text", "reasoning", "ending"),
    [
        (answered([{"type": "text", "text": "A"}, {"text": "B"}]), "AB", "", "complete"),
        (answered(None, "length", reasoning_content="Hm"), "", "Hm", "out_of_tokens"),
        (answered(None, refusal="No."), "No.", "", "refused"),
        (answered("", "content_filter"), "", "", "refused"),
        (error(400, "content_policy_violation"), "", "", "refused"),
        (answered(KEY, reasoning=KEY), "sk-chat***mnop", "sk-chat***mnop", "complete"),
    ],
)
async def test_the_shapes_of_an_answer(server, spend, response, text, reasoning, ending):
    server.return_value = response

    reply = await provider(spend).complete(HELLO, max_tokens=9)

    assert (reply.text, reply.reasoning, reply.ending) == (text, reasoning, ending)


@pytest.mark.parametrize(
    ("response", "kind", "words"),
    [
        (error(401, f"Bad key {KEY}"), ProviderRefused, "did not accept"),
        (error(429, "insufficient_quota"), ProviderRefused, "insufficient_quota"),
        (error(400, "It exceeds the available context size"), PromptTooLong, "context size"),
        (error(500, f"Lost {KEY}"), ProviderUnavailable, "500: Lost sk-chat"),
        (httpx.ConnectError("refused"), ProviderUnavailable, "Cannot reach"),
    ],
)
async def test_a_request_that_is_turned_away_costs_nothing(server, spend, response, kind, words):
    server.side_effect = [response]

    with pytest.raises(kind, match=words) as caught:
        await provider(spend).complete(HELLO, max_tokens=9)

    assert KEY not in str(caught.value)
    assert spend.usd == 0


async def test_an_unusable_reply_is_charged(server, spend):
    server.respond(json={"choices": [], "usage": USAGE})

    with pytest.raises(ProviderUnavailable, match="no chat completion"):
        await provider(spend).complete(HELLO, max_tokens=9)

    assert spend.usd == pytest.approx(0.0025)


async def test_without_usage_the_tokens_are_estimated(server, spend):
    server.return_value = answered("y" * 40, usage=None)

    await provider(spend).complete(HELLO, max_tokens=99)

    assert (spend.input_tokens, spend.output_tokens) == (100, 10)


async def test_a_call_ends_at_its_deadline_and_its_prompt_is_charged(server, spend):
    async def never(_):
        await asyncio.Event().wait()

    server.side_effect = never

    with pytest.raises(ProviderUnavailable, match="within 20 ms"):
        await provider(spend, chat_timeout_ms=20).complete(HELLO, max_tokens=9)

    assert spend.input_tokens == 100


async def test_no_call_is_made_that_could_overrun_the_cap(server):
    server.return_value, spend = answered(), Spend(0.009)
    chat = provider(spend)

    with pytest.raises(SpendCapReached):
        for _ in range(5):
            await chat.complete(HELLO, max_tokens=50)

    assert (server.call_count, spend.usd) == (3, pytest.approx(0.0075))


async def test_a_server_that_wants_the_newer_name_for_the_limit_gets_it_from_then_on(server, spend):
    complaint = error(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.side_effect = [complaint, answered(), answered()]
    chat = provider(spend)

    for _ in range(2):
        await chat.complete(HELLO, max_tokens=9)

    sent = [json.loads(call.request.content) for call in server.calls]
    assert [each.get("max_completion_tokens") for each in sent] == [None, 9, 9]


@pytest.mark.parametrize("missing", ["chat_base_url", "chat_model"])
def test_without_its_settings_it_says_what_to_set(spend, missing):
    with pytest.raises(SettingsError, match=r"chatBaseUrl.*chatModel"):
        provider(spend, **{missing: None})
