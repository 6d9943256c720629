"""The parts of a match that only some matches have, as the charts' actions see them."""

from typing import Protocol

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.protocols.orders import Order, Task
from jevplayer_fsm.protocols.world import Reflex


class Controls:
    """The controls of a body that keeps moving. In a match without one, these do nothing."""

    def release(self) -> None:
        """Cancel the skill or the reflex."""

    def drop_skill(self) -> None:
        """Cancel the skill, but let a reflex finish."""

    def take_reflex(self, reflex: Reflex) -> None: ...

    def count_success(self, action: str) -> None: ...

    def count_failure(self, action: str, reason: str) -> None: ...

    def blacklist(self, action: str) -> None: ...

    def note_stall(self, kind: str, action: str) -> None: ...

    def note_death(self, cause: str) -> None: ...

    def replan(self) -> None: ...


class Desk(Protocol):
    """Where a game that is being played takes its orders."""

    def take(self, order: Order) -> str:
        """Fire the order's event and return the reply. Raises `InputError` or `EventRefused`."""

    @property
    def can_interpret(self) -> bool: ...

    async def interpret(self, order: Order) -> Event:
        """Return `text_matched` or `text_unmatched`."""

    def begin(self, task: Task) -> None: ...

    def report(self, outcome: str, reply: str) -> None: ...

    def stand_by(self, order: Order | None) -> None: ...

    def play_on(self) -> None: ...


class Coaching(Protocol):
    """The work of the coach chart's states."""

    async def await_reports(self) -> None: ...

    async def answer(self) -> Event:
        """Return `coach_answered` or `coach_failed`."""

    async def rest(self) -> None: ...
