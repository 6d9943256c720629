"""The tick: read the snapshot, check reflexes, check watchdogs, step the skill. It never waits."""

import math
from collections.abc import Callable, Hashable

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.matches.survival.progress import Progress
from jevplayer_fsm.matches.survival.reflexes import ReflexArbiter
from jevplayer_fsm.matches.survival.routine import Routine
from jevplayer_fsm.matches.survival.watchdogs import (
    STUCK_SECONDS,
    LoopBreaker,
    PacingWatchdog,
    StuckWatchdog,
)
from jevplayer_fsm.player.parts import Controls
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.protocols.world import Condition, Option, Reflex, Snapshot, World

LEAST_URGENCY = -(10**9)
"""That of the way out of a stall, which any danger takes over from."""

_BODY_EVENTS = {
    Condition.ALIVE: "body_joined",
    Condition.DEAD: "body_died",
    Condition.AWAY: "body_disconnected",
    Condition.OVER: "",
    Condition.PAUSED: "",
}
_PAUSE_EVENTS = {Condition.PAUSED: "body_paused", Condition.ALIVE: "body_unpaused"}


class Ticker(Controls):
    """Holds the one routine that has the controls, and fires an event for whatever it notices."""

    def __init__(
        self,
        player: Port,
        world: World,
        clock: GameClock,
        plan: Plan,
        on_milestone: Callable[[str], None],
    ) -> None:
        """The world is open."""
        self._player = player
        self._fire = player.fire
        self._world = world
        self._traits = traits = world.traits
        self._clock = clock
        self._plan = plan
        self._on_milestone = on_milestone
        self.runs_on = plan.realtime or not traits.turn_based
        """Whether the game goes on during a decision."""
        self.routine: Routine | None = None
        self.progress = Progress(clock, world.sense())
        self.loop_breaker = LoopBreaker(clock, player.settings.safe_default_action)
        self._stuck = StuckWatchdog(clock, world.unstick)
        self._watchdogs = [self._stuck]
        if traits.watch_pacing:
            self._watchdogs.append(PacingWatchdog(clock, world.move_on))
        self._arbiter = ReflexArbiter(clock)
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
            self._on_milestone(milestone)
        if self._player.expects(_BODY_EVENTS[snapshot.condition]):
            self._report_body(snapshot)
        elif self._player.expects(event := _PAUSE_EVENTS.get(snapshot.condition, "")):
            self._fire(event)
        return snapshot

    @property
    def can_act(self) -> bool:
        return self._player.state_of("body") == "alive" and self.ending() is None

    def ending(self) -> str | None:
        """Why the game is over, if it is."""
        plan, condition = self._plan, self.progress.snapshot.condition
        if condition is Condition.DEAD and not self._traits.respawns:
            return "death"
        if plan.until in self.progress.milestones:
            return "until"
        if condition is Condition.OVER:
            return "game_end"
        if plan.max_steps is not None and self._clock.ticks >= plan.max_steps:
            return "max_steps"
        if plan.minutes and self._clock.now() >= plan.minutes * 60:
            return "time_limit"
        return None

    def _report_body(self, snapshot: Snapshot) -> None:
        """The body chart hears of a change first, and then the two that act on it."""
        if not self._fire(_BODY_EVENTS[snapshot.condition], cause=snapshot.cause)[0].taken:
            return
        for watchdog in self._watchdogs:
            watchdog.reset()
        if snapshot.condition is Condition.DEAD:
            self._fire("death", cause=snapshot.cause or "unknown", milestone=snapshot.milestone)
        if snapshot.condition is Condition.ALIVE:
            self._fire("body_returned")
        elif not self.ending():
            self._fire("body_lost", cause=snapshot.cause)

    def _check_reflexes(self) -> bool:
        """Whether a reflex has just been given the controls."""
        reflex = self._arbiter.pick(self._world.reflexes(), self.running_reflex)
        if reflex is None or not self._player.expects("danger"):
            return False
        self._fire("danger", reflex, reflex=reflex.name)
        return self.running_reflex is reflex

    def _check_watchdogs(self, snapshot: Snapshot) -> None:
        for watchdog in self._watchdogs:
            if watchdog.watch(snapshot) and self.running_option and self._player.expects("stuck"):
                watchdog.reset()
                way_out = Reflex(
                    name=watchdog.way_out,
                    urgency=LEAST_URGENCY,
                    limit_seconds=watchdog.way_out_seconds,
                    skill=watchdog.skill,
                )
                self._fire("stuck", way_out, action=self.running_option, reason=watchdog.reason)

    def _check_situation(self, snapshot: Snapshot) -> bool:
        """Ask for a decision if one is due. Returns whether the skill may go on meanwhile."""
        reason = self._player.expects("situation_changed") and self._reason_to_decide(snapshot)
        if not reason:
            return True
        self._fire("situation_changed", reason=reason)
        return self.runs_on or self._is_performing

    def _reason_to_decide(self, snapshot: Snapshot) -> str | None:
        if self.routine is None:  # a chart has released the controls in the middle of an action
            return "released" if self._is_performing else None
        settings = self._player.settings
        age_ms = (self._clock.now() - self.decided_at) * 1000
        if snapshot.situation != self._decided_in and age_ms >= settings.min_decision_interval_ms:
            return "bands"
        if age_ms >= settings.max_action_age_ms and not self.routine.is_waiting:
            return "age"
        return None

    def _step(self) -> bool:
        routine = self.routine
        if routine is None:
            return False
        failure = "it ran out of time" if routine.is_overdue else None
        try:
            if not failure and routine.step():
                if not routine.is_waiting:
                    for watchdog in self._watchdogs:
                        watchdog.count_effort()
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

    def is_due(self) -> bool:
        """A game that waits for decisions moves only for an action, a reflex or a respawn."""
        if self._is_performing or self.running_reflex:
            return True
        return not self.can_act and self._player.state_of("modes") != "DISABLED"

    @property
    def _is_performing(self) -> bool:
        return self._player.state_of("lifecycle") == "performing_action"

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

    def drop_skill(self) -> None:
        """What failed under the last plan gets a new chance under the next."""
        self.loop_breaker.forgive()
        if action := self.running_option:
            self.release()
            self._fire("skill_failed", action=action, reason="the orders changed", is_dropped=True)

    def count_success(self, action: str) -> None:
        self.progress.recent.append(f"{action} succeeded")
        self.loop_breaker.count_success(action)

    def count_failure(self, action: str, reason: str) -> None:
        self.progress.recent.append(f"{action} failed: {reason}")
        if self.loop_breaker.count_failure(action):
            self._fire("loop_detected", action=action)

    def blacklist(self, action: str) -> None:
        self.loop_breaker.blacklist(action)

    def note_stall(self, kind: str, action: str) -> None:
        self.progress.add_stall(kind, action)

    def note_death(self, cause: str) -> None:
        self.progress.add_death(cause)

    def replan(self) -> None:
        self._world.replan()

    # For the pass and the HUD

    @property
    def running_option(self) -> str | None:
        return self.routine.name if self.routine and not self.running_reflex else None

    @property
    def running_reflex(self) -> Reflex | None:
        source = self.routine and self.routine.source
        return source if isinstance(source, Reflex) else None

    def watchdog_state(self) -> str:
        if (body := self._player.state_of("body")) != "alive":
            return f"{body}: {self.progress.snapshot.cause}"
        if self.running_reflex and self.running_reflex.urgency == LEAST_URGENCY:
            return "stuck: stepping aside"
        if resting := self.loop_breaker.blacklisted():
            return "resting " + ", ".join(f"{name} {left:.0f} s" for name, left in resting.items())
        if self._stuck.seconds >= STUCK_SECONDS / 3:
            return f"no progress for {self._stuck.seconds:.0f} s"
        return "waiting" if self.routine and self.routine.is_waiting else "ok"
