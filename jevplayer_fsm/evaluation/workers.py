"""What the runner needs from whoever plays the episodes."""

from typing import Protocol

from jevplayer_fsm.evaluation.episode import Episode


class WorkerTaken(Exception):
    """Somebody else gave the player a match first. Nothing was played."""


class Worker(Protocol):
    def assign(self, episode: Episode) -> Episode:
        """Add where it is to be played."""

    async def play(self, episode: Episode) -> Episode:
        """Play it, spending at most its `held_usd`, and return it finished or cut short."""

    def interrupt(self) -> None:
        """Make `play` return soon."""


class Pool(Protocol):
    spare_shares: int
    """Each worker gets a share of the money that is left, and this many more are kept back."""

    @property
    def size(self) -> int: ...

    async def free_worker(self) -> Worker:
        """Wait for one. It is taken from the call of `assign` until `play` returns."""

    async def aclose(self) -> None: ...
