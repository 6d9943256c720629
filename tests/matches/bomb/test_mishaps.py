"""The situations in which GPTNT's own player loses a record, hangs or is stranded."""

import asyncio
import signal

import pyarrow.parquet
import pytest

from jevplayer_fsm.providers.chat.client import ChatClient
from jevplayer_fsm.service import RemoteError
from tests.matches.bomb.game import refusal
from tests.matches.bomb.manager import write_manual
from tests.matches.bomb.models import WAIT, answer, say, text_of
from tests.support import eventually, jevplayer


async def held_up(table, call):
    """Begin a call, and return it with the model's pending answer once the model has been asked."""
    asked, pending = len(table.model.requests), table.model.stall()
    task = asyncio.create_task(call)
    await eventually(lambda: len(table.model.requests) > asked)
    return task, pending


@pytest.mark.parametrize(
    ("role", "late_answer"),
    [("defuser", answer("interact_game", action="flip")), ("expert", say("Too late."))],
    ids=["defuser", "expert"],
)
async def test_stop_during_a_pass_cancels_its_action(table, role, late_answer):
    await table.sit(role)
    await table.play(WAIT)
    a_pass, pending = await held_up(table, table.remote.forward_pass())

    await table.remote.stop()
    pending.set_result(late_answer)

    assert (await a_pass).ended_by == "stop"
    await table.until_idle()
    assert table.run.is_valid()
    assert [step.chosen_action for step in table.run.steps()] == ["do_nothing"]
    assert table.game.actions == []
    assert await table.overheard() == []
    assert await table.remote.get_state() == "idle"


async def test_an_action_that_stop_overtakes_is_recorded_as_unconfirmed(table):
    await table.sit()
    table.game.instead["send_action"] = asyncio.get_running_loop().create_future()
    table.model.replies = [answer("interact_game", action="flip")]
    a_pass = asyncio.create_task(table.remote.forward_pass())
    await eventually(lambda: "send_action" in table.game.calls)

    (step,) = (await table.stop()).steps()

    assert (step.chosen_action, step.details["delivery"]) == ("flip", "unconfirmed")
    assert not (await a_pass).success


async def test_stop_during_reflection_keeps_both(table):
    await table.sit()
    reflection, pending = await held_up(table, table.remote.reflection("Defused."))
    table.game.is_solved = True

    await table.remote.stop(bomb_state=table.game.get_bomb_state())
    pending.set_result("It went well.")

    await reflection
    await table.until_idle()
    (step,) = table.run.steps()
    assert step.details["output"] == {"message": "It went well."}
    assert table.run.footer().final_state["outcome"] == "solved"


@pytest.mark.parametrize("command", ["get_bomb_state", "get_frames", "send_action"])
async def test_a_game_error_is_passed_on_and_the_next_pass_works(table, command):
    await table.sit()
    table.game.instead[command] = refusal("The game is on fire")
    table.model.replies = [answer("interact_game", action="flip")]

    with pytest.raises(RemoteError, match="on fire") as caught:
        await table.remote.forward_pass()

    assert (caught.value.status_code, caught.value.reason) == (503, "The game is on fire")
    assert await table.remote.get_state() == "waiting_for_turn"
    table.game.instead.clear()
    await table.play(answer("interact_game", action="flip"))
    assert table.game.actions == [{"action": "flip", "location": None}]


async def test_an_unforeseen_model_error_costs_one_turn(table, monkeypatch):
    await table.sit("expert")
    monkeypatch.setattr(ChatClient, "complete", lambda *_, **__: 1 / 0)

    await table.play(say("Never asked."))

    (step,) = (await table.stop()).steps()
    assert (step.chosen_action, step.details["error_type"]) == ("do_nothing", ["unknown"])


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda request: request.pop("protocol"), "protocol"),
        (lambda request: request["protocol"].pop("include_manual"), "include_manual"),
        (lambda request: request["experiment_instance"].pop("game_uuid"), "game_uuid"),
        (lambda request: request["experiment_instance"].update(game_uuid="*"), "game_uuid"),
        (lambda request: request["protocol"].update(role="expert", is_playing_alone=True), "alone"),
    ],
)
async def test_an_invalid_body_is_answered_with_its_fault(table, spoil, cause):
    await table.sit()
    await table.remote.reset()
    spoil(table.request)

    with pytest.raises(RemoteError, match=cause) as caught:
        await table.remote.configure_for_experiment(table.request)

    assert caught.value.status_code == 400
    assert await table.remote.get_state() == "idle"


async def test_after_reset_the_new_partner_is_heard_and_the_old_one_is_not(table):
    await table.sit("expert")
    earlier = table.session_id
    await table.tell("From the first match.")
    await table.remote.reset()
    await table.sit("expert")

    assert not await table.client.say(earlier, "Still there?", role="expert")
    await table.tell("From the second match.")
    await table.play(WAIT)

    assert text_of(table.model.messages[-1]) == "From the second match."


async def test_sigterm_leaves_a_record_a_last_beat_and_a_tombstone(table):
    await table.spawn()
    await table.sit("expert")
    await table.play(say("Hello."))

    table.process.send_signal(signal.SIGTERM)

    while not (tombstone := await table.stored("tombstone")):  # the last beat lasts only 10 s
        await asyncio.sleep(0.01)
    assert (await table.stored("heartbeat"))["ready_state"] == "not_ready"
    assert tombstone["reason"] == "graceful_shutdown"
    assert await table.process.wait() == 0
    assert table.run.footer().recorded_steps == 1
    assert len(list(table.run.folder.glob("experiment-*.parquet"))) == 1


async def test_the_steps_of_a_killed_process_are_on_disk_and_can_be_exported(table, tmp_path):
    await table.spawn()
    await table.sit()
    await table.play(say("One."), say("Two."))
    await eventually(lambda: len(list(table.run.steps())) == 2)

    table.process.kill()
    await table.process.wait()
    export = await asyncio.to_thread(jevplayer, "export", table.run.folder, "--out", tmp_path)

    assert export.returncode == 0, export.stderr
    record = pyarrow.parquet.read_table(export.stdout.strip())
    assert record["output"].to_pylist() == ['{"message":"One."}', '{"message":"Two."}']
    assert b'"is_hard_crash":true' in record.schema.metadata[b"footer"]
    assert not table.run.is_valid()


async def test_a_failed_configuration_is_answered_and_the_next_one_works(table):
    with pytest.raises(RemoteError, match=r"Set `manual` in jevplayer\.json"):
        await table.sit("expert", include_manual=True)

    assert await table.remote.get_state() == "idle"
    await table.sit("expert")
    await table.play(WAIT)


async def test_feedback_while_idle_stays_out_of_the_next_match(table):
    await table.serve()
    await table.remote.send_feedback("Stale.")
    await table.sit("expert")

    await table.play(WAIT)

    assert text_of(table.model.messages[-1]) == "<no_new_messages>"


async def test_a_long_match_stores_the_manual_once(table, tmp_path):
    await table.serve(manual=write_manual(tmp_path / "manual", ["Mind the blue wire."] * 4))
    await table.sit("expert", include_manual=True)
    await table.play(*[WAIT] * 20)

    folder = (await table.stop()).folder

    logs = "".join(path.read_text() for path in folder.glob("*.json*"))
    assert logs.count("Mind the blue wire.") == 4
    assert len(list(folder.rglob("*.png"))) == 4
    (file,) = folder.glob("*.parquet")
    first, *later = map(len, pyarrow.parquet.read_table(file)["input_messages"].to_pylist())
    assert first > 1000
    assert len(later) == 19
    assert max(later) < 20
