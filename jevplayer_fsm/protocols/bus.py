"""What a match needs from the network that joins it to its game and its partner."""

from typing import Protocol

from jevplayer_fsm.errors import MatchError


class RemoteError(MatchError):
    """The other side answered a call with an error."""

    def __init__(self, message: str, *, status_code: int, reason: str | None = None) -> None:
        super().__init__(message)
        self.status_code = status_code
        self.reason = reason
        """The `X-Reason` header, by which a game says why it refused."""


class Bus(Protocol):
    async def call(self, channel: str, body: object, *, timeout: float) -> memoryview:
        """Send a request and return the reply's body, undecoded since it can be many megabytes.

        Raises `RemoteError` for an error reply, and `MatchError` when there is no reply.
        """

    async def say(self, session_id: str, role: str, text: str) -> None:
        """Send a message to whoever has that role in the session."""
