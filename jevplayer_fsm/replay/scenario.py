"""A scenario: events, guard values, time passing and expected states. See docs/replay.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from jevplayer_fsm.charts.schema import Charts
from jevplayer_fsm.documents import convert
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.vocabulary import VOCABULARY
from jevplayer_fsm.replay.bench import Bench, Difference, Outcome, describe
from jevplayer_fsm.text import unknown

MAX_JUMPS = 1000

_Names = str | tuple[str, ...]
_Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class Step(Struct, frozen=True, forbid_unknown_fields=True):
    """Its parts take effect in this order."""

    from_each: _Names = ()
    guards: dict[str, bool | None] = field(default_factory=dict)
    wait: _Seconds = 0.0
    fire: _Names = ()
    retry_after: _Seconds = 0.0
    refused: bool = False
    expect: _Names = ()
    actions: _Names | None = None


class Scenario(Struct, frozen=True, forbid_unknown_fields=True):
    steps: Annotated[tuple[Step | str, ...], Meta(min_length=1)]
    description: str = ""
    start: _Names = ()
    guards: dict[str, bool | None] = field(default_factory=dict)
    format_version: int = 1


_KEYS = frozenset(Step.__struct_fields__ + Scenario.__struct_fields__)


def replay_scenario(document: object, charts: Charts, *, name: Path | str) -> Outcome:
    """`document` is parsed YAML. Raises `InputError` for a mistake in it, before any event."""
    try:
        scenario = _read(document)
        steps = [Step(fire=step) if isinstance(step, str) else step for step in scenario.steps]
        for mistake in _mistakes(scenario, steps, charts):
            raise InputError(mistake)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

    bench = Bench(charts)
    bench.place(_all(scenario.start))
    _pin(bench, scenario.guards)
    for index, step in enumerate(steps):
        for state in _all(step.from_each) or [None]:
            bench.place([state] if state else [])
            for difference in _differences(step, bench, f"{name}, steps[{index}]"):
                bench.outcome.difference = difference
                return bench.outcome
    return bench.outcome


def _read(document: object) -> Scenario:
    if isinstance(document, list | tuple):
        document = {"steps": document}
    if not isinstance(document, dict):
        raise InputError("a scenario is a list of steps, or a mapping with one under `steps`.")
    version = document.get("format_version", 1)
    if isinstance(version, int) and version != 1:
        raise InputError(f"format_version {version} needs a newer JevPlayer.")
    return convert(document, Scenario, keys=_KEYS)


def _differences(step: Step, bench: Bench, place: str) -> Iterator[Difference]:
    _pin(bench, step.guards)
    bench.seconds += step.wait
    event, actions = "none", []
    for name in _all(step.fire):
        event = f"{name}, in {describe(bench.states)}"
        refused = not bench.fire(name, retry_after=step.retry_after)[0].taken
        actions += bench.actions
        if refused != step.refused:
            expected = (
                "a refusal" if step.refused else describe(_all(step.expect)) or "a transition"
            )
            yield Difference(place, event, expected, describe(bench.states, refused=refused))
    if not set(_all(step.expect)) <= set(bench.states):
        yield Difference(place, event, describe(_all(step.expect)), describe(bench.states))
    if step.actions is not None and list(_all(step.actions)) != actions:
        expected, actual = (f"actions [{', '.join(it)}]" for it in (_all(step.actions), actions))
        yield Difference(place, event, expected, actual)


def _pin(bench: Bench, guards: dict[str, bool | None]) -> None:
    merged = {**bench.pinned, **guards}
    bench.pinned = {name: value for name, value in merged.items() if value is not None}


def _mistakes(scenario: Scenario, steps: list[Step], charts: Charts) -> Iterator[str]:
    states = charts.lifecycle.state_names + charts.modes.state_names
    known = {
        "state": frozenset(states),
        "event": VOCABULARY.events,
        "guard": VOCABULARY.guards,
        "action": VOCABULARY.actions,
    }

    def strangers(place: str, kind: str, names: _Names) -> Iterator[str]:
        choices = known[kind]
        return (f"{place}: {unknown(kind, it, choices)}" for it in _all(names) if it not in choices)

    def one_each(place: str, names: _Names) -> Iterator[str]:
        yield from strangers(place, "state", names)
        for chart in charts:
            if len(set(_all(names)) & set(chart.state_names)) > 1:
                yield f"{place}: name at most one state of the {chart.name} chart."

    yield from one_each("start", scenario.start)
    yield from strangers("guards", "guard", tuple(scenario.guards))
    for index, step in enumerate(steps):
        place = f"steps[{index}]"
        yield from strangers(f"{place}.from_each", "state", step.from_each)
        yield from strangers(f"{place}.guards", "guard", tuple(step.guards))
        yield from strangers(f"{place}.fire", "event", step.fire)
        yield from one_each(f"{place}.expect", step.expect)
        yield from strangers(f"{place}.actions", "action", step.actions or ())
        if (step.refused or step.retry_after) and not step.fire:
            yield f"{place}: `refused` and `retry_after` need an event to `fire`."
    if sum(len(_all(step.from_each)) for step in steps) > MAX_JUMPS:
        yield f"`from_each` names more than {MAX_JUMPS} states in all."


def _all(names: _Names) -> tuple[str, ...]:
    return (names,) if isinstance(names, str) else names
