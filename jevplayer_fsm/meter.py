"""Measures what a tick costs, in memory that does not grow with the match."""

import math
from collections import Counter
from time import perf_counter

_BUCKETS_PER_E = 50  # so a percentile is exact to 2%


class Timings:
    """A histogram of durations."""

    def __init__(self) -> None:
        self.count = 0
        self.total_ms = 0.0
        self._max_ms = 0.0
        self._buckets: Counter[int] = Counter()

    def add(self, ms: float) -> None:
        self.count += 1
        self.total_ms += ms
        self._max_ms = max(self._max_ms, ms)
        self._buckets[math.ceil(math.log(ms + 1e-6) * _BUCKETS_PER_E)] += 1

    def percentile(self, percent: float) -> float:
        remaining = self.count * percent / 100
        for bucket in sorted(self._buckets):
            remaining -= self._buckets[bucket]
            if remaining <= 0:
                return min(math.exp(bucket / _BUCKETS_PER_E), self._max_ms)
        return self._max_ms

    def summary(self) -> dict[str, float]:
        figures = {
            "mean": self.total_ms / max(self.count, 1),
            "p99": self.percentile(99),
            "p999": self.percentile(99.9),
            "max": self._max_ms,
        }
        return {name: round(ms, 4) for name, ms in figures.items()}


class Account:
    """A re-entrant stopwatch. While an inner account runs, the outer one stands still."""

    def __init__(self, meter: "Meter") -> None:
        self.timings = Timings()
        self._meter = meter
        self._seconds = 0.0

    def __enter__(self) -> None:
        self._charge()
        self._meter.running.append(self)

    def __exit__(self, *_: object) -> None:
        self._charge()
        self._meter.running.pop()

    def _charge(self) -> None:
        meter, now = self._meter, perf_counter()
        if meter.running:
            meter.running[-1]._seconds += now - meter.since
        meter.since = now

    def end_tick(self) -> None:
        self.timings.add(self._seconds * 1000)
        self._seconds = 0.0


class Meter:
    """Splits each tick into three accounts. Never await inside one.

    A world wraps each route search in `with meter.search:`. The player does the rest, and charges
    a decision's menu, events and record to the tick that follows it.
    """

    def __init__(self) -> None:
        self.running: list[Account] = []
        self.since = 0.0
        self.overhead = Account(self)
        self.game = Account(self)
        self.search = Account(self)

    def start_over(self) -> None:
        """Forget the time so far: opening the game is no part of its first tick."""
        self.overhead._seconds = self.game._seconds = self.search._seconds = 0.0

    def end_tick(self) -> None:
        self.overhead.end_tick()
        self.game.end_tick()
        self.search.end_tick()
