"""What users made with release 0.1 works unchanged. The copies in released/ never change."""

import json
from pathlib import Path

import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.charts.check import check
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, load_charts
from jevplayer_fsm.testing import assert_replays, untaken_transitions
from tests.meadow import Meadow, Scripted, meadow_match
from tests.packages import unpack_wheel
from tests.support import jevplayer

RELEASED = Path(__file__).parent / "released"
CHARTS = RELEASED / "statecharts"
RUN = RELEASED / "run"


def test_the_charts_keep_every_promise():
    assert check(load_charts(CHARTS), DESCRIPTIONS).counterexamples == []


@pytest.mark.slow
async def test_the_charts_play_as_the_shipped_ones_do(tmp_path):
    async def moves(name, charts):
        player, world = Player(Settings(statecharts=charts)), Meadow()
        world.script[9] = lambda: world.threaten("wasp")
        provider = Scripted({"walk": 1}, {"walk": 0.6, "pick": 0.4}, KeyError(), {"walk": 1})
        await player.play(meadow_match(player, tmp_path / name, world, provider, max_steps=30))
        return world.moves

    assert await moves("released", CHARTS) == await moves("shipped", None)


@pytest.mark.parametrize("charts", [CHARTS, None], ids=["released charts", "shipped charts"])
def test_the_scenarios_and_a_run_replay(charts):
    outcomes = [assert_replays(it, charts=charts) for it in (RELEASED / "scenarios").iterdir()]
    assert untaken_transitions(outcomes, charts=CHARTS) == [] or charts is None
    assert assert_replays(RUN, charts=charts).states[0] == "idle"


def test_the_orchard_package_plays(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(unpack_wheel(RELEASED / "orchard", tmp_path)))
    options = ["--world=orchard", "--provider=dutiful", "--seed=1", "--max-steps=300", "--json"]
    summary = json.loads(jevplayer("play", *options, cwd=tmp_path).stdout)
    assert summary["valid"] and "basket" in summary["milestones"]
