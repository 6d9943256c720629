"""The shape of a chart file: a strict subset of `transitions`' keys, plus descriptions."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from msgspec import Struct

ANY_STATE = "*"
IN_STATE = "in_"
"""A guard named `in_<state>` passes while a machine is in that state."""


class State(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    description: str = ""
    on_enter: tuple[str, ...] = ()
    on_exit: tuple[str, ...] = ()


class Transition(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    trigger: str
    source: str | tuple[str, ...]
    dest: str | None
    """`None` stays in the state without leaving and entering it."""
    conditions: tuple[str, ...] = ()
    unless: tuple[str, ...] = ()
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    description: str = ""


class Group(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    states: tuple[str, ...]


class Chart(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    name: str
    initial: str
    states: tuple[State, ...]
    transitions: tuple[Transition, ...]
    description: str = ""
    events: tuple[str, ...] = ()
    """The chart's own, which `jevplayer fire` sends."""
    groups: tuple[Group, ...] = ()
    """For diagrams only: captions for sets of states."""
    main_path: tuple[str, ...] = ()
    """For diagrams only: a walk that is drawn bold."""
    format_version: int = 1

    @property
    def state_names(self) -> tuple[str, ...]:
        return tuple(state.name for state in self.states)

    def sources(self, transition: Transition) -> tuple[str, ...]:
        if transition.source == ANY_STATE:
            return self.state_names
        return (transition.source,) if isinstance(transition.source, str) else transition.source

    def is_everywhere(self, transition: Transition) -> bool:
        return set(self.sources(transition)) == set(self.state_names)

    def label(self, state: str) -> str:
        """The state's name outside its chart. That of a small machine begins with the machine's."""
        return state if self.name in MAIN else f"{self.name}_{state}"

    def actions(self, line: Transition, source: str) -> tuple[str, ...]:
        """All that run when the line is taken from that state, in order."""
        if line.dest is None:
            return line.before + line.after
        states = {state.name: state for state in self.states}
        return line.before + states[source].on_exit + states[line.dest].on_enter + line.after

    @property
    def guards(self) -> frozenset[str]:
        return frozenset(it for line in self.transitions for it in line.conditions + line.unless)


class Charts(NamedTuple):
    """The two main charts."""

    modes: Chart
    lifecycle: Chart


MAIN = Charts._fields


class ChartSet(Struct, frozen=True):
    """Every chart that a player runs, in the order in which they are offered an event."""

    modes: Chart
    lifecycle: Chart
    small: tuple[Chart, ...] = ()

    @classmethod
    def of(cls, charts: Iterable[Chart]) -> "ChartSet":
        rest = {chart.name: chart for chart in charts}
        return cls(
            rest.pop("modes"), rest.pop("lifecycle"), tuple(map(rest.__getitem__, sorted(rest)))
        )

    def __iter__(self) -> Iterator[Chart]:
        return iter((self.modes, self.lifecycle, *self.small))

    @property
    def main(self) -> Charts:
        return Charts(self.modes, self.lifecycle)

    @property
    def by_name(self) -> dict[str, Chart]:
        return {chart.name: chart for chart in self}

    @property
    def own_events(self) -> frozenset[str]:
        return frozenset(event for chart in self for event in chart.events)

    @property
    def places(self) -> dict[str, tuple[str, str]]:
        """The machine and the state for each label. The main charts win if two are alike."""
        return {
            chart.label(state): (chart.name, state)
            for chart in reversed([*self])
            for state in chart.state_names
        }


class Vocabulary(Struct, frozen=True):
    """The names that a chart may use."""

    events: frozenset[str]
    guards: frozenset[str]
    actions: frozenset[str]

    @classmethod
    def used_by(cls, charts: ChartSet) -> "Vocabulary":
        """A stored run's charts may use names that this player does not have."""
        lines = [line for chart in charts for line in chart.transitions]
        actions = [line.before + line.after for line in lines]
        actions += [state.on_enter + state.on_exit for chart in charts for state in chart.states]
        return cls(
            events=frozenset(line.trigger for line in lines) - charts.own_events,
            guards=frozenset(guard for chart in charts for guard in chart.guards),
            actions=frozenset(name for names in actions for name in names),
        )
