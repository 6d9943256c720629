"""`eval` in Minecraft, and the servers that it starts."""

import json
import os
import shlex
import signal
import sys
from pathlib import Path

import pytest

from jevplayer_fsm import Snapshot
from jevplayer_fsm.cli import main
from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.evaluation import servers
from jevplayer_fsm.matches.survival.stalls import StallMeter
from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from tests.support import is_listening, jevplayer, wait_for
from tests.worlds.minecraft.scenes.server import SCRIPT, Server

needs_node = pytest.mark.skipif(bool(install.node_problem()), reason="Node.js is not installed")

LISTENER = """
import os, socket, sys
print(sys.argv[1], [name for name in os.environ if "TYPESAFE" in name], flush=True)
with socket.create_server(("127.0.0.1", int(sys.argv[2]))) as listener:
    listener.accept()[0].close()  # it is not ready yet
    open(sys.argv[3], "w").write(sys.argv[2])
    callers = []
    while callers.append(listener.accept()[0]) is None:
        callers[-1].send(b"status")
"""


def behind_a_script(port_file):
    """A server that is not the process which was started, but its child."""
    listener = shlex.join([sys.executable, "-c", LISTENER, "{seed}", "{port}", str(port_file)])
    return shlex.join(["sh", "-c", f"{listener}; true"])


async def test_a_server_gets_its_seed_and_no_key_and_is_ended_after_a_fault(tmp_path, monkeypatch):
    monkeypatch.setenv("TYPESAFE_AI_API_KEY", "secret")
    log = tmp_path / "logs" / "server.log"
    with pytest.raises(KeyError):
        async with servers.fresh_server(behind_a_script(tmp_path / "port"), 7, log) as address:
            assert is_listening(port := int(address.removeprefix("127.0.0.1:")))
            assert (tmp_path / "port").exists()
            raise KeyError
    assert not is_listening(port)
    assert log.read_text().startswith("7 []")


async def test_a_server_that_exits_is_reported_with_its_log(tmp_path):
    with pytest.raises(WorldError, match=r"exited with status 3 .*server\.log"):
        async with servers.fresh_server("sh -c 'exit 3' {seed} {port}", 1, tmp_path / "server.log"):
            pass


@pytest.mark.slow
@needs_node
def test_no_server_outlives_an_evaluation_that_is_killed(tmp_path, start):
    port_file = tmp_path / "port"
    options = ("--server-command", behind_a_script(port_file), "--out", tmp_path / "study")
    study = start("eval", "--world", "minecraft", "--seeds", "1", *options)
    port = int(wait_for(lambda: port_file.exists() and port_file.read_text()))
    workers = Path(f"/proc/{study.pid}/task/{study.pid}/children").read_text().split()
    for pid in (study.pid, *map(int, workers)):
        os.kill(pid, signal.SIGKILL)
    wait_for(lambda: not is_listening(port))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--server-command", "sh {port}"], "where {seed} goes"),
        (["--server-command", "sh '{seed} {port}"], "cannot be read"),
        (["--server-command", "no-such-server {seed} {port}"], "no program here"),
        (["--server-command", "sh {seed} {port}", "--redis"], "their own servers"),
        (["--server", "127.0.0.1:1", "--jobs", "2"], "kick each other out"),
        (["--server", "127.0.0.1:1", "--world", "crafter"], "only for --world minecraft"),
    ],
)
def test_a_server_that_cannot_serve_is_refused_at_once(tmp_path, capsys, arguments, complaint):
    assert main(["eval", "--world", "minecraft", "--out", str(tmp_path / "o"), *arguments]) == 2
    assert complaint in capsys.readouterr().err
    assert not (tmp_path / "o").exists()


def study(tmp_path, *arguments):
    options = ("--world", "minecraft", "--provider", "heuristic", "--out", tmp_path / "study")
    return json.loads(jevplayer("eval", *options, "--json", *arguments).stdout)


@pytest.mark.slow
@pytest.mark.timeout(240, func_only=True)
@needs_node
def test_each_episode_has_its_own_world_and_is_timed(tmp_path):
    command = f"{shlex.quote(str(SCRIPT))} --seed {{seed}} --port {{port}} --view 2"
    limits = ("--seeds", "1-2", "--jobs", "2", "--until", "wood", "--minutes", "1.5")
    report = study(tmp_path, *limits, "--server-command", command)
    [result] = report["results"]
    assert result["episodes"] == 2 and 3 < result["milestone_seconds"]["wood"] < 90
    assert result["milestone_seconds"]["iron"] is None
    logs = sorted((tmp_path / "study" / "servers").iterdir())
    assert [f"seed {seed}," in log.read_text() for seed, log in enumerate(logs, 1)] == [True] * 2
    assert not Path(os.environ["XDG_DATA_HOME"], "jevplayer", "worlds").exists()


@pytest.mark.slow
@needs_node
def test_an_episode_that_inherits_a_pickaxe_is_set_apart(tmp_path):
    with Server() as server:
        server.carry(iron_pickaxe=1)
        report = study(
            tmp_path, "--seeds", "1", "--until", "iron_tools", "--server", server.address
        )
    [result], [episode] = report["results"], report["episodes"]
    assert (result["episodes"], result["score"], episode["counted"]) == (0, None, False)
    assert result["set_apart"] == {"1": "It did not start empty-handed: it had iron_pickaxe."}


def test_a_stall_is_half_a_minute_with_no_new_place_and_no_change_in_the_pack():
    meter = StallMeter()
    for second in range(200):
        x = 4 * second if second < 50 else 196 - 4 * (second % 2)  # then it paces
        inventory = {"log": (second >= 120) + (second >= 140)}
        place = {"position": (x, 0), "milestones": frozenset(), "milestone": "", "situation": None}
        meter.look(Snapshot(inventory=inventory, **place), second)
    assert (meter.seconds, meter.longest_seconds) == ((120 - 49) + (199 - 140), 120 - 49)
