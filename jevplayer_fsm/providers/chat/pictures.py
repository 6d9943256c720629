"""Fits a conversation to a server that takes only so many pictures in a request."""

import re
from collections.abc import Sequence

from jevplayer_fsm.protocols.chat import Message, Picture

_STATED_LIMIT = re.compile(
    r"(?:at most|max(?:imum)?(?: of)?|up to|allowed:?|limit(?: is|:)?|>) (\d{1,6})\b", re.IGNORECASE
)


def with_at_most(limit: int | None, messages: Sequence[Message]) -> Sequence[Message]:
    """The last message's pictures come first, then the earliest, which are a manual's."""
    if limit is None or sum(len(message.pictures) for message in messages) <= limit:
        return messages
    fitted = []
    for message in (messages[-1], *messages[:-1]):
        kept = min(limit, len(message.pictures))
        fitted.append(_thinned(message, kept))
        limit -= kept
    return [*fitted[1:], fitted[0]]


def lower_limit(sent: int, complaint: str) -> int:
    """The limit that the server names, or else half of what it refused."""
    stated = _STATED_LIMIT.search(complaint)
    return int(stated[1]) if stated and int(stated[1]) < sent else sent // 2


def _thinned(message: Message, kept: int) -> Message:
    """Evenly spread and ending with the last, so that a run of frames still shows what moved."""
    places = [place for place, part in enumerate(message.parts) if isinstance(part, Picture)]
    if kept == len(places):
        return message
    dropped = set(places) - {places[-1 - step * len(places) // kept] for step in range(kept)}
    parts = [part for place, part in enumerate(message.parts) if place not in dropped]
    return Message(message.role, [*parts, f"({len(dropped)} of {len(places)} images left out)"])
