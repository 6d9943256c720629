"""Replays event sequences in your own tests. docs/replay.md has examples."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path

from jevplayer_fsm.charts.schema import MAIN
from jevplayer_fsm.player.vocabulary import load_charts, shipped_charts
from jevplayer_fsm.replay.dry_run import Outcome
from jevplayer_fsm.replay.files import replay_path
from jevplayer_fsm.replay.scenario import replay_scenario

__all__ = ["Outcome", "assert_replays", "untaken_transitions"]

_Place = str | PathLike[str]


def assert_replays(
    source: _Place | Mapping[str, object] | Sequence[object], *, charts: _Place | None = None
) -> Outcome:
    """Fail at the first difference.

    `source` is a run folder, a scenario file, a scenario as a mapping, or just its list of steps.
    `charts` is a chart file or a folder, as in the `statecharts` setting.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line
    edited = load_charts(Path(charts)) if charts else None
    if isinstance(source, str | PathLike):
        outcome = replay_path(Path(source), edited)
    else:
        document = dict(source) if isinstance(source, Mapping) else list(source)
        outcome = replay_scenario(document, edited or shipped_charts(), name="the scenario")
    if outcome.difference:
        raise AssertionError(str(outcome.difference))
    return outcome


def untaken_transitions(
    outcomes: Iterable[Outcome], *, charts: _Place | None = None, machines: Collection[str] = MAIN
) -> list[str]:
    """Those that no replay took. A line counts once for each state in its `source`."""
    taken = set().union(*(outcome.taken for outcome in outcomes))
    return [
        f"{chart.name}: transitions[{index}] ({line.trigger}) from {source}"
        for chart in load_charts(Path(charts) if charts else None)
        if chart.name in machines
        for index, line in enumerate(chart.transitions)
        for source in chart.sources(line)
        if (chart.name, index, source) not in taken
    ]
