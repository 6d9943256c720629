"""A seat's passes, as its manager, its game, its partner and its model see them."""

import asyncio
import json
import threading

import pytest
from aiohttp import web

from jevplayer_fsm.matches import chat
from jevplayer_fsm.matches.bomb import match
from jevplayer_fsm.player import cooldown
from jevplayer_fsm.service import RemoteError
from jevplayer_fsm.settings import Secret
from tests.matches.bomb.game import SERIAL_NUMBER, WiresGame, refusal
from tests.matches.bomb.manager import write_manual
from tests.matches.bomb.models import WAIT, answer, click, pictures_of, say, text_of
from tests.redis_server import needs_real_redis
from tests.support import PATIENCE, eventually

FLIP = answer("interact_game", action="flip")


@pytest.fixture(autouse=True)
def short_rests(monkeypatch):
    monkeypatch.setattr(cooldown, "FIRST_REST_SECONDS", 0.01)


def failure(status, message):
    return web.json_response({"error": {"message": message}}, status=status)


def labels(run):
    return [step.details["error_type"] for step in run.steps()]


async def test_without_a_chat_model_configuring_says_what_to_set(table):
    await table.serve(chat_model=None)

    with pytest.raises(RemoteError, match=r"chatBaseUrl.*chatModel.*chatApiKey"):
        await table.sit()

    assert await table.remote.get_state() == "idle"


@pytest.mark.parametrize(
    ("role", "looking", "calls"),
    [
        ("defuser", ["waiting_for_observation"], ["get_bomb_state", "get_frames"]),
        ("expert", [], []),
    ],
)
async def test_a_pass_goes_through_the_lifecycle(table, role, looking, calls):
    await table.sit(role)
    states = []
    table.player.machines.listeners.append(
        lambda record: record.machine == "lifecycle" and states.append(record.dest)
    )

    await table.play(say("Hello → you"))

    deciding = ["pulling_messages", "preparing_agent_input", "waiting_for_action"]
    assert states == [*looking, *deciding, "performing_action", "waiting_for_turn"]
    assert table.game.calls == calls
    assert len(pictures_of(table.model.messages[-1])) == len(looking)
    assert await table.overheard() == ["Hello → you"]
    (chosen,) = [entry for entry in (await table.stop()).events() if entry.type == "action_chosen"]
    assert chosen.details["text"] == "Hello → you"


async def test_the_bomb_state_reaches_the_record_and_never_the_model(table):
    await table.sit()
    await table.play(click("A"), say("Zoomed."), "nonsense")
    await table.remote.reflection("Out of time.")

    sent = json.dumps(table.model.requests)
    assert not any(word in sent for word in (SERIAL_NUMBER, "isCut", "is_cut", "inFocus"))
    assert all(SERIAL_NUMBER in str(step.details) for step in (await table.stop()).steps())


async def test_feedback_comes_before_messages_and_each_is_given_once(table):
    await table.sit("expert")
    await table.tell("Three wires.")
    await table.remote.send_feedback("Hurry.")
    await table.remote.send_feedback("")
    await table.tell("All red.")

    await table.play(WAIT, WAIT)

    asked = [text_of(message) for message in table.model.messages if message["role"] == "user"]
    assert asked == ["Hurry.\nThree wires.\nAll red.", "<no_new_messages>"]


async def test_an_unusable_answer_does_nothing_and_the_next_pass_hears_why(table):
    await table.sit()

    await table.play(click("Z"), WAIT)

    assert table.game.actions == []
    feedback, messages = text_of(table.model.messages[-1]).split("\n")
    assert feedback.startswith("<execution-feedback>That location is no letter")
    assert messages == "<no_new_messages>"
    assert labels(await table.stop()) == [["invalid_som_location"], []]


async def test_a_solo_defuser_neither_hears_nor_speaks(table):
    await table.sit(is_playing_alone=True)
    await table.tell("Cut the red one.")

    await table.play(say("Anybody there?"))

    assert text_of(table.model.messages[-1]) == "Your turn."
    assert "send_message" not in text_of(table.model.messages[0])
    assert await table.overheard() == []


async def test_coordinates_are_pixels_of_the_resized_picture(table):
    await table.serve(interaction_location_method="coordinates", image_width=200, image_height=100)
    await table.sit()

    await table.play(click({"x": 140, "y": 30}))

    assert pictures_of(table.model.messages[-1])[0].size == (200, 100)
    assert table.game.actions == [{"action": "click", "location": {"x_pos": 0.7, "y_pos": 0.3}}]


