"""How fast a long run replays, and how long the check before play takes."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Iterator
from itertools import chain, cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks import Figure
from jevplayer_fsm.charts.check import check
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, shipped_charts
from jevplayer_fsm.records.formats import EVENTS_FILE

EVENTS = 100_000
_RUN = Path(__file__).parent.parent / "tests/released/run"


def measure() -> Iterator[Figure]:
    with TemporaryDirectory() as folder:
        Path(folder, EVENTS_FILE).write_text("".join(_long_log()), "utf-8")
        seconds, busy = min(_time_replay(folder) for _ in range(3))
    yield Figure(f"`replay` of {EVENTS:,} events, start-up included", seconds, "s", at_most=5)
    yield Figure("  of which processor time", busy, "s")

    charts, began = shipped_charts(), time.perf_counter()
    check(charts, DESCRIPTIONS)
    yield Figure("check of the shipped charts", time.perf_counter() - began, "s")


def _long_log() -> Iterator[str]:
    """A real run's passes, over and over. Each round begins and ends in the same states."""
    entries = [json.loads(line) for line in (_RUN / EVENTS_FILE).read_bytes().splitlines()]
    first, *_, last = (n for n, entry in enumerate(entries) if entry["type"] == "model_chose")
    number, previous = 0, None
    for entry in chain(entries[: first + 1], cycle(entries[first + 1 : last + 1])):
        details = entry["details"]
        if "number" in details:
            number += details["number"] != previous
            previous, details = details["number"], details | {"number": number}
        if number > EVENTS:
            return
        yield json.dumps(entry | {"details": details}) + "\n"


def _time_replay(folder: str) -> tuple[float, float]:
    before = os.times()
    output = subprocess.check_output([sys.executable, "-m", "jevplayer_fsm", "replay", folder])
    if f"Replayed {EVENTS:,} events with no difference".encode() not in output:
        raise RuntimeError(output.decode())
    after = os.times()
    busy = after.children_user + after.children_system
    return after.elapsed - before.elapsed, busy - before.children_user - before.children_system
