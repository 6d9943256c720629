"""Plays episodes in processes on this machine, each of which serves many."""

import asyncio
import multiprocessing
import re
import signal
import sys
import threading
from collections.abc import Coroutine, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

from loguru import logger
from msgspec.structs import replace

from jevplayer_fsm.errors import InputError, JevPlayerError, RecordError, WorldError
from jevplayer_fsm.evaluation.arms import Arm
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.evaluation.servers import fresh_server
from jevplayer_fsm.evaluation.workers import Pool, Worker
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import Run

UNRECORDED_USD = 0.001
"""More than Jev can bill in the last second of a run, which a killed process may not have saved."""
EXIT_SECONDS = 10

_STOP = "stop"


class Setup(NamedTuple):
    """What every episode here is played with."""

    arms: Mapping[str, Arm]
    """By label."""
    rules: Rules
    folder: Path
    server_command: str | None = None


class LocalPool(Pool):
    spare_shares = 0

    def __init__(self, jobs: int, setup: Setup) -> None:
        self._workers = [_Process(setup) for _ in range(jobs)]

    @property
    def size(self) -> int:
        return len(self._workers)

    async def free_worker(self) -> Worker:
        free = [worker for worker in self._workers if worker.episode is None]
        # The runner asks anew whenever an episode ends.
        return free[0] if free else await asyncio.Future()

    async def aclose(self) -> None:
        await asyncio.gather(*(worker.close() for worker in self._workers))


def local_match(
    arm: Arm, rules: Rules, episode: Episode, folder: Path
) -> tuple[Player, SurvivalMatch]:
    """Does no I/O. Raises `InputError` if no such episode can be played."""
    cap_usd = min(arm.settings.spend_cap_usd, episode.held_usd)
    plan = Plan(
        seed=episode.seed,
        max_steps=rules.max_steps,
        minutes=rules.minutes,
        until=rules.until,
        gate=arm.gate,
    )
    player = Player(replace(arm.settings, spend_cap_usd=cap_usd))
    return player, build.survival_match(
        player,
        plan,
        world=rules.world,
        provider=arm.provider,
        folder=folder / (episode.run_folder or ""),
        session_id=episode.session_id,
    )


def lost_here(episode: Episode, folder: Path) -> Episode:
    """An episode whose process is gone. Its run folder tells what it spent."""
    seen_usd = 0.0
    with suppress(RecordError):
        for step in Run(folder / (episode.run_folder or "")).steps():
            seen_usd = step.spend_usd
    return episode.lost("Its process died.", seen_usd=seen_usd, unseen_usd=UNRECORDED_USD)


class _Process(Worker):
    def __init__(self, setup: Setup) -> None:
        self.episode: Episode | None = None
        self._setup = setup
        self._listener = ThreadPoolExecutor(1)
        self._process: multiprocessing.process.BaseProcess | None = None

    def assign(self, episode: Episode) -> Episode:
        arm = "-".join(re.findall(r"[A-Za-z0-9_]+", episode.provider))[:30] or "arm"
        name = f"{arm}-{episode.seed}-{episode.session_id[:8]}"
        self.episode = episode = replace(episode, run_folder=f"runs/{name}")
        if not (self._process and self._process.is_alive()):
            self._start()
        return episode

    async def play(self, episode: Episode) -> Episode:
        try:
            self._pipe.send(episode)
            reply = await asyncio.wrap_future(self._listener.submit(self._pipe.recv))
        except (EOFError, OSError):
            await self.close()
            return lost_here(episode, self._setup.folder)
        finally:
            self.episode = None
        if isinstance(reply, WorldError):
            return episode.lost(str(reply), unseen_usd=0)
        if isinstance(reply, Exception):
            raise reply
        return episode.ended(reply)

    def interrupt(self) -> None:
        with suppress(OSError):
            self._pipe.send(_STOP)

    async def close(self) -> None:
        process, self._process = self._process, None
        if process:
            self._pipe.close()
            await asyncio.to_thread(process.join, EXIT_SECONDS)
            process.kill()

    def _start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=_work, args=(theirs, self._setup))
        self._process.start()
        theirs.close()


# In the worker's process


def _work(pipe: Connection, setup: Setup) -> None:
    for each in (signal.SIGINT, signal.SIGTERM):  # the runner says when to stop
        signal.signal(each, signal.SIG_IGN)
    sys.stdout = sys.stderr  # the runner's output is the report alone
    logger.remove()  # the summary carries what went wrong
    asyncio.run(_serve(pipe, setup))


async def _serve(pipe: Connection, setup: Setup) -> None:
    orders: asyncio.Queue[Episode | str] = asyncio.Queue()
    loop = asyncio.get_running_loop()

    def listen() -> None:
        with suppress(EOFError, OSError, RuntimeError):
            try:
                while True:
                    loop.call_soon_threadsafe(orders.put_nowait, pipe.recv())
            finally:  # with the runner gone, nobody would count what is spent
                loop.call_soon_threadsafe(orders.put_nowait, _STOP)

    threading.Thread(target=listen, daemon=True).start()
    while isinstance(episode := await orders.get(), Episode):
        reply: Mapping[str, Any] | JevPlayerError
        try:
            reply = await _play(setup, episode, orders)
        except (InputError, WorldError) as error:
            reply = error
        with suppress(OSError):
            pipe.send(reply)


async def _play(
    setup: Setup, episode: Episode, orders: "asyncio.Queue[Episode | str]"
) -> Mapping[str, Any]:
    """Raises `WorldError` if its server does not start."""

    async def interruption() -> str:
        orders.put_nowait(await orders.get())  # left there, so that the worker ends too
        return "interruption"

    arm = setup.arms[episode.provider]
    async with AsyncExitStack() as stack:
        if setup.server_command:
            log = setup.folder / "servers" / f"{Path(episode.run_folder or '').name}.log"
            server = fresh_server(setup.server_command, episode.seed, log)
            address = await _unless(interruption(), stack.enter_async_context(server))
            arm = replace(arm, settings=replace(arm.settings, server=address))
        player, match = local_match(arm, setup.rules, episode, setup.folder)
        try:
            return await player.play(match, stop=interruption)
        except InputError:
            raise
        except Exception:  # the game did not open, which the summary says
            assert player.last_run
            return player.last_run


async def _unless(interruption: Coroutine[Any, Any, str], start: Coroutine[Any, Any, str]) -> str:
    interrupted, started = tasks = asyncio.create_task(interruption), asyncio.create_task(start)
    await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    interrupted.cancel()
    if started.cancel():
        await asyncio.wait([started])
        raise WorldError("It was interrupted while its server started.")
    return started.result()
