"""Shares the matches among the players, replaces those that are lost, and gathers the evidence."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

from jevplayer_fsm.service import Client
from tests.redis_server import RedisServer
from tests.soak import worlds
from tests.soak.checks import CHECKS
from tests.soak.faults import FAULTS, HARMLESS
from tests.soak.model import Model
from tests.soak.served import Hang, Served
from tests.soak.trial import Stranded, Trial
from tests.support import PATIENCE


@dataclass
class Soak:
    """The seed fixes each match and its faults, though not how the processes interleave."""

    folder: Path
    matches: int
    seats: int = 4
    seed: int = 0
    worlds: tuple[str, ...] = ("WildMeadow",)
    """Taken in turn."""
    faults: tuple = tuple(FAULTS)
    plan: dict = field(default_factory=dict)
    """Keys of the experiment that are not left to chance."""
    seconds_to_answer: float = PATIENCE
    seconds_to_finish: float = PATIENCE
    model_timeout_ms: int = 200

    def __post_init__(self):
        self.findings = {name: [] for name in ("hang", "stranded_state")}
        self.players = []
        self.played = 0
        self.struck = Counter()
        self.traffic = bytearray()
        self.caps = {}
        """By seed."""
        self.claims = {}
        """By run folder: whether its player called it valid."""
        self.spared = set()
        """The sessions whose record no fault had cause to harm."""

    async def run(self):
        """Returns the breaches, by check."""
        worlds.register(self.folder)
        self.model, self.redis_lock = Model(self.seed), asyncio.Lock()
        numbers = list(range(self.matches))
        with RedisServer() as self.redis:
            async with self.model.serving(), Client(self.redis.url) as self.client:
                monitoring = asyncio.create_task(self._monitor())
                await asyncio.gather(*(self._fill_seat(numbers) for _ in range(self.seats)))
                monitoring.cancel()
        return self.findings | {check.__name__: list(check(self)) for check in CHECKS}

    def run_folders(self):
        """A full disk or a SIGKILL can leave a folder that never became a run."""
        return sorted(path.parent for path in self.folder.glob("*/*/episode_events.json"))

    async def _fill_seat(self, numbers):
        while numbers:
            async with Served(self).running() as served:
                self.players.append(served)
                try:
                    await served.send("get_state", patience=PATIENCE)
                    while numbers and not served.is_dismissed:
                        await self._play(served, numbers.pop(0))
                    if not served.is_dismissed:
                        await served.dismiss(signal.SIGTERM)
                except* Hang as errors:
                    self.findings["hang"].append(f"{served.uuid}: {_first(errors)}")
                except* Stranded as errors:
                    self.findings["stranded_state"].append(f"{served.uuid}: {_first(errors)}")

    async def _play(self, served, number):
        """Each fault has its turn, and comes with one more by chance."""
        dice = random.Random(f"faults {self.seed} {number}")
        faults = [self.faults[number % len(self.faults)], dice.choice(self.faults)]
        faults.sort(key=lambda fault: fault.__name__.startswith("sig"))  # nothing can follow those
        trial = Trial(self, served, number, self.worlds[number % len(self.worlds)])
        session = await trial.play(faults)
        if set(faults) <= set(HARMLESS):
            self.spared.add(session)
        self.played += 1

    async def _monitor(self):
        while True:
            with suppress(OSError):
                reader, writer = await asyncio.open_connection("127.0.0.1", self.redis.port)
                with closing(writer):
                    writer.write(b"MONITOR\r\n")
                    while chunk := await reader.read(2**16):
                        self.traffic += chunk
            await asyncio.sleep(0.01)


def _first(error):
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
