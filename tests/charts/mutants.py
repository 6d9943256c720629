"""Changes each line of each chart, and asks whether anything notices. Run scripts/mutate-charts.

A mutant has one line led to another state, or one guard dropped. It is noticed if it fails to load,
if `chart check` finds a broken promise, or if a test of the real player's behaviour fails with it.
Scenarios are left out: they repeat the charts, so they would notice everything and prove nothing.
"""

import multiprocessing
import os
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
import pytest
from msgspec.structs import replace

from jevplayer_fsm.charts.schema import Chart
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player.vocabulary import player_charts, shipped_charts
from tests.charts.unnoticed import UNNOTICED

HANG_SECONDS = 90
PRELOADED = (
    "aiohttp.web",
    "hatchling.builders.wheel",
    "hypothesis",
    "jevplayer_fsm.service.server",
)
BEHAVIOUR = [
    "tests/player/test_passes.py",
    "tests/player/test_lines.py",
    "tests/player/test_orders.py",
    "tests/player/test_lifecycle.py",
    "tests/matches/survival",
    "tests/matches/coach/test_coach.py",
]


class Mutant(NamedTuple):
    line: str
    change: str
    chart: Chart


def mutants(chart):
    for index, line in enumerate(chart.transitions):
        changed = {
            f"to {dest}": replace(line, dest=dest)
            for dest in (None, *chart.state_names)
            if dest != line.dest
        }
        for guard in line.conditions + line.unless:
            changed[f"without {guard}"] = replace(
                line,
                conditions=tuple(it for it in line.conditions if it != guard),
                unless=tuple(it for it in line.unless if it != guard),
            )
        name = f"{chart.name}[{index}] {line.trigger}"
        for change, new in changed.items():
            lines = (*chart.transitions[:index], new, *chart.transitions[index + 1 :])
            yield Mutant(name, change, replace(chart, transitions=lines))


def noticed_by(mutant):
    with TemporaryDirectory() as folder:
        path = Path(folder, "mutant.yaml")
        path.write_bytes(msgspec.json.encode(mutant.chart))
        try:
            player_charts(path)
        except ChartError:
            return "the check"
        # Forked, since importing the product anew would take longer than most mutants last.
        tests = multiprocessing.get_context("fork").Process(target=_run_tests, args=[path])
        tests.start()
        tests.join(HANG_SECONDS)
        status = tests.exitcode
        tests.kill()
    assert status in (0, 1, None), f"pytest exited with {status}"
    return "nothing" if status == 0 else "a test"


def _run_tests(charts):
    quiet = os.open(os.devnull, os.O_WRONLY)
    for stream in (sys.stdout, sys.stderr):
        os.dup2(quiet, stream.fileno())
    timeouts = ["--timeout=4", "--timeout-method=thread"]
    options = ["-xq", "--tb=no", *timeouts, f"--charts={charts}", "-k", "not play_with"]
    os._exit(pytest.main([*options, *BEHAVIOUR]))


def main(wanted):
    """`wanted` holds beginnings of lines' names, such as `modes` or `lifecycle[3]`."""
    for module in PRELOADED:
        import_module(module)
    assert noticed_by(Mutant("", "", shipped_charts().modes)) == "nothing", "A test fails as it is."
    chosen = [
        mutant
        for chart in shipped_charts()
        for mutant in mutants(chart)
        if mutant.line.startswith(tuple(wanted) or "")
    ]
    counts, surprises = Counter(), 0
    with ProcessPoolExecutor() as pool:
        for (line, change, _), by in zip(chosen, pool.map(noticed_by, chosen), strict=True):
            counts[by] += 1
            reason = UNNOTICED.get(f"{line} {change}")
            surprises += (by == "nothing") != bool(reason)
            if by == "nothing" or reason:
                print(
                    f"{line} {change}: noticed by {by}. {reason or 'NO REASON IS GIVEN.'}",
                    flush=True,
                )
    print(f"{len(chosen)} mutants:", ", ".join(f"{n} by {by}" for by, n in counts.most_common()))
    return int(surprises > 0)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
