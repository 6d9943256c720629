"""When a model may be called again after it has failed."""

import math
import time
from collections.abc import Callable

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import ProviderRefused, SpendCapReached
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
        self._until = self._wall_until = -math.inf

    @property
    def is_over(self) -> bool:
        return self.seconds_left <= 0

    @property
    def seconds_left(self) -> float:
        """Infinite once the model is retired."""
        return max(self._until - self._clock(), self._wall_until - self._wall_clock(), 0.0)

    def rest(self, reason: str, retry_after: float = 0.0) -> None:
        self.reason = reason
        self._until = max(self._until, self._clock() + self._next_rest)
        self._wall_until = self._wall_clock() + retry_after
        self._next_rest = min(self._next_rest * 2, LONGEST_REST_SECONDS)

    def retire(self, reason: str) -> None:
        self.reason = reason
        self._until = math.inf

    def succeed(self) -> None:
        self.reason = None
        self._next_rest = FIRST_REST_SECONDS


def provider_fault(error: Exception) -> Event:
    """The event for whatever a provider raised."""
    if isinstance(error, SpendCapReached):
        return failure("spend_cap_reached", error)
    if isinstance(error, ProviderRefused):
        return failure("provider_refused", error)
    return failure("provider_failed", error)
