import os
import shutil
from pathlib import Path

import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.matches.build import run_folder
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.retention import MEGABYTE, prune, size_of
from jevplayer_fsm.service.housekeeping import housekeeping
from tests.meadow import meadow_match
from tests.support import eventually, play_match

STORED = Path(__file__).parents[1] / "released/run"


@pytest.fixture
def runs(tmp_path):
    """Four finished runs, oldest first."""
    names = [f"2026010{day}-120000-1a2b3c4d-5e6f" for day in range(1, 5)]
    return [shutil.copytree(STORED, tmp_path / "runs" / name) for name in names]


def test_nothing_is_deleted_by_default(runs):
    assert prune(runs[0].parent, Settings().max_runs_mb) == []


def test_the_oldest_go_until_the_rest_fit(runs):
    prune(runs[0].parent, 2.5 * size_of(STORED) / MEGABYTE)
    assert sorted(runs[0].parent.iterdir()) == runs[2:]


def test_the_newest_is_kept_whatever_its_size(runs):
    assert prune(runs[0].parent, 1e-6) == runs[:3]


def linked(run):
    run.symlink_to(run.rename(run.parent.parent / "elsewhere"))


@pytest.mark.parametrize(
    "change",
    [
        lambda run: run.rename(run.with_name("my best game")),
        lambda run: (run / "notes.txt").touch(),
        lambda run: (run / "footer.json").unlink(),
        lambda run: (run / "footer.json").write_text("{}"),
        lambda run: os.truncate(run / "episode_events.json", 0),
        lambda run: (run / "pictures").symlink_to(STORED),
        linked,
    ],
    ids=["renamed", "added to", "unfinished", "not ours", "not closed", "holds a link", "a link"],
)
def test_only_our_own_finished_runs_are_deleted(runs, change, tmp_path):
    change(runs[0])
    kept = {path for path in tmp_path.rglob("*") if not {path, path.parent} & set(runs[1:3])}

    prune(runs[0].parent, 1e-6)

    assert set(tmp_path.rglob("*")) == kept


async def test_a_served_player_says_how_fast_it_writes_and_keeps_to_the_bound(tmp_path, log):
    player = Player(Settings(max_runs_mb=1e-6))
    folders = [run_folder(tmp_path, "session") for _ in range(2)]
    async with housekeeping(player, tmp_path, plays_on=True):
        for folder in folders:
            await play_match(meadow_match(player, folder, max_steps=3))
        await eventually(lambda: list(tmp_path.iterdir()) == folders[1:])
        await eventually(lambda: any("That game wrote" in line for line in log))
    assert any("550 MB a day. The oldest runs are deleted" in line for line in log)
