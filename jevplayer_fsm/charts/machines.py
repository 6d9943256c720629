"""Runs the charts behind one `fire()`.

`lifecycle` says where the match and the turn stand; `modes` says who holds the controls. Small
machines beside them follow the model, the body and the coach. They cooperate in three ways. An
event is offered to each, `modes` first, so that `kill` disables the body, ends the pass and
silences the coach. A guard named `in_<state>` reads another's state. And an action may fire an
event that another takes.

One event is finished before the next begins: an event fired by an action waits in the queue. An
action that raises is logged and noted in the record, and the transition goes on. So nothing that an
action does can lose a queued `kill`, or leave a machine between two states.
"""

from collections import deque
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from loguru import logger
from msgspec import Struct, field
from transitions import EventData, Machine

from jevplayer_fsm.charts.schema import IN_STATE, MAIN, Chart, ChartSet
from jevplayer_fsm.errors import explain


class Event(Struct):
    name: str
    details: Mapping[str, object] = field(default_factory=dict)
    """Recorded, so JSON values only."""
    payload: Any = None
    """For the actions alone."""


class Record(Struct, kw_only=True):
    """What one machine did with one event.

    An event leaves a record from each machine that took it or, if none did, one refusal.
    """

    number: int
    """Counts events, so two records with one number tell of the same event."""
    event: Event
    machine: str
    source: str
    dest: str
    line: int | None = None
    """The index, in its chart, of the transition that was taken."""
    guards: dict[str, bool] = field(default_factory=dict)
    errors: list[str] = field(default_factory=list)

    @property
    def taken(self) -> bool:
        return self.line is not None


Guard = Callable[[Event], bool]
Action = Callable[[Event], None]


class _Model:
    """Where `transitions` keeps a machine's state."""

    state: str
    trigger: Callable[[str, Record], bool]


class _Machine(Machine):
    def callbacks(self, funcs: Iterable[Any], event_data: EventData) -> None:
        """Ours are all functions, so the library's look-up and logging of each can be skipped."""
        for function in funcs:
            function(*event_data.args)


class Machines:
    def __init__(
        self,
        charts: ChartSet,
        *,
        guards: Mapping[str, Guard],
        actions: Mapping[str, Action],
        on_leave: Callable[[str], object] = lambda machine: None,
        initial: Mapping[str, str] | None = None,
    ) -> None:
        """`on_leave` is told the machine's name whenever it leaves a state."""
        self.charts = charts
        self.listeners: list[Callable[[Record], None]] = []
        self._guards = dict(guards)
        self._actions = actions
        self._on_leave = on_leave
        self._queue: deque[tuple[Event, list[Record]]] = deque()
        self._count = 0
        for label, place in charts.places.items():
            self._guards[IN_STATE + label] = partial(self._passes_in, *place)
        self._models = {
            chart.name: self._build(chart, (initial or {}).get(chart.name, chart.initial))
            for chart in charts
        }
        self._modes, self._lifecycle, *_ = self._models.values()
        self._takers: dict[str, dict[str, set[str]]] = {}
        """For each event: the machines that name it, and the states in which they have a line."""
        for chart in charts:
            for line in chart.transitions:
                takers = self._takers.setdefault(line.trigger, {})
                takers.setdefault(chart.name, set()).update(chart.sources(line))

    @property
    def mode(self) -> str:
        return self._modes.state

    @property
    def state(self) -> str:
        return self._lifecycle.state

    @property
    def states(self) -> dict[str, str]:
        return {name: model.state for name, model in self._models.items()}

    def state_of(self, machine: str) -> str:
        return self._models[machine].state

    def expects(self, event: str) -> bool:
        """Whether a chart has a line for the event here. Its guards are not asked."""
        for machine, states in self._takers.get(event, {}).items():
            if self._models[machine].state in states:
                return True
        return False

    def fire(self, event: Event) -> list[Record]:
        """Run the event and all that follow from it, and return its own records.

        Inside an action or a listener the event is only queued, and the list is filled later.
        """
        records: list[Record] = []
        self._queue.append((event, records))
        if len(self._queue) == 1:
            self._drain()
        return records

    def _drain(self) -> None:
        try:
            while self._queue:
                self._run(*self._queue[0])
                self._queue.popleft()
        except BaseException:
            # Only the likes of KeyboardInterrupt get here. What is queued still has its turn.
            self._queue.popleft()
            self._drain()
            raise

    def _run(self, event: Event, records: list[Record]) -> None:
        self._count += 1
        refusal = None
        takers = self._takers.get(event.name, {})
        for name, states in takers.items():
            model = self._models[name]
            if model.state in states:
                record = self._begin_record(event, name)
                model.trigger(event.name, record)
                record.dest = model.state
                if record.taken:
                    records.append(record)
                elif refusal is None or name in MAIN:
                    refusal = record
        if not records:
            home = "lifecycle" if "lifecycle" in takers else next(iter(takers), "lifecycle")
            records.append(refusal or self._begin_record(event, home))
        for record in records:
            for listener in tuple(self.listeners):
                try:
                    listener(record)
                except Exception:
                    logger.exception("A listener failed on {}", event.name)

    def _begin_record(self, event: Event, machine: str) -> Record:
        state = self._models[machine].state
        return Record(number=self._count, event=event, machine=machine, source=state, dest=state)

    def _build(self, chart: Chart, initial: str) -> _Model:
        # The library is given function objects only: it would import a string.
        def actions(names: tuple[str, ...]) -> list[Callable[[Record], None]]:
            return [partial(self._act, name) for name in names]

        def guards(names: tuple[str, ...]) -> list[Callable[[Record], bool]]:
            return [partial(self._ask, name) for name in names]

        states: list[Any] = [
            {
                "name": state.name,
                "on_enter": actions(state.on_enter),
                "on_exit": [self._leave, *actions(state.on_exit)],
            }
            for state in chart.states
        ]
        transitions: list[Any] = [
            {
                "trigger": line.trigger,
                "source": list(chart.sources(line)),
                "dest": line.dest,
                "conditions": guards(line.conditions),
                "unless": guards(line.unless),
                "before": [partial(self._take, index), *actions(line.before)],
                "after": actions(line.after),
            }
            for index, line in enumerate(chart.transitions)
        ]
        model = _Model()
        _Machine(model, states, initial, transitions, auto_transitions=False, queued=False)
        return model

    def _passes_in(self, machine: str, state: str, _: Event) -> bool:
        return self._models[machine].state == state

    def _take(self, line: int, record: Record) -> None:
        record.line = line

    def _leave(self, record: Record) -> None:
        self._on_leave(record.machine)

    def _ask(self, name: str, record: Record) -> bool:
        record.guards[name] = bool(self._attempt(name, self._guards[name], record))
        return record.guards[name]

    def _act(self, name: str, record: Record) -> None:
        self._attempt(name, self._actions[name], record)

    def _attempt(self, name: str, callback: Callable[[Event], object], record: Record) -> object:
        try:
            return callback(record.event)
        except Exception as error:
            logger.exception("{} failed on {}", name, record.event.name)
            record.errors.append(f"{name}: {explain(error)}")
            return None
