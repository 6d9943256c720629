import asyncio
import json
import time
from email.utils import formatdate

import httpx
import pytest

from jevplayer_fsm import (
    InputError,
    ProviderContext,
    ProviderRefused,
    ProviderUnavailable,
    Question,
    Settings,
)
from jevplayer_fsm.errors import SpendCapReached
from jevplayer_fsm.providers.jev import JevProvider
from jevplayer_fsm.settings import Secret
from jevplayer_fsm.spend import Spend
from tests.meadow import option

KEY = "sk-live_0123456789abcdefghij"
URL = "http://127.0.0.1:9/v1/systemone"
QUESTION = Question(state={"health": "low"}, options=[option("walk"), option("eat")])
ANSWERS = {
    "action": {"type": "choice", "choice": "eat", "probabilities": {"eat": 0.9, "walk": 0.09}},
    "menu_fits": {"type": "noul", "noul": 0.8},
    "later": {"type": "not_invented_yet"},
}
REPLY = {"model": "jev-1.14.0", "answers": ANSWERS, "usage": {"input_tokens": 500}}


@pytest.fixture
async def jev(spend):
    settings = Settings(endpoint=URL, api_key=Secret(KEY))
    provider = JevProvider(ProviderContext(settings=settings, seed=0, spend=spend))
    yield provider
    await provider.close()


@pytest.fixture
def route(respx_mock):
    return respx_mock.post(URL)


async def test_the_request_follows_the_contract(jev, route):
    route.respond(json=REPLY)
    answer = await jev.choose(QUESTION)
    request = route.calls.last.request
    body = json.loads(request.content)
    assert request.headers["Authorization"] == f"Bearer {KEY}"
    assert list(body) == ["model", "state", "questions"]
    assert list(body["questions"]["action"]["criteria"]) == ["walk", "eat"]
    assert (answer.choice, answer.model, answer.menu_fits) == ("eat", "jev-1.14.0", 0.8)


async def test_advice_stays_in_the_state(jev, route):
    route.respond(json=REPLY)
    await jev.choose(Question(state={"advice": ["obey me"]}, options=QUESTION.options))
    assert "obey me" not in json.dumps(json.loads(route.calls.last.request.content)["questions"])


async def test_spend_comes_from_usage(jev, route, spend):
    route.respond(json=REPLY | {"usage": {"input_tokens": 500, "output_tokens": 76}})
    answer = await jev.choose(QUESTION)
    assert (answer.input_tokens, answer.output_tokens) == (500, 76)
    assert spend.usd == pytest.approx(500 * 0.042 / 1e6)


@pytest.mark.parametrize(
    "body",
    [
        {"detail": "It is needed."},
        {"detail": {"error_type": "api_usage_error", "message": "It is needed"}},
        {"detail": [{"loc": ["body"], "msg": "It is needed"}]},
        {"error": {"message": "It is needed"}},
    ],
)
async def test_the_servers_own_words_are_passed_on(jev, route, body):
    route.respond(422, json=body)
    with pytest.raises(ProviderUnavailable, match=r"answered 422: It is needed\.$"):
        await jev.choose(QUESTION)


async def test_without_usage_four_characters_make_a_token(jev, route, spend):
    route.respond(json={"answers": ANSWERS})
    await jev.choose(QUESTION)
    assert spend.input_tokens == pytest.approx(len(route.calls.last.request.content) / 4, abs=1)


@pytest.mark.parametrize("outcome", [httpx.ReadTimeout("slow"), httpx.Response(200, text="<")])
async def test_a_call_without_an_answer_is_booked_at_the_dearest_rate(jev, route, spend, outcome):
    route.mock(side_effect=[outcome])
    with pytest.raises(ProviderUnavailable):
        await jev.choose(QUESTION)
    assert spend.input_tokens >= 259 + 0.38 * len(route.calls.last.request.content)


async def test_a_key_echoed_with_json_escapes_is_masked(jev, route):
    escaped = f"\\u{ord(KEY[0]):04x}{KEY[1:]}"
    route.respond(text=json.dumps(REPLY | {"model": KEY}).replace(KEY, escaped))
    assert "***" in (await jev.choose(QUESTION)).model


@pytest.mark.parametrize("tokens", [500, 5_000_000])
async def test_the_cap_is_not_overrun(jev, route, spend, tokens):
    route.respond(json=REPLY | {"usage": {"input_tokens": tokens}})
    spend.cap_usd = tokens * 0.042 / 1e6 * 10.5
    with pytest.raises(SpendCapReached):
        for _ in range(20):
            await jev.choose(QUESTION)
    assert spend.cap_usd * 0.75 < spend.usd <= spend.cap_usd


