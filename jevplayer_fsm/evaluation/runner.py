"""Hands out episodes until each seed has been played once, within one cap for them all."""

import asyncio
from collections import Counter, deque
from collections.abc import Callable, Iterable
from typing import Any
from uuid import uuid4

from loguru import logger

from jevplayer_fsm.evaluation.crew import Crew, Seat, SeatTaken
from jevplayer_fsm.evaluation.episode import Episode
from jevplayer_fsm.evaluation.ledger import Ledger

ATTEMPTS = 3
FREE_PROVIDERS = ("heuristic", "random")
"""These are given no money, so they keep none from the others."""


class Runner:
    def __init__(
        self,
        ledger: Ledger,
        crew: Crew,
        wanted: Iterable[tuple[str, int]],
        *,
        cap_usd: float,
        on_finished: Callable[[Episode], None],
    ) -> None:
        """`wanted` holds pairs of provider and seed."""
        self._ledger = ledger
        self._crew = crew
        self._waiting = deque(wanted)
        self._cap_usd = cap_usd
        self._on_finished = on_finished
        self._playing: dict[asyncio.Task[Episode], tuple[Seat, Episode]] = {}
        self._failures: Counter[tuple[str, int]] = Counter()
        self._problems_told: set[str | None] = {None}

    async def run(self) -> None:
        """However this ends, the episodes under way are stopped and their spend is written down."""
        try:
            while self._waiting or self._playing:
                await self._next()
        finally:
            for seat, _ in self._playing.values():
                seat.interrupt()
            for outcome in await asyncio.gather(*self._playing, return_exceptions=True):
                if isinstance(outcome, Episode):
                    self._ledger.write(outcome)

    async def _next(self) -> None:
        """Wait until an episode ends or a seat is free."""
        hiring = [asyncio.create_task(self._crew.free_seat())] if self._waiting else []
        awaited: list[asyncio.Task[Any]] = [*hiring, *self._playing]
        try:
            done, _ = await asyncio.wait(awaited, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in hiring:
                task.cancel()
        for game in [game for game in self._playing if game.done()]:
            self._settle(game)
        if self._waiting and done.intersection(hiring):
            self._begin(hiring[0].result())

    def _begin(self, seat: Seat) -> None:
        provider, seed = self._waiting.popleft()
        allowance = 0.0 if provider in FREE_PROVIDERS else self._allowance_usd()
        episode = Episode(session_id=str(uuid4()), provider=provider, seed=seed, held_usd=allowance)
        episode = seat.assign(episode)
        self._ledger.write(episode)
        self._playing[asyncio.create_task(seat.play(episode))] = seat, episode

    def _allowance_usd(self) -> float:
        paying = sum(episode.held_usd > 0 for _, episode in self._playing.values())
        to_come = sum(provider not in FREE_PROVIDERS for provider, _ in self._waiting)
        shares = max(min(self._crew.size - paying, 1 + to_come), 1) + self._crew.spare_shares
        return max(self._cap_usd - self._ledger.committed_usd, 0.0) / shares

    def _settle(self, game: asyncio.Task[Episode]) -> None:
        _, begun = self._playing.pop(game)
        pair = begun.provider, begun.seed
        if error := game.exception():  # it never began
            self._ledger.write(begun.lost(str(error), unseen_usd=0))
            if not isinstance(error, SeatTaken):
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
