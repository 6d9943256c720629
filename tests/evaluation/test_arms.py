"""Named arms and the gate, through the command."""

import json
import os
import shlex
from pathlib import Path

import httpx
import pytest

from jevplayer_fsm import load_settings
from jevplayer_fsm.cli import main
from tests.evaluation.test_eval import EVAL, JEV, evaluate
from tests.redis_server import needs_real_redis
from tests.support import jevplayer

pytestmark = pytest.mark.usefixtures("orchard")

KEY = "sk-secret-0123456789abcdefghij"


def arm(name, file="arm.json", **settings):
    Path(file).write_text(json.dumps(settings))
    return "--arm", f"{name}={file}"


def by_name(report):
    return {result["provider"]: result for result in report["results"]}


@pytest.mark.slow
def test_the_gate_hides_a_model_and_the_printed_command_shows_it(jev):
    command = [
        "eval",
        "--world",
        "orchard",
        "--max-steps",
        80,
        "--seeds",
        "0-11",
        "--out",
        "my out",
    ]
    output = jevplayer(*command, "--provider", "jev", "--provider", "heuristic").stdout
    first, second, *_ = output.splitlines()
    assert first.startswith("No verdict on jev: the script made 100% of its decisions")

    advised = shlex.split(second.partition(": jevplayer ")[2])
    report = json.loads(jevplayer(*advised, "--json").stdout)

    assert (by_name(report)["jev"]["script_share"], report["ungated_command"]) == (0, None)
    assert report["differences"][0]["better"] == "heuristic"
    assert len(list(Path("my out/runs").glob("heuristic-*"))) == 12


def test_each_arm_has_its_own_settings_and_both_plays_it_twice(jev):
    report = evaluate(
        *arm("../big one", "big.json", provider="jev", model="big", apiKey=KEY),
        *arm("bold", "bold.json", provider="jev", confidenceThreshold=0),
        *("--provider", "random", "--gate", "both", "--seeds", "0", "--out", "out"),
    )
    assert {name: each["script_share"] for name, each in by_name(report).items()} == {
        "../big one": 1,
        "../big one (gate off)": 0,
        "bold": 0,
        "bold (gate off)": 0,
        "random": 0,
    }
    big = report["results"][0]
    assert (big["settings"]["model"], list(big["models"])) == ("big", ["jev-1"])
    assert {request["model"] for request in jev.requests} == {"big", "jev-latest"}
    assert all(Path(e["run_folder"]).parent == Path("out/runs") for e in report["episodes"])
    assert f"Bearer {KEY}" in jev.keys
    assert not any(KEY in path.read_text() for path in Path("out").rglob("*.*"))


@pytest.mark.parametrize("setting", ["endpoint", "statecharts"])
@pytest.mark.slow
def test_a_resumed_study_refuses_a_changed_endpoint_or_chart(jev, setting):
    chart = jevplayer("chart", "export", "modes", "--format", "yaml").stdout
    lenient = chart.replace(
        "low_confidence, source: *planned, dest: fallback",
        "low_confidence, source: *planned, dest: goal",
    )
    Path("modes.yaml").write_text(chart)
    settings = {"provider": "jev", "statecharts": "modes.yaml"}
    evaluate(*arm("a", **settings), "--seeds", "0", "--out", "out")
    if setting == "endpoint":
        settings["endpoint"] = os.environ["JEVPLAYER_ENDPOINT"] + "other"
    else:
        Path("modes.yaml").write_text(lenient)

    refusal = evaluate(*arm("a", **settings), "--seeds", "0-1", "--out", "out", status=2)

    assert f"a played with {setting} " in refusal["error"]


def test_an_arm_takes_no_key_and_no_price_to_another_server():
    usual = {"apiKey": KEY, "chatApiKey": KEY, "chatBaseUrl": "https://one.example/v1"}
    Path("jevplayer.json").write_text(json.dumps(usual | {"chatInputUsdPerMillion": 1}))
    arm("a", chatModel="small", model="small")
    near = load_settings(arm=Path("arm.json"))
    arm("a", chatBaseUrl="https://two.example/v1", endpoint="https://two.example/v1/systemone")
    far = load_settings(arm=Path("arm.json"))
    assert near.api_key and near.chat_api_key and near.chat_input_usd_per_million
    assert not (far.api_key or far.chat_api_key or far.chat_input_usd_per_million)


def test_a_retry_after_holds_from_one_episode_to_the_next(jev):
    jev.status, jev.retry_after = lambda number: 429 if number == 1 else 200, "2"
    [result] = evaluate(*JEV, "--seeds", "0-1")["results"]
    assert result["episodes"] == 1 and jev.times[1] - jev.times[0] >= 2


def test_a_study_in_which_no_episode_counts_fails(jev):
    jev.status = lambda number: 503
    report = evaluate(*JEV, "--seeds", "0", status=1)
    assert (report["complete"], report["episodes"][0]["counted"]) == (True, False)


@needs_real_redis
def test_players_on_redis_turn_the_gate_off(jev, start, redis_url):
    start("serve", "--redis", redis_url)
    report = evaluate(*JEV, "--seeds", "0", "--gate", "both", "--redis", redis_url)
    assert [each["script_share"] for each in report["results"]] == [1, 0]


def test_view_opens_a_study_and_each_of_its_episodes(start):
    [episode] = evaluate("--seeds", "3", "--out", "out")["episodes"]
    address = start("view", "out", "--port", 0).stdout.readline().split()[1]
    link = f"episodes/{episode['session_id']}/"
    page = httpx.get(address).text
    assert link in page and episode["view"] in page
    assert httpx.get(f"{address}{link}outline").json()["ending"]["seed"] == 3
    assert httpx.get(f"{address}episodes/other/").status_code == 404


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--arm", "a=absent.json"], "absent.json: No such file"),
        (["--arm", "a=arm.json", "--arm", "a=arm.json"], "Two arms are called 'a'"),
        (["--arm", "a=arm.json", "--redis", "redis://127.0.0.1:1"], "use their own settings"),
    ],
)
def test_a_bad_arm_is_named_and_nothing_is_written(arguments, message, capsys):
    arm("a", provider="random")
    assert main([*map(str, EVAL), *arguments]) == 2
    assert message in capsys.readouterr().err and not Path("runs").exists()
