"""The protocol over a pair of streams, one JSON object a line."""

import asyncio

import msgspec

from jevplayer_fsm.worlds.minecraft.body.messages import Left, Message
from jevplayer_fsm.worlds.minecraft.body.requests import Request

LONGEST_LINE = 2**24
"""The `limit` to open the reader with. A catalogue takes about a megabyte."""

_DECODER = msgspec.json.Decoder(Message)


class Lines:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._reader = reader
        self._writer = writer

    def send(self, request: Request) -> None:
        """Written as soon as the tick is over, which does no I/O itself."""
        asyncio.get_running_loop().call_soon(self._write, request)

    def _write(self, request: Request) -> None:
        if not self._writer.is_closing():
            self._writer.write(msgspec.json.encode(request) + b"\n")

    async def receive(self) -> Message:
        try:
            return _DECODER.decode(await self._reader.readuntil())
        except (asyncio.IncompleteReadError, ConnectionError):
            return Left("lost", "the body stopped")
        except (msgspec.DecodeError, UnicodeError, asyncio.LimitOverrunError) as error:
            return Left("lost", f"the body sent something unreadable: {error}")

    async def close(self) -> None:
        self._writer.close()
