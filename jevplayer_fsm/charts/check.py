"""Explores everything that two charts let happen, and finds the shortest way to break a promise."""

from collections.abc import Iterator
from heapq import heappop, heappush
from itertools import count
from typing import NamedTuple

from msgspec import Struct

from jevplayer_fsm.charts.model import Effects, Hop, Model, Moment, Move
from jevplayer_fsm.charts.schema import Chart, Charts
from jevplayer_fsm.errors import ChartError

MAX_SITUATIONS = 20_000

KILL = "kill reaches DISABLED from everywhere"
RESUME = "resume leaves DISABLED, and nothing else does"
STILL = "while DISABLED, the controls are released and no model is called"
STOP = "stop always leads to idle"
UPLOAD = "no recorded match skips uploading, except by reset"
ONWARD = "the player is never stranded"
PROMISES = (KILL, RESUME, STILL, STOP, UPLOAD, ONWARD)

_NAMED_STATES = {
    "modes": ("reflex", "DISABLED"),
    "lifecycle": (
        *("idle", "configuring_experiment", "waiting_for_turn", "performing_action"),
        *("reflecting", "stopping", "uploading", "cleanup"),
    ),
}
"""Those that the player, the service or the HUD reads by name."""
_ORIGINS = {
    "command": "a command",
    "sighting": "seen in the game",
    "work": "from the work under way",
    "action": "fired by an action",
}
_SHOWN_FACTS = ("has_body", "is_autonomous", "reflects_with_model")


class Breach(Struct, frozen=True):
    promise: str
    hops: tuple[Hop, ...]
    outcome: str

    @property
    def events(self) -> list[str]:
        return [hop.event for hop in self.hops]

    def __str__(self) -> str:
        rows = [f"Broken: {self.promise}."]
        for number, hop in enumerate(self.hops, 1):
            note = _ORIGINS[hop.origin]
            if "match" in hop.after.facts - hop.before.facts:
                note += "".join(f"; {fact}" for fact in _SHOWN_FACTS if fact in hop.after.facts)
            place = f"{hop.after.state}, {hop.after.mode}"
            rows.append(f"  {number:>2}. {hop.event:<25} -> {place:<34} ({note})")
        return "\n".join([*rows, f"  {self.outcome}"])


class Verdict(Struct, frozen=True):
    situations: int
    breaches: list[Breach]
    """At most one for each promise."""
    dead_lines: list[str]
    """The transitions that nothing can bring about, as when an earlier line always wins."""


class _Situation(NamedTuple):
    """A moment, and what the player owes because of how it came there."""

    moment: Moment
    owes_stop: bool = False
    owes_upload: bool = False


def check(charts: Charts, effects: Effects) -> Verdict:
    """Raises `ChartError` if the charts cannot be explored."""
    for chart in charts:
        for misfit in _misfits(chart, effects):
            raise ChartError(f"the {chart.name} chart: {misfit}")
    model = Model(charts, effects)
    situations, breaches = _Search(model).run()
    dead_lines = [
        f"{chart.name}: transitions[{index}] ({line.trigger})"
        for chart in charts
        for index, line in enumerate(chart.transitions)
        if line not in model.taken
    ]
    return Verdict(situations, breaches, dead_lines)


def _misfits(chart: Chart, effects: Effects) -> Iterator[str]:
    """What the player could not work with, whatever happened."""
    states = {state.name: state for state in chart.states}
    for name in _NAMED_STATES[chart.name]:
        if name not in states:
            yield f"the player needs a state called '{name}'."
    if chart.name == "lifecycle" and chart.initial != "idle":
        yield "the initial state must be 'idle'."
    for index, line in enumerate(chart.transitions):
        actions = line.before + line.after
        if line.dest:
            actions += states[line.dest].on_enter
            actions += tuple(it for source in chart.sources(line) for it in states[source].on_exit)
        for action in actions:
            events = effects.actions[action].events
            if events and line.trigger not in events:
                yield (
                    f"transitions[{index}] ({line.trigger}) runs {action},"
                    f" which works only on {', '.join(events)}."
                )


