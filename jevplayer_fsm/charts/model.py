"""A model of the player around its two charts, small enough to explore to the end.

Beside the two states it keeps the work under way and a set of facts. What each action does to them
is in a table of `Effects`. A guard is either a fact of the same name, or may answer either way.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Literal, NamedTuple

from msgspec import Struct

from jevplayer_fsm.charts.schema import IN_STATE, Chart, Charts, Transition

MAX_CHAIN = 40
"""Events that one event may set off before it counts as an endless loop."""

Names = tuple[str, ...]
Origin = Literal["command", "sighting", "work", "action"]


class Happening(Struct, frozen=True):
    """Events that come from outside the charts, one straight after another."""

    events: Names
    when: Names = ()
    """The facts without which it cannot happen."""
    not_in: str | None = None
    """A mode in which it cannot happen."""
    sets: Names = ()
    clears: Names = ()


class Effect(Struct, frozen=True, kw_only=True):
    """What an action does."""

    events: Names = ()
    """If it works on what an event brings: the events that bring that."""
    when: Names = ()
    """The facts without which it does nothing."""
    sets: Names = ()
    clears: Names = ()
    resets: tuple[Names, ...] = ()
    """Any one of these takes the place of all the facts."""
    fires: Names = ()
    may_fire: Names = ()
    ends: tuple[Happening, ...] = ()
    """If it starts work: each way in which that can end. Leaving the state cancels it."""
    meanwhile: tuple[Happening, ...] = ()


class Effects(Struct, frozen=True, kw_only=True):
    actions: Mapping[str, Effect]
    commands: tuple[Happening, ...]
    sightings: tuple[Happening, ...]
    at_first: Names
    unpredictable: Names
    """The guards that are not facts."""


class Moment(NamedTuple):
    mode: str
    state: str
    work: str | None
    """The action whose work is under way."""
    facts: frozenset[str]


class Hop(NamedTuple):
    event: str
    origin: Origin
    before: Moment
    after: Moment


class Move(NamedTuple):
    """One happening, and the events that actions fired because of it."""

    hops: tuple[Hop, ...]
    ends_work: bool

    @property
    def after(self) -> Moment:
        return self.hops[-1].after

    @property
    def is_endless(self) -> bool:
        return len(self.hops) > MAX_CHAIN


_Queue = tuple[tuple[str, Origin], ...]
_Outcome = tuple[Moment, Names]
"""Where a machine went, and the events that its actions fired on the way."""


class Model:
    def __init__(self, charts: Charts, effects: Effects) -> None:
        facts = frozenset(effects.at_first)
        self.start = Moment(charts.modes.initial, charts.lifecycle.initial, None, facts)
        self.taken: set[Transition] = set()
        """The lines that the moves so far have taken."""
        self._effects = effects
        self._charts = charts
        self._states = {state.name: state for chart in charts for state in chart.states}
        self._lines: dict[tuple[str, str], list[Transition]] = defaultdict(list)
        for chart in charts:
            for line in chart.transitions:
                for source in chart.sources(line):
                    self._lines[line.trigger, source].append(line)

    def moves(self, moment: Moment) -> Iterator[Move]:
        """Everything that can happen next."""
        work = self._effects.actions[moment.work] if moment.work else Effect()
        sources: tuple[tuple[tuple[Happening, ...], Origin, bool], ...] = (
            (self._effects.commands, "command", False),
            (work.ends, "work", True),
            (work.meanwhile, "work", False),
            (self._effects.sightings, "sighting", False),
        )
        for happenings, origin, ends_work in sources:
            for happening in happenings:
                if moment.facts.issuperset(happening.when) and moment.mode != happening.not_in:
                    facts = moment.facts.difference(happening.clears).union(happening.sets)
                    now = Moment(
                        moment.mode, moment.state, None if ends_work else moment.work, facts
                    )
                    queue = tuple((event, origin) for event in happening.events)
                    for hops in self._drain(now, queue, ()):
                        yield Move(hops, ends_work)
                        if len(hops) > MAX_CHAIN:
                            break

    def _drain(
        self, moment: Moment, queue: _Queue, hops: tuple[Hop, ...]
    ) -> Iterator[tuple[Hop, ...]]:
        if not queue or len(hops) > MAX_CHAIN:
            yield hops
            return
        (event, origin), rest = queue[0], queue[1:]
        for midway, first in self._offer(self._charts.modes, moment, event):
            for after, second in self._offer(self._charts.lifecycle, midway, event):
                fired: _Queue = tuple((name, "action") for name in first + second)
                hop = Hop(event, origin, moment, after)
                yield from self._drain(after, rest + fired, (*hops, hop))

    def _offer(self, chart: Chart, moment: Moment, event: str) -> list[_Outcome]:
        is_modes = chart is self._charts.modes
        lines = self._lines.get((event, moment.mode if is_modes else moment.state))
        if not lines:
            return [(moment, ())]
        known = moment.facts | {IN_STATE + moment.mode, IN_STATE + moment.state}
        asked = {guard for line in lines for guard in line.conditions + line.unless}
        either_way = [((), (guard,)) for guard in self._effects.unpredictable if guard in asked]
        outcomes: list[_Outcome] = []
        for guesses in product(*either_way):
            true = known.union(*guesses)
            passing = (
                it for it in lines if true >= set(it.conditions) and not true & set(it.unless)
            )
            line = next(passing, None)
            outcomes += self._take(line, moment, is_modes) if line else [(moment, ())]
        return list(dict.fromkeys(outcomes))

    def _take(self, line: Transition, moment: Moment, is_modes: bool) -> list[_Outcome]:
        self.taken.add(line)
        outcomes = self._act(line.before, [(moment, ())])
        if line.dest:
            source = self._states[moment.mode if is_modes else moment.state]
            if is_modes:
                outcomes = [(now._replace(mode=line.dest), fired) for now, fired in outcomes]
            else:
                outcomes = [(now._replace(state=line.dest, work=None), it) for now, it in outcomes]
            outcomes = self._act(source.on_exit + self._states[line.dest].on_enter, outcomes)
        return self._act(line.after, outcomes)

    def _act(self, actions: Names, outcomes: list[_Outcome]) -> list[_Outcome]:
        for name in actions:
            following = (each for outcome in outcomes for each in self._apply(name, *outcome))
            outcomes = list(dict.fromkeys(following))
        return outcomes

    def _apply(self, name: str, moment: Moment, fired: Names) -> Iterator[_Outcome]:
        effect = self._effects.actions[name]
        if not moment.facts.issuperset(effect.when):
            yield moment, fired
            return
        work = name if effect.ends else moment.work
        for facts in map(frozenset, effect.resets or [moment.facts]):
            changed = facts.difference(effect.clears).union(effect.sets)
            after = Moment(moment.mode, moment.state, work, changed)
            yield after, fired + effect.fires
            yield after, fired + effect.fires + effect.may_fire
