from contextlib import asynccontextmanager
from functools import partial
from unittest.mock import AsyncMock

import pytest

from jevplayer_fsm.errors import InputError, WorldError, WorldForbidden
from jevplayer_fsm.matches.build import play_match
from jevplayer_fsm.matches.survival.match import Factories, Plan, SurvivalMatch
from jevplayer_fsm.player.match import Assignment
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import MinecraftWorld
from jevplayer_fsm.worlds.minecraft.body import link
from jevplayer_fsm.worlds.minecraft.body.messages import Chat, Left
from tests.support import eventually
from tests.worlds.minecraft.fakes import FakeSidecar, connector, context


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(link, "_RETRY_SECONDS", [0] * 4)


@asynccontextmanager
async def opened(world_context, *sidecars):
    world = MinecraftWorld(world_context, connector(*sidecars))
    try:
        await world.open()
        yield world
    finally:
        await world.close()


@pytest.mark.parametrize(
    "server", ["192.0.2.7:25565", "mc.example", "127.0.0.1.example:1", "[2001:db8::1]:25565"]
)
async def test_a_server_elsewhere_is_refused_without_connecting(server):
    connect = AsyncMock()
    with pytest.raises(WorldForbidden, match="allowMultiplayer"):
        await MinecraftWorld(context(server=server), connect).open()
    connect.assert_not_called()


async def test_a_player_sent_elsewhere_is_warned_and_stays_disabled(tmp_path, log):
    connect, player = AsyncMock(), Player(Settings(server="192.0.2.7:25565"))
    cast = Factories(
        world=partial(MinecraftWorld, connector=connect),
        provider=HeuristicProvider,
        standby=HeuristicProvider,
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
    summary = await play_match(SurvivalMatch(player, assignment, Plan(), cast))
    assert (summary["ended_by"], player.machines.mode) == ("forbidden", "DISABLED")
    assert any("allowMultiplayer" in line for line in log)
    connect.assert_not_called()


@pytest.mark.parametrize(
    ("settings", "address"),
    [
        ({"server": "localhost"}, ("127.0.0.1", 25565)),
        ({"server": "[::1]:7"}, ("::1", 7)),
        ({"server": "mc.example:7", "allow_multiplayer": True}, ("mc.example", 7)),
    ],
)
async def test_loopback_or_an_allowed_server_is_joined(settings, address):
    sidecar = FakeSidecar()
    async with opened(context(**settings), sidecar):
        assert (sidecar.sent[0]["host"], sidecar.sent[0]["port"]) == address
    assert sidecar.closed


@pytest.mark.parametrize("server", ["", "host:port", "host:70000", "a@127.0.0.1", "tcp://host:1"])
def test_a_malformed_address_is_bad_input(server):
    with pytest.raises(InputError, match="HOST:PORT"):
        MinecraftWorld(context(server=server))


@pytest.mark.parametrize(
    ("left", "advice"),
    [
        (Left("refused", "ECONNREFUSED"), "Open to LAN"),
        (Left("version", "the server runs 1.8.8"), "1.12.2 to"),
        (Left("kicked", "Outdated client!"), "minecraftVersion"),
        (Left("kicked", "not \x1b[2Jwhite-listed"), r"not  \[2Jwhite-listed.*add JevPlayer"),
    ],
)
async def test_a_failed_join_says_what_to_do(left, advice):
    with pytest.raises(WorldError, match=advice):
        async with opened(context(), FakeSidecar(left)):
            pass


async def test_a_lost_connection_is_restored_and_told_what_to_watch():
    first, last = FakeSidecar(), FakeSidecar()
    async with opened(context(), first, FakeSidecar(Left("refused", "")), last) as world:
        first.script.append(Left("lost", "the sidecar stopped"))
        await eventually(lambda: world.measurements()["reconnects"] == 1)
    assert first.closed
    assert any("stone" in request.get("blocks", ()) for request in last.sent)


async def test_a_bot_that_keeps_being_kicked_gives_up():
    first, ban = FakeSidecar(), Left("kicked", "banned")
    async with opened(context(), first, FakeSidecar(ban), FakeSidecar(ban)) as world:
        first.script.append(ban)
        with pytest.raises(WorldError, match="banned"):
            for _ in range(1000):
                await world.next_tick()


async def test_an_owners_whisper_reaches_the_player():
    sidecar, world_context = FakeSidecar(), context(owners=("Ada",))
    async with opened(world_context, sidecar):
        sidecar.script.append(Chat("Ada whispers to you: kill"))
        await eventually(lambda: world_context.owner.kill.called)


def test_doctor_says_how_to_get_node(monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "nodejs.org" in MinecraftWorld.diagnose(Settings())[0]
