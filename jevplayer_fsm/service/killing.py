"""Sends a kill until each player has answered, stores it for the rest, and says who those are."""

import asyncio
import itertools
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from typing import Any

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.service.envelope import pack, unpack
from jevplayer_fsm.service.link import Link, NoAnswer
from jevplayer_fsm.service.roster import Roster
from jevplayer_fsm.service.stored_kills import new_token, storing
from jevplayer_fsm.service.subscription import Subscription
from jevplayer_fsm.service.wire import command_channel, everyone
from jevplayer_fsm.text import printable

RETURN_SECONDS = 1.0
"""Long enough for a player to subscribe again after Redis has restarted."""
ROUND_SECONDS = 0.25


class Missed(Struct, frozen=True):
    """A player that did not acknowledge a kill, and so may still be playing."""

    uuid: str
    name: str
    reason: str


class KillReport(Struct, kw_only=True):
    killed: list[str] = field(default_factory=list)
    """The ids of those that acknowledged."""
    missed: list[Missed] = field(default_factory=list)
    not_stored: str | None = None
    """Why Redis did not keep the kill for the players that it missed."""

    @property
    def outlook(self) -> str:
        if self.not_stored:
            return f"The kill could NOT be stored, so send it again. Redis says: {self.not_stored}"
        return "The kill is stored: a player that was cut off or frozen obeys it on its return."

    def problem(self, address: str) -> str | None:
        """What to tell the user, unless there were players and all are killed."""
        if not self.missed:
            warning = f" {self.outlook}" if self.not_stored else ""
            return None if self.killed else f"No player is on {address}.{warning}"
        total = len(self.killed) + len(self.missed)
        lines = [f"{len(self.missed)} of {total} players did NOT acknowledge kill."]
        for each in self.missed:
            who = f"{each.uuid} ({each.name})" if each.name else each.uuid
            lines.append(printable(f"{who}: {each.reason}"))
        return "\n".join([*lines, self.outlook])


class Killing:
    """One kill. It has connections of its own, since older ones may have died unnoticed."""

    def __init__(
        self, link: Link, patience: float, on_killed: Callable[[str], None] = lambda uuid: None
    ) -> None:
        self.replies: dict[str, Any] = {}
        """By id."""
        self._link = link.afresh()
        self._patience = patience
        self._on_killed = on_killed
        self._token = new_token()
        self._reply_to = f"reply:{self._token}:kill"
        self._subscription = Subscription(self._link, self._reply_to, self._receive)
        self._subscription.tune([self._reply_to])
        self._names: dict[str, str] = {}
        self._listeners: dict[str, int] = {}
        self._all_answered = asyncio.Event()
        self._not_stored: str | None = None

    async def one(self, uuid: str) -> KillReport:
        """Raises `NoAnswer` if Redis is away."""
        self._names = {uuid: ""}
        async with self._sent(uuid):
            await self._insist()
            return self._report()

    async def all(self, roster: Roster) -> KillReport:
        """Raises `NoAnswer` if Redis is away."""
        async with self._sent(None):
            await asyncio.sleep(0 if await self._has_been_up() else RETURN_SECONDS)
            try:
                self._names = await roster.recent(self._link)
            except NoAnswer as error:
                raise NoAnswer(f"The kill was sent, but it may have missed some. {error}") from None
            await self._insist()
            return self._report()

    @property
    def _awaited(self) -> list[str]:
        return sorted(self._names.keys() - self.replies.keys())

    @asynccontextmanager
    async def _sent(self, uuid: str | None) -> AsyncIterator[None]:
        try:
            with suppress(NoAnswer):  # the kill goes out even if no answer can be heard
                await self._subscription.ready()
            await self._send(uuid)
            yield
        finally:
            await self._subscription.close()
            await self._link.close()

    async def _has_been_up(self) -> bool:
        """A Redis that has just started knows nothing of the players on their way back to it."""
        with suppress(NoAnswer):
            async with self._link.reach() as redis:
                uptime: int = (await redis.info("server")).get("uptime_in_seconds", 0)
                return uptime > RETURN_SECONDS
        return False

    async def _insist(self) -> None:
        """Ask each silent player by its id. One that may have heard is asked less often."""
        clock = asyncio.get_running_loop().time
        began = clock()
        for number in itertools.count():
            with suppress(NoAnswer):
                for uuid in self._awaited:
                    if not self._listeners.get(uuid) or number % 4 == 2:
                        await self._send(uuid)
            if self._awaited:
                with suppress(TimeoutError):
                    async with asyncio.timeout(min(ROUND_SECONDS, self._patience)):
                        await self._all_answered.wait()
            is_heard = any(self._listeners.get(uuid) for uuid in self._awaited)
            limit = self._patience if is_heard else min(RETURN_SECONDS, self._patience)
            if not self._awaited or clock() - began >= limit:
                return

    def _report(self) -> KillReport:
        missed = [Missed(uuid, self._names[uuid], self._reason(uuid)) for uuid in self._awaited]
        return KillReport(killed=list(self.replies), missed=missed, not_stored=self._not_stored)

    async def _send(self, uuid: str | None) -> None:
        """It is stored first, since a player subscribes first and then reads the store."""
        channel = command_channel(uuid or everyone(self._link.database), "kill")
        request = pack({"token": self._token}, correlation_id=uuid or "", reply_to=self._reply_to)
        stored, *_, listeners = await self._link.attempt(
            *storing(self._token, uuid), ["PUBLISH", channel, request]
        )
        if isinstance(stored, Exception):
            self._not_stored = printable(str(stored))
        if uuid:
            self._listeners[uuid] = listeners if isinstance(listeners, int) else 0

    def _receive(self, _: str, message: bytes) -> None:
        reply = unpack(message)
        with suppress(ValueError, RecursionError):
            body = msgspec.json.decode(reply.body, type=dict[str, Any])
            uuid = str(body.get("uuid") or reply.headers.get("correlation_id"))
            if body.get("mode") == "DISABLED" and uuid not in self.replies:
                self.replies[uuid] = body
                if self._names and not self._awaited:
                    self._all_answered.set()
                self._on_killed(uuid)

    def _reason(self, uuid: str) -> str:
        channel = command_channel(uuid, "kill")
        if self._listeners.get(uuid):
            return self._subscription.fault or f"No reply on {channel} within {self._patience:g} s."
        return f"Nobody is listening on {channel}."
