"""Feedback and messages that wait for the next pass."""

from collections import deque
from typing import NamedTuple

from jevplayer_fsm.errors import InputError

MAX_MESSAGE_CHARS = 16_000
MAX_WAITING = 100


class Mail(NamedTuple):
    feedback: list[str]
    messages: list[str]


class Inbox:
    """When `MAX_WAITING` of a kind are waiting, the oldest makes room."""

    def __init__(self) -> None:
        self.feedback: deque[str] = deque(maxlen=MAX_WAITING)
        self.messages: deque[str] = deque(maxlen=MAX_WAITING)

    def pull(self) -> Mail:
        mail = Mail(list(filter(None, self.feedback)), list(filter(None, self.messages)))
        self.feedback.clear()
        self.messages.clear()
        return mail


def checked_message(text: str) -> str:
    if len(text) > MAX_MESSAGE_CHARS:
        raise InputError(
            f"The message has {len(text)} characters; the limit is {MAX_MESSAGE_CHARS}."
        )
    return text.encode(errors="replace").decode()  # a lone surrogate cannot be recorded
