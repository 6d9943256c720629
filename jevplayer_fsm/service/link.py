"""The way to one Redis, and what its faults are called."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

from redis import RedisError
from redis.asyncio import BlockingConnectionPool, Redis
from redis.asyncio.connection import AbstractConnection

from jevplayer_fsm.errors import InputError, MatchError, network_fault

PATIENCE_SECONDS = 5.0

Command = Sequence[str | bytes | int]


class NoAnswer(MatchError):
    """Redis cannot be reached, nobody listens on the channel, or no reply came in time."""


class Link:
    def __init__(self, url: str) -> None:
        """Connects when first used. Raises `InputError` for a malformed URL."""
        try:
            parts = urlsplit(url)
            is_socket = parts.scheme == "unix"
            # A slash or the like in a password ends the host early, and the rest would be shown.
            if url.count("@") > parts.netloc.count("@") or (is_socket and not parts.path):
                raise ValueError
            self._pool = BlockingConnectionPool.from_url(
                url,
                protocol=2,
                socket_timeout=None,  # with one, Python 3.11 loses cancellations
                socket_connect_timeout=PATIENCE_SECONDS,
                max_connections=8,
                timeout=None,
                **({} if is_socket else {"socket_keepalive": True}),
            )
            self.database = int(self.new_connection().db)  # this also checks the URL's options
        except (ValueError, TypeError, RedisError):
            raise InputError(
                "The Redis URL must look like redis://[:PASSWORD@]HOST[:PORT][/DB] or "
                "unix://[:PASSWORD@]/PATH[?db=DB], with the password percent-encoded."
            ) from None
        self.address = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"
        """The URL without its password, for messages."""
        self._url = url
        self._redis = Redis.from_pool(self._pool)

    def afresh(self) -> "Link":
        """Another link to the same Redis, with no connection that may have died unnoticed."""
        return Link(self._url)

    def new_connection(self) -> AbstractConnection:
        """One outside the pool, not yet open. The caller closes it."""
        connection: AbstractConnection = self._pool.make_connection()  # type: ignore[no-untyped-call]
        return connection

    @asynccontextmanager
    async def reach(self) -> AsyncIterator[Redis]:
        """The client, under a deadline. Any fault of Redis becomes `NoAnswer`."""
        try:
            async with asyncio.timeout(PATIENCE_SECONDS):
                yield self._redis
        except (RedisError, OSError) as error:
            if isinstance(error, TimeoutError):
                await self.drop_idle_connections()
            raise NoAnswer(self.describe(error)) from None

    async def publish(self, channel: str, message: bytes) -> int:
        """Returns the number of listeners."""
        async with self.reach() as redis:
            return int(await redis.publish(channel, message))

    async def attempt(self, *commands: Command) -> list[Any]:
        """Send them all in one trip. One that Redis refuses has its error for a reply."""
        async with self.reach() as redis, redis.pipeline(transaction=False) as batch:
            for command in commands:
                batch.execute_command(*command)
            return await batch.execute(raise_on_error=False)

    async def drop_idle_connections(self) -> None:
        """When one connection has died in silence, the others usually have too."""
        with suppress(RedisError, OSError):
            async with asyncio.timeout(0.1):  # TLS would wait for a farewell
                await self._pool.disconnect(inuse_connections=False)

    def describe(self, error: BaseException) -> str:
        cause = network_fault(error) or str(error).rstrip(".") or "it does not answer"
        return f"Cannot use Redis at {self.address}: {cause}."

    async def close(self) -> None:
        with suppress(NoAnswer):
            async with self.reach() as redis:
                await redis.aclose()
