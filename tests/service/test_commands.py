import asyncio
import json
from pathlib import Path
from uuid import uuid4

import pytest

from jevplayer_fsm import Condition, Settings
from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.matches.survival.watchdogs import LOOP_FAILURES
from jevplayer_fsm.player.inbox import MAX_MESSAGE_CHARS, MAX_WAITING
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import PassOutcome, RemoteError, commands
from jevplayer_fsm.service.wire import MAX_REQUEST_BYTES, STATES
from jevplayer_fsm.settings import Secret
from tests.meadow import meadow_match
from tests.support import PATIENCE, eventually

KEY = "sk-not-a-real-key-0123456789"
PICK = {"pick": 1.0, "walk": 0.0}


@pytest.fixture
def player():
    return Player(Settings(api_key=Secret(KEY), provider="scripted"))


def survival(**instance):
    instance = {"session_id": str(uuid4()), "world": "meadow", **instance}
    return {"protocol": {"role": "defuser"}, "experiment_instance": instance}


async def refusal(call):
    with pytest.raises(RemoteError) as caught:
        await call
    return caught.value.status_code, str(caught.value)


async def last_run(player):
    await player.finished()
    return Run(player.last_run["run_folder"])


@pytest.fixture
async def slow_pass(remote, stage):
    """A pass that waits for the model, and the future that lets the model answer."""
    answer = stage.stall_model()
    await remote.begin("meadow")
    passing = asyncio.create_task(remote.forward_pass())
    await eventually(lambda: stage.model.questions)
    return passing, answer


# A match


async def test_a_driven_match_gives_gptnts_replies_and_a_valid_record(remote, player):
    request = {**survival(seed=7, suite_name="trial"), "provenance": {"gptnt_version": "2.1.1"}}
    assert await remote.send("get_state") == 0
    assert await remote.send("configure_for_experiment", request) is True
    assert await remote.send("get_state") == 2
    assert await remote.send("send_feedback", {"message": ""}) is True
    for _ in range(2):
        assert await remote.send("forward_pass") == {"success": True, "state": "waiting_for_turn"}
    assert await remote.send("reflection", {"message": "Time is up."}) is True
    assert await remote.send("get_state") == 2
    assert (await remote.send("stop", {"event": "stop-experiment"}))["status"] == "accepted"

    run = await last_run(player)
    assert await remote.send("get_state") == 0
    assert await remote.send("reset") is None
    assert run.is_valid()
    assert (run.footer().instance["seed"], run.footer().instance["suite_name"]) == (7, "trial")
    assert run.footer().provenance["gptnt_version"] == "2.1.1"
    decision, _, reflection = run.steps()
    assert decision.chosen_action == "pick"
    assert reflection.details["message"] == "Time is up."
    assert reflection.details["milestones"] == ["berry"]


async def test_autonomous_matches_follow_one_another_in_one_process(remote, player):
    for steps in (5, 9):
        await remote.begin("meadow", autonomous=True, max_steps=steps)
        assert (await last_run(player)).is_valid()
        assert (await remote.get_status()).last_run["steps"] == steps


async def test_a_driven_pass_says_when_the_game_is_over(remote):
    await remote.begin("meadow", max_steps=2)
    for _ in range(2):
        assert await remote.forward_pass() == PassOutcome(True, "waiting_for_turn", "game_over")


async def test_a_reflection_tells_what_was_reached_what_killed_and_where_it_stalled(
    remote, player, stage
):
    world = stage.world
    await remote.begin("meadow", provider="heuristic")
    await remote.forward_pass()
    world.offers = [world.offer("fumble")]
    for _ in range(LOOP_FAILURES):
        await remote.forward_pass()
    world.condition, world.cause = Condition.DEAD, "wasps"
    assert (await remote.forward_pass()).ended_by == "game_over"
    await remote.reflection()
    await remote.stop()

    *_, reflection = (await last_run(player)).steps()
    account = reflection.details
    assert (account["milestones"], account["deaths_by_cause"]) == (["berry"], {"wasps": 1})
    assert [(each["action"], each["milestone"]) for each in account["stalls"]] == [
        ("fumble", "basket")
    ]


async def test_two_passes_at_once_run_in_turn(remote, stage):
    await remote.begin("meadow")
    outcomes = await asyncio.gather(remote.forward_pass(), remote.forward_pass())
    assert [outcome.success for outcome in outcomes] == [True, True]
    assert stage.world.berries == 2


async def test_the_record_is_open_before_the_game_is(remote, stage, tmp_path):
    seen = []

    async def look():
        seen.extend(tmp_path.glob("runs/*/episode_events.json"))

    stage.world.open = look
    await remote.begin("meadow")
    assert len(seen) == 1


async def test_status_charts_and_picture_arrive_typed(remote, player, stage):
    assert await remote.get_picture() is None
    stage.world.picture = lambda: b"\x89PNG"
    await remote.begin("meadow", seed=3)
    await remote.forward_pass()
    status = await remote.get_status()
    assert (status.state, status.mode, status.steps) == ("waiting_for_turn", "goal", 3)
    assert (status.seed, status.legend) == (3, stage.world.traits.legend)
    assert await remote.get_picture() == b"\x89PNG"
    assert await remote.get_charts() == player.machines.charts.main


