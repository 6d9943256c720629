"""The tick: read the snapshot, check reflexes, check watchdogs, step the skill. It never waits."""

import math
from collections.abc import Hashable
from typing import TYPE_CHECKING

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.matches.survival.progress import Progress
from jevplayer_fsm.matches.survival.reflexes import ReflexArbiter
from jevplayer_fsm.matches.survival.routine import Routine
from jevplayer_fsm.matches.survival.watchdogs import STUCK_SECONDS, LoopBreaker, StuckWatchdog
from jevplayer_fsm.protocols.world import Condition, Option, Reflex, Snapshot

if TYPE_CHECKING:
    from jevplayer_fsm.matches.survival.match import SurvivalMatch

UNSTICK_SECONDS = 10
UNSTICK_URGENCY = -(10**9)


class Body:
    """Holds the one routine that has the controls, and fires an event for whatever it notices."""

    def __init__(self, match: "SurvivalMatch") -> None:
        self._match = match
        self._world = world = match.world
        self._clock = clock = match.clock
        self._machines = match.player.machines
        self._fire = match.player.fire
        self.routine: Routine | None = None
        self.progress = Progress(clock, world.sense())
        self.loop_breaker = LoopBreaker(clock, match.settings.safe_default_action)
        self._stuck = StuckWatchdog(clock)
        self._arbiter = ReflexArbiter(clock)
        self._condition = Condition.ALIVE
        self._decided_in: Hashable = None
        self.decided_at = -math.inf

    # The tick

    def tick(self) -> bool:
        """Whether a turn-based game should take a step. It stands still for a decision."""
        snapshot = self._look()
        if not self.can_act:
            return True
        self._check_reflexes()
        self._check_watchdogs(snapshot)
        return self._check_situation(snapshot) and self._step()

    def _look(self) -> Snapshot:
        snapshot = self._world.sense()
        for milestone in self.progress.update(snapshot):
            self._match.note("milestone_reached", {"milestone": milestone})
        if snapshot.condition is not self._condition:
            self._on_condition(snapshot)
        return snapshot

    @property
    def can_act(self) -> bool:
        return self._condition is Condition.ALIVE and self.ending() is None

    def ending(self) -> str | None:
        """Why the game is over, if it is."""
        plan = self._match.plan
        if self._condition is Condition.DEAD and not self._match.traits.respawns:
            return "death"
        if plan.until in self.progress.milestones:
            return "until"
        if self._condition is Condition.OVER:
            return "game_end"
        if plan.max_steps is not None and self._clock.ticks >= plan.max_steps:
            return "max_steps"
        if plan.minutes and self._clock.now() >= plan.minutes * 60:
            return "time_limit"
        return None

    def _on_condition(self, snapshot: Snapshot) -> None:
        self._condition = snapshot.condition
        self._stuck.reset()
        if snapshot.condition is Condition.DEAD:
            self._fire("death", cause=snapshot.cause or "unknown", milestone=snapshot.milestone)
        if snapshot.condition is Condition.ALIVE:
            self._fire("body_returned")
        elif not self.ending():
            self._fire("body_lost", cause=snapshot.cause)

    def _check_reflexes(self) -> bool:
        reflex = self._arbiter.pick(self._world.reflexes(), self._running_reflex)
        if reflex is None or not self._machines.expects("danger"):
            return False
        self._fire("danger", reflex, reflex=reflex.name)
        return True

    def _check_watchdogs(self, snapshot: Snapshot) -> None:
        if self._stuck.watch(snapshot) and self.routine and self._machines.expects("stuck"):
            self._stuck.reset()
            step_aside = Reflex(
                name="unstick",
                urgency=UNSTICK_URGENCY,
                limit_seconds=UNSTICK_SECONDS,
                skill=self._world.unstick,
            )
            self._fire("stuck", step_aside, action=self.routine.name, reason="it got stuck")

    def _check_situation(self, snapshot: Snapshot) -> bool:
        """Ask for a decision if one is due. Returns whether the skill may go on meanwhile."""
        if self.routine is None or not self._machines.expects("situation_changed"):
            return True
        settings = self._match.settings
        age_ms = (self._clock.now() - self.decided_at) * 1000
        if snapshot.situation != self._decided_in and age_ms >= settings.min_decision_interval_ms:
            self._fire("situation_changed", reason="bands")
        elif age_ms >= settings.max_action_age_ms and not self.routine.is_waiting:
            self._fire("situation_changed", reason="age")
        else:
            return True
        return self._match.runs_on

    def _step(self) -> bool:
        routine = self.routine
        if routine is None:
            return False
        failure = "it ran out of time" if routine.is_overdue else None
        try:
            if not failure and routine.step():
                if not routine.is_waiting:
                    self._stuck.count_effort()
                return True
        except SkillFailed as error:
            failure = str(error) or "it gave up"
        self.release()
        if isinstance(routine.source, Reflex):
            return self._end_reflex(routine.name, failure)
        if failure:
            self._fire("skill_failed", action=routine.name, reason=failure)
        else:
            self._fire("skill_succeeded", action=routine.name)
        return False

    def _end_reflex(self, name: str, failure: str | None) -> bool:
        if failure:
            self._arbiter.rest(name)
        if self._check_reflexes():
            return self._step()
        self._fire("danger_passed", reflex=name, failure=failure)
        return False

    # What the charts' actions do to the body

    def take_option(self, option: Option, situation: Hashable) -> None:
        self._decided_in, self.decided_at = situation, self._clock.now()
        if option.name != self.running_option:
            self.release()
            self.routine = Routine(option, self._clock)

    def take_reflex(self, reflex: Reflex) -> None:
        self.release()
        self.routine = Routine(reflex, self._clock)

    def release(self) -> None:
        routine, self.routine = self.routine, None
        try:
            if routine:
                routine.cancel()
        finally:
            self._world.release()

    def count_success(self, action: str) -> None:
        self.progress.recent.append(f"{action} succeeded")
        self.loop_breaker.count_success(action)

    def count_failure(self, action: str, reason: str) -> None:
        self.progress.recent.append(f"{action} failed: {reason}")
        if self.loop_breaker.count_failure(action):
            self._fire("loop_detected", action=action)

    # For the pass and the HUD

    @property
    def running_option(self) -> str | None:
        return self.routine.name if self.routine and not self._running_reflex else None

    @property
    def _running_reflex(self) -> Reflex | None:
        source = self.routine and self.routine.source
        return source if isinstance(source, Reflex) else None

    def watchdog_state(self) -> str:
        if self._condition in (Condition.DEAD, Condition.AWAY):
            return f"{self._condition.name.lower()}: {self.progress.snapshot.cause}"
        if self._running_reflex and self._running_reflex.urgency == UNSTICK_URGENCY:
            return "stuck: stepping aside"
        if resting := self.loop_breaker.blacklisted():
            return "resting " + ", ".join(f"{name} {left:.0f} s" for name, left in resting.items())
        if self._stuck.seconds >= STUCK_SECONDS / 3:
            return f"no progress for {self._stuck.seconds:.0f} s"
        return "waiting" if self.routine and self.routine.is_waiting else "ok"
