"""The command, with real worker processes and real players on Redis."""

import json
import os
import signal
from pathlib import Path

import psutil
import pytest

from jevplayer_fsm import Run
from jevplayer_fsm.cli import main
from tests.redis_server import needs_real_redis
from tests.support import jevplayer, wait_for

pytestmark = pytest.mark.usefixtures("orchard")

EVAL = ["eval", "--world", "orchard", "--max-steps", 40, "--json"]
JEV = ["--provider", "jev", "--out", "out"]


def evaluate(*arguments, status=0):
    result = jevplayer(*EVAL, *arguments)
    assert result.returncode == status, result.stderr
    return json.loads(result.stdout)


def attempts(outcome, folder="out"):
    lines = map(json.loads, Path(folder, "episodes.jsonl").read_text().splitlines())
    latest = {line["session_id"]: line for line in lines}.values()
    return [line for line in latest if line["outcome"] == outcome]


def stall_in_the_second_episode(jev, start, *arguments):
    """Seed 0 is played to its end. The command that is returned hangs in seed 1."""
    evaluate(*JEV, "--seeds", "0")
    jev.stall_after = len(jev.requests) + 3
    running = start(*EVAL, *JEV, "--seeds", "0-2", *arguments)
    wait_for(lambda: len(jev.requests) > jev.stall_after)
    return running


def test_an_episode_is_the_game_that_play_gives_however_many_jobs_there_are():
    both = ["--provider", "random", "--provider", "heuristic", "--seeds", "3-8"]
    alone, shared = evaluate(*both, "--out", "one"), evaluate(*both, "--jobs", 3, "--out", "out")
    assert alone["results"] == shared["results"]
    assert [(each["provider"], each["episodes"]) for each in alone["results"]] == [
        ("random", 6),
        ("heuristic", 6),
    ]
    assert json.loads(Path("out/report.json").read_text()) == shared

    jevplayer("play", *EVAL[1:], "--provider", "random", "--seed", 8, "--out", "played")
    [folder] = Path("out/runs").glob("random-8-*")
    actions = [[step.chosen_action for step in Run(run).steps()] for run in (folder, "played")]
    assert actions[0] == actions[1]


def test_the_total_cap_holds_across_jobs_and_a_higher_one_goes_on(jev):
    arguments = [*JEV, "--provider", "heuristic", "--seeds", "0-7", "--jobs", 2]
    [first, free] = evaluate(*arguments, "--spend-cap", 0.005, status=1)["results"]
    assert 0.002 < jev.billed_usd() == pytest.approx(first["spend_usd"])
    assert first["spend_usd"] <= 0.005
    assert first["episodes"] and first["unplayed"] and not free["unplayed"]
    assert first["fell_back"]["causes"] == {"spend_cap_reached": first["fell_back"]["episodes"]}

    [second, _] = evaluate(*arguments, "--spend-cap", 1, "--retry")["results"]
    assert (second["episodes"], second["fell_back"]["episodes"]) == (8, 0)
    assert second["calls"] == len(jev.requests)


def test_one_failed_call_sets_its_episode_apart(jev):
    jev.status = lambda number: 503 if number == 1 else 200
    [result] = evaluate(*JEV, "--seeds", "0-2")["results"]
    assert (result["episodes"], result["fell_back"]["seeds"]) == (2, [0])
    assert result["gated_share"] == 1


def test_a_bad_key_is_tried_once_and_no_score_is_claimed(jev):
    jev.status = lambda number: 401
    [result] = evaluate(*JEV, "--seeds", "0-9", status=1)["results"]
    assert (len(jev.requests), result["score"], result["unplayed"]) == (1, None, 9)


@pytest.mark.parametrize(("sent", "status"), [(signal.SIGINT, 1), (signal.SIGKILL, -9)])
@pytest.mark.slow
def test_it_resumes_without_replaying_and_forgets_no_spend(jev, start, sent, status):
    running = stall_in_the_second_episode(jev, start)
    workers = psutil.Process(running.pid).children()
    running.send_signal(sent)
    running.communicate()  # ends once the workers have let go of the pipe too
    assert (running.returncode, bool(workers)) == (status, True)
    with Path("out/episodes.jsonl").open("a") as ledger:
        ledger.write('{"format_version": 1, "sess')

    jev.released.set()
    report = evaluate(*JEV, "--seeds", "0-2")
    assert [each["seed"] for each in attempts("finished")] == [0, 1, 2]
    assert [each["seed"] for each in attempts("cut_short")] == [1]
    assert report["spend_usd"] == pytest.approx(jev.billed_usd(), abs=0.00005)


