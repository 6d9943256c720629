"""What happens when one of the three processes, or the line between two of them, gives out."""

import json
import math
import signal
import subprocess

import psutil
import pytest

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import SIDECAR
from tests.support import JEVPLAYER, free_port, jevplayer, wait_for
from tests.worlds.minecraft.scenes.server import START


@pytest.fixture
def make_body():
    """Joining a server, and the sidecar's process, are this body's own."""
    return MineflayerBody


def sidecar_of(process):
    [sidecar] = [
        child for child in process.children() if str(SIDECAR / "main.js") in child.cmdline()
    ]
    return sidecar


def play(address, folder, *options):
    return [
        "play",
        "--world",
        "minecraft",
        "--server",
        address,
        "--out",
        folder,
        "--headless",
        *options,
    ]


def seconds_at_rest(server):
    moves = server.journal("moved")
    return (server.order("clock")["ms"] - moves[-1].ms) / 1000 if moves else 0


def test_the_bot_lets_go_while_python_is_silent_and_leaves_when_it_dies(server, folder):
    with subprocess.Popen([*JEVPLAYER, *play(server.address, folder)]) as python:
        try:
            wait_for(lambda: server.journal("moved") and server.body().position[0] > 1)
            sidecar = sidecar_of(psutil.Process(python.pid))
            python.send_signal(signal.SIGSTOP)
            wait_for(lambda: seconds_at_rest(server) > 1)
            resting = server.body().position
            assert resting[0] < 24, "it walked its whole route"

            python.send_signal(signal.SIGCONT)
            wait_for(lambda: math.dist(server.body().position, resting) > 2)
        finally:
            python.kill()
    wait_for(lambda: server.body() is None)
    wait_for(lambda: not sidecar.is_running() or sidecar.status() == psutil.STATUS_ZOMBIE)


async def test_the_player_rejoins_with_its_record_and_spend(server, bot, folder):
    server.trunk("oak_log", (3, 64, 0))
    server.carry(diamond_axe=1, oak_log=4)
    await bot.join()
    bot.match.spend.usd = 0.25

    sidecar_of(psutil.Process()).kill()
    await bot.until(lambda: len(bot.events("body_returned")) == 1)
    server.order("cut")
    await bot.until(lambda: len(bot.events("body_returned")) == 2)

    await bot.perform("gather_wood")
    assert server.inventory()["oak_log"] == 5
    await bot.leave()
    summary = bot.player.last_run
    assert (summary["spend_usd"], summary["measurements"]["reconnects"]) == (0.25, 2)
    assert len(bot.events("milestone_reached", milestone="wood")) == 1
    assert Run(folder).is_valid()


@pytest.mark.slow
async def test_a_killed_bot_stays_disabled_through_a_kick_and_a_death(server, bot, log):
    await bot.join(autonomous=True)
    bot.player.kill("test")
    server.order("kick", reason="Flying is not enabled")
    await bot.until(lambda: len(bot.events("body_returned")) == 1)
    assert any("kicked the bot (Flying is not enabled)" in line for line in log)

    server.order("hurt", damage=20)
    await bot.until(lambda: len(bot.events("body_returned")) == 2)
    await bot.idle(15)
    assert server.body().position == [0.5, 64, 0.5]
    assert bot.mode == "DISABLED"


def test_a_closed_port_says_how_to_open_one(running_server, folder):
    finished = jevplayer(*play(f"127.0.0.1:{free_port()}", folder))
    assert finished.returncode == 1
    assert "Open to LAN" in finished.stderr
    assert "Traceback" not in finished.stderr


async def test_a_wrong_version_names_the_setting(bot):
    with pytest.raises(WorldError, match="leave minecraftVersion unset"):
        await bot.join(minecraft_version="1.20.4")


async def test_a_kick_at_the_door_gives_the_servers_reason(server, bot):
    server.order("ban", reason="You are not white-listed on this server!")
    with pytest.raises(WorldError, match=r"not white-listed.*add JevPlayer"):
        await bot.join()


def test_play_ends_with_a_valid_record_when_until_is_met(server, folder):
    server.carry(birch_log=4)
    finished = jevplayer(*play(server.address, folder, "--until", "crafting_table", "--json"))
    summary = json.loads(finished.stdout)
    assert (finished.returncode, summary["valid"]) == (0, True)
    assert "crafting_table" in summary["milestones"]
    assert server.journal("crafted", item="crafting_table")


@pytest.mark.slow
async def test_a_position_that_is_not_a_number_is_cured_by_rejoining(server, bot):
    await bot.join()
    server.order("garble")
    await bot.until(lambda: bot.events("body_returned"))
    assert len(server.journal("joined")) == 2
    assert bot.match.world.sense().position == START
