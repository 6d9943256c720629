"""A survival match: a world that offers menus, and a provider that picks from them."""

import asyncio
import random
import zlib
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import WorldForbidden
from jevplayer_fsm.matches.survival.advice import Advice
from jevplayer_fsm.matches.survival.body import Body
from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.decider import Decider, Decision
from jevplayer_fsm.matches.survival.pace import Pace
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.player.inbox import Mail
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.provider import Provider, ProviderContext, Question
from jevplayer_fsm.protocols.world import Option, Traits, World, WorldContext
from jevplayer_fsm.records.formats import MenuEntry, Step

if TYPE_CHECKING:
    from jevplayer_fsm.player.player import Player

_encode = msgspec.json.Encoder(enc_hook=str).encode


class Plan(Struct, frozen=True, kw_only=True):
    """How the game is to be played, and when it ends."""

    seed: int = 0
    max_steps: int | None = None
    minutes: float = 0
    """Of game time. 0 sets no limit."""
    until: str | None = None
    realtime: bool = False
    """A turn-based game runs on while the provider thinks."""
    speed: float = 0
    """A turn-based game's pace, as a multiple of game time. 0 is as fast as possible."""


class Factories(Struct, frozen=True, kw_only=True):
    """Who takes part, as classes or other factories."""

    world: Callable[[WorldContext], World]
    provider: Callable[[ProviderContext], Provider]
    standby: Callable[[ProviderContext], Provider]
    """Decides while the provider cannot."""


class _Turn(Struct):
    """What the pass has gathered so far."""

    question: Question
    situation: Hashable
    tick: int
    decision: Decision | None = None


