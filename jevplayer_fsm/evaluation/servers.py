"""A fresh game server for each episode, from the user's `--server-command`."""

import asyncio
import os
import shlex
import shutil
import socket
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path

from jevplayer_fsm.errors import InputError, WorldError
from jevplayer_fsm.evaluation import warden
from jevplayer_fsm.processes import APART
from jevplayer_fsm.records.disk import writing

START_SECONDS = 300

_HOST = "127.0.0.1"
_POLL_SECONDS = 0.2
_ANSWER_SECONDS = 5


def command_words(template: str) -> list[str]:
    """Raises `InputError`. No shell reads them."""
    try:
        words = shlex.split(template.replace("\\", "\\\\") if os.name == "nt" else template)
    except ValueError as error:
        raise InputError(f"--server-command cannot be read: {error}.") from None
    for blank in ("{seed}", "{port}"):
        if blank not in template:
            raise InputError(f"--server-command must say where {blank} goes.")
    if not shutil.which(words[0]):
        raise InputError(f"--server-command begins with {words[0]}, which is no program here.")
    return words


@asynccontextmanager
async def fresh_server(template: str, seed: int, log: Path) -> AsyncIterator[str]:
    """Yields its address once it answers. Raises `WorldError` if it never does."""
    port = _free_port()
    words = command_words(template)
    words = [word.replace("{seed}", str(seed)).replace("{port}", str(port)) for word in words]
    environment = {name: text for name, text in os.environ.items() if "API_KEY" not in name.upper()}
    with writing(log):
        log.parent.mkdir(parents=True, exist_ok=True)
        output = log.open("wb")
    with output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", "-m", warden.__name__, *words),
            stdin=asyncio.subprocess.PIPE,
            stdout=output,
            stderr=output,
            env=environment,
            **APART,
        )
    try:
        if problem := await _await_start(process, port):
            raise WorldError(f"The server {problem}. Its output is in {log}.")
        yield f"{_HOST}:{port}"
    finally:
        assert process.stdin
        process.stdin.close()
        await process.wait()


def _free_port() -> int:
    with socket.socket() as probe:
        probe.bind((_HOST, 0))
        return int(probe.getsockname()[1])


async def _await_start(process: asyncio.subprocess.Process, port: int) -> str | None:
    deadline = time.monotonic() + START_SECONDS
    while time.monotonic() < deadline:
        if process.returncode is not None:
            return f"exited with status {process.returncode} before it was ready"
        if await _answers(port):
            return None
        await asyncio.sleep(_POLL_SECONDS)
    return f"did not answer on port {port} within {START_SECONDS} s"


async def _answers(port: int) -> bool:
    """A server may open its port before it has made the world, so it is asked for its status."""
    handshake = b"\x00\x2f" + bytes([len(_HOST)]) + _HOST.encode() + port.to_bytes(2) + b"\x01"
    with suppress(OSError):
        async with asyncio.timeout(_ANSWER_SECONDS):
            reader, writer = await asyncio.open_connection(_HOST, port)
            with closing(writer):
                writer.write(bytes([len(handshake)]) + handshake + b"\x01\x00")
                return bool(await reader.read(1))
    return False
