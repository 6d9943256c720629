"""Records what the bot saw at each reflex, at each death and in the seconds before it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.routine import Routine
from jevplayer_fsm.matches.survival.ticker import Ticker
from jevplayer_fsm.protocols.world import Condition, Reflex
from jevplayer_fsm.records.formats import VIEW_NOTE, Scene

SECONDS_BEFORE_DEATH = 10


class Camera:
    """It looks once a second, and writes that down only if a death follows."""

    def __init__(
        self,
        ticker: Ticker,
        clock: GameClock,
        look: Callable[[], Scene],
        note: Callable[[str, dict[str, Any]], None],
    ) -> None:
        self._ticker = ticker
        self._clock = clock
        self._look = look
        self._note = note
        self._lately: deque[Scene] = deque(maxlen=SECONDS_BEFORE_DEATH)
        self._next_look = 0
        self._routine: Routine | None = None
        self._condition = Condition.ALIVE

    def watch(self) -> None:
        """Called after each tick, before the game moves on."""
        ticker, clock = self._ticker, self._clock
        if (condition := ticker.progress.snapshot.condition) is not self._condition:
            self._condition = condition
            if condition is Condition.DEAD:
                self._note(VIEW_NOTE, {"of": "death", "scenes": [*self._lately, self._look()]})
                self._lately.clear()
        if (routine := ticker.routine) is not self._routine:
            self._routine = routine
            if routine and isinstance(routine.source, Reflex):
                self._note(VIEW_NOTE, {"of": "reflex", "scenes": [self._look()]})
        if clock.ticks >= self._next_look and condition is Condition.ALIVE:
            self._next_look = clock.ticks + clock.ticks_per_second
            self._lately.append(self._look())
