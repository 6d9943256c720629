"""The player on Redis, in GPTNT's wire format. Public: `Client` and what it returns or raises."""

from jevplayer_fsm.protocols.bus import RemoteError
from jevplayer_fsm.service.client import Client, RemotePlayer
from jevplayer_fsm.service.killing import KillReport, Missed
from jevplayer_fsm.service.link import NoAnswer
from jevplayer_fsm.service.roster import Presence
from jevplayer_fsm.service.wire import PassOutcome

__all__ = [
    "Client",
    "KillReport",
    "Missed",
    "NoAnswer",
    "PassOutcome",
    "Presence",
    "RemoteError",
    "RemotePlayer",
]
