import asyncio
import json
import os
import signal
import subprocess
from contextlib import asynccontextmanager

import pytest

from jevplayer_fsm import Run
from jevplayer_fsm.cli import main
from jevplayer_fsm.matches import build
from tests.meadow import Meadow
from tests.support import JEVPLAYER, jevplayer, wait_for


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def meadow(monkeypatch):
    """The world that `main` will play, whatever its name."""
    world, load = Meadow(), build.load_plugin
    monkeypatch.setattr(
        build,
        "load_plugin",
        lambda kind, name: (lambda context: world) if kind == "world" else load(kind, name),
    )
    return world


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
def test_a_signal_leaves_a_readable_record(orchard, folder, sent, status, valid):
    command = [*JEVPLAYER, "play", "--world", "orchard", "--realtime", "--out", folder]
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


@pytest.mark.parametrize("command", ["play", "eval"])
@pytest.mark.parametrize("option", ["--max-steps=many", "--out=caf\udce9", "--bogus"])
def test_bad_usage_is_one_json_object_too(command, option, capsys):
    with pytest.raises(SystemExit, match="2"):
        main([command, option, "--json"])
    assert option.partition("=")[0] in json.loads(capsys.readouterr().out)["error"]


def test_a_world_that_prints_and_then_breaks_leaves_one_json_object(meadow, monkeypatch, capsys):
    async def open():
        print("Loading...")
        raise ZeroDivisionError(key)

    meadow.open, key = open, "sk-live_0123456789abcdefghij"
    monkeypatch.setenv("TYPESAFE_API_KEY", key)
    assert main(["play", "--provider", "random", "--json"]) == 1
    out, err = capsys.readouterr()
    assert "ZeroDivisionError" in json.loads(out)["error"]
    assert "Loading..." in err and "Traceback" in err and key not in out + err


def test_a_signal_that_comes_before_the_game_still_ends_it(meadow, folder, monkeypatch, capsys):
    @asynccontextmanager
    async def slow_to_attach(player, match):
        signal.raise_signal(signal.SIGTERM)
        await asyncio.sleep(0.001)
        yield

    monkeypatch.setattr(build, "coaching", slow_to_attach)
    assert main(["play", "--coach", "--max-steps", "9", "--out", str(folder), "--json"]) == 0
    summary = json.loads(capsys.readouterr().out)
    assert (summary["ended_by"], summary["valid"]) == ("SIGTERM", True)
    assert Run(folder).is_valid()


def test_a_folder_that_cannot_be_made_is_bad_input(meadow, capsys):
    assert main(["play", "--out", "x" * 300]) == 2
    assert "Cannot write to xxx" in capsys.readouterr().err


def test_output_survives_an_ascii_locale_and_ends_quietly_at_a_closed_pipe(orchard, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    assert "caf\\xe9" in jevplayer("play", "--world", "orchard", "--out", "café").stdout

    reader, writer = os.pipe()
    os.close(reader)
    game = subprocess.run(
        [*JEVPLAYER, "play", "--world", "orchard"], stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (game.returncode, b"Error" in game.stderr) == (1, False)


def test_doctor_says_what_is_missing_and_how_to_get_it(capsys):
    assert main(["doctor"]) == 0
    report = " ".join(capsys.readouterr().out.split())
    assert "world crafter ready" in report
    assert "provider jev not ready Jev needs an API key. Set TYPESAFE_AI_API_KEY" in report