def test_every_state_of_the_chart_has_a_number(player):
    assert set(player.machines.charts.lifecycle.state_names) < set(STATES)


# What a request may and may not set


@pytest.mark.parametrize(("asked", "cap"), [(0.25, 0.25), (0, 0), (50, 1.0), (None, 1.0)])
async def test_a_caller_can_only_lower_the_spend_cap(remote, player, asked, cap):
    await remote.begin("meadow", spend_cap_usd=asked)
    assert player.match.spend.cap_usd == cap


async def test_addresses_keys_and_paths_in_a_request_have_no_effect(remote, player, tmp_path):
    settings, elsewhere = player.settings, str(tmp_path / "elsewhere")
    await remote.begin(
        "meadow", endpoint="x", apiKey="x", server="x", folder=elsewhere, out=elsewhere
    )
    assert player.match.settings == settings
    assert player.match.assignment.folder.parent == tmp_path / "runs"
    assert not Path(elsewhere).exists()


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({}, "`protocol`"),
        ({"protocol": {"role": "defuser"}}, "`experiment_instance`"),
        ({**survival(), "protocol": {"role": "pilot"}}, "$.protocol.role"),
        (survival(session_id="../up"), "session_id"),
        (survival(session_id="a\n"), "session_id"),
        (survival(world="crafer"), "The nearest is 'crafter'"),
        (survival(world=None), "no `world` is a bomb match"),
        (survival(world="bomb"), "`communication_style`"),
        (survival(provider="jeff"), "The nearest is 'jev'"),
        (survival(seed=-1), "$.seed"),
        (survival(autonomous="yes"), "$.autonomous"),
        (survival(spend_cap_usd=-1), "$.spend_cap_usd"),
        (survival(world="crafter", until="diamond"), "collect_diamond"),
        (survival(notes=json.loads("[" * 40 + "]" * 40)), "nested more than 32"),
        (survival(notes="x" * MAX_REQUEST_BYTES), f"the limit is {MAX_REQUEST_BYTES}"),
    ],
)
async def test_a_bad_configuration_names_its_cause_and_the_state(remote, request_, cause, tmp_path):
    status, message = await refusal(remote.configure_for_experiment(request_))
    assert status == 400
    assert cause in message
    assert "in state idle" in message
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize(
    ("command", "body", "status", "cause"),
    [
        ("send_feedback", {"wrong": 1}, 400, "missing required field `message`"),
        ("send_feedback", {"message": "x" * (MAX_MESSAGE_CHARS + 1)}, 400, "the limit is 16000"),
        ("stop", {"hard_crash": "no"}, 400, "$.hard_crash"),
        ("get_stat", {}, 404, "The nearest is 'get_state'"),
        ("forward_pass", {}, 503, "forward_pass is not allowed"),
        ("reflection", {}, 503, "reflection is not allowed"),
    ],
)
async def test_a_request_that_cannot_be_met_gets_an_error(remote, command, body, status, cause):
    code, message = await refusal(remote.send(command, body))
    assert code == status
    assert cause in message
    assert "in state idle" in message


async def test_a_second_configuration_is_refused_and_the_match_goes_on(remote):
    session = await remote.begin("meadow")
    status, message = await refusal(remote.begin("meadow"))
    assert (status, "in state waiting_for_turn" in message) == (500, True)
    assert (await remote.get_status()).session_id == session


async def test_passes_past_the_limit_are_refused_at_once(remote, slow_pass, monkeypatch):
    monkeypatch.setattr(commands, "MAX_QUEUED", 1)
    assert "which is the limit" in (await refusal(remote.forward_pass()))[1]
    passing, answer = slow_pass
    answer.set_result(PICK)
    assert (await passing).success


# In the middle of a pass


async def test_kill_ends_a_pass_and_the_late_answer_moves_nothing(remote, stage, slow_pass):
    passing, answer = slow_pass
    assert await remote.get_state() == "waiting_for_action"
    assert await remote.send("kill") == {"state": "waiting_for_turn", "mode": "DISABLED"}
    answer.set_result(PICK)
    assert await passing == PassOutcome(False, "waiting_for_turn", "kill")
    assert "Send resume first" in (await refusal(remote.forward_pass()))[1]
    assert stage.world.moves == []

    await remote.resume()
    assert (await remote.forward_pass()).success
    assert stage.world.berries == 1


@pytest.mark.parametrize("command", ["kill", "stop"])
async def test_a_running_bot_makes_no_move_once_it_has_acknowledged(remote, stage, command):
    await remote.begin("meadow", autonomous=True, minutes=0)
    await eventually(lambda: stage.world.moves)
    await remote.send(command)
    moves, questions = len(stage.world.moves), len(stage.model.questions)
    for _ in range(20):
        await remote.get_state()
    assert (len(stage.world.moves), len(stage.model.questions)) == (moves, questions)


