"""The terms in which guards and actions say what they do, as far as a chart can tell.

`chart check` and the replay of a scenario run no player. They keep a set of facts, each a name, and
read from these descriptions how an action changes the facts and which events can follow.
"""

from collections.abc import Iterable, Iterator, Mapping, Set

from msgspec import Struct

from jevplayer_fsm.charts.schema import Chart, State

Names = tuple[str, ...]

HELD = "held"
"""A fact that follows from the states: a machine is in one that holds play."""


class Cause(Struct, frozen=True):
    """An event that comes from outside the charts."""

    event: str
    when: Names = ()
    """The facts without which it cannot come."""
    unless: Names = ()
    sets: Names = ()
    clears: Names = ()
    then: tuple["Cause", ...] = ()
    """One of these comes straight after it, unless it has cancelled the work that brought it."""
    is_mishap: bool = False
    """Play may go round in circles for as long as mishaps keep coming."""
    takes_time: bool = False
    """The game goes on while it is awaited, so a circle through it is no hang."""


class Effect(Struct, frozen=True, kw_only=True):
    """What an action does."""

    when: Names = ()
    """The facts without which it does nothing."""
    unless: Names = ()
    sets: Names = ()
    clears: Names = ()
    resets: tuple[Names, ...] = ()
    """Any one of these takes the place of the facts about the match."""
    counts: Names = ()
    """Sets the first of these that is not yet a fact. The check lets a count stand anywhere."""
    fires: Names = ()
    may_fire: Names = ()
    tells: Names = ()
    """Events that it fires only if some chart has a line for them there."""
    ends: tuple[Cause, ...] = ()
    """If it starts work: each way in which that can end. Leaving the state cancels it."""
    meanwhile: tuple[Cause, ...] = ()


class Description(Struct, frozen=True, kw_only=True):
    """All that is known about an action without running it."""

    effects: tuple[Effect, ...] = ()
    """The first that fits the facts applies."""
    works_on: Names = ()
    """If it uses what an event brings: the events that bring that."""
    machine: str = "lifecycle"
    """The one whose state owns its work."""
    holds_play: bool = False
    """No decision is made in a state that runs it on entry, unless that state takes decisions."""
    lasts_a_cooldown: bool = False
    """Its work ends by the clock alone."""

    def effect(self, facts: Set[str]) -> Effect | None:
        return next((effect for effect in self.effects if fits(effect, facts)), None)


class Descriptions(Struct, frozen=True, kw_only=True):
    """The player, as its charts see it."""

    actions: Mapping[str, Description]
    guards: Mapping[str, str | None]
    """The fact that each reads. One with `None`, or with no entry, may answer either way."""
    commands: tuple[Cause, ...]
    sightings: tuple[Cause, ...]
    """What the tick may notice."""
    certainties: tuple[Cause, ...]
    """What it is sure to notice, given time."""
    verdicts: Names
    """The events that say how a decision stands."""
    at_first: Names

    def causes(self) -> Iterator[Cause]:
        work = (effect.ends + effect.meanwhile for effect in self._effects())
        for causes in (self.commands, *work, self.sightings, self.certainties):
            yield from with_sequels(causes)

    def events(self) -> frozenset[str]:
        fired = (effect.fires + effect.may_fire + effect.tells for effect in self._effects())
        return frozenset(cause.event for cause in self.causes()).union(*fired)

    def _effects(self) -> Iterator[Effect]:
        return (effect for action in self.actions.values() for effect in action.effects)

    def holding_states(self, chart: Chart) -> frozenset[str]:
        deciding = {
            source
            for line in chart.transitions
            if line.trigger in self.verdicts
            for source in chart.sources(line)
        }

        def holds(state: State) -> bool:
            return any(self.actions[action].holds_play for action in state.on_enter)

        if chart.name == "lifecycle":  # its states are the steps of a decision
            return frozenset()
        return frozenset(state.name for state in filter(holds, chart.states)) - deciding


def with_sequels(causes: Iterable[Cause]) -> Iterator[Cause]:
    for cause in causes:
        yield cause
        yield from with_sequels(cause.then)


def fits(rule: Cause | Effect, facts: Set[str]) -> bool:
    return all(fact in facts for fact in rule.when) and facts.isdisjoint(rule.unless)


def changed(facts: frozenset[str], rule: Cause | Effect) -> frozenset[str]:
    return facts.difference(rule.clears).union(rule.sets) if rule.sets or rule.clears else facts
