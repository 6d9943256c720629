"""Whoever edits a line changes the play."""

import asyncio
import json
import re

import msgspec
import pytest

from jevplayer_fsm import Condition, InputError, ProviderUnavailable, Settings
from jevplayer_fsm.errors import ChartError, EventRefused
from jevplayer_fsm.player.player import Player
from tests.charts.editing import edited
from tests.meadow import Scripted, option
from tests.packages import ROOT
from tests.support import eventually, jevplayer

pytestmark = pytest.mark.slow  # each edited chart is checked before it is played

SURE = {"walk": 0.9, "pick": 0.1}
UNSURE = {"walk": 0.6, "pick": 0.4}
PAUSE = ROOT / "examples/pause/modes.yaml"


@pytest.fixture
def player_with(tmp_path):
    return lambda *edit: Player(Settings(statecharts=edited(tmp_path, *edit)))


def interrupt_first_move(world, interruption):
    def pick():
        world.offers[0] = world.offer("pick", rating=2)
        world.script[world.ticks + 1] = interruption
        return world.pick()

    world.offers[0] = option("pick", pick, rating=2)


async def test_with_low_confidence_leading_to_goal_nothing_is_gated(play, world, player_with):
    line = "low_confidence, source: *planned, dest: "
    played = await play(
        Scripted(UNSURE), player_with("modes", f"{line}fallback", f"{line}goal"), max_steps=8
    )
    assert (set(world.moves), played.summary["decisions"]["gate"]) == ({"walk"}, 0)


async def test_with_model_chose_leading_to_fallback_the_pick_is_not_played(
    play, world, player_with
):
    line = "model_chose, source: *planned, dest: "
    await play(Scripted(SURE), player_with("modes", f"{line}goal", f"{line}fallback"), max_steps=8)
    assert set(world.moves) == {"pick"}


async def test_a_guard_on_call_wanted_keeps_the_model_from_being_called(play, player_with):
    line = "call_wanted, source: ready, dest: null"
    provider = Scripted(UNSURE)
    player = player_with("model", line, f"{line}, conditions: [in_goal]")
    played = await play(provider, player, max_steps=30)
    assert (len(provider.questions), played.summary["decisions"]["fallback"]) == (1, 9)


async def test_a_failure_may_retire_the_model(play, player_with):
    provider = Scripted(ProviderUnavailable("Busy."), SURE)
    await play(provider, player_with("modes", "[rest_model]", "[retire_model]"), max_steps=900)
    assert len(provider.questions) == 1


@pytest.mark.parametrize("realtime", [False, True])
async def test_play_goes_on_after_a_mode_has_released_the_controls(
    play, world, player_with, realtime
):
    player = player_with(
        "modes",
        "states:\n",
        "states:\n  - {name: paused, on_enter: [release_controls]}\n",
        "transitions:\n",
        "transitions:\n  - {trigger: message, source: [goal, fallback], dest: paused}\n"
        "  - {trigger: resume, source: paused, dest: goal}\n",
    )
    interrupt_first_move(world, lambda: player.advise("Wait."))
    game = asyncio.create_task(play(None, player, until="basket", realtime=realtime, speed=200))
    await eventually(lambda: player.machines.state == "waiting_for_observation" and world.moves)
    assert (player.machines.mode, world.moves) == ("paused", ["pick"])

    player.resume(by="test")
    assert (await game).summary["ended_by"] == "until"


def test_a_mode_that_nothing_but_kill_ends_is_refused(player_with):
    with pytest.raises(ChartError, match="Play is held, and no event but kill or stop"):
        player_with(
            "modes",
            "states:\n",
            "states:\n  - {name: paused, on_enter: [release_controls]}\n",
            "transitions:\n",
            "transitions:\n  - {trigger: message, source: goal, dest: paused}\n",
        )


async def test_in_the_pause_example_reflexes_still_defend_the_bot(play, world):
    player, provider = Player(Settings(statecharts=PAUSE)), Scripted({"pick": 1})
    world.traits = msgspec.structs.replace(world.traits, respawns=True)
    interrupt_first_move(world, lambda: player.fire_own("pause", by="test"))
    game = asyncio.create_task(play(provider, player, until="berry", realtime=True, speed=200))
    await eventually(lambda: world.moves)
    now = world.ticks
    world.script[now + 5] = lambda: world.threaten("wasp")
    world.script[now + 10] = lambda: setattr(world, "condition", Condition.DEAD)
    world.script[now + 12] = lambda: setattr(world, "condition", Condition.ALIVE)
    await eventually(lambda: world.ticks > now + 30)
    assert (world.moves, len(provider.questions)) == (["pick", "dodge wasp", "dodge wasp"], 1)

    player.fire_own("unpause", by="test")
    assert (await game).summary["ended_by"] == "until"


def test_the_manual_shows_the_lines_that_the_pause_example_adds():
    def lines(text):
        return {line for line in text.splitlines() if not line.strip().startswith("#")}

    shown = re.findall("```yaml\n(.*?)```", (ROOT / "docs/statecharts.md").read_text(), re.S)[0]
    shipped = lines((ROOT / "statecharts/modes.yaml").read_text())
    assert lines(shown) | shipped == lines(PAUSE.read_text())


def test_only_a_declared_event_can_be_fired_and_only_where_a_line_takes_it():
    player = Player(Settings(statecharts=PAUSE))
    with pytest.raises(InputError, match=r"unknown event 'danger'.*declare pause, unpause"):
        player.fire_own("danger", by="test")
    with pytest.raises(EventRefused, match="unpause is not allowed"):
        player.fire_own("unpause", by="test")


def test_a_package_can_add_a_guard(orchard, tmp_path):
    line = "call_wanted, source: ready, dest: null"
    charts = edited(tmp_path, "model", line, f"{line}, conditions: [is_early]")
    (tmp_path / "jevplayer.json").write_text(json.dumps({"statecharts": str(charts)}))
    played = jevplayer("play", "--world=orchard", "--seed=1", "--max-steps=300", "--json")
    decisions = json.loads(played.stdout)["decisions"]
    assert decisions["model"] and decisions["fallback"]
