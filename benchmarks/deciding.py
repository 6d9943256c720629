"""What a tick of Crafter costs while the game runs on and each call to Jev takes 500 ms."""

import asyncio
import itertools
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from aiohttp import web
from aiohttp.test_utils import RawTestServer
from loguru import logger

from benchmarks import Figure
from jevplayer_fsm import Settings
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.meter import Timings
from jevplayer_fsm.player.player import Player

CALL_SECONDS = 0.5
TICKS = 3000
SPEED = 10
"""50 ticks a second, so that p99.9 rests on enough of them."""


def measure() -> Iterator[Figure]:
    logger.disable("jevplayer_fsm")
    with TemporaryDirectory() as scratch:
        yield from asyncio.run(_play(Path(scratch)))


async def _play(scratch: Path) -> list[Figure]:
    timings, calls, ticks_in_flight, seeds = Timings(), 0, 0, itertools.count(1)

    async def slow_jev(request: web.BaseRequest) -> web.Response:
        nonlocal calls, ticks_in_flight
        options = (await request.json())["questions"]["action"]["criteria"]
        before = timings.count
        try:
            await asyncio.sleep(CALL_SECONDS)
        finally:
            calls, ticks_in_flight = calls + 1, ticks_in_flight + timings.count - before
        answer = {"probabilities": dict.fromkeys(options, 1)}
        return web.json_response({"answers": {"action": answer}})

    async with RawTestServer(slow_jev, host="127.0.0.1") as server:
        player = Player(Settings(endpoint=str(server.make_url("/")), provider="jev"))
        seconds = 0.0
        while timings.count < TICKS:
            plan = Plan(
                seed=next(seeds), max_steps=TICKS - timings.count, realtime=True, speed=SPEED
            )
            folder = build.run_folder(scratch, "bench")
            match = build.survival_match(player, plan, world="crafter", folder=folder)
            match.meter.overhead.timings = timings
            await player.complete("configure_for_experiment", match)
            began = time.monotonic()
            await player.finished()
            seconds += time.monotonic() - began

    tick = timings.summary()
    return [
        Figure("Tick overhead, mean", tick["mean"], "ms", at_most=0.2),
        Figure("Tick overhead, p99.9", tick["p999"], "ms", at_most=2),
        Figure("Calls", calls),
        Figure("Ticks with a call in flight", min(100 * ticks_in_flight / TICKS, 100), "%"),
        Figure("Ticks a second, of 50 that are due", TICKS / seconds, at_least=49),
    ]
