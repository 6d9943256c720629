"""How much faster `jevplayer eval` is with two jobs than with one. It needs two idle cores."""

import subprocess
import sys
import time
from collections.abc import Iterator
from tempfile import TemporaryDirectory

from benchmarks import Figure

EVAL = [sys.executable, "-m", "jevplayer_fsm", "eval", "--provider", "heuristic", "--seeds", "0-19"]


def measure() -> Iterator[Figure]:
    one, two = _seconds(jobs=1), _seconds(jobs=2)
    yield Figure("20 episodes, one job", one, "s")
    yield Figure("20 episodes, two jobs", two, "s")
    yield Figure("Speed-up", one / two, "x", at_least=1.7)


def _seconds(jobs: int) -> float:
    with TemporaryDirectory() as folder:
        began = time.monotonic()
        subprocess.run([*EVAL, "--jobs", str(jobs)], cwd=folder, check=True, capture_output=True)
        return time.monotonic() - began
