"""Fresh machines with no player behind them: no game, no network and no waiting."""

from collections.abc import Iterable, Mapping
from functools import partial

from msgspec import Struct, field

from jevplayer_fsm.charts.machines import Event, Machines, Record
from jevplayer_fsm.charts.schema import Charts, Vocabulary
from jevplayer_fsm.player.cooldown import Cooldown
from jevplayer_fsm.player.guards import MAX_FAILED_PASSES
from jevplayer_fsm.text import printable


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


class Bench:
    """An action is noted, not run. A guard gives a pinned answer, or else the player's own."""

    def __init__(self, charts: Charts) -> None:
        self.outcome = Outcome()
        self.pinned: Mapping[str, bool] = {}
        self.seat = {"has_body": True, "is_autonomous": False, "reflects_with_model": False}
        self.seconds = 0.0
        self.actions: list[str] = []
        """Those of the last event."""
        self._charts = charts
        self._machines = self._build({})
        self._forget_match(is_open=False)

    @property
    def states(self) -> tuple[str, str]:
        return self._machines.state, self._machines.mode

    def place(self, states: Iterable[str]) -> None:
        """Put one machine or both in a state, running no action."""
        wanted = {c.name: name for name in states for c in self._charts if name in c.state_names}
        if wanted.items() - self._machines.states.items():
            self._machines = self._build(self._machines.states | wanted)
        if "lifecycle" in wanted:
            self._is_open = wanted["lifecycle"] != self._charts.lifecycle.initial
        self.outcome.states = self.states

    def fire(self, name: str, *, retry_after: float = 0.0) -> list[Record]:
        self.actions = []
        if name == "match_ended":
            self._forget_match(is_open=False)
        elif name in ("model_chose", "low_confidence"):
            self._cooldown.succeed()
        records = self._machines.fire(Event(name, payload=retry_after))
        self.outcome.events += 1
        self.outcome.states = self.states
        for record in records:
            if record.line is not None:
                self.outcome.taken.add((record.machine, record.line, record.source))
        return records

    def _build(self, initial: Mapping[str, str]) -> Machines:
        names = Vocabulary.used_by(self._charts)
        return Machines(
            self._charts,
            guards={name: partial(self._ask, name) for name in names.guards},
            actions={name: partial(self._act, name) for name in names.actions},
            initial=initial,
        )

    def _forget_match(self, *, is_open: bool) -> None:
        self._is_open = is_open
        self._cooldown = Cooldown(lambda: self.seconds, lambda: self.seconds)
        self._stop_requested = False
        self._failed_passes = 0

    def _ask(self, name: str, _: Event) -> bool:
        if name in self.pinned:
            return self.pinned[name]
        answers = self.seat | {
            "keeps_failing": self._failed_passes + 1 >= MAX_FAILED_PASSES,
            "stop_requested": self._stop_requested,
            "model_available": self._cooldown.is_over,
            "match_closed": not self._is_open,
        }
        return answers.get(name, False)

    def _act(self, name: str, event: Event) -> None:
        self.actions.append(name)
        match name:
            case "begin_run":
                self._forget_match(is_open=True)
            case "keep_stop_request":
                self._stop_requested = True
            case "count_failed_pass":
                self._failed_passes += 1
            case "perform":
                self._failed_passes = 0
            case "rest_model":
                self._cooldown.rest(event.name, retry_after=event.payload)
            case "retire_model":
                self._cooldown.retire(event.name)


def describe(states: Iterable[str], *, refused: bool = False) -> str:
    return ", ".join(states) + " (refused)" * refused
