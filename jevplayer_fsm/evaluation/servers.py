"""A fresh game server for each episode, from the user's `--server-command`."""

import asyncio
import os
import shlex
import shutil
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from pathlib import Path

from jevplayer_fsm.errors import InputError, WorldError
from jevplayer_fsm.evaluation import warden
from jevplayer_fsm.processes import APART
from jevplayer_fsm.records.disk import writing

START_SECONDS = 300

_HOST = "127.0.0.1"
_POLL_SECONDS = 0.2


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
    """Yields its address once it listens. Raises `WorldError` if it never does."""
    port = _free_port()
    words = command_words(template)
    words = [word.replace("{seed}", str(seed)).replace("{port}", str(port)) for word in words]
    environment = {name: text for name, text in os.environ.items() if "API_KEY" not in name.upper()}
    with writing(log):
        log.parent.mkdir(parents=True, exist_ok=True)
        output = log.open("wb")
    with output:
        process = await asyncio.create_subprocess_exec(
            *(sys.executable, "-P", warden.__file__, *words),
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
    for _ in range(int(START_SECONDS / _POLL_SECONDS)):
        if process.returncode is not None:
            return f"exited with status {process.returncode} before it listened"
        with suppress(OSError):
            _, writer = await asyncio.open_connection(_HOST, port)
            writer.close()
            return None
        await asyncio.sleep(_POLL_SECONDS)
    return f"did not listen on port {port} within {START_SECONDS} s"
