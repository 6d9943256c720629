"""The machines at work on a match: what the charts' guards read, and their actions change."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Mapping
from functools import partial
from typing import Any

from jevplayer_fsm.charts.machines import Event, Machines, Record
from jevplayer_fsm.charts.schema import ChartSet
from jevplayer_fsm.errors import MatchError
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.player.display import describe
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.work import Work
from jevplayer_fsm.records import news
from jevplayer_fsm.records.formats import Entry, event_details
from jevplayer_fsm.settings import Settings

Action = Callable[["Engine", Event], None]
Guard = Callable[["Engine", Event], bool]


async def _nothing_missed() -> None:
    return None


class Engine:
    def __init__(
        self,
        settings: Settings,
        charts: ChartSet,
        *,
        uuid: str,
        name: str,
        guards: Mapping[str, Guard],
        actions: Mapping[str, Action],
        holding: Mapping[str, frozenset[str]],
    ) -> None:
        """`holding` gives, by machine, the states in which no decision is played."""
        self.settings = settings
        self.uuid = uuid
        self.name = name
        self.current: Match | None = None
        self.recording: Match | None = None
        """Outlasts `current`, so that a record ends with the return to `idle`."""
        self.last_run: Mapping[str, Any] | None = None
        self.readers: list[Callable[[Entry], None]] = []
        """Each is given every line of the event log. It must be quick, and must not raise."""
        self.before_moving: Callable[[], Awaitable[None]] = _nothing_missed
        """Awaited before each tick and around each step of a pass. It must be quick."""
        self.news: deque[Entry] = deque(maxlen=news.KEPT)
        self.meter = Meter()
        self.work = {chart.name: Work(self.dispatch) for chart in charts}
        self.machines = Machines(
            charts,
            guards={name: partial(guard, self) for name, guard in guards.items()},
            actions={name: partial(action, self) for name, action in actions.items()},
            on_leave=lambda machine: self.work[machine].cancel(),
        )
        self.machines.listeners.append(self._on_record)
        self.expects = self.machines.expects
        self.state_of = self.machines.state_of
        self._spent_usd = 0.0
        """In the matches that are over."""
        self._holding = [(machine, states) for machine, states in holding.items() if states]
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def match(self) -> Match:
        if self.current is None:
            raise MatchError("No match is being played.")
        return self.current

    @property
    def is_held(self) -> bool:
        return any(self.state_of(machine) in states for machine, states in self._holding)

    def status(self) -> Status:
        status = Status(
            uuid=self.uuid,
            name=self.name,
            state=self.machines.state,
            mode=self.machines.mode,
            states=self.machines.states,
            spend_cap_usd=self.settings.spend_cap_usd,
            total_spend_usd=self._spent_usd,
            news=list(self.news),
            last_run=self.last_run,
        )
        if self.current:
            self.current.fill_status(status)
        if self.recording and status.state != "idle":
            status.total_spend_usd += self.recording.spend.usd
        status.display = describe(status)
        return status

    # Firing events

    def dispatch(self, event: Event) -> list[Record]:
        with self.meter.overhead:
            return self.machines.fire(event)

    def fire(self, name: str, payload: object = None, /, **details: object) -> list[Record]:
        return self.dispatch(Event(name, details, payload))

    def tell(self, name: str, payload: object = None, /, **details: object) -> None:
        """Fire an event at another machine, unless that has no use for it now."""
        if self.expects(name):
            self.fire(name, payload, **details)

    # Waiting

    async def until(self, condition: Callable[[], bool]) -> None:
        while not condition():
            waiter = asyncio.get_running_loop().create_future()
            self._waiters[waiter] = condition
            try:
                await waiter
            finally:
                del self._waiters[waiter]

    async def catch_up(self) -> None:
        await self.before_moving()

    def end_if_late(self) -> None:
        self.work["lifecycle"].end_if_late()

    async def finished(self) -> None:
        """Wait until the match is over and its record is on disk. The next may have begun."""
        match = self.current
        await self.until(lambda: self.machines.state == "idle" or self.current not in (match, None))
        await asyncio.shield(asyncio.gather(*self._closing))  # giving up must not cost the record

    # The record

    def announce(self, entry: Entry) -> None:
        if news.is_news(entry):
            self.news.append(entry)
        for reader in self.readers:
            reader(entry)

    def close_record(self) -> None:
        """Close it a moment later, so that the event now under way is still its last line."""

        async def close(match: Match) -> None:
            if self.recording is match:
                self.recording = None
            await asyncio.to_thread(match.recorder.close)

        if self.recording:
            self._spent_usd += self.recording.spend.usd
            task = asyncio.create_task(close(self.recording))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    def _on_record(self, record: Record) -> None:
        for waiter, condition in self._waiters.items():
            if not waiter.done() and condition():
                waiter.set_result(None)
        if self.recording:
            self.recording.note(record.event.name, event_details(record))
