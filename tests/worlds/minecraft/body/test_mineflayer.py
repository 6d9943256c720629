"""Which servers the mineflayer body joins, and what it says when it cannot."""

from unittest.mock import AsyncMock

import pytest

from jevplayer_fsm.errors import InputError, WorldForbidden
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.player.match import Assignment
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import MinecraftWorld
from jevplayer_fsm.worlds.minecraft.body.messages import Left
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from jevplayer_fsm.worlds.minecraft.body.mineflayer.process import SidecarProcess
from tests.support import play_match
from tests.worlds.minecraft.fakes import context


@pytest.fixture(autouse=True)
def start(monkeypatch):
    """Takes the place of starting a sidecar, so that nothing here connects to anything."""
    monkeypatch.setattr(SidecarProcess, "start", start := AsyncMock())
    return start


@pytest.mark.parametrize(
    "server", ["192.0.2.7:25565", "mc.example", "127.0.0.1.example:1", "[2001:db8::1]:25565"]
)
async def test_a_server_elsewhere_is_refused_without_connecting(server, start):
    with pytest.raises(WorldForbidden, match="allowMultiplayer"):
        await MinecraftWorld(context(server=server)).open()
    start.assert_not_called()


async def test_a_player_sent_elsewhere_is_warned_and_stays_disabled(tmp_path, log, start):
    player = Player(Settings(server="192.0.2.7:25565"))
    factories = Factories(
        world=MinecraftWorld, provider=HeuristicProvider, standby=HeuristicProvider
    )
    assignment = Assignment(
        session_id="elsewhere",
        world="minecraft",
        provider="heuristic",
        folder=tmp_path,
        autonomous=True,
        instance={},
        provenance={},
    )
    summary = await play_match(SurvivalMatch(player, assignment, Plan(), factories))
    assert (summary["ended_by"], player.machines.mode) == ("forbidden", "DISABLED")
    assert any("allowMultiplayer" in line for line in log)
    start.assert_not_called()


@pytest.mark.parametrize(
    ("settings", "host", "port"),
    [
        ({"server": "localhost"}, "127.0.0.1", 25565),
        ({"server": "[::1]:7"}, "::1", 7),
        ({"server": "mc.example:7", "allow_multiplayer": True}, "mc.example", 7),
    ],
)
async def test_loopback_or_an_allowed_server_is_joined(settings, host, port, start):
    await MineflayerBody(Settings(**settings)).connect()
    assert {f"--host={host}", f"--port={port}"} <= set(start.call_args.args)


@pytest.mark.parametrize("server", ["", "host:port", "host:70000", "a@127.0.0.1", "tcp://host:1"])
def test_a_malformed_address_is_bad_input(server):
    with pytest.raises(InputError, match="HOST:PORT"):
        MinecraftWorld(context(server=server))


@pytest.mark.parametrize(
    ("left", "advice"),
    [
        (Left("refused", "ECONNREFUSED"), "Open to LAN"),
        (Left("version", "the server runs 1.8.8"), "1.12.2 to"),
        (Left("version", "Unsupported protocol version '776'"), "an installation of 26.1"),
        (Left("kicked", "Outdated client!"), "minecraftVersion"),
        (Left("kicked", "not \x1b[2Jwhite-listed"), "(not  [2Jwhite-listed)"),
    ],
)
def test_a_failed_join_says_what_to_do(left, advice):
    assert advice in MineflayerBody(Settings()).explain(left)


def test_doctor_says_how_to_get_node(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "nodejs.org" in MinecraftWorld.diagnose(Settings())[0]
