"""Fresh machines with no player behind them: no game, no network and no waiting."""

from collections import deque
from collections.abc import Iterable, Mapping
from functools import partial

from msgspec import Struct, field

from jevplayer_fsm.charts.effects import Description, Effect, changed
from jevplayer_fsm.charts.machines import Event, Machines, Record
from jevplayer_fsm.charts.schema import IN_STATE, ChartSet, Vocabulary
from jevplayer_fsm.errors import ProviderUnavailable
from jevplayer_fsm.player.cooldown import Cooldown
from jevplayer_fsm.player.facts import MATCH
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS
from jevplayer_fsm.text import printable

MAX_SEQUELS = 40
"""Events that may follow from one, should edited charts send them round for ever."""

_CAUSES = {cause.event: cause for cause in DESCRIPTIONS.causes() if cause.sets or cause.clears}


class Difference(Struct, frozen=True):
    place: str
    event: str
    expected: str
    actual: str

    def __str__(self) -> str:
        rows = {"event": self.event, "expected": self.expected, "actual": self.actual}
        told = (f"  {name + ':':<10}{printable(text)}" for name, text in rows.items())
        return "\n".join([f"Difference at {printable(self.place)}", *told])


class Outcome(Struct, kw_only=True):
    """What a replay came to."""

    events: int = 0
    taken: set[tuple[str, int, str]] = field(default_factory=set)
    """Each transition taken: its chart, its index there, and the state that it was taken from."""
    states: tuple[str, str] = ("", "")
    """The last state and mode."""
    difference: Difference | None = None


class DryRun:
    """An action is noted, and its description is applied to the facts. No work is started.

    A guard gives a pinned answer, or else the one that follows from the seat and the facts.
    """

    def __init__(self, charts: ChartSet, *, fills_in: bool) -> None:
        """With `fills_in`, what one machine tells another is fired unasked, as is a rest's end."""
        self.outcome = Outcome()
        self.pinned: Mapping[str, bool] = {}
        self.seat = {"has_body": True, "is_autonomous": False, "reflects_with_model": False}
        self.actions: list[str] = []
        """Those of the last event."""
        self.charts = charts
        self._fills_in = fills_in
        self._seconds = 0.0
        self._facts = frozenset(DESCRIPTIONS.at_first)
        self._cooldown = self._new_cooldown()
        self._rests: dict[str, str] = {}
        """By machine: the event that ends its cool-down."""
        self._sequels: deque[Event] = deque()
        self._machines = self._build({})

    @property
    def states(self) -> tuple[str, str]:
        return self._machines.state, self._machines.mode

    @property
    def machine_states(self) -> dict[str, str]:
        return self._machines.states

    @property
    def labels(self) -> dict[str, str]:
        """By machine: its state, by the name that it has outside its chart."""
        return {it.name: it.label(self._machines.state_of(it.name)) for it in self.charts}

    def place(self, labels: Iterable[str]) -> None:
        """Put machines in these states, running no action."""
        places = self.charts.places
        wanted = dict(places[label] for label in labels if label in places)
        if wanted.items() - self._machines.states.items():
            self._machines = self._build(self._machines.states | wanted)
        if wanted.get("lifecycle") == self.charts.lifecycle.initial:
            self._facts |= {"match_closed"}
        elif "lifecycle" in wanted:
            self._facts -= {"match_closed"}
        self.outcome.states = self.states

    def pass_time(self, until_seconds: float) -> None:
        self._seconds = until_seconds
        if self._fills_in and self._rests and not self._cooldown.seconds_left:
            self._sequels += map(Event, self._rests.values())
            self._rests.clear()
            self._fire_sequels()

    def fire(self, name: str, *, retry_after: float = 0.0) -> list[Record]:
        self.actions = []
        if name == "match_ended":
            self._cooldown = self._new_cooldown()
        elif name in ("model_chose", "low_confidence"):
            self._cooldown.succeed()
        records = self._fire(Event(name, payload=ProviderUnavailable("", retry_after=retry_after)))
        own_actions = self.actions.copy()
        self._fire_sequels()
        self.actions = own_actions
        self.outcome.events += 1
        return records

    def _fire(self, event: Event) -> list[Record]:
        if cause := _CAUSES.get(event.name):
            self._facts = changed(self._facts, cause)
        records = self._machines.fire(event)
        self.outcome.states = self.states
        for record in records:
            if record.line is not None:
                self.outcome.taken.add((record.machine, record.line, record.source))
        return records

    def _fire_sequels(self) -> None:
        for _ in range(MAX_SEQUELS):
            if not self._sequels:
                return
            self._fire(self._sequels.popleft())
        self._sequels.clear()

    def _new_cooldown(self) -> Cooldown:
        return Cooldown(lambda: self._seconds, lambda: self._seconds)

    def _build(self, initial: Mapping[str, str]) -> Machines:
        names = Vocabulary.used_by(self.charts)
        return Machines(
            self.charts,
            guards={name: partial(self._ask, name) for name in names.guards},
            actions={name: partial(self._act, name) for name in names.actions},
            on_leave=lambda machine: self._rests.pop(machine, None),
            initial=initial,
        )

    def _ask(self, name: str, _: Event) -> bool:
        if (given := self.pinned.get(name, self.seat.get(name))) is not None:
            return given
        fact = DESCRIPTIONS.guards.get(name) or name
        return fact in self._facts or fact in (IN_STATE + it for it in self.labels.values())

    def _act(self, name: str, event: Event) -> None:
        self.actions.append(name)
        action = DESCRIPTIONS.actions.get(name, Description())
        # A scenario may skip the start of its match.
        effect = action.effect(self._facts.union(MATCH)) or Effect()
        uncounted = [fact for fact in effect.counts if fact not in self._facts]
        self._facts = changed(frozenset() if effect.resets else self._facts, effect)
        self._facts = self._facts.union(uncounted[:1])
        if action.lasts_a_cooldown and effect.ends:
            self._cooldown.begin(event.payload)
            self._rests[action.machine] = effect.ends[0].event
        if self._fills_in:
            told = filter(self._machines.expects, effect.tells)
            self._sequels += (Event(name, payload=event.payload) for name in told)


def describe(states: Iterable[str], *, refused: bool = False) -> str:
    return ", ".join(states) + " (refused)" * refused
