"""A body senses the game and carries out primitives. docs/minecraft-body.md is its contract."""

from collections.abc import Sequence
from typing import Protocol

from jevplayer_fsm.worlds.minecraft.body.messages import Left, Message
from jevplayer_fsm.worlds.minecraft.body.requests import Request


class Connection(Protocol):
    """One stay in the game."""

    def send(self, request: Request) -> None:
        """Called on the tick, so it must not wait."""

    async def receive(self) -> Message:
        """The first message is a `Hello`, and the last a `Left`."""

    async def close(self) -> None: ...


class Body(Protocol):
    """One way of being in the game. It is made from the settings, with no I/O."""

    def problems(self) -> Sequence[str]:
        """What is missing on this computer, and how to get it."""

    async def connect(self) -> Connection:
        """Raises `WorldForbidden` if the settings forbid it, and `WorldError` if it cannot."""

    def explain(self, left: Left) -> str:
        """What happened and what to do, for the user."""
