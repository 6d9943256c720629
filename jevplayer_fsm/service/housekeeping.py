"""What a served player does about its run folders: it says how fast they grow, and bounds them."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from loguru import logger

from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.retention import MEGABYTE, prune, size_of

_SECONDS_A_DAY = 86_400


@asynccontextmanager
async def housekeeping(player: Player, runs: Path, *, plays_on: bool) -> AsyncIterator[None]:
    """`plays_on` is for a player that begins game after game, and so never stops writing."""
    if plays_on:
        limit = player.settings.max_runs_mb
        logger.info(
            "Every game is recorded in {}. Crafter writes about 550 MB a day. {}",
            runs,
            f"The oldest runs are deleted beyond {limit:g} MB."
            if limit
            else "Nothing is deleted unless you set maxRunsMb.",
        )
    task = asyncio.create_task(_after_each_match(player, runs, say_rate=plays_on))
    try:
        yield
    finally:
        task.cancel()
        await asyncio.to_thread(prune, runs, player.settings.max_runs_mb)


async def _after_each_match(player: Player, runs: Path, *, say_rate: bool) -> None:
    while True:
        earlier = player.last_run
        await asyncio.to_thread(prune, runs, player.settings.max_runs_mb)
        if player.last_run is earlier:  # or a match ended meanwhile, and it is time again
            await player.until(lambda: player.machines.state != "idle")
            await player.finished()
        if say_rate and (run := player.last_run) and run["steps"]:
            await asyncio.to_thread(_say_rate, Path(run["run_folder"]), run["elapsed_seconds"])


def _say_rate(folder: Path, seconds: float) -> None:
    with suppress(OSError, ZeroDivisionError):
        megabytes = size_of(folder) / MEGABYTE
        daily = megabytes / seconds * _SECONDS_A_DAY
        logger.info("That game wrote {:.2f} MB, which comes to {:,.0f} MB a day.", megabytes, daily)
