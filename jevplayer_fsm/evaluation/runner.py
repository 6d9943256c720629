"""Hands out episodes until each seed has been played once, within one cap for them all."""

import asyncio
import time
from collections import Counter, deque
from collections.abc import Callable, Collection, Iterable
from typing import Any
from uuid import uuid4

from loguru import logger

from jevplayer_fsm.evaluation.arms import UNGATED
from jevplayer_fsm.evaluation.episode import Episode
from jevplayer_fsm.evaluation.ledger import Ledger
from jevplayer_fsm.evaluation.workers import Pool, Worker, WorkerTaken

ATTEMPTS = 3


class Runner:
    def __init__(
        self,
        ledger: Ledger,
        pool: Pool,
        wanted: Iterable[tuple[str, int]],
        *,
        free: Collection[str],
        cap_usd: float,
        on_finished: Callable[[Episode], None],
    ) -> None:
        """`wanted` holds pairs of label and seed. `free` arms keep no money from the others."""
        self._ledger = ledger
        self._pool = pool
        self._waiting = deque(wanted)
        self._free = free
        self._cap_usd = cap_usd
        self._on_finished = on_finished
        self._playing: dict[asyncio.Task[Episode], tuple[Worker, Episode]] = {}
        self._failures: Counter[tuple[str, int]] = Counter()
        self._problems_told: set[str | None] = {None}

    async def run(self) -> None:
        """However this ends, the episodes under way are stopped and their spend is written down."""
        try:
            while self._waiting or self._playing:
                await self._next()
        finally:
            for worker, _ in self._playing.values():
                worker.interrupt()
            for outcome in await asyncio.gather(*self._playing, return_exceptions=True):
                if isinstance(outcome, Episode):
                    self._ledger.write(outcome)

    async def _next(self) -> None:
        """Wait until an episode ends or a worker is free."""
        hiring = [asyncio.create_task(self._hire())] if self._waiting else []
        awaited: list[asyncio.Task[Any]] = [*hiring, *self._playing]
        try:
            done, _ = await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in hiring:
                task.cancel()
        for game in [game for game in self._playing if game.done()]:
            self._settle(game)
        if self._waiting and done.intersection(hiring) and not self._rest_seconds():
            self._begin(hiring[0].result())

    async def _hire(self) -> Worker:
        if seconds := self._rest_seconds():
            logger.info(
                "{}: its server asked for a wait of {:.0f} s.", self._waiting[0][0], seconds
            )
            await asyncio.sleep(seconds)
        return await self._pool.free_worker()

    def _rest_seconds(self) -> float:
        """What is left of a Retry-After that an earlier episode of the next arm was given."""
        name = self._waiting[0][0].removesuffix(UNGATED)
        earlier = (it for it in self._ledger.attempts if it.provider in (name, name + UNGATED))
        return max(max((it.retry_at or 0 for it in earlier), default=0) - time.time(), 0)

    def _begin(self, worker: Worker) -> None:
        provider, seed = self._waiting.popleft()
        allowance = 0.0 if provider in self._free else self._allowance_usd()
        episode = Episode(session_id=str(uuid4()), provider=provider, seed=seed, held_usd=allowance)
        episode = worker.assign(episode)
        self._ledger.write(episode)
        self._playing[asyncio.create_task(worker.play(episode))] = worker, episode

    def _allowance_usd(self) -> float:
        paying = sum(episode.held_usd > 0 for _, episode in self._playing.values())
        to_come = sum(provider not in self._free for provider, _ in self._waiting)
        shares = max(min(self._pool.size - paying, 1 + to_come), 1) + self._pool.spare_shares
        return max(self._cap_usd - self._ledger.committed_usd, 0.0) / shares

    def _settle(self, game: asyncio.Task[Episode]) -> None:
        _, begun = self._playing.pop(game)
        pair = begun.provider, begun.seed
        if error := game.exception():  # it never began
            self._ledger.write(begun.lost(str(error), unseen_usd=0))
            if not isinstance(error, WorkerTaken):
                raise error
            self._waiting.appendleft(pair)
            return
        episode = game.result()
        self._ledger.write(episode)
        if episode.outcome == "finished":
            self._on_finished(episode)
            self._heed_faults(episode, begun.held_usd)
            return
        self._failures[pair] += 1
        again = self._failures[pair] < ATTEMPTS
        verdict = "It will be played again." if again else f"Given up after {ATTEMPTS} attempts."
        logger.warning("{}, seed {}: {} {}", *pair, episode.problem, verdict)
        if again:
            self._waiting.appendleft(pair)
        elif self._waiting and not (episode.steps or self._ledger.finished()):
            logger.warning("No episode has got as far as a step, so the rest are left unplayed.")
            self._waiting.clear()

    def _heed_faults(self, episode: Episode, allowance_usd: float) -> None:
        """Once a provider cannot be called, further episodes would only measure the heuristic."""
        problem, faults = episode.problem, episode.provider_faults
        out_of_money = "spend_cap_reached" in faults and episode.cap_usd >= allowance_usd
        if out_of_money:
            problem = f"The total spend cap of ${self._cap_usd:g} is reached."
        if out_of_money or "provider_refused" in faults:
            problem = f"{problem} Its other seeds are left unplayed."
            self._waiting = deque(pair for pair in self._waiting if pair[0] != episode.provider)
        if problem not in self._problems_told:
            self._problems_told.add(problem)
            logger.warning("{}: {}", episode.provider, problem)
