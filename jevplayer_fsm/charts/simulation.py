"""A simulation of the player around its charts, small enough to explore to the end.

Beside each machine's state it keeps the work under way and a set of facts. The descriptions of the
guards and actions say what each does with them.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Literal, NamedTuple

from jevplayer_fsm.charts.effects import HELD, Cause, Descriptions, Effect, Names, changed, fits
from jevplayer_fsm.charts.schema import IN_STATE, ChartSet, Transition

MAX_CHAIN = 40
"""Events that one event may set off before it counts as an endless loop."""

Origin = Literal["command", "sighting", "work", "action"]


class Situation(NamedTuple):
    states: Names
    """In the order of the charts."""
    work: frozenset[str]
    """The actions whose work is under way."""
    facts: frozenset[str]

    @property
    def mode(self) -> str:
        return self.states[0]

    @property
    def state(self) -> str:
        return self.states[1]


class Firing(NamedTuple):
    event: str
    origin: Origin
    before: Situation
    after: Situation


class Move(NamedTuple):
    """One cause, and all that follows before anything else can happen."""

    firings: tuple[Firing, ...]
    causes: tuple[Cause, ...]
    ends: str | None
    """The action whose work it ends."""
    is_certain: bool
    """It, or another end of the same work, comes with no help from outside."""

    @property
    def after(self) -> Situation:
        return self.firings[-1].after

    @property
    def is_endless(self) -> bool:
        return len(self.firings) > MAX_CHAIN


_Outcome = tuple[Situation, Names]
"""Where the machines went, and the events that their actions fired on the way."""


class Simulation:
    """It may be given some of the charts. A guard on the state of another answers either way."""

    def __init__(self, charts: ChartSet, player: Descriptions, own_events: Names = ()) -> None:
        self.charts = [*charts]
        states = tuple(chart.initial for chart in charts)
        self.start = Situation(states, frozenset(), frozenset(player.at_first))
        self.taken: set[tuple[str, Transition]] = set()
        """The lines that the moves so far have taken, each with the name of its chart."""
        self._player = player
        heard = {line.trigger for chart in charts for line in chart.transitions}
        self._commands = tuple(  # the orders are for machines that most searches leave out
            cause
            for cause in (*player.commands, *map(Cause, own_events))
            if cause.event in heard or not cause.when
        )
        self._holding = [player.holding_states(chart) for chart in charts]
        self._places = {IN_STATE + label: place for label, place in charts.places.items()}
        self._lines: dict[tuple[int, str, str], list[Transition]] = defaultdict(list)
        for index, chart in enumerate(charts):
            for line in chart.transitions:
                for source in chart.sources(line):
                    self._lines[index, line.trigger, source].append(line)
        self._state_facts = cache(self._derive)
        self.known = cache(self._know)
        """A situation's facts, with those that follow from its states."""
        self._run = cache(self._run_event)

    def _know(self, situation: Situation) -> frozenset[str]:
        return situation.facts | self._state_facts(situation.states)

    def state_of(self, machine: str, situation: Situation) -> str | None:
        pairs = zip(self.charts, situation.states, strict=True)
        return next((state for chart, state in pairs if chart.name == machine), None)

    def moves(self, situation: Situation) -> Iterator[Move]:
        """Everything that can happen next."""
        player = self._player
        sources: list[tuple[tuple[Cause, ...], Origin, str | None, bool]] = [
            (self._commands, "command", None, False)
        ]
        for action in sorted(situation.work):
            for effect in player.actions[action].effects:
                sources += [(effect.ends, "work", action, True)]
                sources += [(effect.meanwhile, "work", None, False)]
        sources += [(player.certainties, "sighting", None, True)]
        sources += [(player.sightings, "sighting", None, False)]
        for causes, origin, ends, is_certain in sources:
            for firings, chain in self._bring(situation, causes, origin, ends):
                yield Move(firings, chain, ends, is_certain)

    def _bring(
        self, situation: Situation, causes: tuple[Cause, ...], origin: Origin, ends: str | None
    ) -> Iterator[tuple[tuple[Firing, ...], tuple[Cause, ...]]]:
        known = self.known(situation)
        for cause in causes:
            if not fits(cause, known):
                continue
            work = situation.work - {ends} if ends and not cause.then else situation.work
            now = Situation(situation.states, work, changed(situation.facts, cause))
            for firings in self._drain(now, ((cause.event, origin),), ()):
                after = firings[-1].after
                if len(firings) > MAX_CHAIN:
                    yield firings, (cause,)
                    break
                if not cause.then or (ends and ends not in after.work):
                    yield firings, (cause,)
                    continue
                for more, chain in self._bring(after, cause.then, origin, ends):
                    yield firings + more, (cause, *chain)

    def _drain(
        self, now: Situation, queue: tuple[tuple[str, Origin], ...], done: tuple[Firing, ...]
    ) -> Iterator[tuple[Firing, ...]]:
        if not queue or len(done) > MAX_CHAIN:
            yield done
            return
        (event, origin), *rest = queue
        for after, fired in self._run(now, event):
            waiting = (*rest, *((name, "action") for name in fired))
            yield from self._drain(after, waiting, (*done, Firing(event, origin, now, after)))

    def _run_event(self, situation: Situation, event: str) -> list[_Outcome]:
        outcomes: list[_Outcome] = [(situation, ())]
        for index, state in enumerate(situation.states):
            if lines := self._lines.get((index, event, state)):
                offered = (each for it in outcomes for each in self._offer(index, lines, it))
                outcomes = list(dict.fromkeys(offered))
        return outcomes

    def _offer(self, index: int, lines: list[Transition], outcome: _Outcome) -> Iterator[_Outcome]:
        known = self.known(outcome[0])
        asked = sorted({guard for line in lines for guard in line.conditions + line.unless})
        for answers in product(*(self._answers(guard, known) for guard in asked)):
            true = {guard for guard, answer in zip(asked, answers, strict=True) if answer}
            for line in lines:
                if true.issuperset(line.conditions) and true.isdisjoint(line.unless):
                    yield from self._take(index, line, outcome)
                    break
            else:
                yield outcome

    def _answers(self, guard: str, known: frozenset[str]) -> tuple[bool, ...]:
        fact = guard if guard in self._places else self._player.guards.get(guard)
        if fact is None or (fact.startswith(IN_STATE) and fact not in self._places):
            return False, True
        return (fact in known,)

    def _take(self, index: int, line: Transition, outcome: _Outcome) -> list[_Outcome]:
        chart = self.charts[index]
        self.taken.add((chart.name, line))
        actions = chart.actions(line, outcome[0].states[index])
        outcomes = self._act(line.before, [outcome])
        if line.dest:
            outcomes = [(self._enter(index, line.dest, now), fired) for now, fired in outcomes]
        return self._act(actions[len(line.before) :], outcomes)

    def _enter(self, index: int, state: str, now: Situation) -> Situation:
        states = (*now.states[:index], state, *now.states[index + 1 :])
        return Situation(states, self._without_work(self.charts[index].name, now), now.facts)

    def _without_work(self, machine: str, now: Situation) -> frozenset[str]:
        return frozenset(it for it in now.work if self._player.actions[it].machine != machine)

    def _act(self, actions: Names, outcomes: list[_Outcome]) -> list[_Outcome]:
        for name in actions:
            following = (each for outcome in outcomes for each in self._apply(name, *outcome))
            outcomes = list(dict.fromkeys(following))
        return outcomes

    def _apply(self, name: str, now: Situation, fired: Names) -> Iterator[_Outcome]:
        action = self._player.actions[name]
        effect = action.effect(self.known(now)) or Effect()
        work = self._without_work(action.machine, now) | {name} if effect.ends else now.work
        fired += tuple(event for event in effect.tells if self._expects(event, now)) + effect.fires
        for facts in map(frozenset, effect.resets or [now.facts]):
            after = Situation(now.states, work, changed(facts, effect))
            yield after, fired
            yield after, fired + effect.may_fire

    def _expects(self, event: str, now: Situation) -> bool:
        return any((index, event, state) in self._lines for index, state in enumerate(now.states))

    def _derive(self, states: Names) -> frozenset[str]:
        here = {(chart.name, state) for chart, state in zip(self.charts, states, strict=True)}
        is_held = any(state in held for state, held in zip(states, self._holding, strict=True))
        guards = [guard for guard, place in self._places.items() if place in here]
        return frozenset(guards + [HELD] * is_held)
