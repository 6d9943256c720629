"""One sidecar process, which is one connection to the server."""

import asyncio
import contextlib
import os
import shutil
from asyncio.subprocess import PIPE, Process

from loguru import logger

from jevplayer_fsm.processes import APART
from jevplayer_fsm.worlds.minecraft.body.lines import LONGEST_LINE, Lines
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import SIDECAR, ensure_packages


class SidecarProcess(Lines):
    def __init__(self, process: Process) -> None:
        assert process.stdin and process.stdout and process.stderr
        super().__init__(process.stdout, process.stdin)
        self._process = process
        self._logging = asyncio.create_task(_log(process.stderr))

    @classmethod
    async def start(cls, *options: str) -> "SidecarProcess":
        packages = await ensure_packages()
        # The sidecar has no use for the model keys.
        environment = {name: text for name, text in os.environ.items() if "API_KEY" not in name}
        process = await asyncio.create_subprocess_exec(
            shutil.which("node") or "node",
            # Without a limit V8 lets garbage pile up to several times the live heap.
            *("--max-old-space-size=320", "--max-semi-space-size=8", SIDECAR / "main.js"),
            *options,
            stdin=PIPE,
            stdout=PIPE,
            stderr=PIPE,
            env=environment | {"NODE_PATH": str(packages)},
            limit=LONGEST_LINE,
            **APART,  # Ctrl-C is the player's to handle
        )
        return cls(process)

    async def close(self) -> None:
        await super().close()
        with contextlib.suppress(ProcessLookupError):
            self._process.kill()
        await self._process.wait()
        await self._logging


async def _log(errors: asyncio.StreamReader) -> None:
    async for line in errors:
        logger.debug("sidecar: {!r}", line.decode(errors="replace").rstrip())
