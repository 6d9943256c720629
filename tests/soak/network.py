"""A Redis that a few players share, and a record of all that is said on it."""

import asyncio
from contextlib import asynccontextmanager, closing, suppress

from redis.asyncio import Redis

from jevplayer_fsm.service import Client
from tests.redis_server import RedisServer


class Network:
    def __init__(self):
        self.redis = RedisServer()
        self.lock = asyncio.Lock()
        """Held by a fault that changes Redis, or that needs it to keep what it was given."""
        self.traffic = bytearray()

    @asynccontextmanager
    async def running(self):
        with self.redis:
            async with Client(self.redis.url) as self.client:
                monitoring = asyncio.create_task(self._monitor())
                yield self
                monitoring.cancel()

    async def command(self, *words, times=1):
        async with Redis.from_url(self.redis.url) as redis:
            for _ in range(times):
                await redis.execute_command(*words)

    async def _monitor(self):
        while True:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", self.redis.port)
                with closing(writer):
                    writer.write(b"MONITOR\r\n")
                    while chunk := await reader.read(2**16):
                        self.traffic += chunk
            await asyncio.sleep(0.01)
