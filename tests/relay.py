"""A loopback relay in front of a test's own server, which can go quiet as a network does."""

import asyncio
from contextlib import suppress


class Relay:
    """Runs within `async with`. `url` then leads to the Redis on `port`."""

    def __init__(self, port):
        self._port = port
        self._flowing = asyncio.Event()
        self._flowing.set()
        self._connections = set()
        self._dropped = set()

    async def __aenter__(self):
        self._server = await asyncio.start_server(self._relay, "127.0.0.1", 0)
        self.url = f"redis://127.0.0.1:{self._server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_):
        self._server.close()
        for task in self._connections:
            task.cancel()
        await asyncio.gather(*self._connections)

    def drop(self):
        """The open connections carry nothing more, and neither end is told. New ones work."""
        self._dropped |= self._connections

    def cut(self):
        """Nothing passes until `mend`. What is sent meanwhile arrives then, as with TCP."""
        self._flowing.clear()

    def mend(self):
        self._flowing.set()

    async def _relay(self, reader, writer):
        self._connections.add(connection := asyncio.current_task())
        writers = [writer]
        try:
            with suppress(OSError, asyncio.CancelledError):
                await self._flowing.wait()
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
                writers.append(far_writer)
                await asyncio.gather(
                    self._copy(reader, far_writer, connection),
                    self._copy(far_reader, writer, connection),
                )
        finally:
            self._connections.remove(connection)
            self._dropped.discard(connection)
            for each in writers:
                each.close()

    async def _copy(self, reader, writer, connection):
        with suppress(OSError):
            while chunk := await reader.read(2**16):
                await self._flowing.wait()
                if connection not in self._dropped:
                    writer.write(chunk)
                    await writer.drain()
        await self._flowing.wait()
        if connection not in self._dropped:
            writer.close()
