"""Keeps a `resume` that was held up on its way from taking effect after its sender gave up.

The sender first asks for a ticket, which lasts for less time than it will wait for the reply.
"""

from uuid import uuid4

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import EventRefused
from jevplayer_fsm.service.contact import Contact
from jevplayer_fsm.service.stopwatch import Stopwatch

LONGEST_SECONDS = 2.5
TICKETS_KEPT = 100

_TOO_LATE = "resume is refused, since it came too late. Send it again."


class Tickets:
    def __init__(self, contact: Contact) -> None:
        self._contact = contact
        self._issued: dict[str, tuple[Stopwatch, float]] = {}

    async def issue(self, seconds: float) -> str:
        await self._contact.caught_up()  # or an older kill would undo this resume
        if len(self._issued) >= TICKETS_KEPT:
            del self._issued[next(iter(self._issued))]
        ticket = uuid4().hex
        self._issued[ticket] = Stopwatch(), min(seconds, LONGEST_SECONDS)
        return ticket

    def redeem(self, ticket: str | None) -> None:
        """Raises `EventRefused`. With no ticket, only a delay of our own making can be known."""
        if ticket is None:
            if self._contact.delay > LONGEST_SECONDS:
                raise EventRefused(_TOO_LATE)
            return
        if ticket not in self._issued:
            raise EventRefused("resume is refused, since a kill came while it was on its way.")
        age, life = self._issued.pop(ticket)
        if age.seconds > life:
            raise EventRefused(_TOO_LATE)

    def void_on_kill(self, record: Record) -> None:
        if record.event.name == "kill":
            self._issued.clear()
