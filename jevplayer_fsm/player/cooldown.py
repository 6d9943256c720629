"""How long a model is left alone after it has failed."""

import asyncio
import time
from collections.abc import Awaitable, Callable

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import (
    InvalidAnswer,
    ProviderRefused,
    ProviderUnavailable,
    SpendCapReached,
)
from jevplayer_fsm.player.work import failure

FIRST_REST_SECONDS = 1.0
LONGEST_REST_SECONDS = 60.0


class Cooldown:
    """Our own back-off runs on the match's clock. A server's Retry-After runs on the wall's."""

    def __init__(
        self, clock: Callable[[], float], wall_clock: Callable[[], float] = time.monotonic
    ) -> None:
        self.reason: str | None = None
        """Why the last call failed, until one succeeds."""
        self._clock = clock
        self._wall_clock = wall_clock
        self._next_rest = FIRST_REST_SECONDS
        self._ends = self._wall_ends = 0.0

    @property
    def seconds_left(self) -> float:
        return max(self._ends - self._clock(), self._wall_ends - self._wall_clock(), 0.0)

    @property
    def retry_at(self) -> float | None:
        """When the server's Retry-After ends, in seconds since the epoch, if that is ahead."""
        left = self._wall_ends - self._wall_clock()
        return round(time.time() + left, 3) if left > 0 else None

    def begin(self, error: object = None) -> None:
        """Each is twice as long as the one before, until a call succeeds."""
        retry_after = error.retry_after if isinstance(error, ProviderUnavailable) else 0.0
        self._ends = max(self._ends, self._clock() + self._next_rest)
        self._wall_ends = self._wall_clock() + retry_after
        self._next_rest = min(self._next_rest * 2, LONGEST_REST_SECONDS)

    async def wait(self, until: Callable[[float], Awaitable[None]]) -> None:
        """`until` waits for a time on the match's clock."""
        if (asked := self._wall_ends - self._wall_clock()) > 0:
            await asyncio.sleep(asked)
        await until(self._ends)

    def succeed(self) -> None:
        self.reason = None
        self._next_rest = FIRST_REST_SECONDS


def provider_fault(error: Exception) -> Event:
    """The event for whatever a provider raised."""
    if isinstance(error, SpendCapReached):
        return failure("spend_cap_reached", error)
    if isinstance(error, ProviderRefused):
        return failure("provider_refused", error)
    if isinstance(error, InvalidAnswer):
        return failure("answer_invalid", error)
    return failure("provider_failed", error)
