import json
import sys

import pytest
from freezegun import freeze_time

from jevplayer_fsm import InputError, Run, Settings
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.settings import Secret
from tests.meadow import Meadow, meadow_match
from tests.support import eventually, play_match


@pytest.fixture
async def run(player, folder):
    await play_match(meadow_match(player, folder, max_steps=20))
    return Run(folder)


def lines(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


async def test_every_line_has_the_originals_fields_and_a_version(run):
    assert sorted(path.name for path in run.folder.iterdir()) == [
        "decision_log.jsonl",
        "episode_events.json",
        "footer.json",
    ]
    for event in lines(run.folder / "episode_events.json"):
        assert {"formatVersion", "timestampMs", "type", "details", "elapsedSeconds"} <= set(event)
    originals = {"timestampMs", "stateHash", "optionsOffered", "probabilities", "chosenAction"}
    for step in lines(run.folder / "decision_log.jsonl"):
        assert originals | {"confidence", "latencyMs", "gated", "formatVersion"} <= set(step)
    assert json.loads((run.folder / "footer.json").read_text())["format_version"] == 1


async def test_stamps_are_wall_clock_milliseconds(player, folder):
    with freeze_time("2030-01-01", real_asyncio=True):
        entries = []
        player.readers.append(entries.append)
        meadow_match(player, folder).note("probe", {})
    assert entries[0].timestamp_ms == 1_893_456_000_000


async def test_lines_reach_the_disk_during_the_match(player, folder):
    match = meadow_match(player, folder, autonomous=False)
    await player.complete("configure_for_experiment", match)
    await player.complete("forward_pass")
    await eventually(lambda: list(Run(folder).steps()))
    assert not Run(folder).is_valid()


async def test_a_torn_last_line_is_left_out_and_the_run_is_invalid(run):
    whole, log = len(list(run.steps())), run.folder / "decision_log.jsonl"
    log.write_bytes(log.read_bytes()[:-20])
    assert (len(list(run.steps())), run.is_valid()) == (whole - 1, False)


@pytest.mark.parametrize(
    ("right", "wrong", "message"),
    [("{", "?", "line 1"), ('"formatVersion":1', '"formatVersion":2', "newer JevPlayer")],
)
async def test_other_damage_is_named(run, right, wrong, message):
    log = run.folder / "decision_log.jsonl"
    log.write_text(log.read_text().replace(right, wrong, 1))
    with pytest.raises(InputError, match=message):
        list(run.steps())


async def test_a_key_that_strays_into_a_line_is_masked(folder):
    key, world = "sk-live_0123456789abcdefghij", Meadow()
    world.describe = lambda: {"sign": f"my key is {key}"}
    await play_match(
        meadow_match(Player(Settings(api_key=Secret(key))), folder, world, max_steps=3)
    )
    assert next(Run(folder).steps()).state == {"sign": "my key is sk-live***ghij"}


async def test_log_replay_keeps_a_second_copy_of_the_decisions(folder, tmp_path):
    copy = tmp_path / "copy.jsonl"
    player = Player(Settings(log_replay=True, replay_log_path=copy))
    await play_match(meadow_match(player, folder, max_steps=9))
    assert copy.read_bytes() == (folder / "decision_log.jsonl").read_bytes()


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
async def test_a_full_disk_does_not_stop_play_but_voids_the_record(folder, tmp_path):
    full = tmp_path / "full"
    full.symlink_to("/dev/full")
    player = Player(Settings(log_replay=True, replay_log_path=full))
    summary = await play_match(meadow_match(player, folder, max_steps=30))
    assert (summary["steps"], summary["valid"], Run(folder).is_valid()) == (30, False, False)
    assert "No space left" in summary["error"]