class _Search:
    """Dijkstra's search, in which the length of a way is its number of events."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._ways: dict[_Situation, tuple[Hop, ...]] = {_Situation(model.start): ()}
        self._unaided: dict[_Situation, list[tuple[Move, _Situation]]] = {}
        """Where the work under way can lead, with no further command or sighting."""
        self._breaches: dict[str, Breach] = {}

    def run(self) -> tuple[int, list[Breach]]:
        turn = count()
        waiting = [(0, next(turn), situation) for situation in self._ways]
        while waiting:
            *_, situation = heappop(waiting)
            if situation not in self._unaided:
                for after in self._explore(situation):
                    heappush(waiting, (len(self._ways[after]), next(turn), after))
            if len(self._ways) > MAX_SITUATIONS:
                raise ChartError(f"the charts allow more than {MAX_SITUATIONS} situations.")
        self._check_stops()
        if not any(situation.moment.work == "perform" for situation in self._ways):
            self._note(ONWARD, (), "No sequence of events leads to an action being performed.")
        found = self._breaches
        return len(self._ways), [found[it] for it in PROMISES if it in found]

    def _explore(self, situation: _Situation) -> Iterator[_Situation]:
        way = self._ways[situation]
        self._unaided[situation] = []
        for promise, outcome in _faults_at_rest(situation):
            self._note(promise, way, outcome)
        for move in self._model.moves(situation.moment):
            if move.is_endless:
                self._note(ONWARD, way + move.hops[:6], "Actions fire these events without end.")
                continue
            after = situation
            for index, hop in enumerate(move.hops, 1):
                after = _follow(after, hop)
                for promise, outcome in _faults_in(hop):
                    self._note(promise, way + move.hops[:index], outcome)
            if move.ends_work:
                self._unaided[situation].append((move, after))
            if after not in self._ways or len(way) + len(move.hops) < len(self._ways[after]):
                self._ways[after] = way + move.hops
                yield after

    def _check_stops(self) -> None:
        """A stop is safe if, left alone, the player reaches idle however its work ends."""
        doubtful = [situation for situation in self._ways if situation.owes_stop]
        while True:
            left = set(doubtful)
            doubtful = [it for it in doubtful if self._may_miss_idle(it, left)]
            if len(doubtful) == len(left):
                break
        for situation in doubtful:
            way, seen = self._ways[situation], set()
            while situation not in seen and self._unaided[situation]:
                seen.add(situation)
                move, situation = next(it for it in self._unaided[situation] if it[1] in left)
                way += move.hops
            fate = "goes round without end" if situation in seen else "waits there for ever"
            self._note(STOP, way, f"The player {fate}.")

    def _may_miss_idle(self, situation: _Situation, doubtful: set[_Situation]) -> bool:
        onward = self._unaided[situation]
        return not onward or any(after in doubtful for _, after in onward)

    def _note(self, promise: str, way: tuple[Hop, ...], outcome: str) -> None:
        if promise not in self._breaches or 0 < len(way) < len(self._breaches[promise].hops):
            self._breaches[promise] = Breach(promise, way, outcome)


def _follow(situation: _Situation, hop: Hop) -> _Situation:
    _, owes_stop, owes_upload = situation
    before, after = hop.before, hop.after
    if "match" in after.facts and "match" not in before.facts:
        owes_upload = True
    was_given_up = (hop.event, hop.origin) == ("reset", "command")
    was_uploaded = before.state == "uploading" and hop.event in ("uploaded", "upload_failed")
    if before.state != after.state and (was_given_up or was_uploaded):
        owes_upload = False
    return _Situation(
        after, (owes_stop or hop.event == "stop") and after.state != "idle", owes_upload
    )


def _faults_in(hop: Hop) -> Iterator[tuple[str, str]]:
    was_disabled, is_disabled = hop.before.mode == "DISABLED", hop.after.mode == "DISABLED"
    if hop.event == "kill" and not is_disabled:
        yield KILL, f"The mode is {hop.after.mode}."
    if was_disabled and not is_disabled and (hop.event, hop.origin) != ("resume", "command"):
        yield RESUME, f"{hop.event} has lifted DISABLED."
    if hop.event == "resume" and is_disabled:
        yield RESUME, "The mode is still DISABLED."


def _faults_at_rest(situation: _Situation) -> Iterator[tuple[str, str]]:
    mode, state, work, facts = situation.moment
    if mode == "DISABLED":
        for routine in ("skill", "reflex"):
            if routine in facts:
                yield STILL, f"A {routine} holds the controls."
        if work == "decide" or (work == "reflect" and "reflects_with_model" in facts):
            yield STILL, "A model call is under way."
    if situation.owes_upload and (state == "idle" or "match" not in facts):
        yield UPLOAD, "The match is over, and its record has no footer."
    if situation.owes_stop and "ticking" in facts:
        yield STOP, "The game is still being played."
    if state == "idle" and facts & {"match", "recording", "live"}:
        yield ONWARD, "The player is idle, but its match was not both halted and closed."
    awaits_caller = "is_autonomous" not in facts or mode == "DISABLED"
    if not work and state != "idle" and not (state == "waiting_for_turn" and awaits_caller):
        yield ONWARD, f"No work is under way that could end {state}."
    if mode == "reflex" and "ticking" in facts and "reflex" not in facts:
        yield ONWARD, "No reflex is running that could end the mode reflex."