class SurvivalMatch(Match):
    traits: Traits
    body: Body
    _turn: _Turn

    def __init__(
        self, player: "Player", assignment: Assignment, plan: Plan, cast: Factories
    ) -> None:
        super().__init__(player, assignment)
        self.plan = plan
        self.clock = GameClock()
        self.meter = Meter()
        self.world = cast.world(
            WorldContext(
                settings=self.settings,
                seed=plan.seed,
                until=plan.until,
                meter=self.meter,
                owner=player,
            )
        )
        context = ProviderContext(settings=self.settings, seed=plan.seed, spend=self.spend)
        self._providers = cast.provider(context), cast.standby(context)
        self._decider = Decider(self, *self._providers)
        self._advice = Advice(self.clock)
        self._unrecorded_mail: list[str] = []
        self._shuffler = random.Random(f"menu {plan.seed}")

    @property
    def ticks(self) -> int:
        return self.clock.ticks

    def now(self) -> float:
        return self.clock.now()

    @property
    def runs_on(self) -> bool:
        """Whether the game goes on during a decision."""
        return self.plan.realtime or not self.traits.turn_based

    @property
    def _joined(self) -> bool:
        return hasattr(self, "body")

    async def open(self) -> None:
        try:
            await self.world.open()
        except WorldForbidden as error:
            logger.warning("{}", error)
            self.spawn(self._stand_down())
            self.player.kill(by="settings")
            return
        self.traits = self.world.traits
        self.clock.ticks_per_second = self.traits.ticks_per_second
        self.player.meter = self.meter
        self.body = Body(self)
        self.note("world_opened", msgspec.to_builtins(self.traits))
        self.spawn(self._keep_ticking())

    async def _stand_down(self) -> None:
        self.player.fire("game_over", reason="forbidden")

    async def close(self) -> None:
        try:
            await self.world.close()
        finally:
            for provider in self._providers:
                await provider.close()

    def release_controls(self) -> None:
        if self._joined:
            self.body.release()

    # The tick's loop

    async def _keep_ticking(self) -> None:
        meter, body, runs_on = self.meter, self.body, self.runs_on
        speed = self.plan.speed or self.plan.realtime
        pace = Pace(speed * self.traits.ticks_per_second) if self.traits.turn_based else self.world
        while True:
            if not runs_on:
                await self.player.until(self._may_tick)
            with meter.overhead:
                acted = body.tick()
                if reason := body.ending():
                    self.player.fire("game_over", reason=reason)
                    return
            if acted or runs_on:
                with meter.game:
                    self.world.advance()
                self.clock.ticks += 1
                meter.end_tick()
                await pace.next_tick()
            elif self._may_tick():
                await asyncio.sleep(0)

    def _may_tick(self) -> bool:
        """A game that waits for decisions moves only for a skill, a reflex or a respawn."""
        machines = self.player.machines
        if machines.state == "performing_action" or machines.mode == "reflex":
            return True
        return not self.body.can_act and machines.mode != "DISABLED"

    # A pass

    async def observe(self) -> Event:
        if not self._joined:
            return Event("game_over", {"reason": "forbidden"})
        body, machines = self.body, self.player.machines
        if self.runs_on:
            since_ms = (self.now() - body.decided_at) * 1000
            wait = max(self.settings.min_decision_interval_ms - since_ms, 0) / 1000
            await asyncio.sleep(wait / (self.plan.speed or 1) if self.traits.turn_based else wait)
        await self.player.until(
            lambda: bool(body.ending()) or (body.can_act and machines.mode != "reflex")
        )
        reason = body.ending()
        return Event("game_over", {"reason": reason}) if reason else Event("observed")

    def hear(self, mail: Mail) -> None:
        texts = mail.feedback + mail.messages
        self._advice.hear(texts)
        self._unrecorded_mail += texts

    async def prepare(self) -> None:
        with self.meter.overhead:
            situation = self.world.sense().situation
            menu = self._menu()
            self._shuffler.shuffle(menu)  # Jev favours the first option
            state = dict(self.world.describe())
            if recent := self.body.progress.recent:
                state["recent"] = list(recent)
            if advice := self._advice.current():
                state["advice"] = advice
            self._turn = _Turn(Question(state=state, options=menu), situation, self.ticks)

    async def decide(self) -> Event:
        turn = self._turn
        turn.decision = await self._decider.decide(turn.question, self._menu_now)
        name = "action_chosen" if turn.decision.option else "answer_dropped"
        return Event(name, {"action": turn.decision.step.chosen_action})

    def perform(self) -> None:
        turn = self._turn
        assert turn.decision and turn.decision.option
        step, menu, view = turn.decision.step, turn.question.options, self.world.view()
        step.state = turn.question.state
        step.state_hash = f"{zlib.crc32(_encode(step.state)):08x}"
        step.options_offered = [option.name for option in menu]
        step.menu = [MenuEntry(o.name, o.need.name.lower(), o.gain, o.cost, o.rating) for o in menu]
        step.messages, self._unrecorded_mail = self._unrecorded_mail, []
        snapshot = self.body.progress.snapshot
        step.details = {
            "milestone": snapshot.milestone,
            "position": snapshot.position,
            "inventory": snapshot.inventory,
            "gauges": view.gauges,
            "view": view.rows,
        }
        self.record(step)
        self.body.take_option(turn.decision.option, turn.situation)

    async def reflect(self, message: str) -> None:
        self.record(Step(is_reflection=True, details={"message": message, **self._account()}))

    def _menu(self) -> list[Option]:
        return self.body.loop_breaker.allowed(self.world.menu(self.body.running_option))

    def _menu_now(self) -> Sequence[Option]:
        with self.meter.overhead:
            return self._turn.question.options if self._turn.tick == self.ticks else self._menu()

    # For people

    def _account(self) -> dict[str, Any]:
        return self.body.progress.account() if self._joined else {"milestones": []}

    def final_state(self) -> dict[str, Any]:
        return {
            **super().final_state(),
            **self._account(),
            "seed": self.plan.seed,
            "steps": self.ticks,
            "game_seconds": self.now(),
            "all_milestones": list(self.traits.milestones) if self._joined else [],
            "tick_ms": self.meter.overhead.timings.summary(),
            "game_step_ms": self.meter.game.timings.summary(),
            "route_search_ms": self.meter.search.timings.summary(),
            "measurements": dict(self.world.measurements()) if self._joined else {},
        }

    def fill_status(self, status: Status) -> None:
        super().fill_status(status)
        status.seed = self.plan.seed
        status.steps = self.ticks
        if not self._joined:
            return
        body, progress, view = self.body, self.body.progress, self.world.view()
        status.game_seconds = self.now()
        if body.routine and not body.running_option:
            status.action, status.decided_by = body.routine.name, "reflex"
        elif self.player.machines.mode == "DISABLED":
            status.action = status.decided_by = None
        status.milestone = progress.snapshot.milestone
        status.milestones = list(progress.milestones)
        status.all_milestones = self.traits.milestones
        status.watchdog = body.watchdog_state()
        status.deaths = progress.deaths_by_cause.total()
        status.advice = self._advice.current()
        status.inventory = progress.snapshot.inventory
        status.gauges, status.view, status.legend = view.gauges, view.rows, self.traits.legend
        status.tick_ms = self.meter.overhead.timings.summary()

    def picture(self) -> bytes | None:
        return self.world.picture() if self._joined else None