async def test_the_manual_is_given_only_when_the_protocol_includes_it(table, tmp_path):
    await table.serve(manual=write_manual(tmp_path / "manual", ["First.", "Second."]))
    await table.sit("expert")
    await table.play(WAIT)
    assert "First." not in json.dumps(table.model.requests)
    await table.stop()

    await table.sit("expert", include_manual=True)
    await table.play(WAIT, WAIT)

    parts = [part.get("text", "picture") for part in table.model.messages[1]["content"]]
    assert parts[1:5] == ["First.", "picture", "Second.", "picture"]


async def test_a_detonated_bomb_ends_the_pass_with_no_frames_model_or_step(table):
    await table.sit()
    table.game.is_detonated = True

    await table.play(FLIP)

    assert (table.game.calls, table.model.requests) == (["get_bomb_state"], [])
    run = await table.stop()
    assert list(run.steps()) == []
    assert list(run.folder.glob("*.parquet")) == []


@pytest.mark.parametrize("state", ["PostGame", "Transitioning"])
async def test_an_action_after_the_end_of_the_game_is_no_fault(table, state):
    await table.sit()
    table.game.instead["send_action"] = refusal(f"Cannot send action to the game in {state} state")

    await table.play(FLIP)

    (step,) = (await table.stop()).steps()
    assert step.details["delivery"] == "game_ended"


@pytest.mark.parametrize(
    ("command", "reply"),
    [
        ("get_frames", b'"AAAA"'),
        ("get_bomb_state", b"[]"),
        ("get_bomb_state", b'{"modules": 3}'),
        ("get_bomb_state", b'{"a":' * 40 + b"1" + b"}" * 40),
    ],
    ids=["short frames", "not an object", "wrong type", "too deep"],
)
async def test_a_malformed_observation_fails_the_pass_and_names_the_cause(table, command, reply):
    await table.sit()
    table.game.instead[command] = reply

    with pytest.raises(RemoteError, match=r"cannot be read|nested more than"):
        await table.remote.forward_pass()

    assert await table.remote.get_state() == "waiting_for_turn"


@needs_real_redis
async def test_kill_and_the_heartbeat_do_not_wait_for_21_mb_of_frames(table, monkeypatch):
    looking, may_finish, look = threading.Event(), threading.Event(), match.look

    def slow_look(*arguments):
        looking.set()
        may_finish.wait(PATIENCE)
        return look(*arguments)

    monkeypatch.setattr(match, "look", slow_look)
    table.game.instead["get_frames"] = WiresGame(size=(640, 480), frame_count=16).get_frames()
    assert len(table.game.instead["get_frames"]) > 20_800_000
    await table.sit()
    a_pass = asyncio.create_task(table.remote.forward_pass())
    await eventually(looking.is_set)

    await table.remote.kill()
    assert (await a_pass).ended_by == "kill"
    await table.stop()  # which waits for a beat
    may_finish.set()

    assert table.model.requests == []


async def test_mail_outlasts_a_killed_pass(table):
    await table.sit("expert")
    await table.tell("Three wires.")
    pending = table.model.stall()
    a_pass = asyncio.create_task(table.remote.forward_pass())
    await eventually(lambda: table.model.requests)
    await table.remote.kill()
    pending.set_result(say("Too late."))
    await a_pass

    with pytest.raises(RemoteError, match="resume"):
        await table.remote.forward_pass()
    await table.remote.resume()
    await table.play(WAIT)

    assert text_of(table.model.messages[-1]) == "Three wires."
    assert await table.overheard() == []


# The model's faults


async def test_a_server_error_costs_a_turn_and_no_message(table):
    await table.sit("expert")
    await table.tell("Three wires.")

    await table.play(failure(500, "Overheated."), WAIT)

    assert text_of(table.model.messages[-1]).endswith("</execution-feedback>\nThree wires.")
    run = await table.stop()
    assert labels(run) == [["server_error"], []]
    assert [step.decided_by for step in run.steps()] == ["fallback", "model"]


async def test_a_long_cool_down_is_sat_out_without_calls(table):
    await table.sit("expert")
    busy = web.Response(status=429, headers={"Retry-After": str(chat.SHORT_REST_SECONDS + 600)})

    await table.play(busy, WAIT, WAIT)

    assert len(table.model.requests) == 1
    assert (await table.remote.get_status()).mode == "fallback"


