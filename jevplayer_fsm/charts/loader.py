"""The one way in for chart files. A mistake fails here, naming the file and the entry."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

from jevplayer_fsm.charts.schema import (
    IN_STATE,
    Chart,
    ChartSet,
    Group,
    State,
    Transition,
    Vocabulary,
)
from jevplayer_fsm.documents import convert, read_yaml
from jevplayer_fsm.errors import ChartError, InputError
from jevplayer_fsm.text import unknown

_PACKAGE = Path(__file__).parent.parent
# Inside the package in a wheel, and beside it in a checkout.
SHIPPED = next(p for p in (_PACKAGE / "statecharts", _PACKAGE.parent / "statecharts") if p.is_dir())
NAMES = tuple(sorted(path.stem for path in SHIPPED.glob("*.yaml")))

_KEYS = frozenset(
    key for kind in (Chart, Group, State, Transition) for key in kind.__struct_fields__
)


def load_charts(vocabulary: Vocabulary, custom: Path | None = None) -> ChartSet:
    """Load the shipped charts, replacing any with one in `custom`, a file or a folder."""
    loaded = read_charts(custom)
    charts = ChartSet.of(chart for _, chart in loaded.values())
    check_names(charts, vocabulary, {name: path for name, (path, _) in loaded.items()})
    return charts


def read_charts(custom: Path | None) -> dict[str, tuple[Path, Chart]]:
    """Each chart with the file that it comes from, by name."""
    loaded: dict[str, tuple[Path, Chart]] = {}
    for path in _custom_files(custom):
        chart = read_chart(path)
        if chart.name not in NAMES:
            raise ChartError(f"{path}: name: {unknown('chart', chart.name, NAMES)}")
        if chart.name in loaded:
            raise ChartError(f"{path} and {loaded[chart.name][0]} are both the {chart.name} chart.")
        loaded[chart.name] = path, chart
    return {name: loaded.get(name) or _shipped(name) for name in NAMES}


@cache
def _shipped(name: str) -> tuple[Path, Chart]:
    path = SHIPPED / f"{name}.yaml"
    return path, read_chart(path)


def check_names(charts: ChartSet, vocabulary: Vocabulary, files: Mapping[str, Path] = {}) -> None:
    """Raise for the first unknown name, unreachable state or dead end."""
    for chart in charts:
        for mistake in _mistakes(chart, vocabulary, charts):
            raise ChartError(f"{files.get(chart.name, chart.name)}: {mistake}")


def read_chart(path: Path) -> Chart:
    """Parse one file, checking its shape but not its names."""
    try:
        document = read_yaml(path)
    except InputError as error:
        raise ChartError(str(error)) from None
    if document is None:
        raise ChartError(f"{path}: it is empty.")
    try:
        return convert(document, Chart, keys=_KEYS)
    except InputError as error:
        raise ChartError(f"{path}: {error}") from None


def _custom_files(custom: Path | None) -> list[Path]:
    if custom is None or not custom.is_dir():
        return [custom] if custom else []
    files = [path for name in NAMES for path in custom.glob(f"{name}.y*ml")]
    if not files:
        wanted = ", ".join(f"{name}.yaml" for name in NAMES)
        raise ChartError(f"{custom}: this folder holds none of {wanted}.")
    return files


def _mistakes(chart: Chart, vocabulary: Vocabulary, charts: ChartSet) -> Iterator[str]:
    states = chart.state_names
    namesakes = (
        charts.modes.state_names + charts.lifecycle.state_names if chart in charts.main else states
    )
    guards = vocabulary.guards | {IN_STATE + label for label in charts.places}
    events = vocabulary.events | charts.own_events
    if chart.format_version != 1:
        yield f"format_version {chart.format_version} needs a newer JevPlayer."
    yield from _unknown("initial", "state", [chart.initial], states)
    yield from _unknown("main_path", "state", chart.main_path, states)
    for group in chart.groups:
        yield from _unknown(f"group '{group.name}'", "state", group.states, states)
    yield from _own_event_mistakes(chart, vocabulary, charts)
    for state in chart.states:
        entry = f"state '{state.name}'"
        yield from _ill_formed(entry, state.name)
        if namesakes.count(state.name) > 1:
            yield f"{entry} is defined twice."
        yield from _unknown(entry, "action", state.on_enter + state.on_exit, vocabulary.actions)
    for index, line in enumerate(chart.transitions):
        entry = f"transitions[{index}] ({line.trigger})"
        if not line.source:
            yield f"{entry}: source names no state."
        for mistake in _unknown(entry, "event", [line.trigger], events):
            yield f"{mistake} List an event of your own under `events`."
        yield from _unknown(entry, "source state", chart.sources(line), states)
        yield from _unknown(entry, "dest state", [] if line.dest is None else [line.dest], states)
        yield from _unknown(entry, "guard", line.conditions + line.unless, guards)
        yield from _unknown(entry, "action", line.before + line.after, vocabulary.actions)
    yield from _islands(chart)


def _own_event_mistakes(chart: Chart, vocabulary: Vocabulary, charts: ChartSet) -> Iterator[str]:
    for event in chart.events:
        entry = f"event '{event}'"
        yield from _ill_formed(entry, event)
        if event in vocabulary.events:
            yield f"{entry} is one of the player's. Give yours another name."
        if not any(line.trigger == event for each in charts for line in each.transitions):
            yield f"{entry} is the trigger of no transition."


def _ill_formed(entry: str, name: str) -> Iterator[str]:
    if not (name.isascii() and name.isidentifier()):
        yield f"{entry}: a name is made of letters, digits and underscores."


def _unknown(entry: str, kind: str, names: Iterable[str], known: Collection[str]) -> Iterator[str]:
    return (f"{entry}: {unknown(kind, name, known)}" for name in names if name not in known)


def _islands(chart: Chart) -> Iterator[str]:
    exits: dict[str, set[str]] = {state: set() for state in chart.state_names}
    for line in chart.transitions:
        for source in chart.sources(line):
            exits[source] |= {line.dest or source} - {source}
    reached = [chart.initial]
    for state in reached:
        reached += exits[state].difference(reached)
    for state, neighbours in exits.items():
        if state not in reached:
            yield f"state '{state}' is unreachable from '{chart.initial}'."
        if not neighbours:
            yield f"state '{state}' is a dead end: no transition leaves it."
