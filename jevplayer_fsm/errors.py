"""Every error that JevPlayer raises on purpose.

JevPlayerError
├── InputError              the user can mend it; the command exits with status 2
│   ├── SettingsError
│   ├── ChartError
│   ├── NotAnOrder
│   └── RecordError
├── EventRefused            the charts do not allow this now
├── MatchError              a pass, a reflection or the configuration did not finish
├── WorldError              the game cannot be reached or played
│   └── WorldForbidden      the settings forbid it; the player is left DISABLED
├── OrderFailed             an order was given up
├── SkillFailed             a skill gave up
└── ProviderError
    ├── ProviderUnavailable worth trying again after a cool-down
    ├── InvalidAnswer       the model is there, but named no option; no cool-down
    ├── ProviderRefused     a bad key or no credit: no more calls in this match
    └── SpendCapReached
"""

import errno
import re
import socket

_NETWORK_FAULTS = {
    errno.ECONNREFUSED: "nothing is listening there",
    errno.ENOENT: "nothing is listening there",
    errno.ECONNRESET: "the connection was reset by peer",
    errno.EPIPE: "the connection broke",
    errno.ETIMEDOUT: "it does not answer",
    errno.EHOSTUNREACH: "there is no way to that machine",
    errno.ENETUNREACH: "there is no way to that machine",
}


class JevPlayerError(Exception):
    """The base of the tree. Its message is written for the user."""


class InputError(JevPlayerError):
    """A file, flag or request is at fault."""


class SettingsError(InputError):
    """A setting is unknown, or its value is bad."""


class ChartError(InputError):
    """A statechart file is malformed, or breaks a promise."""


class NotAnOrder(InputError):
    """An owner's text could not be read as an order."""


class RecordError(InputError):
    """A run folder cannot be made or read."""


class EventRefused(JevPlayerError):
    """No chart has a line for the event in the present states."""


class MatchError(JevPlayerError):
    """Something that was begun for a caller failed or was cut short."""


class WorldError(JevPlayerError):
    """The game cannot be reached or played. The message says what to do."""


class WorldForbidden(WorldError):
    """The settings forbid playing here."""


class OrderFailed(JevPlayerError):
    """An order was given up. The message is the reason, in the bot's words to its owner."""


class SkillFailed(JevPlayerError):
    """Raised by a skill that gives up. The message is a short reason, shown to the model."""


class ProviderError(JevPlayerError):
    """A provider gave no usable answer."""


class ProviderUnavailable(ProviderError):
    """A passing fault. `retry_after` is the wait in seconds that the server asked for."""

    def __init__(self, message: str, *, retry_after: float = 0.0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class InvalidAnswer(ProviderError):
    """The model replied, but with nothing usable. It is no outage: ask the next question."""

    def __init__(self, message: str, *, invalid_replies: int = 0) -> None:
        super().__init__(message)
        self.invalid_replies = invalid_replies
        """How many unusable replies this question got."""


class ProviderRefused(ProviderError):
    """Calling again cannot help."""


class SpendCapReached(ProviderError):
    """The next call could overrun the spend cap."""


def network_fault(error: BaseException | None) -> str | None:
    """What went wrong with a socket, in plain words, however a library has wrapped it."""
    while error:
        if isinstance(error, socket.gaierror):
            return "no machine of that name is known"
        if isinstance(error, OSError):
            # Where a name has several addresses, asyncio gives their numbers only in its text.
            quoted = re.match(r"Multiple exceptions: \[Errno (\d+)", str(error))
            if fault := _NETWORK_FAULTS.get(int(quoted[1]) if quoted else error.errno or 0):
                return fault
        parts = error.exceptions if isinstance(error, BaseExceptionGroup) else [None]
        error = parts[0] or error.__cause__ or error.__context__
    return None


def explain(error: BaseException) -> str:
    """One line for the user. An error that we did not foresee also gives its type."""
    return str(error) if isinstance(error, JevPlayerError) else f"{type(error).__name__}: {error}"