async def test_the_spend_cap_ends_the_calls_and_not_the_match(table):
    await table.serve(
        chat_input_usd_per_million=0,
        chat_output_usd_per_million=1000,
        chat_max_output_tokens=10,
        spend_cap_usd=0.025,
    )
    await table.sit("expert")

    await table.play(*[WAIT] * 4)

    run = await table.stop()
    assert len(table.model.requests) == 2
    assert run.footer().final_state["spend_usd"] == pytest.approx(0.02)
    assert "spend cap" in run.footer().final_state["provider_fault"]
    assert [entry.type for entry in run.events()].count("SpendCapExceededEvent") == 1


async def test_a_prompt_that_is_too_long_is_halved(table):
    await table.sit("expert")

    await table.play(*[WAIT] * 4, failure(400, "Maximum context length is 4096."), WAIT)

    assert [len(request["messages"]) for request in table.model.requests[-2:]] == [10, 6]


async def test_mail_that_alone_is_too_long_does_not_spoil_every_later_turn(table):
    await table.sit("expert")
    await table.tell("A flood.")

    await table.play(failure(400, "Maximum context length is 4096."), WAIT)

    assert ["A flood." in json.dumps(request) for request in table.model.requests] == [True, False]


async def test_a_content_filter_asks_the_partner_to_reword(table):
    await table.sit("expert")
    await table.tell("Blow it up.")

    await table.play(failure(400, "content_filter"), WAIT)

    assert "other words" in (await table.overheard())[0]
    assert "Blow it up." not in json.dumps(table.model.messages)
    assert labels(await table.stop()) == [["guardrail_violation"], []]


async def test_an_echoed_key_reaches_neither_the_partner_nor_the_record(table):
    key = "sk-live-0123456789abcdefghijklmnop"
    await table.serve(chat_api_key=Secret(key))
    await table.sit("expert")
    escaped = say(key).replace("sk-", "\\u0073k-")

    await table.play(say(key), escaped, failure(500, f"Bad key {key}"))

    assert await table.overheard() == ["sk-live***mnop"] * 2
    for path in (await table.stop()).folder.iterdir():
        assert key.encode() not in path.read_bytes()


# The end


@pytest.mark.parametrize(
    ("reply", "recorded"),
    [
        ("We were slow.", "We were slow."),
        (say("We were slow."), "We were slow."),
        (lambda _: failure(500, "Overheated."), "<error>"),
    ],
    ids=["plain", "as a message", "failed"],
)
async def test_reflection_is_recorded_and_goes_nowhere_else(table, reply, recorded):
    await table.sit("expert")
    table.model.replies = [reply]

    await table.remote.reflection("Out of time.")

    assert text_of(table.model.messages[-1]).startswith("Out of time.")
    assert table.model.requests[-1]["max_tokens"] == 5000
    await table.play(WAIT)
    assert "Out of time." not in json.dumps(table.model.messages)
    assert await table.overheard() == []
    step, _ = (await table.stop()).steps()
    assert step.is_reflection
    assert step.details["output"] == {"message": recorded}


async def test_stop_carries_the_final_state_and_a_second_stop_changes_nothing(table):
    await table.sit()
    await table.play(WAIT)
    final = {"is_detonated": True, "timer_module": {"seconds_remaining": 0}}

    await table.remote.stop(bomb_state=final)
    run = await table.stop(hard_crash=True)

    assert run.is_valid()
    assert run.footer().final_state["final_bomb_state"] == final
    assert run.footer().final_state["outcome"] == "timeout"
    files = {path: path.read_bytes() for path in run.folder.glob("*.*")}
    await table.stop(hard_crash=True)
    assert {path: path.read_bytes() for path in run.folder.glob("*.*")} == files


@pytest.mark.parametrize(
    ("thinking", "output_mode"), [("thinking-out-loud", None), ("inner-monologue", "prompted")]
)
async def test_the_capabilities_suit_both_versions_of_gptnt(table, thinking, output_mode):
    await table.serve(thinking_method=thinking)
    await table.until_idle()

    capabilities = json.loads((await table.stored("heartbeat"))["capabilities"])

    assert capabilities["structured_output_mode"] == output_mode
    assert capabilities["image_dimensions"] == {"width": 320, "height": 240}
    assert not capabilities.keys() & {"coordinate_scale", "model_settings"}
