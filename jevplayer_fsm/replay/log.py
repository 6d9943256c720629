"""Feeds the events of a stored run to fresh machines, and compares each with what was recorded."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal, TypeVar

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.charts.loader import check_names
from jevplayer_fsm.charts.schema import Chart, Charts, Vocabulary
from jevplayer_fsm.errors import ChartError, RecordError
from jevplayer_fsm.records.formats import EVENTS_FILE, Entry
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.replay.bench import Bench, Difference, Outcome, describe

_Details = TypeVar("_Details")
_MachineName = Literal["lifecycle", "modes"]
_OWN_NAMES = {name: name for name in Charts._fields}


class Opening(Struct):
    """The details of `engine_started`, a run's first line."""

    charts: dict[_MachineName, Chart]
    states: dict[_MachineName, str]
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
    machine: _MachineName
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


def recorded_charts(run: Run, opening: Opening) -> Charts:
    try:
        if {name: chart.name for name, chart in opening.charts.items()} != _OWN_NAMES:
            raise ChartError("one is missing.")
        charts = Charts(opening.charts["modes"], opening.charts["lifecycle"])
        check_names(charts, Vocabulary.used_by(charts))
    except ChartError as error:
        raise RecordError(f"{run.folder / EVENTS_FILE}: the recorded charts: {error}") from None
    return charts


def replay_log(run: Run, charts: Charts | None = None) -> Outcome:
    """Guards answer as they did. `charts` takes the place of those that the run recorded."""
    opening = read_opening(run)
    bench = Bench(charts or recorded_charts(run, opening))
    bench.place(opening.states.values())
    # For a guard that other charts ask where the recorded ones did not.
    bench.seat = {
        "has_body": opening.role == "defuser",
        "is_autonomous": bool(opening.instance.get("autonomous")),
        "reflects_with_model": opening.world == "bomb",
    }
    logged = dict(opening.states)
    events = _events(run, bench)
    for entry, lines in events:
        before = bench.states
        bench.pinned = {name: seen for line in lines for name, seen in line.guards.items()}
        took = [record.machine for record in bench.fire(entry.type) if record.taken]
        logged_took = [line.machine for line in lines if line.taken]
        logged_before = _states(logged | {line.machine: line.source for line in lines})
        logged |= {line.machine: line.dest for line in lines}

        if logged_before != before:
            expected, actual = (f"to begin in {describe(it)}" for it in (logged_before, before))
        elif _states(logged) == bench.states and bool(logged_took) == bool(took):
            continue
        elif _is_half_written(lines, took, bench) and next(events, None) is None:
            break
        else:
            expected = describe(_states(logged), refused=not logged_took)
            actual = describe(bench.states, refused=not took)
        place = f"event {lines[0].number} of {run.folder}, tick {entry.tick}"
        event = f"{entry.type}, in {describe(before)}"
        bench.outcome.difference = Difference(place, event, expected, actual)
        break
    return bench.outcome


def _states(by_machine: dict[_MachineName, str]) -> tuple[str, str]:
    return by_machine.get("lifecycle", "?"), by_machine.get("modes", "?")


def _is_half_written(lines: list[_Fired], took: list[str], bench: Bench) -> bool:
    """A crash can fall between the two lines of an event that moved both machines."""
    logged = [(line.machine, line.dest, line.taken) for line in lines]
    return len(took) == 2 and logged == [("modes", bench.states[1], True)]


def _events(run: Run, bench: Bench) -> Iterator[tuple[Entry, list[_Fired]]]:
    """Each fired event with its one or two lines. The bench's clock is kept at the event's time."""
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
        bench.seconds = entry.tick / ticks_per_second if ticks_per_second else entry.elapsed_seconds
        yield entry, list(lines)
