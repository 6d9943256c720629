"""What a tick of Crafter costs with no browser, with Chromium on the dashboard, and with it frozen.

Each case plays the same games twice. The wall clock is the one that the targets are for. The CPU
clock leaves out whatever other processes take, and so is the one to compare on a busy machine.
"""

import asyncio
import itertools
import os
import shutil
import signal
import subprocess
import time
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

from loguru import logger

from benchmarks import Figure
from jevplayer_fsm import Settings, meter
from jevplayer_fsm.hud.web import web_hud
from jevplayer_fsm.hud.web.controls import LocalControls
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player

TICKS = 3000
SPEED = 30
"""150 ticks a second, so that p99.9 rests on enough of them."""
MEAN_MS, P999_MS = 0.2, 2.0

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
_FLAGS = (
    *("--headless", "--disable-gpu", "--window-size=1280,720"),
    *("--disable-background-networking", "--disable-component-update", "--no-proxy-server"),
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *(["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []),
)


def measure() -> Iterator[Figure]:
    if CHROMIUM is None:
        raise SystemExit("This benchmark needs Chromium on PATH.")
    logger.disable("jevplayer_fsm")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        yield from asyncio.run(_compare(Path(scratch)))


async def _compare(scratch: Path) -> list[Figure]:
    player, pictures = Player(Settings(web_port=0)), 0
    draw = LocalControls.picture

    async def counted(seat: LocalControls) -> bytes | None:
        nonlocal pictures
        pictures += 1
        return await draw(seat)

    async def case(name: str, **pictures_due: float) -> list[Figure]:
        before, began = pictures, time.monotonic()
        wall = await _play(player, scratch, time.perf_counter)
        cpu = await _play(player, scratch, time.thread_time)
        rate = (pictures - before) / (time.monotonic() - began)
        return [
            Figure(f"{name}: tick overhead, mean", wall["mean"], "ms", at_most=MEAN_MS),
            Figure(f"{name}: tick overhead, p99.9", wall["p999"], "ms", at_most=P999_MS),
            Figure(f"{name}: on the CPU clock, mean", cpu["mean"], "ms"),
            Figure(f"{name}: on the CPU clock, p99.9", cpu["p999"], "ms"),
            Figure(f"{name}: pictures asked for", rate, "/s", **pictures_due),
        ]

    with patch.object(LocalControls, "picture", counted):
        async with web_hud(player) as address:
            figures = await case("No browser")
            async with _chromium(address, scratch / "profile") as group:
                async with asyncio.timeout(120):
                    while pictures < 10:
                        await asyncio.sleep(0.1)
                figures += await case("Dashboard open", at_least=2)
                os.killpg(group, signal.SIGSTOP)
                figures += await case("Browser frozen", at_most=0.1)
    return figures


async def _play(player: Player, scratch: Path, clock: Callable[[], float]) -> dict[str, float]:
    """One seed after another, until there are enough ticks."""
    timings, seeds = meter.Timings(), itertools.count(1)
    with patch.object(meter, "perf_counter", clock):
        while timings.count < TICKS:
            plan = Plan(seed=next(seeds), max_steps=TICKS - timings.count, speed=SPEED)
            folder = build.run_folder(scratch, "bench")
            match = build.survival_match(player, plan, world="crafter", folder=folder)
            match.meter.overhead.timings = timings
            await player.play(match)
    return timings.summary()


@asynccontextmanager
async def _chromium(address: str, profile: Path) -> AsyncIterator[int]:
    """Yields its process group. A driver such as Playwright would load this event loop."""
    command = [str(CHROMIUM), *_FLAGS, f"--user-data-dir={profile}", address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL, start_new_session=True) as browser:
        try:
            yield browser.pid
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
