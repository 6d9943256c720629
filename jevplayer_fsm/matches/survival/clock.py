"""Game time, on which watchdogs, deadlines and cool-downs run."""

import asyncio
from dataclasses import dataclass, field


@dataclass(slots=True)
class GameClock:
    ticks_per_second: int = 1
    ticks: int = 0
    _alarms: dict[asyncio.Future[None], float] = field(default_factory=dict, init=False)

    def now(self) -> float:
        return self.ticks / self.ticks_per_second

    def advance(self) -> None:
        self.ticks += 1
        for alarm, seconds in self._alarms.items():
            if seconds <= self.now() and not alarm.done():
                alarm.set_result(None)

    async def until(self, seconds: float) -> None:
        """Returns before the tick that begins at that time, so a game takes the same course."""
        if seconds > self.now():
            alarm = asyncio.get_running_loop().create_future()
            self._alarms[alarm] = seconds
            try:
                await alarm
            finally:
                del self._alarms[alarm]
