"""A primitive is a generator that yields once a tick. Closing it cancels it."""

from collections.abc import Callable, Generator
from typing import TypeAlias

from jevplayer_fsm.worlds.minecraft.body.messages import Failure, Reason

Steps: TypeAlias = Generator[None, None, None]
Trial: TypeAlias = Generator[None, None, bool]
"""Steps that say whether they worked."""

ANSWER_TICKS = 60
"""For the game to go along with something. A server that is making new land can be that slow."""


class Failed(Exception):
    def __init__(self, reason: Reason, detail: str) -> None:
        self.failure = Failure(reason, detail)


def pause(ticks: int) -> Steps:
    for _ in range(ticks):
        yield


def until(condition: Callable[[], object], ticks: int) -> Trial:
    for _ in range(ticks):
        if condition():
            return True
        yield
    return bool(condition())


def expect(condition: Callable[[], object], otherwise: str, ticks: int = ANSWER_TICKS) -> Steps:
    if not (yield from until(condition, ticks)):
        raise Failed("refused", otherwise)


def attempt(steps: Steps) -> Trial:
    try:
        yield from steps
    except Failed:
        return False
    return True
