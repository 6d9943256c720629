"""One sidecar process, which is one connection to the server."""

import asyncio
import contextlib
import os
import shutil
from asyncio.subprocess import PIPE, Process
from collections.abc import Mapping

import msgspec
from loguru import logger

from jevplayer_fsm.worlds.minecraft.body.messages import Left, Message
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import SIDECAR, ensure_packages

_LONGEST_LINE = 2**24
_DECODER = msgspec.json.Decoder(Message)


class SidecarProcess:
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        self._process = process
        self._stdin, self._stdout = process.stdin, process.stdout
        self._logging = asyncio.create_task(_log(process.stderr))

    @classmethod
    async def start(cls) -> "SidecarProcess":
        packages = await ensure_packages()
        # The sidecar has no use for the model keys.
        environment = {name: text for name, text in os.environ.items() if "API_KEY" not in name}
        process = await asyncio.create_subprocess_exec(
            shutil.which("node") or "node",
            # Without a limit V8 lets garbage pile up to several times the live heap.
            *("--max-old-space-size=320", "--max-semi-space-size=8", SIDECAR / "main.js"),
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=environment | {"NODE_PATH": str(packages)},
            limit=_LONGEST_LINE,
            start_new_session=True,  # Ctrl-C is the player's to handle
        )
        return cls(process)

    def send(self, request: Mapping[str, object]) -> None:
        """Written as soon as the tick is over, which does no I/O itself."""
        asyncio.get_running_loop().call_soon(self._write, msgspec.json.encode(request) + b"\n")

    def _write(self, line: bytes) -> None:
        if not self._stdin.is_closing():
            self._stdin.write(line)

    async def receive(self) -> Message:
        line = await self._stdout.readline()
        if not line.endswith(b"\n"):
            return Left("lost", "the sidecar stopped")
        try:
            return _DECODER.decode(line)
        except msgspec.DecodeError as error:
            return Left("lost", f"the sidecar sent something unreadable: {error}")

    async def close(self) -> None:
        self._stdin.close()
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
        await self._logging


async def _log(errors: asyncio.StreamReader) -> None:
    async for line in errors:
        logger.debug("sidecar: {!r}", line.decode(errors="replace").rstrip())