def test_the_episode_of_a_worker_that_dies_is_played_again(jev, start):
    running = stall_in_the_second_episode(jev, start)
    for child in psutil.Process(running.pid).children():
        if "--multiprocessing-fork" in child.cmdline():
            child.kill()
    jev.released.set()
    report = json.loads(running.communicate()[0])
    assert (report["results"][0]["episodes"], len(attempts("cut_short"))) == (3, 1)
    assert report["spend_usd"] + report["held_usd"] >= jev.billed_usd()


def test_a_folder_serves_one_evaluation_at_a_time_and_one_set_of_rules(jev, start):
    running = stall_in_the_second_episode(jev, start)
    assert "Another evaluation is running" in evaluate(*JEV, status=2)["error"]
    running.terminate()
    running.wait()
    assert "max-steps 40, not 41" in evaluate(*JEV, "--max-steps", 41, status=2)["error"]


@pytest.mark.slow
def test_without_a_folder_the_same_command_goes_on_until_it_is_complete(jev):
    command = ["--provider", "jev", "--seeds", "0-2"]
    unfinished = evaluate(*command, "--spend-cap", 0, status=1)["folder"]
    assert jev.requests == []
    assert evaluate(*command)["folder"] == unfinished != evaluate(*command)["folder"]


@needs_real_redis
@pytest.mark.slow
def test_players_on_redis_count_each_seed_once_through_a_death_and_an_outage(
    jev, start, redis_server
):
    jev.stall_after = 0
    players = [start("serve", "--redis", redis_server.url) for _ in range(2)]
    running = start(*EVAL, *JEV, "--seeds", "0-5", "--redis", redis_server.url)
    wait_for(lambda: len(jev.requests) == 2)
    players[0].kill()
    redis_server.stop()
    jev.released.set()
    redis_server.start()

    report = json.loads(running.communicate()[0])
    assert sorted(each["seed"] for each in attempts("finished")) == [0, 1, 2, 3, 4, 5]
    assert len(attempts("cut_short")) == 1
    assert jev.billed_usd() < report["spend_usd"] + report["held_usd"] <= 1
    here = evaluate("--provider", "jev", "--seeds", "0-5")
    assert report["results"][0]["success_rates"] == here["results"][0]["success_rates"]


@pytest.mark.slow
def test_a_player_that_cannot_begin_a_game_does_not_use_up_the_seeds(jev, start, redis_url):
    start("serve", "--redis", redis_url)
    jev.stall_after = 0
    running = start(*EVAL, *JEV, "--seeds", "0-2", "--redis", redis_url)
    wait_for(lambda: jev.requests)
    Path("a file").touch()
    start("serve", "--redis", redis_url, "--out", "a file")
    wait_for(lambda: len(attempts("cut_short")) >= 2)
    jev.released.set()
    assert json.loads(running.communicate()[0])["complete"]
    assert len(attempts("cut_short")) == 2


def test_a_game_that_never_opens_is_not_tried_for_every_seed(orchard_site, monkeypatch):
    Path("orchard.py").write_text(
        (orchard_site / "orchard.py").read_text()
        + "\nasync def fail(self): print('Opening...'); raise OSError\nOrchard.open = fail\n"
    )
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join([str(Path.cwd()), str(orchard_site)]))
    [result] = evaluate("--seeds", "0-9", "--out", "out", status=1)["results"]
    assert (result["unplayed"], len(attempts("cut_short"))) == (10, 3)


def test_a_player_that_cannot_play_the_provider_is_named(start, redis_url):
    start("serve", "--redis", redis_url)
    error = evaluate(*JEV, "--redis", redis_url, status=2)["error"]
    assert error.startswith("Player ") and "Jev needs an API key" in error


@pytest.mark.parametrize("arguments", [["--provider", "jeff"], ["--until", "riches"]])
def test_bad_input_exits_with_2_and_writes_nothing(arguments, tmp_path):
    assert main(["eval", *arguments]) == 2
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("seeds", ["9-1", "a-b", "-1", "1-", "0-10000", "2147483648", "1,2"])
def test_bad_seeds_are_bad_usage(seeds):
    with pytest.raises(SystemExit, match="2"):
        main(["eval", f"--seeds={seeds}"])
