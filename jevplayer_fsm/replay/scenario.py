"""A scenario: events, guard values, time passing and expected states. See docs/replay.md."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct, field

from jevplayer_fsm.charts.schema import IN_STATE, ChartSet
from jevplayer_fsm.documents import convert
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.vocabulary import VOCABULARY
from jevplayer_fsm.replay.dry_run import Difference, DryRun, Outcome, describe
from jevplayer_fsm.text import unknown

MAX_JUMPS = 1000

_Names = str | tuple[str, ...]
_Seconds = Annotated[float, Meta(ge=0, le=1e9)]


class ScenarioStep(Struct, frozen=True, forbid_unknown_fields=True):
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
    steps: Annotated[tuple[ScenarioStep | str, ...], Meta(min_length=1)]
    description: str = ""
    start: _Names = ()
    guards: dict[str, bool | None] = field(default_factory=dict)
    format_version: int = 1


_KEYS = frozenset(ScenarioStep.__struct_fields__ + Scenario.__struct_fields__)


def replay_scenario(document: object, charts: ChartSet, *, name: Path | str) -> Outcome:
    """`document` is parsed YAML. Raises `InputError` for a mistake in it, before any event."""
    try:
        scenario = _read(document)
        steps = [
            ScenarioStep(fire=step) if isinstance(step, str) else step for step in scenario.steps
        ]
        for mistake in _mistakes(scenario, steps, charts):
            raise InputError(mistake)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None

    run = DryRun(charts, fills_in=True)
    run.place(_all(scenario.start))
    _pin(run, scenario.guards)
    seconds = 0.0
    for index, step in enumerate(steps):
        for state in _all(step.from_each) or [None]:
            run.place([state] if state else [])
            _pin(run, step.guards)
            run.pass_time(seconds := seconds + step.wait)
            for difference in _differences(step, run, f"{name}, steps[{index}]"):
                run.outcome.difference = difference
                return run.outcome
    return run.outcome


def _read(document: object) -> Scenario:
    if isinstance(document, list | tuple):
        document = {"steps": document}
    if not isinstance(document, dict):
        raise InputError("a scenario is a list of steps, or a mapping with one under `steps`.")
    version = document.get("format_version", 1)
    if isinstance(version, int) and version != 1:
        raise InputError(f"format_version {version} needs a newer JevPlayer.")
    return convert(document, Scenario, keys=_KEYS)


def _differences(step: ScenarioStep, run: DryRun, place: str) -> Iterator[Difference]:
    event, actions = "none", []
    for name in _all(step.fire):
        event = f"{name}, in {describe(run.states)}"
        refused = not run.fire(name, retry_after=step.retry_after)[0].taken
        actions += run.actions
        if refused != step.refused:
            expected = (
                "a refusal" if step.refused else describe(_all(step.expect)) or "a transition"
            )
            yield Difference(place, event, expected, describe(run.states, refused=refused))
    if missed := set(_all(step.expect)).difference(run.labels.values()):
        small = (run.labels[run.charts.places[label][0]] for label in sorted(missed))
        actual = describe(dict.fromkeys((*run.states, *small)))
        yield Difference(place, event, describe(_all(step.expect)), actual)
    if step.actions is not None and list(_all(step.actions)) != actions:
        expected, actual = (f"actions [{', '.join(it)}]" for it in (_all(step.actions), actions))
        yield Difference(place, event, expected, actual)


def _pin(run: DryRun, guards: dict[str, bool | None]) -> None:
    merged = {**run.pinned, **guards}
    run.pinned = {name: value for name, value in merged.items() if value is not None}


def _mistakes(scenario: Scenario, steps: list[ScenarioStep], charts: ChartSet) -> Iterator[str]:
    named_guards = {it for chart in charts for it in chart.guards if not it.startswith(IN_STATE)}
    known = {
        "state": frozenset(charts.places),
        "event": VOCABULARY.events | charts.own_events,
        "guard": VOCABULARY.guards | named_guards,
        "action": VOCABULARY.actions,
    }

    def strangers(place: str, kind: str, names: _Names) -> Iterator[str]:
        choices = known[kind]
        return (f"{place}: {unknown(kind, it, choices)}" for it in _all(names) if it not in choices)

    def one_each(place: str, names: _Names) -> Iterator[str]:
        yield from strangers(place, "state", names)
        for chart in charts:
            if len(set(_all(names)) & set(map(chart.label, chart.state_names))) > 1:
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
