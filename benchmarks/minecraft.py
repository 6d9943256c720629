"""The heuristic plays from an empty inventory to an iron pickaxe, on the test server's hills.

The games run side by side in real time, for up to a quarter of an hour. Each figure is the worst
of them. Times are the server's, from the bot's joining to its crafting.
"""

import contextlib
import json
import math
import os
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import psutil

from benchmarks import Figure
from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from tests.support import JEVPLAYER
from tests.worlds.minecraft.scenes.server import Server

SEEDS = (1, 2, 3)
MINUTES = 15


class Game(NamedTuple):
    summary: dict[str, Any]
    peak_mb: float
    seconds_to: dict[str, float]


def measure() -> Iterator[Figure]:
    if problem := install.node_problem():
        print(f"  Skipped. {problem}")
        return
    with ThreadPoolExecutor(len(SEEDS)) as pool:
        games = list(pool.map(play, SEEDS))
    summaries = [game.summary for game in games]

    for item, most in (("stone_pickaxe", 240), ("iron_pickaxe", None)):
        for seed, game in zip(SEEDS, games, strict=True):
            seconds = game.seconds_to.get(item, math.inf)
            yield Figure(f"{item.replace('_', ' ')}, seed {seed}", seconds, "s", at_most=most)
    yield Figure("deaths", max(len(each["deaths"]) for each in summaries))
    overhead = max(each["tick_ms"]["mean"] for each in summaries)
    yield Figure("Python tick overhead, mean", overhead, "ms", at_most=0.2)
    stall = max(each["measurements"]["sidecar_stall_p99_ms"] for each in summaries)
    yield Figure("sidecar event-loop stalls, p99", stall, "ms", at_most=50)
    hourly = max(
        sum(each["decisions"].values()) / each["game_seconds"] * 3600 for each in summaries
    )
    yield Figure("decisions an hour", hourly, at_most=600)
    memory = max(game.peak_mb for game in games)
    yield Figure("peak memory of the player and its sidecar", memory, "MB", at_most=500)


def play(seed: int) -> Game:
    with Server(view=4) as server, tempfile.TemporaryDirectory() as folder:
        server.reset("hills", seed)
        command = [*JEVPLAYER, "play", "--world=minecraft", f"--server={server.address}"]
        command += ["--provider=heuristic", "--until=iron_tools", f"--minutes={MINUTES}"]
        command += ["--headless", "--json", "--fresh"]
        environment = os.environ | {"XDG_DATA_HOME": folder}
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as log:
            player = psutil.Popen(command, cwd=folder, env=environment, stdout=output, stderr=log)
            peak_mb = watch_memory(player)
            output.seek(0)
            log.seek(0)
            if player.returncode:
                raise RuntimeError(f"The game on seed {seed} failed:\n{log.read()}")
            summary = json.load(output)
        joined = server.journal("joined")[0].ms
        crafts = reversed(server.journal("crafted"))  # so that the first of each item wins
        return Game(summary, peak_mb, {each.item: (each.ms - joined) / 1000 for each in crafts})


def watch_memory(player: psutil.Popen) -> float:
    """Wait for the player to end, and return the most that it held together with its children."""
    peak = 0
    while player.poll() is None:
        with contextlib.suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(each.memory_info().rss for each in (player, *player.children())))
        time.sleep(0.5)
    return peak / 1e6
