import json
import os
import shutil
import sys
from pathlib import Path
from urllib.parse import quote

import pytest
from freezegun import freeze_time

from jevplayer_fsm import InputError, Run, Settings
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import MAX_LINE_BYTES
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


@pytest.fixture(params=["today's", "the first release's"])
def any_run(request, run, tmp_path):
    stored = Path(__file__).parents[1] / "released/run"
    return run if request.param == "today's" else Run(shutil.copytree(stored, tmp_path / "stored"))


@pytest.mark.parametrize("name", ["episode_events.json", "decision_log.jsonl"])
def test_a_log_that_is_cut_anywhere_is_invalid_and_readable(any_run, name):
    log = any_run.folder / name
    read = any_run.events if "events" in name else any_run.steps
    data, whole = log.read_bytes(), list(read())
    assert any_run.is_valid()
    ends = [place + 1 for place, byte in enumerate(data) if byte == ord("\n")]
    cuts = {end - back for end in ends[:2] + ends[-6:] for back in (0, 1, 2, 40)}
    for size in sorted({0, 1, len(data) // 2, *cuts} - {len(data)}, reverse=True):
        os.truncate(log, size)
        assert not any_run.is_valid(), size
        assert list(read()) == whole[: sum(end - 1 <= size for end in ends)]


def test_a_run_stays_valid_with_the_line_ends_of_windows(any_run):
    for path in any_run.folder.iterdir():
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert any_run.is_valid()


async def test_a_run_is_valid_from_the_moment_that_it_has_a_footer(player, folder):
    match, seen = meadow_match(player, folder, max_steps=3), []

    async def export(footer):
        seen.append(Run(folder).is_valid())

    match.export = export
    await play_match(match)
    assert seen == [True]


@pytest.mark.parametrize("name", ["episode_events.json", "decision_log.jsonl", "footer.json"])
async def test_a_huge_line_is_refused_with_the_limit(run, name):
    os.truncate(run.folder / name, 2 * MAX_LINE_BYTES)
    with pytest.raises(InputError, match=f"{name}.* longer than the limit of 64 MiB"):
        [*run.events(), *run.steps(), run.footer()]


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


@pytest.mark.parametrize("form", ['"{}"', "'{}'", '{0}"{0}', "{0}\\{0}", "{}\\", "{0}/+{0}="])
async def test_a_key_that_json_would_escape_is_masked_too(folder, form):
    key, world = form.format("sk-0123456789abcdefghij"), Meadow()
    echoes = [key, json.dumps(key), repr(key), quote(key, safe=""), key.strip("\"'")]
    world.describe = lambda: {"echoes": echoes}
    player = Player(Settings(api_key=Secret(key)))
    await play_match(meadow_match(player, folder, world, max_steps=3))
    assert Run(folder).is_valid()
    assert "456789abcdef" not in (folder / "decision_log.jsonl").read_text()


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
