"""Tells a run folder from a scenario file, and replays either."""

from pathlib import Path

from jevplayer_fsm.charts.schema import ChartSet
from jevplayer_fsm.documents import read_yaml
from jevplayer_fsm.player.vocabulary import shipped_charts
from jevplayer_fsm.records.formats import EVENTS_FILE, FOOTER_FILE, STEPS_FILE
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.dry_run import Outcome
from jevplayer_fsm.replay.log import replay_log
from jevplayer_fsm.replay.scenario import replay_scenario


def run_at(path: Path) -> Run | None:
    """A run is named by its folder, or by one of its files."""
    if path.name in (EVENTS_FILE, STEPS_FILE, FOOTER_FILE):
        return Run(path.parent)
    return Run(path) if path.is_dir() else None


def replay_path(path: Path, charts: ChartSet | None = None) -> Outcome:
    if run := run_at(path):
        return replay_log(run, charts)
    return replay_scenario(read_yaml(path), charts or shipped_charts(), name=path)
