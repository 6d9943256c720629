"""Picks the reflex that should have the controls."""

from collections.abc import Sequence

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.protocols.world import Reflex

REST_SECONDS = 1.0


class ReflexArbiter:
    """A reflex that has failed rests for a moment, so that something else gets its chance."""

    def __init__(self, clock: GameClock) -> None:
        self._clock = clock
        self._resting_until: dict[str, float] = {}

    def pick(self, due: Sequence[Reflex], running: Reflex | None) -> Reflex | None:
        for reflex in due:
            if self._resting_until.get(reflex.name, 0) <= self._clock.now():
                return reflex if running is None or reflex.urgency > running.urgency else None
        return None

    def rest(self, name: str) -> None:
        self._resting_until[name] = self._clock.now() + REST_SECONDS
