import asyncio
import json
from contextlib import AsyncExitStack
from unittest.mock import AsyncMock

import pytest
from aiohttp import web

from jevplayer_fsm import Settings
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.coach import local
from jevplayer_fsm.matches.coach import match as seated
from jevplayer_fsm.matches.coach.coach import Coach
from jevplayer_fsm.player import cooldown
from jevplayer_fsm.player.match import Assignment, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.chat import Reply
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import Client
from jevplayer_fsm.service.server import serving
from tests.matches.bomb.models import ChatServer, text_of
from tests.meadow import Scripted, meadow_match
from tests.support import eventually, jevplayer

ADVICE = "Keep picking."


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(local, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(seated, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(cooldown, "FIRST_REST_SECONDS", 0)


@pytest.fixture
async def model():
    async with ChatServer(ADVICE).served() as server:
        yield server


@pytest.fixture
async def stack():
    async with AsyncExitStack() as stack:
        yield stack


@pytest.fixture
def jev():
    return Scripted({"pick": 1.0, "walk": 0.0})


@pytest.fixture
def coached(model, jev, folder, stack):
    """Begins a coached match whose passes the test drives. Two bring the first milestone."""

    async def begin(killed_first=False, **settings):
        player = Player(Settings(chat_base_url=model.url, chat_model="large", **settings))
        if killed_first:
            player.kill(by="test")
        match = meadow_match(player, folder, provider=jev, autonomous=False)
        await stack.enter_async_context(build.coaching(player, match))
        stack.push_async_callback(end, player)
        await player.complete("configure_for_experiment", match)
        await passes(player, 0 if killed_first else 2)
        return player

    return begin


async def end(player):
    player.stop(StopRequest())
    await player.finished()


async def passes(player, count):
    for _ in range(count):
        await player.complete("forward_pass")


def noted(player, kind):
    player.match.recorder.flush()
    events = Run(player.match.assignment.folder).events()
    return [entry.details for entry in events if entry.type == kind]


async def test_advice_answers_a_report_enters_the_next_decision_and_is_paid_for(
    coached, model, jev
):
    player = await coached(chat_input_usd_per_million=10, chat_output_usd_per_million=0)
    await eventually(lambda: noted(player, "coach_answered"))

    await passes(player, 1)

    assert text_of(model.messages[-1]).startswith("Milestone: I reached berry.")
    assert jev.questions[-1].state["advice"] == [ADVICE]
    assert player.match.spend.usd == pytest.approx(0.001)


async def test_with_nothing_to_report_the_coach_is_not_asked_again(coached, model):
    player = await coached()
    await eventually(lambda: noted(player, "coach_rested"))

    assert (player.state_of("coach"), len(model.requests)) == ("listening", 1)


async def test_a_silent_coach_holds_up_neither_the_game_nor_its_end(coached, model, folder):
    model.stall()
    player = await coached()
    await eventually(lambda: model.requests)

    await passes(player, 6)
    await end(player)

    assert Run(folder).footer().final_state["milestones"] == ["berry", "basket"]
    assert len(model.requests) == 1


async def test_kill_cancels_the_call_and_no_other_is_made_until_resume(coached, model):
    late = model.stall()
    player = await coached()
    await eventually(lambda: model.requests)

    player.kill(by="test")
    late.set_result("Too late.")
    model.replies = [ADVICE]
    player.match.note("milestone_reached", {"milestone": "basket"})
    await player.work["coach"].wound_down()
    assert (player.state_of("coach"), len(model.requests)) == ("silenced", 1)
    player.resume(by="test")

    (answered,) = await eventually(lambda: noted(player, "coach_answered"))
    assert answered["advice"] == ADVICE


async def test_a_failing_coach_leaves_the_bots_model_in_charge_and_is_asked_again(coached, model):
    model.replies = [web.Response(status=500), ADVICE]
    player = await coached()
    await eventually(lambda: noted(player, "coach_failed"))

    await passes(player, 5)

    await eventually(lambda: noted(player, "coach_answered"))
    assert player.status().decisions["model"] == 7


async def test_the_coach_of_a_match_that_begins_killed_waits_for_resume(coached, model):
    player = await coached(killed_first=True)
    player.match.note("milestone_reached", {"milestone": "berry"})
    assert player.state_of("coach") == "silenced"

    player.resume(by="test")

    await eventually(lambda: noted(player, "coach_answered"))


@pytest.mark.parametrize("killed_first", [False, True])
async def test_a_match_with_no_coach_shows_none(player, folder, stack, killed_first):
    if killed_first:
        player.kill(by="test")
    stack.push_async_callback(end, player)

    await player.complete(
        "configure_for_experiment", meadow_match(player, folder, autonomous=False)
    )

    assert player.status().states["coach"] == "absent"


@pytest.mark.parametrize("outcome", ["coach_answered", "coach_failed"])
async def test_the_first_report_is_answered_at_once_and_a_pause_follows(
    coached, model, monkeypatch, outcome
):
    monkeypatch.setattr(local, "PAUSE_SECONDS", 3600)
    model.replies = [ADVICE if outcome == "coach_answered" else web.Response(status=500)]
    player = await coached()
    await eventually(lambda: noted(player, outcome))

    player.match.note("milestone_reached", {"milestone": "basket"})
    await passes(player, 3)

    assert (player.state_of("coach"), len(model.requests)) == ("resting", 1)
    assert text_of(model.messages[-1]).startswith("Milestone: I reached berry.")
    player.kill(by="test")
    player.resume(by="test")
    assert player.state_of("coach") == "resting", "a kill must not cut the pause short"


def too_long():
    return web.json_response({"error": "The context length is exceeded."}, status=400)


async def test_a_coach_whose_context_is_full_starts_afresh(coached, model):
    model.replies = [ADVICE, too_long(), ADVICE]
    player = await coached()
    await eventually(lambda: noted(player, "coach_answered"))
    player.match.note("milestone_reached", {"milestone": "basket"})
    await eventually(lambda: noted(player, "coach_failed"))
    player.match.note("milestone_reached", {"milestone": "barrel"})

    await eventually(lambda: len(model.requests) == 3)

    assert [len(request["messages"]) for request in model.requests] == [2, 4, 2]


async def test_a_seated_coach_drops_a_backlog_that_does_not_fit(model, stack, redis_url, tmp_path):
    model.replies = [ADVICE, too_long(), ADVICE]
    expert = Player(Settings(chat_base_url=model.url, chat_model="small"))
    await stack.enter_async_context(serving(expert, redis_url, runs=tmp_path))
    stack.push_async_callback(end, expert)
    client = await stack.enter_async_context(Client(redis_url))
    instance = {"session_id": "test", "world": "meadow"}
    await client.player(expert.uuid).configure_for_experiment(
        {"protocol": {"role": "expert"}, "experiment_instance": instance}
    )

    for report in ("First.", "A backlog.", "Latest."):
        expert.advise(report)
        await passes(expert, 1)

    assert [text_of(message) for message in model.messages[1:]] == ["Latest."]


async def test_an_experts_pass_sends_its_advice_and_observes_nothing(model, folder, stack):
    expert = Player(Settings(chat_base_url=model.url, chat_model="small"))
    expert.bus = AsyncMock()
    seat = Assignment(
        session_id="test", world="meadow", provider="chat", folder=folder, role="expert"
    )
    match = build.coach_match(expert, seat)
    match.observe = AsyncMock(side_effect=AssertionError("An expert has no body."))
    stack.push_async_callback(end, expert)
    await expert.complete("configure_for_experiment", match)
    expert.advise("I am lost.")

    assert await expert.complete("forward_pass") == "action_performed"

    assert (expert.status().state, match.tally.steps) == ("waiting_for_turn", 1)


async def test_a_coach_that_could_overrun_the_cap_is_not_called(coached, model):
    player = await coached(chat_output_usd_per_million=10, spend_cap_usd=0.005)

    (failed,) = await eventually(lambda: noted(player, "coach_failed"))
    await passes(player, 6)

    assert "spend cap" in failed["reason"]
    assert len(noted(player, "coach_failed")) == 1
    assert model.requests == []
    assert player.status().decisions["model"] == 8


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (Reply(text="<think>Hm.\nSo.</think>\n Eat,\nthen \x1b sleep."), "Eat, then   sleep."),
        (Reply(text="<think>Cut off in the mid"), ""),
        (Reply(text="None."), ""),
        (Reply(text="I cannot help.", ending="refused"), ""),
        (Reply(text="x" * 1000), "x" * 399 + "…"),
    ],
    ids=["thoughts", "cut off", "nothing to add", "refused", "long"],
)
async def test_advice_is_one_short_line(reply, advice):
    assert await Coach("meadow").advise(["A report."], AsyncMock(return_value=reply)) == (
        advice,
        reply,
    )


