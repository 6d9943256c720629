import asyncio
import json
from contextlib import AsyncExitStack
from uuid import uuid4

import pytest
from redis.asyncio import Redis

from jevplayer_fsm import Settings
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import Client
from jevplayer_fsm.service.envelope import unpack
from jevplayer_fsm.service.server import serving
from tests.matches.bomb.game import WiresGame
from tests.matches.bomb.manager import configure_request
from tests.matches.bomb.models import ChatServer
from tests.redis_server import RedisServer
from tests.support import JEVPLAYER, PATIENCE


@pytest.fixture(autouse=True)
def no_gptnt_of_the_developer(monkeypatch):
    monkeypatch.delenv("EXPERIMENT_RECORDER_OUTPUTS", raising=False)
    monkeypatch.delenv("GPTNT_MANUAL_ARTIFACTS", raising=False)


@pytest.fixture(scope="module")
def redis_url():
    """Every test has ids of its own, so they can share a server."""
    with RedisServer() as server:
        yield server.url


class Table:
    """One player on Redis, with its game and its model. The test is the manager and the partner."""

    def __init__(self, url, folder, stack):
        self.url, self.folder, self._stack = url, folder, stack
        self.game, self.model = WiresGame(size=(320, 240)), ChatServer()
        self.player = self.remote = self.process = None

    async def lay(self):
        enter = self._stack.enter_async_context
        self.client = await enter(Client(self.url))
        self.redis = await enter(Redis.from_url(self.url, protocol=2))
        self._chat = await enter(self.redis.pubsub())
        await enter(self.game.served(self.url))
        await enter(self.model.served())

    async def serve(self, **settings):
        """Start the player in this process."""
        usual = {"chat_base_url": self.model.url, "chat_model": "scripted"}
        small = {"image_width": 320, "image_height": 240}
        self.player = Player(Settings(**usual | small | settings))
        await self._stack.enter_async_context(
            serving(self.player, self.url, runs=self.folder / "runs")
        )
        self._stack.push_async_callback(self._leave)
        self.remote = self.client.player(self.player.uuid)

    async def spawn(self, **settings):
        """Start the player as `jevplayer serve`."""
        self.folder.mkdir(exist_ok=True)
        usual = {"chatBaseUrl": self.model.url, "chatModel": "scripted"}
        (self.folder / "jevplayer.json").write_text(json.dumps(usual | settings))
        self.remote = self.client.player(str(uuid4()))
        arguments = ["serve", "--redis", self.url, "--uuid", self.remote.uuid]
        self.process = await asyncio.create_subprocess_exec(*JEVPLAYER, *arguments, cwd=self.folder)
        self._stack.push_async_callback(self._end_process)
        await self.until_idle()

    async def sit(self, role="defuser", session_id=None, **protocol):
        if not self.remote:
            await self.serve()
        self.role, self.session_id = role, session_id or str(uuid4())
        partner = "expert" if role == "defuser" else "defuser"
        await self._chat.subscribe(f"session:{self.session_id}:player:{partner}:messages")
        await self._chat.parse_response()
        self.request = configure_request(role, self.session_id, self.game.uuid, **protocol)
        await self.remote.configure_for_experiment(self.request)

    async def play(self, *replies):
        """A pass for each reply."""
        for reply in replies:
            self.model.replies = [reply]
            assert (await self.remote.forward_pass()).success

    async def tell(self, text):
        assert await self.client.say(self.session_id, text, role=self.role)

    async def overheard(self):
        """What the player has said to its partner since the last call."""
        await self._chat.ping()
        said = []
        while (message := await self._chat.parse_response())[0] == b"message":
            said.append(bytes(unpack(message[2]).body).decode())
        return said

    async def stop(self, **request):
        await self.remote.stop(**request)
        await self.until_idle()
        return self.run

    async def until_idle(self):
        """As GPTNT's manager learns it: from the heartbeat."""
        async with asyncio.timeout(PATIENCE):
            while (await self.stored("heartbeat")).get("state") != "0":
                await asyncio.sleep(0.01)
        if self.player:
            await self.player.finished()

    async def stored(self, kind):
        fields = await self.redis.hgetall(f"{kind}:jevplayer:{self.remote.uuid}")
        return {name.decode(): value.decode() for name, value in fields.items()}

    @property
    def run(self):
        (folder,) = self.folder.glob(f"runs/*-{self.session_id[:8]}-*")
        return Run(folder)

    async def _leave(self):
        self.player.fire("reset")
        await self.player.finished()

    async def _end_process(self):
        if self.process.returncode is None:
            self.process.kill()
        await self.process.wait()


@pytest.fixture
async def tables(redis_url, tmp_path):
    """Makes a table, with a folder of that name."""
    async with AsyncExitStack() as stack:

        async def make(name):
            table = Table(redis_url, tmp_path / name, stack)
            await table.lay()
            return table

        yield make


@pytest.fixture
async def table(tables):
    return await tables("player")
