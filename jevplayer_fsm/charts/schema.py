"""The shape of a chart file: a strict subset of `transitions`' keys, plus descriptions."""

from typing import NamedTuple

from msgspec import Struct

ANY_STATE = "*"
IN_STATE = "in_"
"""A guard named `in_<state>` passes while either machine is in that state."""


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


class Charts(NamedTuple):
    """The two charts, in the order in which they are offered an event."""

    modes: Chart
    lifecycle: Chart


class Vocabulary(Struct, frozen=True):
    """The names that a chart may use."""

    events: frozenset[str]
    guards: frozenset[str]
    actions: frozenset[str]

    @classmethod
    def used_by(cls, charts: Charts) -> "Vocabulary":
        """A stored run's charts may use names that this release has dropped."""
        lines = [line for chart in charts for line in chart.transitions]
        actions = [line.before + line.after for line in lines]
        actions += [state.on_enter + state.on_exit for chart in charts for state in chart.states]
        return cls(
            events=frozenset(line.trigger for line in lines),
            guards=frozenset(name for line in lines for name in line.conditions + line.unless),
            actions=frozenset(name for names in actions for name in names),
        )