async def test_the_request_does_not_grow_with_the_match():
    coach, ask = Coach("meadow"), AsyncMock(return_value=Reply(text=ADVICE))
    for number in range(50):
        await coach.advise([f"Report {number}"], ask)

    [request] = ask.call_args.args
    assert [message.role for message in request] == ["system", *["user", "assistant"] * 4, "user"]
    assert request[1].texts == ["Report 45"]


@pytest.mark.parametrize("autonomous", [True, False])
async def test_an_expert_on_redis_coaches_another_player(
    player, folder, jev, model, stack, redis_url, tmp_path, autonomous
):
    expert = Player(Settings(chat_base_url=model.url, chat_model="large"))
    for each in (player, expert):
        await stack.enter_async_context(serving(each, redis_url, runs=tmp_path / "runs"))
        stack.push_async_callback(end, each)
    client = await stack.enter_async_context(Client(redis_url))
    instance = {"session_id": "test", "world": "meadow", "autonomous": autonomous}
    await client.player(expert.uuid).configure_for_experiment(
        {"protocol": {"role": "expert"}, "experiment_instance": instance}
    )
    match = meadow_match(player, folder, provider=jev, autonomous=False)
    await player.complete("configure_for_experiment", match)

    await passes(player, 2)
    if not autonomous:
        await eventually(lambda: expert.match.inbox.messages)
        await passes(expert, 2)
    await eventually(lambda: match.inbox.messages)
    await passes(player, 1)

    assert jev.questions[-1].state["advice"] == [ADVICE]
    assert len(model.requests) == 1


async def test_play_with_a_coach(model, tmp_path):
    (tmp_path / "jevplayer.json").write_text(
        json.dumps({"chatBaseUrl": model.url, "chatModel": "m"})
    )
    options = ["--coach", "--headless", "--seed=1", "--max-steps=40", "--speed=5", "--out=run"]

    played = await asyncio.to_thread(jevplayer, "play", *options, cwd=tmp_path)

    assert played.returncode == 0, played.stderr
    assert any(ADVICE in step.messages for step in Run(tmp_path / "run").steps())


def test_play_with_a_coach_and_no_chat_model_says_what_to_set(tmp_path):
    played = jevplayer("play", "--coach", "--headless", cwd=tmp_path)

    assert played.returncode == 2
    assert "chatBaseUrl" in played.stderr
