"""What a bomb match costs beyond its model, as a manager sees it through a real Redis.

The player and the game have a process each. The model answers at once: the chat provider builds
and encodes every request, and only the HTTP exchange is left out.
"""

import asyncio
import json
import multiprocessing
import statistics
import tempfile
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple
from unittest.mock import patch
from uuid import uuid4

import numpy as np
import psutil
from loguru import logger
from PIL import Image

from benchmarks import Figure
from jevplayer_fsm import Settings
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.endpoint import Endpoint
from jevplayer_fsm.service import Client
from jevplayer_fsm.service.server import serving
from tests.matches.bomb.game import WiresGame
from tests.matches.bomb.manager import configure_request, write_manual
from tests.matches.bomb.models import answer, completion, say
from tests.redis_server import RedisServer

PASSES = 100
PAGES = 16
PAGE_TEXT = "If there is more than one blue wire, cut the last blue wire.\n" * 20
FRAME_SIZE = 640, 480


class _Cost(NamedTuple):
    pass_ms: float
    cpu_ms: float
    stop_seconds: float

    def figures(self, name: str, *, pass_ms: float, stop_seconds: float | None) -> Iterator[Figure]:
        yield Figure(f"{name}, p50", self.pass_ms, "ms", at_most=pass_ms)
        yield Figure("  the player's CPU time a pass", self.cpu_ms, "ms")
        stopping = f"  stop to idle after {PASSES} passes"
        yield Figure(stopping, self.stop_seconds, "s", at_most=stop_seconds)


def measure() -> Iterator[Figure]:
    with RedisServer() as redis, tempfile.TemporaryDirectory() as name:
        url, folder = redis.url, Path(name)
        manual_bytes = _write_manual(folder / "manual")
        with _process(_player, url, folder, say("Cut the third wire.")) as expert:
            cost = asyncio.run(_match(url, expert, "expert", include_manual=True))
            yield from cost.figures(f"Expert pass, {PAGES}-page manual", pass_ms=4, stop_seconds=2)
            (file,) = folder.glob("runs/*/*.parquet")
            copies = file.stat().st_size / manual_bytes
            yield Figure("  size of the Parquet file, in manuals", copies, at_most=1.5)
            cost = asyncio.run(_match(url, expert, "expert"))
            yield from cost.figures("Expert pass, no manual", pass_ms=4, stop_seconds=2)

        with _process(_player, url, folder, answer("interact_game", action="flip")) as defuser:
            with _process(_game, url, "Wires", 1) as game:
                cost = asyncio.run(_match(url, defuser, "defuser", game))
            yield from cost.figures("Defuser pass, one frame", pass_ms=60, stop_seconds=None)
            with _process(_game, url, "Simon", 16) as game:
                wait_ms = asyncio.run(_longest_wait(url, defuser, game))
            yield Figure("slowest get_state during passes of 21 MB", wait_ms, "ms", at_most=250)


async def _match(url: str, uuid: str, role: str, game: str | None = None, **terms: bool) -> _Cost:
    async with Client(url) as client:
        player = client.player(uuid)
        await player.configure_for_experiment(configure_request(role, str(uuid4()), game, **terms))
        (pid,) = [each.pid for each in await client.players() if each.uuid == uuid]
        cpu_before = _cpu_seconds(pid)
        passes = [await _seconds(player.forward_pass) for _ in range(PASSES)]
        cpu = _cpu_seconds(pid) - cpu_before
        began = perf_counter()
        await player.stop()
        while await player.get_state() != "idle":
            await asyncio.sleep(0.01)
        stopping = perf_counter() - began
        run = (await player.get_status()).last_run
        assert run and run["valid"] and run["decisions"]["model"] == PASSES, run
        return _Cost(statistics.median(passes) * 1000, cpu / PASSES * 1000, stopping)


def _cpu_seconds(pid: int | None) -> float:
    times = psutil.Process(pid).cpu_times()
    return times.user + times.system


async def _longest_wait(url: str, uuid: str, game: str) -> float:
    """In milliseconds. `kill` and the heartbeat wait for the same event loop."""
    async with Client(url) as client:
        player = client.player(uuid)
        await player.configure_for_experiment(configure_request("defuser", str(uuid4()), game))
        waits = []
        for _ in range(5):
            a_pass = asyncio.create_task(player.forward_pass())
            while not a_pass.done():
                waits.append(await _seconds(player.get_state))
                await asyncio.sleep(0.005)
            assert a_pass.result().success
        await player.reset()
        return max(waits) * 1000


async def _seconds(call: Callable[[], Awaitable[object]]) -> float:
    began = perf_counter()
    await call()
    return perf_counter() - began


def _write_manual(folder: Path) -> int:
    """Pages that weigh as much as the official manual's. Returns their bytes."""
    chance = np.random.default_rng(0)
    for page in write_manual(folder, [PAGE_TEXT] * PAGES).glob("*.png"):
        paper = np.full((640, 480, 3), 255, dtype=np.uint8)
        paper[:70] = chance.integers(0, 256, (70, 480, 3))
        Image.fromarray(paper).save(page)
    return sum(path.stat().st_size for path in folder.iterdir())


# The other processes


@contextmanager
def _process(job: Callable[..., Coroutine[Any, Any, None]], *arguments: object) -> Iterator[str]:
    """Runs `job` for the block, which gets the id that the job sends once it is ready."""
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=lambda: asyncio.run(job(theirs.send, *arguments)))
    process.start()
    theirs.close()
    try:
        yield ours.recv()
    finally:
        process.kill()
        process.join()


async def _player(ready: Callable[[str], None], url: str, folder: Path, reply: str) -> None:
    body = json.dumps(completion(reply)).encode()

    async def post(*_: object, **__: object) -> bytes:
        return body

    settings = Settings(
        chat_base_url="http://127.0.0.1:1/v1", chat_model="instant", manual=folder / "manual"
    )
    logger.disable("jevplayer_fsm.service")
    player = Player(settings)
    with patch.object(Endpoint, "post", post):
        async with serving(player, url, runs=folder / "runs"):
            ready(player.uuid)
            await asyncio.Event().wait()


async def _game(ready: Callable[[str], None], url: str, module: str, frame_count: int) -> None:
    game = WiresGame(size=FRAME_SIZE, frame_count=frame_count)
    game.module, game.is_zoomed = module, True
    async with game.served(url):
        ready(game.uuid)
        await asyncio.Event().wait()
