"""Brings a body into the game, and brings it back whenever it or its connection dies."""

import asyncio
import time
from collections.abc import Callable
from contextlib import suppress

from loguru import logger

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable
from jevplayer_fsm.worlds.minecraft.body import Body, Connection
from jevplayer_fsm.worlds.minecraft.body.messages import (
    PROTOCOL,
    Hello,
    Joined,
    Left,
    Message,
    Notice,
    Senses,
)
from jevplayer_fsm.worlds.minecraft.body.requests import Join, Ping, Request, Tell

_JOIN_SECONDS = 60
_LOG_IN_SECONDS = 900  # a person has to type a code
_SILENT_SECONDS = 15
_SECOND_CHANCE_SECONDS = 2
_PING_SECONDS = 0.5
_RETRY_SECONDS = (1, 2, 4, 8, *[15] * 40)
_MOST_KICKS = 3
_KICK_MEMORY_SECONDS = 600


class Link:
    def __init__(self, settings: Settings, body: Body, deliver: Callable[[Message], None]) -> None:
        self._settings = settings
        self._body = body
        self._deliver = deliver
        self._connection: Connection | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._kicks: list[float] = []
        self.absence: str | None = "not joined yet"
        """Why the bot is not in the game; None while it is."""
        self.reconnects = 0
        self.capabilities: frozenset[str] = frozenset()

    async def open(self) -> None:
        if left := await self._join():
            raise WorldError(self._body.explain(left))
        self._tasks = [asyncio.create_task(self._stay()), asyncio.create_task(self._ping())]

    def send(self, request: Request) -> None:
        if self._connection:
            self._connection.send(request)

    def tell(self, player: str, text: str) -> None:
        if "tell" in self.capabilities:
            self.send(Tell(player, text))
        else:
            logger.info("For {}: {}", player, text)

    def check(self) -> None:
        """Raise whatever made the link give up."""
        for task in self._tasks:
            if task.done():
                task.result()

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)
        await self._hang_up()

    async def _hang_up(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            await connection.close()

    async def _join(self) -> Left | None:
        connection = self._connection = await self._body.connect()
        patience = _JOIN_SECONDS
        while not isinstance(message := await _receive(connection, patience), Left):
            match message:
                case Hello():
                    self._greet(message)
                case Notice():
                    logger.warning(printable(message.text))
                    patience = _LOG_IN_SECONDS
                case Joined():
                    self._deliver(message)
                case Senses():
                    self._deliver(message)
                    self.absence = None
                    return None
        await self._hang_up()
        return message

    def _greet(self, hello: Hello) -> None:
        name, settings = printable(hello.body), self._settings
        if hello.protocol != PROTOCOL:
            older = "the body" if hello.protocol < PROTOCOL else "JevPlayer"
            raise WorldError(
                f"The {name} body speaks version {hello.protocol} of the body protocol, and this "
                f"JevPlayer speaks version {PROTOCOL}. Update {older}."
            )
        self.capabilities = hello.capabilities
        fair = settings.fair_mode or "xray" not in hello.capabilities
        if fair != settings.fair_mode:
            logger.warning("The {} body cannot see through rock, so fairMode stays on.", name)
        self.send(Join(fair=fair, smooth=settings.smooth_look))

    async def _stay(self) -> None:
        while connection := self._connection:
            while not isinstance(message := await _receive(connection, _SILENT_SECONDS), Left):
                if isinstance(message, Notice):
                    logger.warning(printable(message.text))
                else:
                    self._deliver(message)
            self.absence = "kicked" if message.cause == "kicked" else "connection lost"
            await self._hang_up()
            await self._rejoin(message)
            self.reconnects += 1

    async def _rejoin(self, left: Left) -> None:
        for pause in _RETRY_SECONDS:
            if left.cause == "kicked":
                now = time.monotonic()
                self._kicks = [at for at in self._kicks if now - at < _KICK_MEMORY_SECONDS] + [now]
            if len(self._kicks) >= _MOST_KICKS:
                break
            logger.warning("{} Trying again in {} s.", self._body.explain(left), pause)
            await asyncio.sleep(pause)
            if (failure := await self._join()) is None:
                return
            left = failure
        raise WorldError(self._body.explain(left))

    async def _ping(self) -> None:
        """The body lets go of the controls when these stop."""
        while True:
            self.send(Ping())
            await asyncio.sleep(_PING_SECONDS)


async def _receive(connection: Connection, seconds: float) -> Message:
    # If it was this process that stalled, the time is up before what has arrived can be read.
    for patience in (seconds, _SECOND_CHANCE_SECONDS):
        with suppress(TimeoutError):
            async with asyncio.timeout(patience):
                return await connection.receive()
    return Left("lost", f"no answer for {seconds} s")
