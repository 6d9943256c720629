import asyncio
import threading

import pytest

from jevplayer_fsm import Condition, Run, WorldError
from jevplayer_fsm.errors import EventRefused, InputError, RecordError, WorldForbidden
from jevplayer_fsm.player.match import StopRequest
from tests.meadow import Scripted, meadow_match
from tests.support import PATIENCE, eventually


@pytest.fixture
def drive(player, folder, world):
    async def drive(provider=None):
        match = meadow_match(player, folder, world, provider, autonomous=False)
        await player.complete("configure_for_experiment", match)

    return drive


def raising(error):
    def fail(*_):
        raise error

    return fail


async def test_an_autonomous_match_walks_the_whole_lifecycle(play, world):
    played = await play(max_steps=3)
    moves = [e.details for e in played.run.events() if e.details.get("machine") == "lifecycle"]
    assert [move["dest"] for move in moves if move["dest"] != move["source"]] == [
        *("configuring_experiment", "waiting_for_turn", "waiting_for_observation"),
        *("pulling_messages", "preparing_agent_input", "waiting_for_action", "performing_action"),
        *("reflecting", "uploading", "cleanup", "idle"),
    ]
    assert world.closed and played.run.is_valid()


async def test_a_driven_pass_lasts_until_the_next_decision_is_due(drive, player, world):
    await drive()
    assert await player.complete("forward_pass") == "skill_succeeded"
    assert (player.machines.state, world.berries, world.ticks) == ("waiting_for_turn", 1, 3)


async def test_a_driven_pass_after_the_end_says_so_and_takes_no_step(drive, player, world):
    await drive()
    world.script[1] = lambda: setattr(world, "condition", Condition.DEAD)
    assert [await player.complete("forward_pass") for _ in range(2)] == ["game_over"] * 2
    assert player.match.tally.steps == 1


async def test_a_refusal_names_the_event_the_state_and_the_way_out(drive, player):
    with pytest.raises(EventRefused, match="forward_pass is not allowed in state idle"):
        await player.complete("forward_pass")
    await drive()
    player.kill(by="test")
    with pytest.raises(EventRefused, match=r"mode DISABLED.*resume"):
        await player.complete("forward_pass")


@pytest.mark.parametrize("interruption", ["kill", "stop", "reset"])
async def test_a_late_answer_moves_nothing(drive, player, world, interruption):
    class Stubborn(Scripted):
        async def choose(self, question):
            self.questions.append(question)
            try:
                await asyncio.Future()
            except asyncio.CancelledError:
                return await super().choose(question)

    provider = Stubborn({"walk": 1})
    await drive(provider)
    turn = asyncio.create_task(player.complete("forward_pass"))
    await eventually(lambda: provider.questions)
    player.fire(interruption)
    assert await turn == interruption
    await eventually(lambda: len(provider.questions) == 2)
    assert world.moves == []


async def test_a_second_stop_changes_nothing(drive, player, folder):
    await drive()
    player.stop(StopRequest(reason="first"))
    player.stop(StopRequest(reason="second", hard_crash=True))
    await player.finished()
    assert Run(folder).footer().final_state["ended_by"] == "first"
    assert Run(folder).is_valid()


async def test_reset_leaves_the_steps_but_no_footer(drive, player, folder, world):
    await drive()
    await player.complete("forward_pass")
    player.fire("reset")
    await player.finished()
    assert (len(list(Run(folder).steps())), Run(folder).footer()) == (1, None)
    assert world.closed and not player.last_run["valid"]


async def test_a_failed_pass_leaves_the_player_able_to_carry_on(drive, player, world):
    await drive()
    world.describe = raising(WorldError("Fog."))
    with pytest.raises(WorldError, match="Fog"):
        await player.complete("forward_pass")
    del world.describe
    assert await player.complete("forward_pass") == "skill_succeeded"


@pytest.mark.parametrize("method", ["describe", "advance", "view"])
async def test_a_broken_world_ends_the_match_as_a_crash(play, world, method):
    setattr(world, method, raising(WorldError("Fog.")))
    played = await play()
    assert (played.summary["valid"], played.summary["error"]) == (False, "Fog.")
    assert played.run.footer().is_hard_crash and world.closed


async def test_a_world_that_cannot_open_leaves_the_player_idle(play, player, world):
    world.open = raising(WorldError("No server."))
    with pytest.raises(WorldError, match="No server"):
        await play()
    assert player.machines.state == "idle" and world.closed


async def test_a_forbidden_world_leaves_the_player_disabled(play, player, world, log):
    world.open = raising(WorldForbidden("Not yours."))
    summary = (await play()).summary
    assert (summary["ended_by"], player.machines.mode) == ("forbidden", "DISABLED")
    assert (log, world.moves) == (["Not yours."], [])


async def test_an_earlier_run_is_never_overwritten(play, folder):
    await play(max_steps=3)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    with pytest.raises(RecordError, match="already holds a run"):
        await play(max_steps=9)
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_a_message_over_the_limit_is_refused(player):
    with pytest.raises(InputError, match="the limit is 16000"):
        player.advise("x" * 16_001)


async def test_a_waiter_that_gives_up_does_not_cost_the_record(drive, player, folder):
    await drive()
    recorder, released = player.current.recorder, threading.Event()
    close = recorder.close
    recorder.close = lambda: released.wait(PATIENCE) and close()
    player.fire("reset")
    waiter = asyncio.create_task(player.finished())
    await eventually(lambda: player.machines.state == "idle" and player.recording is None)
    waiter.cancel()
    released.set()
    await player.finished()
    assert "idle" in {entry.details.get("dest") for entry in list(Run(folder).events())[-2:]}
