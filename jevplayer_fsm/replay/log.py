"""Feeds the events of a stored run to fresh machines, and compares each with what was recorded."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.charts.loader import check_names
from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.charts.schema import MAIN, Chart, ChartSet, Vocabulary
from jevplayer_fsm.errors import ChartError, RecordError
from jevplayer_fsm.records.formats import EVENTS_FILE, Entry
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.dry_run import Difference, DryRun, Outcome, describe
from jevplayer_fsm.text import unknown

_Details = TypeVar("_Details")


class Opening(Struct):
    """The details of `engine_started`, a run's first line."""

    charts: dict[str, Chart]
    states: dict[str, str]
    version: str = ""
    world: str = ""
    role: str = "defuser"
    provider: str | None = None
    spend_cap_usd: float = 0.0
    instance: dict[str, Any] = field(default_factory=dict)
    settings: dict[str, Any] = field(default_factory=dict)


class _World(Struct):
    ticks_per_second: int


class _Fired(Struct):
    number: int
    machine: str
    source: str
    dest: str
    taken: bool
    guards: dict[str, bool]


def read_opening(run: Run) -> Opening:
    first = next(run.events(), None)
    if first is None or first.type != "engine_started":
        raise RecordError(f"{run.folder / EVENTS_FILE} does not begin with engine_started.")
    return read_details(run, first, Opening)


def read_details(run: Run, entry: Entry, kind: type[_Details]) -> _Details:
    try:
        return msgspec.convert(entry.details, kind)
    except msgspec.ValidationError as error:
        raise RecordError(f"{run.folder / EVENTS_FILE}: {entry.type}: {error}.") from None


def recorded_charts(run: Run, opening: Opening) -> ChartSet:
    try:
        names = {name for name, chart in opening.charts.items() if chart.name == name}
        if names != {*MAIN, *opening.charts} or names != opening.states.keys():
            raise ChartError("one is missing.")
        charts = ChartSet.of(opening.charts.values())
        check_names(charts, Vocabulary.used_by(charts))
    except ChartError as error:
        raise RecordError(f"{run.folder / EVENTS_FILE}: the recorded charts: {error}") from None
    return charts


def replay_log(run: Run, charts: ChartSet | None = None) -> Outcome:
    """Guards answer as they did. `charts` takes the place of those that the run recorded."""
    opening = read_opening(run)
    charts = charts or recorded_charts(run, opening)
    # A run without the small charts has none of their events.
    dry_run = DryRun(charts, fills_in="model" not in opening.charts)
    logged = {name: state for name, state in opening.states.items() if name in charts.by_name}
    dry_run.place(charts.by_name[name].label(state) for name, state in logged.items())
    # For a guard that other charts ask where the recorded ones did not.
    dry_run.seat = {
        "has_body": opening.role == "defuser",
        "is_autonomous": bool(opening.instance.get("autonomous")),
        "reflects_with_model": opening.world == "bomb",
    }
    events = _events(run, dry_run)
    for entry, lines in events:
        if strangers := {line.machine for line in lines} - opening.charts.keys():
            problem = unknown("machine", min(strangers), opening.charts)
            raise RecordError(f"{run.folder / EVENTS_FILE}: {entry.type}: {problem}")
        before = dry_run.machine_states
        dry_run.pinned = {name: seen for line in lines for name, seen in line.guards.items()}
        took = [record for record in dry_run.fire(entry.type) if record.taken]
        after, was_taken = dry_run.machine_states, any(line.taken for line in lines)
        logged_before = logged | {line.machine: line.source for line in lines}
        logged |= {line.machine: line.dest for line in lines}

        if not logged_before.items() <= before.items():
            expected = f"to begin in {_tell(logged_before, before)}"
            actual = f"to begin in {_tell(before, logged_before)}"
        elif logged.items() <= after.items() and was_taken == bool(took):
            continue
        elif _is_half_written(lines, took) and next(events, None) is None:
            break
        else:
            expected = _tell(logged, after, refused=not was_taken)
            actual = _tell(after, logged, refused=not took)
        place = f"event {lines[0].number} of {run.folder}, tick {entry.tick}"
        event = f"{entry.type}, in {_tell(before, before)}"
        dry_run.outcome.difference = Difference(place, event, expected, actual)
        break
    return dry_run.outcome


def _tell(states: Mapping[str, str], others: Mapping[str, str], *, refused: bool = False) -> str:
    """The state and the mode, and those of the small machines that differ from the others."""
    small = [
        f"{name}_{state}"
        for name, state in states.items()
        if name not in MAIN and others.get(name, state) != state
    ]
    main = states.get("lifecycle", "?"), states.get("modes", "?")
    return describe([*main, *small], refused=refused)


def _is_half_written(lines: list[_Fired], took: list[Record]) -> bool:
    """A crash can fall between the lines of an event that moved several machines."""
    logged = [(line.machine, line.dest, line.taken) for line in lines]
    made = [(record.machine, record.dest, True) for record in took]
    return len(logged) < len(made) and logged == made[: len(logged)]


def _events(run: Run, dry_run: DryRun) -> Iterator[tuple[Entry, list[_Fired]]]:
    """Each fired event with its lines. The dry run's clock is kept at the event's time."""
    ticks_per_second = 0

    def fired() -> Iterator[tuple[Entry, _Fired]]:
        nonlocal ticks_per_second
        for entry in run.events():
            if "machine" in entry.details:
                yield entry, read_details(run, entry, _Fired)
            elif entry.type == "world_opened":
                ticks_per_second = read_details(run, entry, _World).ticks_per_second

    for _, group in groupby(fired(), key=lambda pair: (pair[1].number, pair[0].type)):
        entries, lines = zip(*group, strict=True)
        entry = entries[0]
        seconds = entry.tick / ticks_per_second if ticks_per_second else entry.elapsed_seconds
        dry_run.pass_time(seconds)
        yield entry, list(lines)
