"""`jevplayer serve` on a real Redis: latency, start-up, memory and a crowd of players."""

import asyncio
import itertools
import multiprocessing
import os
import random
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path
from uuid import uuid4

import psutil
from redis.asyncio import Redis

from benchmarks import Figure
from jevplayer_fsm.service import Client, NoAnswer
from jevplayer_fsm.service.heartbeat import BEAT_SECONDS
from tests.redis_server import PROGRAM, RedisServer
from tests.soak import worlds
from tests.soak.served import ROOT
from tests.support import JEVPLAYER

CALLS = 2000
KILLS = 500
MATCHES = 200
CROWD = 20
CROWD_SECONDS = 30


def measure():
    if not PROGRAM:
        raise SystemExit("This benchmark needs redis-server: the stand-in's timings mean nothing.")
    for part in (start_up, get_state, kill, many_matches, crowd):
        with RedisServer() as server:
            yield from asyncio.run(part(server.url))


@contextmanager
def served(url):
    """Yields the process and the id of a player that may not be listening yet."""
    uuid = str(uuid4())
    with tempfile.TemporaryDirectory() as folder:
        worlds.register(Path(folder))
        process = psutil.Popen(
            [*JEVPLAYER, "serve", "--redis", url, "--uuid", uuid],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": f"{folder}{os.pathsep}{ROOT}"},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        try:
            yield process, uuid
        finally:
            process.terminate()
            process.wait()


async def listening(client, uuid):
    remote = client.player(uuid)
    async with asyncio.timeout(120):
        while True:
            try:
                await remote.get_state()
                return remote
            except NoAnswer:
                await asyncio.sleep(0.01)


async def begin(remote, seed, world="crafter", **limits):
    await remote.begin(world, seed=seed, provider="heuristic", autonomous=True, **limits)


async def timed(call):
    began = time.perf_counter()
    await call()
    return (time.perf_counter() - began) * 1000


def megabytes(process):
    return process.memory_info().rss / 1e6


async def start_up(url):
    seconds, cpu_seconds, sizes = [], [], []
    async with Client(url) as client:
        for _ in range(5):
            began = time.perf_counter()
            with served(url) as (process, uuid):
                await listening(client, uuid)
                seconds.append(time.perf_counter() - began)
                cpu_seconds.append(sum(process.cpu_times()[:2]))
                await asyncio.sleep(0.5)
                sizes.append(megabytes(process))
    return [
        Figure("launch to first answer, median of 5", statistics.median(seconds), "s", at_most=1),
        Figure("of which on the CPU", statistics.median(cpu_seconds), "s"),
        Figure("memory when idle", max(sizes), "MB", at_most=70),
    ]


def echo_for_ever(url):
    async def echo():
        redis = Redis.from_url(url, protocol=2, socket_timeout=None)
        async with redis.pubsub() as requests:
            await requests.subscribe("ping")
            while True:
                await redis.publish("pong", (await requests.parse_response())[-1])

    asyncio.run(echo())


async def get_state(url):
    """Calls to the player and to a bare echo take turns, so both meet the same noise."""
    echo = multiprocessing.get_context("spawn").Process(target=echo_for_ever, args=[url])
    redis = Redis.from_url(url, protocol=2, socket_timeout=None)
    async with Client(url) as client, redis, redis.pubsub() as replies:
        await replies.subscribe("pong")
        await replies.parse_response()

        async def ping():
            await redis.publish("ping", "{}")
            await replies.parse_response()

        with served(url) as (_, uuid):
            echo.start()
            try:
                await replies.parse_response()  # the echo of its own subscription
                remote = await listening(client, uuid)
                pairs = [(await timed(ping), await timed(remote.get_state)) for _ in range(CALLS)]
            finally:
                echo.terminate()
    bare, ours = map(statistics.median, zip(*pairs, strict=True))
    return [
        Figure("bare pub/sub echo, p50", bare, "ms"),
        Figure("get_state, p50", ours, "ms"),
        Figure("get_state over the echo", ours / bare, "x", at_most=2),
    ]


async def kill(url):
    times, seeds, dice = [], itertools.count(), random.Random(0)
    async with Client(url) as client:
        with served(url) as (_, uuid):
            remote = await listening(client, uuid)
            while len(times) < KILLS:
                state = await remote.get_state()
                if state == "idle":
                    await begin(remote, next(seeds))
                elif state == "performing_action":
                    await asyncio.sleep(dice.uniform(0.002, 0.02))
                    times.append(await timed(remote.kill))
                    await remote.resume()
    percentiles = statistics.quantiles(times, n=100)
    return [
        Figure("kill acknowledged, Crafter at full speed, p50", percentiles[49], "ms"),
        Figure("kill acknowledged, Crafter at full speed, p99", percentiles[98], "ms", at_most=10),
    ]


async def many_matches(url):
    """One in five is Crafter, which takes a second to make its world. The rest use a test world."""
    sizes = []
    async with Client(url) as client:
        with served(url) as (process, uuid):
            remote = await listening(client, uuid)
            for seed in range(MATCHES):
                await begin(remote, seed, "WildMeadow" if seed % 5 else "crafter", max_steps=200)
                while await remote.get_state() != "idle":
                    await asyncio.sleep(0.01)
                sizes.append(megabytes(process))
    early, late = statistics.median(sizes[20:50]), statistics.median(sizes[-30:])
    return [
        Figure("memory after matches 21 to 50, median", early, "MB"),
        Figure(f"growth by the last 30 of {MATCHES} matches", late - early, "MB", at_most=5),
    ]


async def crowd(url):
    """All begin Crafter at once and play at a watchable pace. A beat one period late is missed."""
    gaps, last_beats = [], {}

    async def watch(redis, uuids):
        while True:
            for uuid in uuids:
                uptime = await redis.hget(f"heartbeat:jevplayer:{uuid}", "uptime_seconds")
                # An expired key shows as a long gap once the next beat comes.
                if uptime:
                    gaps.append(float(uptime) - last_beats.get(uuid, float(uptime)))
                    last_beats[uuid] = float(uptime)
            await asyncio.sleep(0.25)

    async with Client(url) as client, Redis.from_url(url, socket_timeout=None) as redis:
        with ExitStack() as players:
            uuids = [players.enter_context(served(url))[1] for _ in range(CROWD)]
            remotes = [await listening(client, uuid) for uuid in uuids]
            watching = asyncio.create_task(watch(redis, uuids))
            await asyncio.gather(*(begin(each, seed, speed=3) for seed, each in enumerate(remotes)))
            await asyncio.sleep(CROWD_SECONDS)
            watching.cancel()
            present = len(await client.players())
    missed = sum(gap >= 2 * BEAT_SECONDS for gap in gaps) + CROWD - present
    return [
        Figure(f"{CROWD} players: longest time between heartbeats", max(gaps), "s"),
        Figure(f"{CROWD} players: missed heartbeats", missed, at_most=0),
    ]
