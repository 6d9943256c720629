"""Game time, on which watchdogs and deadlines run."""

from dataclasses import dataclass


@dataclass(slots=True)
class GameClock:
    ticks_per_second: int = 1
    ticks: int = 0

    def now(self) -> float:
        return self.ticks / self.ticks_per_second
