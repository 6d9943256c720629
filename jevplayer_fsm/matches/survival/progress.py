"""The story of a survival match: what was reached, what killed the bot and where it stalled."""

from collections import Counter, deque
from typing import Any

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.stalls import StallMeter
from jevplayer_fsm.protocols.world import Snapshot

KEPT = 100
RECENT_OUTCOMES = 3


class Progress:
    def __init__(self, clock: GameClock, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.milestones: dict[str, float] = {}
        """When each was first met, in game seconds. A later loss does not erase it."""
        self.deaths_by_cause: Counter[str] = Counter()
        self.deaths: deque[dict[str, Any]] = deque(maxlen=KEPT)
        self.stalls: deque[dict[str, Any]] = deque(maxlen=KEPT)
        self.recent: deque[str] = deque(maxlen=RECENT_OUTCOMES)
        """How the last skills ended, in the words that the model reads."""
        self._clock = clock
        self._carried_at_start = {item: n for item, n in snapshot.inventory.items() if n}
        self._stall_meter = StallMeter()
        self._counted: frozenset[str] = frozenset()

    def update(self, snapshot: Snapshot) -> list[str]:
        """Returns the milestones that are new."""
        self.snapshot = snapshot
        if self._clock.ticks % self._clock.ticks_per_second == 0:
            self._stall_meter.look(snapshot, self._clock.now())
        if snapshot.milestones is self._counted:
            return []
        self._counted = snapshot.milestones
        new = sorted(snapshot.milestones.difference(self.milestones))
        for milestone in new:
            self.milestones[milestone] = self._clock.now()
        return new

    def add_death(self, cause: str) -> None:
        self.deaths_by_cause[cause] += 1
        self.deaths.append({"cause": cause, **self._whereabouts()})
        self.recent.append(f"died: {cause}")

    def add_stall(self, kind: str, action: str) -> None:
        self.stalls.append({"kind": kind, "action": action, **self._whereabouts()})

    def account(self) -> dict[str, Any]:
        return {
            "milestones": list(self.milestones),
            "milestone_seconds": dict(self.milestones),
            "next_milestone": self.snapshot.milestone,
            "deaths_by_cause": dict(self.deaths_by_cause),
            "deaths": list(self.deaths),
            "stalls": list(self.stalls),
            "stalled_seconds": self._stall_meter.seconds,
            "longest_stall_seconds": self._stall_meter.longest_seconds,
            "carried_at_start": self._carried_at_start,
        }

    def _whereabouts(self) -> dict[str, Any]:
        return {
            "milestone": self.snapshot.milestone,
            "position": [round(axis, 1) for axis in self.snapshot.position],
            "game_seconds": self._clock.now(),
        }
