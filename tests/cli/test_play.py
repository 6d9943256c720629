import json
import signal
import subprocess

import pytest

from jevplayer_fsm import Run
from jevplayer_fsm.cli import main
from tests.support import JEVPLAYER, jevplayer, wait_for


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_with_no_key_the_heuristic_plays_crafter_and_says_so(folder):
    result = jevplayer("play", "--seed", 1, "--until", "place_table", "--out", folder, "--json")
    summary = json.loads(result.stdout)
    assert result.returncode == 0
    assert "Provider: heuristic, as no API key is set" in result.stderr
    assert {"collect_wood", "place_table"} <= set(summary["milestones"])
    assert {"mean", "p99", "max"} <= set(summary["tick_ms"])
    assert (summary["valid"], summary["spend_usd"], summary["ended_by"]) == (True, 0, "until")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--world", "crafer"], "unknown world 'crafer'. The nearest is 'crafter'"),
        (["--provider", "jeff"], "unknown provider 'jeff'"),
        (["--provider", "jev"], "Jev needs an API key"),
        (["--until", "riches"], "riches"),
        (["--config", "absent.json"], "absent.json"),
    ],
)
def test_bad_input_exits_with_2_and_writes_nothing(arguments, message, capsys, tmp_path):
    assert main(["play", *arguments]) == 2
    assert message in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("option", ["--seed=-1", "--max-steps=0", "--minutes=nan", "--speed=inf"])
def test_a_number_out_of_range_is_bad_usage(option):
    with pytest.raises(SystemExit, match="2"):
        main(["play", option])


@pytest.mark.parametrize(
    ("sent", "status", "valid"),
    [(signal.SIGINT, 0, True), (signal.SIGTERM, 0, True), (signal.SIGKILL, -9, False)],
)
def test_a_signal_leaves_a_readable_record(folder, sent, status, valid):
    command = [*JEVPLAYER, "play", "--realtime", "--out", folder]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as game:
        log = folder / "decision_log.jsonl"
        wait_for(lambda: log.exists() and log.stat().st_size)
        game.send_signal(sent)
        summary = game.stdout.read()
    assert (game.returncode, Run(folder).is_valid(), str(folder) in summary) == (
        status,
        valid,
        valid,
    )
    assert list(Run(folder).steps())


def test_doctor_says_what_is_missing_and_how_to_get_it(capsys):
    assert main(["doctor"]) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert "world crafter ready" in report
    assert "provider jev not ready Jev needs an API key. Set TYPESAFE_AI_API_KEY" in report