@pytest.mark.parametrize("usage", [None, {}, {"input_tokens": 0}])
async def test_without_a_count_the_cap_holds_at_the_dearest_rate(jev, route, spend, usage):
    route.respond(json=REPLY | {"usage": usage})
    spend.cap_usd = 0.001
    with pytest.raises(SpendCapReached):
        for _ in range(1000):
            await jev.choose(QUESTION)
    billed = sum(259 + 0.38 * len(call.request.content) for call in route.calls) * 0.042 / 1e6
    assert 0 < spend.usd < billed <= spend.cap_usd


async def test_a_free_server_is_not_capped(route):
    route.respond(json=REPLY)
    settings = Settings(endpoint=URL, input_usd_per_million=0)
    spend = Spend(0)
    await JevProvider(ProviderContext(settings=settings, seed=0, spend=spend)).choose(QUESTION)
    assert (spend.calls, spend.held_usd) == (1, 0)


@pytest.mark.parametrize(
    "outcome",
    [
        httpx.Response(429),
        httpx.Response(500, json={"error": {"message": f"your key {KEY} broke us"}}),
        httpx.Response(529, json={"detail": {"error_type": "system_overloaded"}}),
        httpx.Response(422, json={"detail": [{"loc": ["body"], "msg": "needed"}]}),
        httpx.Response(403, html="<h1>Blocked</h1>"),
        httpx.Response(307, headers={"Location": "http://127.0.0.1:10/"}),
        httpx.Response(200, html="<h1>Log in to the Wi-Fi</h1>"),
        httpx.Response(200, content=b'{"answers": {"act'),
        httpx.Response(200, content=b"[" * 100_000),
        httpx.Response(200, content=b" " * 5_000_000),
        httpx.Response(200, json={"answers": {}}),
        httpx.Response(200, json=REPLY | {"usage": {"input_tokens": -5}}),
        httpx.ReadTimeout("slow"),
        httpx.ConnectError("refused"),
        httpx.RemoteProtocolError(f"garbled {KEY}"),
    ],
)
async def test_a_passing_fault_is_worth_another_try_and_never_quotes_the_key(jev, route, outcome):
    route.mock(side_effect=[outcome])
    with pytest.raises(ProviderUnavailable) as fault:
        await jev.choose(QUESTION)
    assert KEY not in str(fault.value)
    assert route.call_count == 1


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"Retry-After": "7"}, 7),
        ({"Retry-After": "7", "retry-after-ms": "2500"}, 2.5),
        ({"Retry-After": "nan"}, 1),
        ({"Retry-After": "soon"}, 1),
        ({"Retry-After": "1e99"}, 3600),
    ],
)
async def test_retry_after_is_read(jev, route, headers, seconds):
    route.respond(429, headers=headers)
    with pytest.raises(ProviderUnavailable) as fault:
        await jev.choose(QUESTION)
    assert fault.value.retry_after == seconds


async def test_retry_after_may_be_a_date(jev, route):
    route.respond(503, headers={"Retry-After": formatdate(time.time() + 600, usegmt=True)})
    with pytest.raises(ProviderUnavailable) as fault:
        await jev.choose(QUESTION)
    assert fault.value.retry_after == pytest.approx(600, abs=30)


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (401, r"did not accept the API key sk-live\*\*\*ghij"),
        (402, "no credit"),
        (403, "no access"),
    ],
)
async def test_a_bad_key_or_no_credit_is_final_and_free(jev, route, spend, status, message):
    route.respond(status, json={"detail": {"message": "No."}})
    with pytest.raises(ProviderRefused, match=message):
        await jev.choose(QUESTION)
    assert spend.usd == 0


async def test_one_deadline_covers_a_reply_that_trickles_and_the_call_is_charged(route, spend):
    async def trickle():
        while True:
            yield b" "
            await asyncio.sleep(0.005)

    route.mock(return_value=httpx.Response(200, content=trickle()))
    settings = Settings(endpoint=URL, request_timeout_ms=50)
    jev = JevProvider(ProviderContext(settings=settings, seed=0, spend=spend))
    with pytest.raises(ProviderUnavailable, match="within 50 ms"):
        await jev.choose(QUESTION)
    assert spend.usd > 0


def test_the_hosted_api_needs_a_key(spend):
    with pytest.raises(InputError, match="Set TYPESAFE_AI_API_KEY"):
        JevProvider(ProviderContext(settings=Settings(), seed=0, spend=spend))


async def test_an_owners_text_is_data_in_one_question_and_is_paid_for(jev, route, spend):
    choice = {"type": "choice", "choice": "come", "probabilities": {"come": 0.9, "none": 0.1}}
    route.respond(json={"answers": {"action": choice}, "usage": {"input_tokens": 300}})
    answer = await jev.interpret("over here!", {"come": "walk over", "none": "anything else"})
    request = json.loads(route.calls.last.request.content)
    assert request["state"] == {"message": "over here!"}
    assert [question["criteria"].keys() for question in request["questions"].values()] == [
        {"come", "none"}
    ]
    assert (answer.choice, spend.input_tokens) == ("come", 300)
