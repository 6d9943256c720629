"""Spaces out the ticks of a turn-based game."""

import asyncio


class Pace:
    def __init__(self, ticks_per_second: float) -> None:
        """At 0 the game runs at full speed, though other tasks still get a turn every tick."""
        self._interval = 1 / ticks_per_second if ticks_per_second else 0.0
        self._due = 0.0

    async def next_tick(self) -> None:
        delay = 0.0
        if self._interval:
            now = asyncio.get_running_loop().time()
            self._due = max(self._due + self._interval, now)  # no rush to catch up after a pause
            delay = self._due - now
        await asyncio.sleep(delay)
