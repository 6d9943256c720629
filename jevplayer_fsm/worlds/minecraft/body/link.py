"""Joins the server, and joins it again whenever the sidecar or the connection dies."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Protocol, TypeAlias
from urllib.parse import urlsplit

from loguru import logger
from platformdirs import user_data_path

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.errors import InputError, WorldError, WorldForbidden
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import printable
from jevplayer_fsm.worlds.minecraft.body.messages import Joined, Left, Message, Notice, Senses

_DEFAULT_PORT = 25565
_JOIN_SECONDS = 60
_LOG_IN_SECONDS = 900  # a person has to type a code
_SILENT_SECONDS = 15
_PING_SECONDS = 0.5
_RETRY_SECONDS = (1, 2, 4, 8, *[15] * 40)
_MOST_KICKS = 3
_KICK_MEMORY_SECONDS = 600

_ADVICE = {
    "refused": "Nothing answers at {server} ({detail}). Start the server, or in the game choose "
    "Open to LAN, and pass the port that it shows as --server 127.0.0.1:PORT.",
    "version": "The server at {server} has a version that does not fit ({detail}). Use Java "
    "Edition 1.12.2 to 26.1, and leave minecraftVersion unset or set it to the server's.",
    "kicked": "The server at {server} kicked the bot ({detail}). If it checks accounts, set auth "
    'to "microsoft"; if it has a whitelist, add {username}; and let no one else use that name.',
    "lost": "The connection to {server} was lost ({detail}). Check that a Minecraft Java Edition "
    "server runs there.",
}


class Connection(Protocol):
    def send(self, request: Mapping[str, object]) -> None: ...

    async def receive(self) -> Message:
        """The last message is a `Left`."""

    async def close(self) -> None: ...


Connector: TypeAlias = Callable[[], Awaitable[Connection]]


def parse_address(server: str) -> tuple[str, int]:
    try:
        address = urlsplit(f"//{server}")
        if address.hostname and address.netloc == server and "@" not in server:
            return address.hostname, _DEFAULT_PORT if address.port is None else address.port
    except ValueError:
        pass
    raise InputError(f"The server must be HOST:PORT, such as 127.0.0.1:25565, not {server!r}.")


def refusal(settings: Settings) -> str | None:
    """Why the settings forbid their own server. No name is looked up: it could lead anywhere."""
    host, _ = parse_address(settings.server)
    if is_loopback(host) or settings.allow_multiplayer:
        return None
    return (
        f"{settings.server} is not on this computer, so the bot stays disabled. If the server's "
        "owner allows bots, set allowMultiplayer to true in jevplayer.json."
    )


class Link:
    def __init__(
        self, settings: Settings, connector: Connector, deliver: Callable[[Message], None]
    ) -> None:
        self._settings = settings
        self._address = parse_address(settings.server)
        self._connector = connector
        self._deliver = deliver
        self._connection: Connection | None = None
        self._tasks: list[asyncio.Task[None]] = []
        self._kicks: list[float] = []
        self.absence: str | None = "not joined yet"
        """Why the bot is not in the game; None while it is."""
        self.reconnects = 0

    async def open(self) -> None:
        if reason := refusal(self._settings):
            raise WorldForbidden(reason)
        if left := await self._join():
            raise WorldError(self._explain(left))
        self._tasks = [asyncio.create_task(self._stay()), asyncio.create_task(self._ping())]

    def send(self, request: Mapping[str, object]) -> None:
        if self._connection:
            self._connection.send(request)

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
        settings, (host, port) = self._settings, self._address
        connection = self._connection = await self._connector()
        connection.send(
            {
                "op": "join",
                "host": "127.0.0.1" if host == "localhost" else host,
                "port": port,
                "username": settings.username,
                "auth": settings.auth,
                "version": settings.minecraft_version,
                "profiles": str(user_data_path("jevplayer") / "microsoft"),
                "fair": settings.fair_mode,
                "smooth": settings.smooth_look,
            }
        )
        patience = _JOIN_SECONDS
        while not isinstance(message := await _receive(connection, patience), Left):
            if isinstance(message, Notice):
                logger.warning(message.text)
                patience = _LOG_IN_SECONDS
            if isinstance(message, Joined | Senses):
                self._deliver(message)
            if isinstance(message, Senses):
                self.absence = None
                return None
        await self._hang_up()
        return message

    async def _stay(self) -> None:
        while connection := self._connection:
            while not isinstance(message := await _receive(connection, _SILENT_SECONDS), Left):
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
            logger.warning("{} Trying again in {} s.", self._explain(left), pause)
            await asyncio.sleep(pause)
            if (failure := await self._join()) is None:
                return
            left = failure
        raise WorldError(self._explain(left))

    async def _ping(self) -> None:
        """The sidecar lets go of the controls when these stop."""
        while True:
            self.send({"op": "ping"})
            await asyncio.sleep(_PING_SECONDS)

    def _explain(self, left: Left) -> str:
        detail = printable(left.detail)
        cause = "version" if "outdated" in detail.lower() else left.cause
        return _ADVICE[cause].format(
            server=self._settings.server, username=self._settings.username, detail=detail
        )


async def _receive(connection: Connection, seconds: float) -> Message:
    try:
        async with asyncio.timeout(seconds):
            return await connection.receive()
    except TimeoutError:
        return Left("lost", f"no answer for {seconds} s")
