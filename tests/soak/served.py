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
from tests.relay import Relay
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
    moves_under_way: int = 0


class Served:
    def __init__(self, soak, network):
        self.network = network
        self.relay = Relay(network.redis.port)
        """The player's own way to Redis."""
        self.uuid = str(uuid4())
        self.runs = soak.folder / self.uuid
        self.orders = []
        self.output = b""
        self.is_dismissed = False
        self._soak = soak
        self.remote = network.client.player(self.uuid)
        self._waiting = set()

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
            "XDG_STATE_HOME": str(soak.folder / "state"),
        }
        async with self.relay, self._process(environment):
            yield self

    @asynccontextmanager
    async def _process(self, environment):
        """Its moves come on standard output, and its log on a pipe that can be left unread."""
        log_end, their_end = os.pipe()
        self.process = await asyncio.create_subprocess_exec(
            *(*JEVPLAYER, "serve", "--redis", self.relay.url, "--uuid", self.uuid),
            *("--out", self.runs),
            cwd=self._soak.folder,
            env=environment,
            stdout=subprocess.PIPE,
            stderr=their_end,
        )
        os.close(their_end)
        log = asyncio.StreamReader()
        self.terminal, _ = await asyncio.get_running_loop().connect_read_pipe(
            lambda: asyncio.StreamReaderProtocol(log), os.fdopen(log_end, "rb")
        )
        reading = asyncio.gather(self.process.stdout.read(), log.read())
        try:
            yield
        finally:
            with suppress(ProcessLookupError):
                self.process.kill()
            self.terminal.resume_reading()
            self.output = b"".join(await reading)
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
                    async with asyncio.timeout(None) as wait:
                        self._waiting.add(wait)
                        reply = await self.remote.send(command, body(), timeout=3600)
                    order.acknowledged = True
                    return reply
                except RemoteError as error:
                    return error
                except (NoAnswer, TimeoutError):
                    pass
                finally:
                    self._waiting.discard(wait)
                    order.ended = time.monotonic()
                await asyncio.sleep(0.1)
        raise Died(f"The player died with status {self.process.returncode}.")

    def send_again(self):
        """For after a fault that loses orders or replies without a word."""
        while self._waiting:
            self._waiting.pop().reschedule(0)

    async def resume(self):
        """One that comes too late is refused, and an owner would send it again."""
        async with self._in_time("No resume"):
            while isinstance(await self.send("resume"), RemoteError):
                pass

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
