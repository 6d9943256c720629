import asyncio

import pytest
from redis.asyncio import Redis

from jevplayer_fsm.matches import build
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.service import Client
from jevplayer_fsm.service.server import serving
from tests.meadow import Meadow, Scripted


class Stage:
    """What the names `meadow` and `scripted` stand for in a request."""

    def __init__(self):
        self.world = Meadow()
        self.model = Scripted({"pick": 1.0, "walk": 0.0})

    def stall_model(self):
        """The model answers only once the future that is returned has a result."""
        answer = asyncio.get_running_loop().create_future()
        self.model.replies = [answer]
        return answer


@pytest.fixture
def stage(monkeypatch):
    stage, load = Stage(), build.load_plugin
    extra = {"meadow": lambda context: stage.world, "scripted": lambda context: stage.model}
    monkeypatch.setattr(
        build, "load_plugin", lambda kind, name: extra.get(name) or load(kind, name)
    )
    return stage


@pytest.fixture
async def client(redis_url):
    async with Client(redis_url) as client:
        yield client


@pytest.fixture
async def redis(redis_url):
    async with Redis.from_url(redis_url, socket_timeout=None, protocol=2) as redis:
        yield redis


@pytest.fixture
async def remote(player, stage, client, redis_url, tmp_path):
    """`player`, served in this process and reached through Redis."""
    async with serving(player, redis_url, runs=tmp_path / "runs"):
        yield client.player(player.uuid)
        player.stop(StopRequest())
        await player.finished()
