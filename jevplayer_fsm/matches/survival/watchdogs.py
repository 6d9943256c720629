"""The watchdogs and the loop breaker. They only detect: the modes chart says what follows."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.protocols.world import Option, Skill, Snapshot

STUCK_BLOCKS = 1.5
STUCK_SECONDS = 45
PACING_SECONDS = 60
PLACE_BLOCKS = 4
PLACES_KEPT = 40
LOOP_FAILURES = 3
BLACKLIST_SECONDS = 60


class StuckWatchdog:
    """Counts the ticks of effort since the body last got anywhere or its inventory changed.

    Waiting is no effort. It is bounded by the skill's own deadline instead.
    """

    reason = "it got stuck"
    way_out = "unstick"
    way_out_seconds = 10

    def __init__(self, clock: GameClock, skill: Callable[[], Skill]) -> None:
        """`skill` is the way out."""
        self.skill = skill
        self._clock = clock
        self._anchor: tuple[float, ...] | None = None
        self._inventory: Mapping[str, int] = {}
        self._ticks = 0

    @property
    def seconds(self) -> float:
        return self._ticks / self._clock.ticks_per_second

    def watch(self, snapshot: Snapshot) -> bool:
        """Whether the body is stuck."""
        if (
            self._anchor is None
            or math.dist(snapshot.position, self._anchor) >= STUCK_BLOCKS
            or (snapshot.inventory is not self._inventory and snapshot.inventory != self._inventory)
        ):
            self._anchor, self._inventory, self._ticks = snapshot.position, snapshot.inventory, 0
        return self.seconds >= STUCK_SECONDS

    def count_effort(self) -> None:
        self._ticks += 1

    def reset(self) -> None:
        self._anchor, self._ticks = None, 0


class RecentPlaces:
    def __init__(self) -> None:
        self._places: dict[tuple[float, ...], None] = {}  # the latest last

    def visit(self, position: tuple[float, ...]) -> bool:
        """Whether the place is new."""
        place = tuple(axis // PLACE_BLOCKS for axis in position)
        is_new = place not in self._places
        self._places.pop(place, None)
        self._places[place] = None
        if len(self._places) > PLACES_KEPT:
            del self._places[next(iter(self._places))]
        return is_new


class PacingWatchdog(StuckWatchdog):
    """Walking to and fro is movement, but it reaches no new place and gains nothing."""

    reason = "it was going in circles"
    way_out = "move_on"
    way_out_seconds = 35

    def __init__(self, clock: GameClock, skill: Callable[[], Skill]) -> None:
        super().__init__(clock, skill)
        self._places = RecentPlaces()

    def watch(self, snapshot: Snapshot) -> bool:
        if self._clock.ticks % self._clock.ticks_per_second == 0:
            self._look(snapshot)
        return self.seconds >= PACING_SECONDS

    def _look(self, snapshot: Snapshot) -> None:
        gains = (count > self._inventory.get(item, 0) for item, count in snapshot.inventory.items())
        if self._places.visit(snapshot.position) or any(gains):
            self._inventory, self._ticks = snapshot.inventory, 0


class LoopBreaker:
    def __init__(self, clock: GameClock, safe_default: str) -> None:
        self._clock = clock
        self._safe_default = safe_default
        self._failures: Counter[str] = Counter()
        self._resting_until: dict[str, float] = {}

    def count_success(self, action: str) -> None:
        del self._failures[action]

    def count_failure(self, action: str) -> bool:
        """Whether the action is now in a loop."""
        self._failures[action] += 1
        return self._failures[action] >= LOOP_FAILURES

    def blacklist(self, action: str) -> None:
        del self._failures[action]
        self._resting_until[action] = self._clock.now() + BLACKLIST_SECONDS

    def forgive(self) -> None:
        self._failures.clear()
        self._resting_until.clear()

    def blacklisted(self) -> dict[str, float]:
        """Each resting action, and the seconds that it has left."""
        now = self._clock.now()
        return {name: until - now for name, until in self._resting_until.items() if until > now}

    def allowed(self, menu: Sequence[Option]) -> list[Option]:
        """The menu without resting actions, but never empty."""
        resting = self.blacklisted()
        return [option for option in menu if option.name not in resting] or [
            min(menu, key=lambda option: (option.name != self._safe_default, resting[option.name]))
        ]
