"""Time that has passed for this process. No clock is ever compared with another machine's."""

import time


class Stopwatch:
    def __init__(self) -> None:
        self.restart()

    def restart(self) -> None:
        self._monotonic, self._wall = time.monotonic(), time.time()

    @property
    def seconds(self) -> float:
        """The monotonic clock stops while a laptop sleeps, and the other may be set back."""
        return max(time.monotonic() - self._monotonic, time.time() - self._wall)
