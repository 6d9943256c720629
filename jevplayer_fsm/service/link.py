"""The connections to Redis: one that publishes, and subscriptions that mend themselves."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from urllib.parse import urlsplit

from loguru import logger
from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.client import PubSub

from jevplayer_fsm.errors import InputError, MatchError

PATIENCE_SECONDS = 5.0
RETRY_SECONDS = 0.25

Receiver = Callable[[str, bytes], None]


class NoAnswer(MatchError):
    """Redis cannot be reached, nobody listens on the channel, or no reply came in time."""


class Link:
    def __init__(self, url: str) -> None:
        """Connects when first used. Raises `InputError` for a malformed URL."""
        try:
            parts = urlsplit(url)
            # A slash or the like in a password ends the host early, and the rest would be shown.
            if "@" in parts.path + parts.fragment or url.count("@") > parts.netloc.count("@"):
                raise ValueError
            pool = BlockingConnectionPool.from_url(
                url,
                protocol=2,
                socket_timeout=None,  # with one, Python 3.11 loses cancellations
                socket_connect_timeout=PATIENCE_SECONDS,
                socket_keepalive=True,
                max_connections=8,
                timeout=None,
            )
            pool.make_connection()  # type: ignore[no-untyped-call]  # checks the URL's options
        except (ValueError, TypeError, RedisError):
            raise InputError(
                "The Redis URL must look like redis://[:PASSWORD@]HOST[:PORT][/DB], "
                "with the password percent-encoded."
            ) from None
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        """The URL without its password, for messages."""
        self.redis = Redis.from_pool(pool)

    @asynccontextmanager
    async def reach(self) -> AsyncIterator[Redis]:
        """The client, under a deadline. Any fault of Redis becomes `NoAnswer`."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                yield self.redis
        except (RedisError, OSError) as error:
            raise NoAnswer(self.describe(error)) from None

    async def publish(self, channel: str, message: bytes) -> int:
        """Returns the number of listeners."""
        async with self.reach() as redis:
            return int(await redis.publish(channel, message))

    def describe(self, error: BaseException) -> str:
        cause = str(error).rstrip(".") or "it does not answer"
        return f"Cannot use Redis at {self.address}: {cause}."

    async def close(self) -> None:
        with suppress(NoAnswer):
            async with self.reach() as redis:
                await redis.aclose()


class Subscription:
    """Listens to a pattern, and to one further channel that may change.

    They share a connection, so what is published on either arrives in order.
    """

    def __init__(self, link: Link, pattern: str, receive: Receiver) -> None:
        self.on_connect: Callable[[], None] = lambda: None
        self.on_fault: Callable[[str], None] = lambda fault: None
        self.fault: str | None = None
        """Why it is not connected."""
        self._link = link
        self._pattern = pattern
        self._receive = receive
        self._channel: str | None = None
        self._confirmed: set[str] = set()
        self._retuned = asyncio.Event()
        self._settled = asyncio.Event()
        self._task: asyncio.Task[None] | None = None

    @property
    def is_live(self) -> bool:
        return self._pattern in self._confirmed

    def tune(self, channel: str | None) -> None:
        self._channel = channel
        self._retuned.set()
        self._take_stock()

    async def ready(self) -> None:
        """Start if need be, and wait until Redis has confirmed it all. Raises `NoAnswer`."""
        self._task = self._task or asyncio.create_task(self._keep_listening())
        if not self._settled.is_set():
            async with self._link.reach():
                await self._settled.wait()
        if self.fault:
            raise NoAnswer(self.fault)

    async def close(self) -> None:
        if self._task:
            self._task.cancel()
            await asyncio.wait([self._task])

    async def _keep_listening(self) -> None:
        while True:
            try:
                async with self._link.redis.pubsub() as pubsub, asyncio.TaskGroup() as tasks:
                    async with asyncio.timeout(PATIENCE_SECONDS):
                        await pubsub.psubscribe(self._pattern)
                    tasks.create_task(self._follow_tuning(pubsub))
                    tasks.create_task(self._listen(pubsub))
            except* (RedisError, OSError) as errors:
                is_news, self.fault = not self.fault, self._link.describe(errors.exceptions[0])
                self._confirmed.clear()
                self._take_stock()
                if is_news:
                    self.on_fault(self.fault)
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow_tuning(self, pubsub: PubSub) -> None:
        tuned = None
        while True:
            self._retuned.clear()
            earlier, tuned = tuned, self._channel
            if earlier and earlier != tuned:
                await pubsub.unsubscribe(earlier)
            if tuned and earlier != tuned:
                await pubsub.subscribe(tuned)
            await self._retuned.wait()

    async def _listen(self, pubsub: PubSub) -> None:
        while True:
            kind, *_, channel, content = await pubsub.parse_response()
            name = channel.decode(errors="replace")
            if kind.endswith(b"message"):
                try:
                    self._receive(name, content)
                except Exception:
                    logger.exception("A message on {} was lost", name)
                continue
            if kind == b"unsubscribe":
                self._confirmed.discard(name)
            else:
                self._confirmed.add(name)
            if kind == b"psubscribe":
                self.fault = None
                self.on_connect()
            self._take_stock()

    def _take_stock(self) -> None:
        if self.fault or self._confirmed == {self._pattern, self._channel} - {None}:
            self._settled.set()
        else:
            self._settled.clear()
