"""One `jevplayer serve` process, and a log of the orders that it was given."""

import asyncio
import math
import os
import re
import subprocess
import time
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL
from uuid import uuid4

from jevplayer_fsm.service import NoAnswer, RemoteError
from tests.soak.model import KEY
from tests.support import JEVPLAYER

ROOT = Path(__file__).parents[2]


class Hang(Exception):
    """The player did not answer in time."""


class Died(Hang):
    """The player will never answer."""


@dataclass
class Order:
    command: str
    sent: float
    ended: float = math.inf
    acknowledged: bool = False


class Served:
    def __init__(self, soak):
        self.uuid = str(uuid4())
        self.runs = soak.folder / self.uuid
        self.orders = []
        self.output = b""
        self.is_dismissed = False
        self._soak = soak
        self._remote = soak.client.player(self.uuid)

    @asynccontextmanager
    async def running(self):
        soak = self._soak
        environment = {
            "PATH": os.environ["PATH"],
            "PYTHONPATH": f"{soak.folder}{os.pathsep}{ROOT}",
            "PYTHONDONTWRITEBYTECODE": "1",  # a full disk would leave them cut short
            "JEVPLAYER_API_KEY": KEY,
            "JEVPLAYER_ENDPOINT": f"{soak.model.url}/{self.uuid}",
            "JEVPLAYER_REQUEST_TIMEOUT_MS": str(soak.model_timeout_ms),
            "JEVPLAYER_LOG_LEVEL": "DEBUG",
        }
        self.process = await asyncio.create_subprocess_exec(
            *(*JEVPLAYER, "serve", "--redis", soak.redis.url, "--uuid", self.uuid),
            *("--out", self.runs),
            cwd=soak.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )
        reading = asyncio.create_task(self.process.stdout.read())
        try:
            yield self
        finally:
            with suppress(ProcessLookupError):
                self.process.kill()
            self.output = await reading
            await self.process.wait()

    @property
    def moves(self):
        return [float(at) for at in re.findall(rb"moved at (\S+)\n", self.output)]

    async def send(self, command, body=dict, *, patience=None):
        """The reply or the `RemoteError`. An order that an outage loses is sent anew.

        `body` is called for each try.
        """
        async with self._in_time(f"No answer to {command}", patience):
            while self.process.returncode is None:
                self.orders.append(order := Order(command, time.monotonic()))
                try:
                    reply = await self._remote.send(command, body(), timeout=3600)
                    order.acknowledged = True
                    return reply
                except RemoteError as error:
                    return error
                except NoAnswer:
                    pass
                finally:
                    order.ended = time.monotonic()
                await asyncio.sleep(0.1)
        raise Died(f"The player died with status {self.process.returncode}.")

    async def dismiss(self, signal):
        self.is_dismissed = True
        self.process.send_signal(signal)
        async with self._in_time(f"No exit on {signal.name}"):
            status = await self.process.wait()
        if status and signal is not SIGKILL:
            raise Died(f"The player left with status {status} on {signal.name}.")

    @asynccontextmanager
    async def _in_time(self, complaint, patience=None):
        patience = patience or self._soak.seconds_to_answer
        try:
            async with asyncio.timeout(patience):
                yield
        except TimeoutError:
            raise Hang(f"{complaint} within {patience:g} s.") from None
