"""Measures the time in which the bot gets nowhere, whether it is trying to or not."""

from collections.abc import Mapping

from jevplayer_fsm.matches.survival.watchdogs import RecentPlaces
from jevplayer_fsm.protocols.world import Snapshot

SHORTEST_SECONDS = 30


class StallMeter:
    """A stall is a stretch with no new place and no change in what is carried."""

    def __init__(self) -> None:
        self._places = RecentPlaces()
        self._inventory: Mapping[str, int] = {}
        self._since = self._now = self._earlier = self._longest = 0.0

    def look(self, snapshot: Snapshot, now: float) -> None:
        """Once a second is enough."""
        self._now = now
        if self._places.visit(snapshot.position) or snapshot.inventory != self._inventory:
            self._earlier, self._longest = self.seconds, self.longest_seconds
            self._inventory, self._since = snapshot.inventory, now

    @property
    def _present(self) -> float:
        seconds = self._now - self._since
        return seconds if seconds >= SHORTEST_SECONDS else 0.0

    @property
    def seconds(self) -> float:
        return self._earlier + self._present

    @property
    def longest_seconds(self) -> float:
        return max(self._longest, self._present)
