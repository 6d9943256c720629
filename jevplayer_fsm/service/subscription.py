"""A subscription that checks that it is alive, and mends itself."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from loguru import logger
from redis import RedisError, ResponseError
from redis.asyncio.connection import AbstractConnection

from jevplayer_fsm.service.link import Link, NoAnswer
from jevplayer_fsm.service.stopwatch import Stopwatch

PING_SECONDS = 1.0
SILENCE_SECONDS = 3.0
RETRY_SECONDS = 0.25
_SLICES = 10

Receiver = Callable[[str, bytes], None]


class _Session:
    """One connection. Redis answers its requests in order, with messages in between."""

    def __init__(self, connection: AbstractConnection, patience: float) -> None:
        self.has_pattern = False
        self.channels: set[str] = set()
        self._connection = connection
        self._patience = patience
        self._answers: asyncio.Queue[ResponseError | None] = asyncio.Queue()

    async def read(self, receive: Receiver) -> None:
        while True:
            try:
                reply = await self._connection.read_response()
            except ResponseError as refusal:
                self._answers.put_nowait(refusal)
                continue
            if reply[0] not in (b"message", b"pmessage"):
                self._answers.put_nowait(None)
                continue
            channel = reply[-2].decode(errors="replace")
            try:
                receive(channel, reply[-1])
            except Exception:
                logger.exception("A message on {} was lost", channel)

    async def ask(self, *command: str) -> ResponseError | None:
        """Returns Redis's refusal, if it is one. Raises `TimeoutError` on silence."""
        await self._connection.send_command(*command, check_health=False)
        # In slices, so that a freeze of our own process uses up only one of them.
        for _ in range(_SLICES):
            with suppress(TimeoutError):
                async with asyncio.timeout(self._patience / _SLICES):
                    return await self._answers.get()
        raise TimeoutError


class Subscription:
    """Listens to every channel under a prefix, and to further channels that may change.

    They share a connection, so what is published on any of them arrives in order. Where an ACL
    refuses the prefix's pattern, only those of its channels that `tune` names are heard.
    """

    def __init__(self, link: Link, prefix: str, receive: Receiver, *, patience: float = 0) -> None:
        """`patience` is added to the wait for a sign of life, for messages that travel long."""
        self.on_connect: Callable[[], None] = lambda: None
        self.on_fault: Callable[[str], None] = lambda fault: None
        """Told when the connection is lost, and of each attempt that fails after that."""
        self.fault: str | None = None
        """Why it is not connected."""
        self._link = link
        self._prefix = prefix
        self._receive = receive
        self._patience = patience
        self._channels: set[str] = set()
        self._session: _Session | None = None
        self._silence: Stopwatch | None = Stopwatch()
        self._waiters: list[asyncio.Future[None]] = []
        self._due = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_live(self) -> bool:
        return self._session is not None

    @property
    def silent_seconds(self) -> float:
        """Since the connection broke, or the first request that Redis has not answered."""
        return self._silence.seconds if self._silence else 0

    def tune(self, channels: Iterable[str]) -> None:
        self._channels = set(channels)
        if not self._is_tuned():
            self._due.set()

    async def ready(self) -> None:
        """Start if need be, and wait until Redis has confirmed every channel. Raises `NoAnswer`."""
        if self.fault:
            raise NoAnswer(self.fault)
        if not self._is_tuned():
            await self.catch_up()

    async def catch_up(self) -> None:
        """Wait until all that was published before now has been received. Raises `NoAnswer`."""
        self._task = self._task or asyncio.create_task(self._keep_listening())
        self._waiters.append(waiter := asyncio.get_running_loop().create_future())
        self._due.set()
        await waiter
        if self.fault:
            raise NoAnswer(self.fault)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])
        self.fault = "The connection to Redis is closed."
        self._wake(len(self._waiters))

    async def _keep_listening(self) -> None:
        while True:
            try:
                await self._listen(self._link.new_connection())
            except* (RedisError, OSError) as errors:
                error = errors.exceptions[0]
                self._silence = self._silence or Stopwatch()
                if isinstance(error, TimeoutError):
                    await self._link.drop_idle_connections()
                self.fault = self._link.describe(error)
                self.on_fault(self.fault)
                self._wake(len(self._waiters))
            await asyncio.sleep(RETRY_SECONDS)

    async def _listen(self, connection: AbstractConnection) -> None:
        session = _Session(connection, SILENCE_SECONDS + self._patience)
        try:
            async with asyncio.timeout(SILENCE_SECONDS):
                await connection.connect()  # type: ignore[no-untyped-call]
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(session.read(self._receive))
                tasks.create_task(self._keep_in_touch(session))
        finally:
            self._session = None
            await connection.disconnect(nowait=True)

    async def _keep_in_touch(self, session: _Session) -> None:
        session.has_pattern = not await session.ask("PSUBSCRIBE", f"{self._prefix}*")
        while True:
            self._due.clear()
            waiting = len(self._waiters)
            self._silence = self._silence or Stopwatch()
            await self._retune(session)
            await session.ask("PING")  # a refusal, as when Redis cannot save, is a sign of life too
            self._silence = None
            if not self._session:
                self._session, self.fault = session, None
                self.on_connect()
            self._wake(waiting)
            with suppress(TimeoutError):
                async with asyncio.timeout(PING_SECONDS):
                    await self._due.wait()

    async def _retune(self, session: _Session) -> None:
        needed = self._needed(session)
        for channel in sorted(needed - session.channels):
            if refusal := await session.ask("SUBSCRIBE", channel):
                if channel.startswith(self._prefix):
                    raise refusal
                logger.warning("Redis does not let us listen on {}: {}.", channel, refusal)
            session.channels.add(channel)
        for channel in session.channels - needed:
            session.channels.remove(channel)
            await session.ask("UNSUBSCRIBE", channel)

    def _needed(self, session: _Session) -> set[str]:
        if not session.has_pattern:
            return self._channels
        return {channel for channel in self._channels if not channel.startswith(self._prefix)}

    def _is_tuned(self) -> bool:
        return self._session is not None and self._needed(self._session) == self._session.channels

    def _wake(self, count: int) -> None:
        for waiter in self._waiters[:count]:
            if not waiter.done():
                waiter.set_result(None)
        del self._waiters[:count]