async def test_stop_ends_a_pass_and_those_queued_behind_it(remote, player, stage, slow_pass):
    passing, answer = slow_pass
    queued = asyncio.create_task(refusal(remote.forward_pass()))
    await remote.get_state()
    await remote.stop()
    answer.set_result(PICK)
    assert await passing == PassOutcome(False, "idle", "stop")
    assert (await queued)[0] == 503
    assert (await last_run(player)).is_valid()
    assert stage.world.moves == []


async def test_stop_during_reflection_is_kept_and_a_second_changes_nothing(remote, player):
    await remote.begin("meadow")
    done = asyncio.Event()
    player.match.reflect = lambda message: done.wait()
    reflecting = asyncio.create_task(remote.reflection())
    await eventually(lambda: player.machines.state == "reflecting")
    await remote.stop()
    await remote.stop(hard_crash=True)
    done.set()
    await reflecting
    assert (await last_run(player)).is_valid()


async def test_stop_with_a_hard_crash_marks_the_run_invalid(remote, player):
    await remote.begin("meadow")
    await remote.stop(hard_crash=True)
    assert (await last_run(player)).footer().is_hard_crash


async def test_stop_while_configuring_fails_the_configuration(remote, player, stage):
    stage.world.open = asyncio.Event().wait
    configuring = asyncio.create_task(refusal(remote.begin("meadow")))
    await eventually(lambda: player.current)
    await remote.stop()
    assert "cut short by stop" in (await configuring)[1]


async def test_reset_is_answered_though_another_match_begins_at_once(remote, player, folder):
    waiting = [meadow_match(player, folder, autonomous=False)]

    def seize(record):
        if record.source != record.dest == "idle" and waiting:
            player.fire("configure_for_experiment", waiting.pop())

    await remote.begin("meadow")
    player.machines.listeners.append(seize)
    await remote.send("reset", timeout=PATIENCE)
    assert player.match.assignment.folder == folder


# Failures


async def test_a_failed_configuration_is_answered_and_leaves_the_player_idle(remote, stage):
    async def refuse():
        raise WorldError(f"The gate is shut to {KEY}.")

    stage.world.open = refuse
    status, message = await refusal(remote.begin("meadow"))
    assert (status, message) == (
        500,
        "The gate is shut to sk-not-***6789. The player is in state idle.",
    )
    del stage.world.open
    await remote.begin("meadow")


@pytest.mark.parametrize(
    ("error", "status", "reason"),
    [
        (KeyError("hole"), 500, None),
        (RemoteError("hole", status_code=503, reason="deep"), 503, "deep"),
    ],
)
async def test_a_failed_pass_is_answered_and_the_next_works(remote, stage, error, status, reason):
    def fail():
        raise error

    await remote.begin("meadow")
    stage.world.describe = fail
    with pytest.raises(RemoteError, match=r"hole.*in state waiting_for_turn") as caught:
        await remote.forward_pass()
    assert (caught.value.status_code, caught.value.reason) == (status, reason)
    del stage.world.describe
    assert (await remote.forward_pass()).success


async def test_a_model_that_crashes_leaves_no_pass_unanswered(remote, stage):
    stage.model.replies = [ZeroDivisionError(), PICK]
    await remote.begin("meadow")
    assert await remote.forward_pass() == PassOutcome(True, "waiting_for_turn")
    status = await remote.get_status()
    assert (status.decided_by, "ZeroDivisionError" in status.provider_fault) == ("fallback", True)
    assert (await remote.forward_pass()).success


# Advice


async def test_feedback_and_messages_reach_the_next_decision_without_the_key(remote, client, stage):
    session = await remote.begin("meadow")
    assert await client.say(session, f"Go north, {KEY}")
    await remote.send_feedback(f"Too slow, {KEY}")
    await remote.forward_pass()
    advice = stage.model.questions[0].state["advice"]
    assert sorted(advice) == ["Go north, sk-not-***6789", "Too slow, sk-not-***6789"]


async def test_feedback_while_idle_does_not_turn_up_in_the_next_match(remote, stage):
    await remote.send_feedback("stale")
    await remote.begin("meadow")
    await remote.forward_pass()
    assert "advice" not in stage.model.questions[0].state


async def test_after_reset_only_the_new_partner_is_heard(remote, client, player, stage):
    old = await remote.begin("meadow")
    await remote.reset()
    assert (await last_run(player)).footer() is None
    new = await remote.begin("meadow")
    assert not await client.say(old, "old")
    assert not await client.say(new, "for the coach", role="expert")
    assert await client.say(new, "new")
    await remote.forward_pass()
    assert stage.model.questions[0].state["advice"] == ["new"]


async def test_a_flood_of_messages_keeps_the_newest(remote, redis, player, log):
    channel = f"session:{await remote.begin('meadow')}:player:defuser:messages"
    for text in [*range(MAX_WAITING + 5), "x" * (MAX_MESSAGE_CHARS + 1)]:
        await redis.publish(channel, text)
    await remote.get_state()
    assert list(player.match.inbox.messages) == [str(n) for n in range(5, MAX_WAITING + 5)]
    assert any("A message was dropped" in line for line in log)
