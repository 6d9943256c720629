import json
import re
from pathlib import Path

import pytest

from jevplayer_fsm.charts.export import EXPORTS
from jevplayer_fsm.cli import main
from jevplayer_fsm.player.vocabulary import VOCABULARY, load_charts, shipped_charts
from tests.charts.editing import edited

ROOT = Path(__file__).parents[2]
FORMAT_1 = ROOT / "tests/released/run"
UNSAFE = ("modes", 'kill, source: "*"', "kill, source: *planned")


@pytest.fixture
def jevplayer(tmp_path, monkeypatch, capsys):
    """Runs a command in an empty folder. Returns its status and all that it printed."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(list(map(str, arguments))), "".join(capsys.readouterr()))


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(f"```{language}\n(.*?)```", text, re.DOTALL)


@pytest.mark.parametrize("kind", EXPORTS)
def test_export_takes_a_name_or_a_file(jevplayer, tmp_path, kind):
    expected = 0, EXPORTS[kind](shipped_charts().modes)
    assert jevplayer("chart", "export", "modes", "--format", kind) == expected
    assert jevplayer("chart", "export", edited(tmp_path, "modes"), "--format", kind) == expected


def test_export_as_yaml_gives_a_file_to_edit(jevplayer):
    status, text = jevplayer("chart", "export", "coach", "--format", "yaml")
    Path("mine.yaml").write_text(text)
    assert (status, load_charts(Path("mine.yaml"))) == (0, shipped_charts())


@pytest.mark.slow
def test_check_passes_the_shipped_charts(jevplayer):
    status, output = jevplayer("chart", "check")
    assert (status, output.count("Kept: ")) == (0, 6)


@pytest.mark.slow
def test_check_exits_with_1_and_prints_the_way_as_the_manual_shows(jevplayer, tmp_path):
    status, output = jevplayer("chart", "check", edited(tmp_path, *UNSAFE))
    assert status == 1
    assert output.startswith(blocks("statecharts.md", "text")[0])


@pytest.mark.slow
def test_every_command_follows_the_statecharts_setting(jevplayer, tmp_path):
    edited(tmp_path, *UNSAFE)
    Path("jevplayer.json").write_text(json.dumps({"statecharts": "modes.yaml"}))
    Path("panic.yaml").write_text("[danger, kill]")
    assert jevplayer("chart", "check")[0] == 1
    assert "any_state" not in jevplayer("chart", "export", "modes")[1]
    assert jevplayer("replay", "panic.yaml")[0] == 1
    assert jevplayer("replay", FORMAT_1)[0] == 0

    status, output = jevplayer("play", "--max-steps", 1)
    assert (status, Path("runs").exists()) == (2, False)
    assert "Broken: kill reaches DISABLED from everywhere." in output


def test_replay_takes_a_run_by_its_folder_or_a_file_and_says_if_it_was_cut_short(jevplayer):
    lines = (FORMAT_1 / "episode_events.json").read_bytes().splitlines(keepends=True)
    Path("episode_events.json").write_bytes(b"".join(lines[:4]))
    assert jevplayer("replay", "episode_events.json") == (
        0,
        "Replayed 2 events with no difference, to waiting_for_turn, goal.\n"
        "The log ends before the match does, so it was replayed as far as it goes.\n",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["chart", "export", "moods"],
            "'moods' is neither a chart file nor one of body, coach, interpreter",
        ),
        (["chart", "check", "absent.yaml"], "absent.yaml: No such file"),
        (["chart", "check", "."], "holds none of body.yaml, coach.yaml"),
        (["replay", "absent"], "absent: No such file"),
        (["replay", "."], "is not a run folder"),
        (["replay", ROOT / "tests/scenarios/stopping.yaml", "--game"], "needs a run folder"),
    ],
)
def test_bad_input_exits_with_2(jevplayer, arguments, message):
    status, output = jevplayer(*arguments)
    assert status == 2
    assert message in output


def test_the_manuals_scenario_replays_and_differs_as_shown(jevplayer):
    scenario = blocks("replay.md", "yaml")[0]
    Path("outage.yaml").write_text(scenario)
    assert jevplayer("replay", "outage.yaml")[0] == 0
    Path("outage.yaml").write_text(scenario.replace("wait: 31", "wait: 29"))
    assert jevplayer("replay", "outage.yaml") == (1, blocks("replay.md", "text")[0])


def test_the_manuals_test_passes():
    names = {}
    exec(blocks("replay.md", "python")[0], names)
    assert names["test_a_reflex_cannot_lift_the_kill_switch"]() is None


def test_the_manual_lists_every_name_that_a_chart_may_use():
    listed = set(re.findall(r"`(\w+)`", (ROOT / "docs/statecharts.md").read_text("utf-8")))
    assert (VOCABULARY.events | VOCABULARY.guards | VOCABULARY.actions) - listed == set()
