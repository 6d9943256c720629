import asyncio
import json

import httpx
import pytest

from jevplayer_fsm.errors import (
    ProviderRefused,
    ProviderUnavailable,
    SettingsError,
    SpendCapReached,
)
from jevplayer_fsm.protocols.chat import Message, Picture, PromptTooLong
from jevplayer_fsm.providers.endpoint import Rejected
from jevplayer_fsm.settings import Secret
from jevplayer_fsm.spend import Spend
from tests.providers.chat_servers import CASES
from tests.providers.chatting import HELLO, KEY, USAGE, answered, client, error, sent


async def test_a_request_with_a_picture_and_its_bill(server, spend):
    server.return_value = answered()
    messages = [
        Message("system", ["Be", "brief."]),
        Message("user", ["See:", Picture.from_png(b"P")]),
    ]

    reply = await client(spend, api_key=Secret("jev-key")).complete(messages, max_tokens=60)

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

    await client(spend, api_key=Secret(KEY), chat_api_key=Secret()).complete(HELLO, max_tokens=9)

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

    reply = await client(spend).complete(HELLO, max_tokens=9)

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
        await client(spend).complete(HELLO, max_tokens=9)

    assert KEY not in str(caught.value)
    assert spend.usd == 0


async def test_an_unusable_reply_is_charged(server, spend):
    server.respond(json={"choices": [], "usage": USAGE})

    with pytest.raises(ProviderUnavailable, match="no chat completion"):
        await client(spend).complete(HELLO, max_tokens=9)

    assert spend.usd == pytest.approx(0.0025)


async def test_without_usage_the_tokens_are_estimated(server, spend):
    server.return_value = answered("y" * 40, usage=None)

    await client(spend).complete(HELLO, max_tokens=99)

    assert (spend.input_tokens, spend.output_tokens) == (100, 10)


async def test_a_call_ends_at_its_deadline_and_its_prompt_is_charged(server, spend):
    async def never(_):
        await asyncio.Event().wait()

    server.side_effect = never

    with pytest.raises(ProviderUnavailable, match="within 20 ms"):
        await client(spend, chat_timeout_ms=20).complete(HELLO, max_tokens=9)

    assert spend.input_tokens == 100


async def test_no_call_is_made_that_could_overrun_the_cap(server):
    server.return_value, spend = answered(), Spend(0.009)
    chat = client(spend)

    with pytest.raises(SpendCapReached):
        for _ in range(5):
            await chat.complete(HELLO, max_tokens=50)

    assert (server.call_count, spend.usd) == (3, pytest.approx(0.0075))


async def test_a_server_that_wants_the_newer_name_for_the_limit_gets_it_from_then_on(server, spend):
    complaint = error(400, "Unsupported: 'max_tokens'. Use 'max_completion_tokens' instead.")
    server.side_effect = [complaint, answered(), answered()]
    chat = client(spend)

    for _ in range(2):
        await chat.complete(HELLO, max_tokens=9)

    assert [each.get("max_completion_tokens") for each in sent(server)] == [None, 9, 9]


@pytest.mark.parametrize("missing", ["chat_base_url", "chat_model"])
def test_without_its_settings_it_says_what_to_set(spend, missing):
    with pytest.raises(SettingsError, match=r"chatBaseUrl.*chatModel"):
        client(spend, **{missing: None})


FILM = [Message("user", ["See:", *(Picture.from_png(bytes([n])) for n in range(33))])]
FAULTS = {
    "too long": (PromptTooLong, "is too long for"),
    "no access": (ProviderRefused, "gives no access to this model"),
    "bad key": (ProviderRefused, "did not accept the API key"),
    "no credit": (ProviderRefused, "has no credit left"),
    "outage": (Rejected, "answered|reported an error"),
}


def cases(*meanings):
    chosen = [case for case in CASES if case.meaning in meanings]
    return pytest.mark.parametrize("case", chosen, ids=lambda c: f"{c.server} {c.meaning}")


def images(request):
    return [part for part in request["messages"][-1]["content"] if part["type"] == "image_url"]


@cases(*FAULTS)
async def test_each_servers_faults_are_told_apart_and_keep_its_words(server, spend, case):
    server.respond(case.status, json=case.body)
    kind, summary = FAULTS[case.meaning]

    with pytest.raises(kind, match=summary) as caught:
        await client(spend).complete(HELLO, max_tokens=9)

    assert type(caught.value) is kind
    assert case.words in str(caught.value)


@cases("flagged")
async def test_a_flag_costs_one_turn(server, spend, log, case):
    server.side_effect = [httpx.Response(case.status, json=case.body), answered()]
    chat = client(spend)

    endings = [(await chat.complete(HELLO, max_tokens=9)).ending for _ in range(2)]

    assert endings == ["refused", "complete"]
    assert case.words in "".join(log)


@cases("too many images")
async def test_a_server_gets_as_many_images_as_it_takes(server, spend, case):
    def take_one(request):
        is_fine = len(images(json.loads(request.content))) == 1
        return answered() if is_fine else httpx.Response(case.status, json=case.body)

    server.side_effect = take_one
    chat = client(spend)

    await chat.complete(FILM, max_tokens=9)
    learnt_after = server.call_count
    await chat.complete(FILM, max_tokens=9)

    assert server.call_count == learnt_after + 1
    assert images(sent(server)[-1]) == images(sent(server)[0])[-1:]


async def test_under_an_image_limit_the_frames_are_spread_and_end_with_the_last(server, spend):
    server.return_value = answered()

    await client(spend).complete(FILM, max_tokens=9)
    await client(spend, chat_max_images=3).complete(FILM, max_tokens=9)

    every, few = map(images, sent(server))
    assert few == every[10::11]


async def test_extra_fields_go_into_the_request(server, spend):
    server.return_value = answered()

    await client(spend, chat_extra_body={"temperature": 0.3}).complete(HELLO, max_tokens=9)

    assert sent(server)[0]["temperature"] == 0.3


@pytest.mark.parametrize(("counted", "was_cut"), [(4096, True), (9000, False), (1, False)])
async def test_a_prompt_that_was_cut_in_silence_is_noticed(server, spend, log, counted, was_cut):
    server.return_value = answered(usage={"prompt_tokens": counted, "completion_tokens": 1})

    reply = await client(spend).complete([Message("user", ["word " * 8000])], max_tokens=9)

    assert reply.prompt_was_cut == ("OLLAMA_CONTEXT_LENGTH" in "".join(log)) == was_cut
