"""One game of Crafter, played as the player would play it but with no charts, tasks or records."""

import pickle
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import TypeAlias, cast

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.progress import RECENT_OUTCOMES
from jevplayer_fsm.matches.survival.reflexes import ReflexArbiter
from jevplayer_fsm.matches.survival.routine import Routine
from jevplayer_fsm.matches.survival.watchdogs import LoopBreaker, StuckWatchdog
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.protocols.world import Condition, Option, Owner, Reflex, WorldContext
from jevplayer_fsm.worlds.crafter import CrafterWorld
from jevplayer_fsm.worlds.crafter.rules import STEPS_PER_SECOND
from scripts.playouts.fast_game import FastGame

Policy: TypeAlias = Callable[[Sequence[Option]], Option]

_SETTINGS = Settings()


def heuristic(menu: Sequence[Option]) -> Option:
    return max(menu, key=lambda option: (option.rating, option.name))


class Playthrough:
    def __init__(self, game: FastGame) -> None:
        self.game = game
        nobody = cast(Owner, None)
        self.world = CrafterWorld(
            WorldContext(settings=_SETTINGS, seed=0, until=None, meter=Meter(), owner=nobody)
        )
        self.world.start(game)
        self.routine: Routine | None = None
        self.recent: deque[str] = deque(maxlen=RECENT_OUTCOMES)
        self._clock = clock = GameClock(STEPS_PER_SECOND)
        self._arbiter = ReflexArbiter(clock)
        self._stuck = StuckWatchdog(clock, self.world.unstick)
        self._loop_breaker = LoopBreaker(clock, _SETTINGS.safe_default_action)
        self._decided_in: Hashable = None
        self._decided_at = 0.0

    def saved(self) -> bytes:
        """A running skill cannot be copied, so the copy starts its first choice afresh."""
        routine, self.routine = self.routine, None
        try:
            return pickle.dumps(self)
        finally:
            self.routine = routine

    @staticmethod
    def restored(saved: bytes, luck: str) -> "Playthrough":
        """The saved moment, with other random numbers from here on."""
        playthrough: Playthrough = pickle.loads(saved)
        playthrough.game.land.dice.seed(luck)
        return playthrough

    def play(self, policy: Policy, until: int) -> None:
        while menu := self.next_menu(until):
            self.take(policy(menu))

    def next_menu(self, until: int) -> list[Option]:
        """Play on until a decision is due. Empty once the game is over or has reached that step."""
        world = self.world
        while (snapshot := world.sense()).condition is Condition.ALIVE and self.game.steps < until:
            if reflex := self._arbiter.pick(world.reflexes(), self._reflex):
                self._start(reflex)
            if self._stuck.watch(snapshot) and self.routine and not self._reflex:
                self._step_aside(self.routine)
            if not self.routine or (not self._reflex and self._is_due(snapshot.situation)):
                return self._loop_breaker.allowed(world.menu(self._running))
            if self._step(self.routine):
                world.advance()
                self._clock.advance()
        return []

    def take(self, option: Option) -> None:
        self._decided_in, self._decided_at = self.world.sense().situation, self._clock.now()
        if option.name != self._running:
            self._start(option)

    @property
    def _running(self) -> str | None:
        return self.routine.name if self.routine else None

    @property
    def _reflex(self) -> Reflex | None:
        source = self.routine and self.routine.source
        return source if isinstance(source, Reflex) else None

    def _is_due(self, situation: Hashable) -> bool:
        age_ms = (self._clock.now() - self._decided_at) * 1000
        if situation != self._decided_in and age_ms >= _SETTINGS.min_decision_interval_ms:
            return True
        waits = self.routine and self.routine.is_waiting
        return age_ms >= _SETTINGS.max_action_age_ms and not waits

    def _start(self, source: Option | Reflex | None) -> None:
        if self.routine:
            self.routine.cancel()
        self.world.release()
        self.routine = source and Routine(source, self._clock)

    def _step_aside(self, routine: Routine) -> None:
        self._stuck.reset()
        self._count_failure(routine.name, "it got stuck")
        self._start(Reflex(name="unstick", urgency=-1, limit_seconds=10, skill=self.world.unstick))

    def _step(self, routine: Routine) -> bool:
        """Whether the routine has chosen a key."""
        failure = "it ran out of time" if routine.is_overdue else None
        try:
            if not failure and routine.step():
                if not routine.is_waiting:
                    self._stuck.count_effort()
                return True
        except SkillFailed as error:
            failure = str(error)
        self._start(None)
        if isinstance(routine.source, Reflex):
            if failure:
                self._arbiter.rest(routine.name)
        elif failure:
            self._count_failure(routine.name, failure)
        else:
            self.recent.append(f"{routine.name} succeeded")
            self._loop_breaker.count_success(routine.name)
        return False

    def _count_failure(self, action: str, reason: str) -> None:
        self.recent.append(f"{action} failed: {reason}")
        if self._loop_breaker.count_failure(action):
            self._loop_breaker.blacklist(action)
