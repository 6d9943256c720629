"""Records what the bot saw at each reflex, at each death and in the seconds before it."""

from collections import deque
from collections.abc import Callable
from typing import Any

from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.routine import Routine
from jevplayer_fsm.matches.survival.ticker import Ticker
from jevplayer_fsm.protocols.world import Condition, Glimpsing, Reflex, Snapshot, View, World
from jevplayer_fsm.records.formats import VIEW_NOTE, Scene

SECONDS_BEFORE_DEATH = 10

_Glimpse = tuple[int, Snapshot, str, Callable[[], View]]


class Camera:
    """It takes a glimpse once a second, and draws those only if a death follows."""

    def __init__(
        self,
        world: World,
        ticker: Ticker,
        clock: GameClock,
        note: Callable[[str, dict[str, Any]], None],
    ) -> None:
        self.goal = ""
        """That of the option last chosen, if it has one of its own."""
        self._world = world
        self._glimpse = world.glimpse if isinstance(world, Glimpsing) else self._draw_at_once
        self._ticker = ticker
        self._clock = clock
        self._note = note
        self._lately: deque[_Glimpse] = deque(maxlen=SECONDS_BEFORE_DEATH)
        self._next_glimpse = 0
        self._routine: Routine | None = None
        self._condition = Condition.ALIVE

    def scene(self) -> Scene:
        return _draw(self._clock.ticks, self._ticker.progress.snapshot, self.goal, self._world.view)

    def watch(self) -> None:
        """Called after each tick, before the game moves on."""
        ticker, ticks = self._ticker, self._clock.ticks
        snapshot = ticker.progress.snapshot
        if snapshot.condition is not self._condition:
            self._condition = snapshot.condition
            if snapshot.condition is Condition.DEAD:
                scenes = [*(_draw(*glimpse) for glimpse in self._lately), self.scene()]
                self._note(VIEW_NOTE, {"of": "death", "scenes": scenes})
                self._lately.clear()
        if ticker.routine is not self._routine:
            self._routine = routine = ticker.routine
            if routine and isinstance(routine.source, Reflex):
                self._note(VIEW_NOTE, {"of": "reflex", "scenes": [self.scene()]})
        if ticks >= self._next_glimpse and snapshot.condition is Condition.ALIVE:
            self._next_glimpse = ticks + self._clock.ticks_per_second
            self._lately.append((ticks, snapshot, self.goal, self._glimpse()))

    def _draw_at_once(self) -> Callable[[], View]:
        view = self._world.view()
        return lambda: view


def _draw(tick: int, snapshot: Snapshot, goal: str, look: Callable[[], View]) -> Scene:
    view = look()
    return Scene(
        tick=tick,
        milestone=snapshot.milestone,
        inventory=snapshot.inventory,
        gauges=view.gauges,
        view=view.rows,
        whereabouts=view.whereabouts,
        goal=goal or view.goal,
        plan=view.plan,
    )
