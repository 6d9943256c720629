"""The player: two machines, the match that they work on, and the ways to fire events at them."""

import asyncio
from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any
from uuid import uuid4

from jevplayer_fsm.charts.machines import Event, Machines, Record
from jevplayer_fsm.errors import EventRefused, MatchError
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.player.actions import ACTIONS
from jevplayer_fsm.player.guards import GUARDS
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.match import Match, StopRequest
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.vocabulary import player_charts
from jevplayer_fsm.player.work import Work
from jevplayer_fsm.protocols.bus import Bus
from jevplayer_fsm.records import news
from jevplayer_fsm.records.formats import Entry, event_details
from jevplayer_fsm.settings import Settings

_AT_REST = ("waiting_for_turn", "idle")
_ENDING = ("stopping", "uploading", "cleanup")


class Player:
    """Lives on one event loop, and plays match after match."""

    def __init__(
        self, settings: Settings, *, uuid: str | None = None, name: str = "jevplayer"
    ) -> None:
        self.settings = settings
        self.uuid = uuid or str(uuid4())
        self.name = name
        self.bus: Bus | None = None
        self.current: Match | None = None
        self.recording: Match | None = None
        """Outlasts `current`, so that a record ends with the return to `idle`."""
        self.last_run: Mapping[str, Any] | None = None
        self.readers: list[Callable[[Entry], None]] = []
        """Each is given every line of the event log. It must be quick, and must not raise."""
        self.news: deque[Entry] = deque(maxlen=news.KEPT)
        self.meter = Meter()
        self.work = Work(self.dispatch)
        self.machines = Machines(
            player_charts(settings.statecharts),
            guards={name: partial(self._ask, guard) for name, guard in GUARDS.items()},
            actions={name: partial(action, self) for name, action in ACTIONS.items()},
            on_leave=self._on_leave,
        )
        self.machines.listeners.append(self._on_record)
        self._waiters: dict[asyncio.Future[None], Callable[[], bool]] = {}
        self._closing: set[asyncio.Task[None]] = set()

    @property
    def match(self) -> Match:
        if self.current is None:
            raise MatchError("No match is being played.")
        return self.current

    # Firing events

    def dispatch(self, event: Event) -> list[Record]:
        with self.meter.overhead:
            return self.machines.fire(event)

    def fire(self, name: str, payload: object = None, /, **details: object) -> list[Record]:
        return self.dispatch(Event(name, details, payload))

    def request(self, name: str, payload: object = None, /, **details: object) -> None:
        """Fire an event for a caller outside the player, raising `EventRefused` if it is."""
        self._check_taken(self.fire(name, payload, **details))

    async def complete(self, name: str, payload: object = None, /, **details: object) -> str:
        """Request a configuration, a pass or a reflection, and wait until the player is at rest.

        Returns the name of the event that ended it, such as `action_performed`, `game_over`, `kill`
        or `stop`. If it failed, raises the error.
        """
        endings: list[Record] = []

        def watch(record: Record) -> None:
            if record.source != record.dest and record.dest in _AT_REST + _ENDING:
                endings.append(record)

        self.machines.listeners.insert(0, watch)  # ahead of the listener that wakes waiters
        try:
            self.request(name, payload, **details)
            await self.until(lambda: any(record.dest in _AT_REST for record in endings))
        finally:
            self.machines.listeners.remove(watch)
        if isinstance(endings[0].event.payload, Exception):
            raise endings[0].event.payload
        return endings[0].event.name

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait for a condition that only an event can make true."""
        while not condition():
            waiter = asyncio.get_running_loop().create_future()
            self._waiters[waiter] = condition
            try:
                await waiter
            finally:
                del self._waiters[waiter]

    async def finished(self) -> None:
        """Wait until the match is over and its record is on disk. The next may have begun."""
        match = self.current
        await self.until(lambda: self.machines.state == "idle" or self.current not in (match, None))
        await asyncio.shield(asyncio.gather(*self._closing))  # giving up must not cost the record

    # The owner's controls

    def kill(self, by: str) -> None:
        self.fire("kill", by=by)

    def resume(self, by: str) -> None:
        self.fire("resume", by=by)

    def stop(self, request: StopRequest) -> None:
        self.fire("stop", request, reason=request.reason)

    def advise(self, text: str) -> None:
        """Raises `InputError` for a text over the limit."""
        self.fire("message", text=self.settings.redact(checked_message(text)))

    def status(self) -> Status:
        status = Status(
            uuid=self.uuid,
            name=self.name,
            state=self.machines.state,
            mode=self.machines.mode,
            spend_cap_usd=self.settings.spend_cap_usd,
            news=list(self.news),
            last_run=self.last_run,
        )
        if self.current:
            self.current.fill_status(status)
        return status

    def headline(self) -> str:
        return self.status().headline()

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
            task = asyncio.create_task(close(self.recording))
            self._closing.add(task)
            task.add_done_callback(self._closing.discard)

    def _on_record(self, record: Record) -> None:
        for waiter, condition in self._waiters.items():
            if not waiter.done() and condition():
                waiter.set_result(None)
        if self.recording:
            self.recording.note(record.event.name, event_details(record))

    def _on_leave(self, machine: str) -> None:
        if machine == "lifecycle":
            self.work.cancel()

    def _ask(self, guard: Callable[["Player"], bool], _: Event) -> bool:
        return guard(self)

    def _check_taken(self, records: list[Record]) -> None:
        if not records[0].taken:
            state, mode = self.machines.state, self.machines.mode
            hint = " Send resume first." if records[0].guards.get("in_DISABLED") else ""
            raise EventRefused(
                f"{records[0].event.name} is not allowed in state {state} (mode {mode}).{hint}"
            )
