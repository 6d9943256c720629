"""What the owner or an Expert has lately told the survival bot."""

from collections import deque
from collections.abc import Iterable

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.text import printable

KEPT = 5
MAX_CHARS = 400
LASTS_SECONDS = 120


class Advice:
    """Advice outlasts one decision, but stale or long advice would crowd out the game."""

    def __init__(self, clock: GameClock) -> None:
        self._clock = clock
        self._heard: deque[tuple[float, str]] = deque(maxlen=KEPT)

    def hear(self, texts: Iterable[str]) -> None:
        until = self._clock.now() + LASTS_SECONDS
        self._heard.extend((until, printable(text, MAX_CHARS)) for text in texts)

    def current(self) -> list[str]:
        return [text for until, text in self._heard if until > self._clock.now()]
