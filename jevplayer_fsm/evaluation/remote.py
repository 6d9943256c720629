"""Hands episodes to idle players on Redis, through the commands that any caller may send."""

import asyncio
import math
import time
from contextlib import suppress
from typing import Self

from loguru import logger
from msgspec.structs import replace

from jevplayer_fsm.errors import InputError, MatchError
from jevplayer_fsm.evaluation.arms import UNGATED
from jevplayer_fsm.evaluation.episode import Episode, Rules
from jevplayer_fsm.evaluation.workers import Pool, Worker, WorkerTaken
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.service import Client, NoAnswer, RemoteError

POLL_SECONDS = 0.1
SEARCH_SECONDS = 0.5
SILENCE_SECONDS = 10.0
"""The life of a heartbeat. A player that is silent for longer, while Redis is not, is dead."""
FALSE_STARTS = 2
"""In a row. One less than an episode's attempts, so that its last goes to another player."""


class _Roster:
    """Who is at work, and who cannot begin a game.

    A player that fails at once is always idle, and would use up the attempts of every seed.
    """

    def __init__(self) -> None:
        self.known: set[str] = set()
        self.busy: set[str] = set()
        self._false_starts: dict[str, int] = {}

    def available(self) -> set[str]:
        tried = self.known.intersection(self._false_starts)
        broken = {uuid for uuid in tried if self._false_starts[uuid] >= FALSE_STARTS}
        return self.known - self.busy - (broken if tried - broken else set())

    def hire(self, uuid: str) -> None:
        self.busy.add(uuid)
        self._false_starts.setdefault(uuid, 0)

    def judge(self, uuid: str, episode: Episode) -> None:
        began = episode.outcome == "finished" or episode.steps > 0
        self._false_starts[uuid] = 0 if began else self._false_starts[uuid] + 1
        if self._false_starts[uuid] == FALSE_STARTS:
            logger.warning("Player {} cannot begin a game, and is passed over for others.", uuid)


class RemotePool(Pool):
    spare_shares = 1
    """A silent player may still be spending, so its share is lost. This one pays for the replay."""

    def __init__(self, url: str, rules: Rules) -> None:
        self._client = Client(url)
        self._rules = rules
        self._roster = _Roster()

    @property
    def size(self) -> int:
        return len(self._roster.known)

    @classmethod
    async def reach(cls, url: str, rules: Rules) -> Self:
        """Raises if Redis is away. Later outages are waited out."""
        pool = cls(url, rules)
        try:
            await pool._client.players()
        except NoAnswer:
            await pool.aclose()
            raise
        return pool

    async def free_worker(self) -> Worker:
        waited = 0.0
        while not (uuid := await self._find_idle()):
            if waited == 0 and not self._roster.busy:
                logger.info("Waiting for an idle player on {}", self._client.address)
            waited += SEARCH_SECONDS
            await asyncio.sleep(SEARCH_SECONDS)
        return _RemoteWorker(self._client, uuid, self._rules, self._roster)

    async def aclose(self) -> None:
        await self._client.__aexit__()

    async def _find_idle(self) -> str | None:
        with suppress(NoAnswer):
            self._roster.known = {each.uuid for each in await self._client.players()}
        asking = [asyncio.create_task(self._if_idle(uuid)) for uuid in self._roster.available()]
        try:
            for answer in asyncio.as_completed(asking):
                if uuid := await answer:
                    return uuid
        finally:
            for task in asking:
                task.cancel()
        return None

    async def _if_idle(self, uuid: str) -> str | None:
        with suppress(MatchError):  # GPTNT's own players have no get_status
            status = await self._client.player(uuid).get_status()
            if status.state == "idle" and status.mode != "DISABLED":
                return uuid
        return None


class _RemoteWorker(Worker):
    def __init__(self, client: Client, uuid: str, rules: Rules, roster: _Roster) -> None:
        self._client = client
        self._player = client.player(uuid)
        self._rules = rules
        self._roster = roster
        self._interrupted = asyncio.Event()

    def assign(self, episode: Episode) -> Episode:
        self._roster.hire(self._player.uuid)
        return replace(episode, player=self._player.uuid)

    def interrupt(self) -> None:
        self._interrupted.set()

    async def play(self, episode: Episode) -> Episode:
        # The reply is not waited for, since a player may die while it opens the game.
        beginning = asyncio.create_task(self._begin(episode))
        try:
            episode = await self._watch(episode, beginning)
        finally:
            beginning.cancel()
            self._roster.busy.discard(self._player.uuid)
        self._roster.judge(self._player.uuid, episode)
        return episode

    async def _begin(self, episode: Episode) -> MatchError | None:
        try:
            await self._player.begin(
                self._rules.world,
                session_id=episode.session_id,
                seed=episode.seed,
                provider=episode.provider.removesuffix(UNGATED),
                gate=not episode.provider.endswith(UNGATED),
                autonomous=True,
                speed=0,
                recall="none",
                max_steps=self._rules.max_steps,
                minutes=self._rules.minutes,
                until=self._rules.until,
                spend_cap_usd=episode.held_usd,
            )
        except MatchError as error:
            return error
        return None

    async def _watch(self, episode: Episode, beginning: asyncio.Task[MatchError | None]) -> Episode:
        seen_usd, seen_mode = 0.0, None
        while True:
            await asyncio.sleep(POLL_SECONDS)
            answered = beginning.done()
            status = await self._status()
            if status is None:
                problem = f"Player {self._player.uuid} stopped answering."
                return episode.lost(problem, seen_usd=seen_usd, unseen_usd=math.inf)
            if status.last_run and status.last_run.get("session_id") == episode.session_id:
                return episode.ended(status.last_run)
            if status.session_id == episode.session_id:
                if status.mode == "DISABLED" != seen_mode:
                    logger.warning("Player {} is killed. Its game waits for resume.", status.uuid)
                seen_usd, seen_mode = status.spend_usd, status.mode
                if self._interrupted.is_set():
                    with suppress(MatchError):
                        await self._player.stop()
            elif answered:
                if isinstance(refusal := beginning.result(), RemoteError):
                    return self._refused(episode, refusal, status)
                problem = f"Player {self._player.uuid} no longer knows the match."
                return episode.lost(problem, seen_usd=seen_usd, unseen_usd=math.inf)

    async def _status(self) -> Status | None:
        """`None` if the player is dead."""
        deadline = time.monotonic() + SILENCE_SECONDS
        while True:
            with suppress(MatchError):
                return await self._player.get_status()
            try:
                await self._client.players()
            except NoAnswer:  # while Redis is away, the player plays on
                deadline = time.monotonic() + SILENCE_SECONDS
            if time.monotonic() > deadline or self._interrupted.is_set():
                return None
            await asyncio.sleep(SEARCH_SECONDS)

    def _refused(self, episode: Episode, refusal: RemoteError, status: Status) -> Episode:
        problem = f"Player {self._player.uuid} cannot play this: {refusal}"
        if refusal.status_code == 400:
            raise InputError(problem)
        if status.state != "idle":
            raise WorkerTaken(problem)
        return episode.lost(problem, unseen_usd=0)
