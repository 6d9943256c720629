"""All that a match may ask of the player."""

from collections.abc import Callable
from typing import Protocol

from jevplayer_fsm.charts.machines import Event, Record
from jevplayer_fsm.protocols.bus import Bus
from jevplayer_fsm.protocols.world import Owner
from jevplayer_fsm.records.formats import Entry
from jevplayer_fsm.settings import Settings


class Port(Owner, Protocol):
    settings: Settings
    uuid: str
    name: str
    bus: Bus | None

    def fire(self, name: str, payload: object = None, /, **details: object) -> list[Record]: ...

    def dispatch(self, event: Event) -> list[Record]: ...

    def expects(self, event: str) -> bool:
        """Whether a chart has a line for the event in the present states."""

    def state_of(self, machine: str) -> str: ...

    @property
    def is_held(self) -> bool:
        """Whether no decision may be played now: a reflex has the controls, or nobody has."""

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait for a condition that only an event can make true."""

    async def catch_up(self) -> None:
        """Await this before a move, so that a kill that was missed is obeyed first."""

    def end_if_late(self) -> None:
        """For a step that has awaited another's code, which may have swallowed its cancellation."""

    def announce(self, entry: Entry) -> None:
        """Show a line of the event log to those who follow it."""
