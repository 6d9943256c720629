"""Shares the matches among the players, replaces those that are lost, and gathers the evidence."""

import asyncio
import random
import signal
from collections import Counter
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from pathlib import Path

from tests.soak import worlds
from tests.soak.checks import CHECKS
from tests.soak.faults import FAULTS, HARMLESS
from tests.soak.model import Model
from tests.soak.network import Network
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
        self.findings = {name: [] for name in ("hang", "stranded_state", "lost_kill")}
        self.players = []
        self.played = 0
        self.struck = Counter()
        self.networks = [Network() for _ in range(0, self.seats, 2)]
        self.caps = {}
        """By seed."""
        self.claims = {}
        """By run folder: whether its player called it valid."""
        self.spared = set()
        """The sessions whose record no fault had cause to harm."""

    async def run(self):
        """Returns the breaches, by check."""
        worlds.register(self.folder)
        self.model = Model(self.seed)
        numbers = list(range(self.matches))
        async with self.model.serving(), AsyncExitStack() as running:
            for network in self.networks:
                await running.enter_async_context(network.running())
            seats = (self.networks[seat // 2] for seat in range(self.seats))
            await asyncio.gather(*(self._fill_seat(network, numbers) for network in seats))
        return self.findings | {check.__name__: list(check(self)) for check in CHECKS}

    def run_folders(self):
        """A full disk or a SIGKILL can leave a folder that never became a run."""
        return sorted(path.parent for path in self.folder.glob("*/*/episode_events.json"))

    async def _fill_seat(self, network, numbers):
        while numbers:
            async with Served(self, network).running() as served:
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


def _first(error):
    return _first(error.exceptions[0]) if isinstance(error, ExceptionGroup) else error
