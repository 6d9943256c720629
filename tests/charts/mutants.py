"""Changes each line of each chart, and asks whether anything notices. Run scripts/mutate-charts.

A mutant has one line led to another state, or one guard dropped. It is noticed if it fails to load,
if `chart check` finds a broken promise, or if a test of the real player's behaviour fails with it.
Scenarios are left out: they repeat the charts, so they would notice everything and prove nothing.
"""

import subprocess
import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec
from msgspec.structs import replace

from jevplayer_fsm.charts.schema import Chart
from jevplayer_fsm.errors import ChartError
from jevplayer_fsm.player.vocabulary import player_charts, shipped_charts
from tests.charts.unnoticed import UNNOTICED

BEHAVIOUR = [
    "tests/player/test_passes.py",
    "tests/player/test_lines.py",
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
        options = [
            "-xq",
            "--timeout=4",
            "--timeout-method=thread",
            f"--charts={path}",
            "-k",
            "not play_with",
        ]
        tests = subprocess.run(
            [sys.executable, "-m", "pytest", *options, *BEHAVIOUR], capture_output=True, text=True
        )
    assert tests.returncode in (0, 1), tests.stdout + tests.stderr
    return "a test" if tests.returncode else "nothing"


def main(wanted):
    """`wanted` holds beginnings of lines' names, such as `modes` or `lifecycle[3]`."""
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
