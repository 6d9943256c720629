"""A survival match: a world that offers menus, and a provider that picks from them."""

import asyncio
import random
import zlib
from collections.abc import Hashable, Sequence
from typing import Any

import msgspec
from loguru import logger
from msgspec import Struct

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import WorldForbidden
from jevplayer_fsm.matches.survival.advice import Advice, Audience, Reading
from jevplayer_fsm.matches.survival.camera import Camera
from jevplayer_fsm.matches.survival.clock import GameClock
from jevplayer_fsm.matches.survival.decider import Decider, Decision
from jevplayer_fsm.matches.survival.desk import OrderDesk
from jevplayer_fsm.matches.survival.pace import Pace
from jevplayer_fsm.matches.survival.plan import Factories, Plan
from jevplayer_fsm.matches.survival.ticker import Ticker
from jevplayer_fsm.player.inbox import Mail
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.provider import ProviderContext, Question
from jevplayer_fsm.protocols.scenic import Scenic, Sight
from jevplayer_fsm.protocols.world import Option, Traits, WorldContext
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.providers.random import RandomProvider
from jevplayer_fsm.records.formats import MenuEntry, Step

_encode = msgspec.json.Encoder(enc_hook=str).encode
_READINGS: dict[type, Reading] = {HeuristicProvider: "names", RandomProvider: "nothing"}


class _Turn(Struct):
    """What the pass has gathered so far."""

    question: Question
    situation: Hashable
    tick: int
    decision: Decision | None = None


class SurvivalMatch(Match):
    traits: Traits
    ticker: Ticker
    """This, `traits`, the camera and the desk are there once the body has joined."""
    _camera: Camera
    _desk: OrderDesk
    _turn: _Turn

    def __init__(
        self, player: Port, assignment: Assignment, plan: Plan, factories: Factories
    ) -> None:
        super().__init__(player, assignment)
        self.plan = plan
        self.clock = GameClock()
        self.world = factories.world(
            WorldContext(
                settings=self.settings,
                seed=plan.seed,
                until=plan.until,
                meter=self.meter,
                owner=player,
                recall=plan.recall,
            )
        )
        self._scenic = self.world if isinstance(self.world, Scenic) else None
        context = ProviderContext(settings=self.settings, seed=plan.seed, spend=self.spend)
        self._providers = factories.provider(context), factories.standby(context)
        self._decider = Decider(self, *self._providers, factories.selector, gate=plan.gate)
        self._advice = Advice(self.clock)
        self._menu_taken: Sequence[Option] = ()
        """That of the last decision that was played."""
        self._actions: set[str] = set()
        self._unrecorded_mail: list[str] = []
        self._shuffler = random.Random(f"menu {plan.seed}")

    @property
    def ticks(self) -> int:
        return self.clock.ticks

    def now(self) -> float:
        return self.clock.now()

    async def until_time(self, seconds: float) -> None:
        await self.clock.until(seconds)

    @property
    def _has_joined(self) -> bool:
        return self.player.state_of("body") != "not_joined"

    async def open(self) -> None:
        try:
            await self.world.open()
        except WorldForbidden as error:
            logger.warning("{}", error)
            self.spawn(self._stand_down())
            self.player.kill(by="settings")
            return
        self.player.end_if_late()
        self.traits = self.world.traits
        self._actions.update(self.traits.actions)
        self.clock.ticks_per_second = self.traits.ticks_per_second
        self.controls = self.ticker = Ticker(
            self.player, self.world, self.clock, self.plan, self._note_milestone
        )
        self._camera = Camera(self.world, self.ticker, self.clock, self.note)
        self.note("world_opened", msgspec.to_builtins(self.traits))
        self.meter.start_over()
        self.player.fire("body_joined")
        self.desk = self._desk = OrderDesk(self.player, self.world, self._providers[0], self.spend)
        self._desk.carry_on()
        self.spawn(self._keep_ticking())

    async def _stand_down(self) -> None:
        self.player.fire("game_over", reason="forbidden")

    async def close(self) -> None:
        try:
            await self.world.close()
        finally:
            for provider in self._providers:
                await provider.close()

    # The tick's loop

    async def _keep_ticking(self) -> None:
        player, meter, ticker, camera = self.player, self.meter, self.ticker, self._camera
        speed = self.plan.speed or self.plan.realtime
        pace = Pace(speed * self.traits.ticks_per_second) if self.traits.turn_based else self.world
        while True:
            if not ticker.runs_on:
                await player.until(ticker.is_due)
            await player.catch_up()
            with meter.overhead:
                acted = ticker.tick()
                camera.watch()
                if reason := ticker.ending():
                    self.desk = None
                    player.fire("game_over", reason=reason)
                    return
                if player.expects("task_done") and ticker.can_act and not player.is_held:
                    self._desk.watch()
            if acted or ticker.runs_on:
                with meter.game:
                    self.world.advance()
                self.clock.advance()
                meter.end_tick()
                await pace.next_tick()
            elif ticker.is_due():
                await asyncio.sleep(0)

    def _note_milestone(self, milestone: str) -> None:
        self.note("milestone_reached", {"milestone": milestone})

    # A pass

    async def observe(self) -> Event:
        if not self._has_joined:
            return Event("game_over", {"reason": "forbidden"})
        player, ticker = self.player, self.ticker
        if ticker.runs_on:
            since_ms = (self.now() - ticker.decided_at) * 1000
            wait = max(self.settings.min_decision_interval_ms - since_ms, 0) / 1000
            await asyncio.sleep(wait / (self.plan.speed or 1) if self.traits.turn_based else wait)
        await player.until(lambda: bool(ticker.ending()) or (ticker.can_act and not player.is_held))
        reason = ticker.ending()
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
            if recent := self.ticker.progress.recent:
                state["recent"] = list(recent)
            if advice := self._advice.current():
                state["advice"] = advice
            self._turn = _Turn(Question(state=state, options=menu), situation, self.ticks)

    async def decide(self) -> Event:
        turn = self._turn
        turn.decision = await self._decider.decide(turn.question, self._menu_now)
        is_playable = turn.decision.option and not self.player.is_held
        name = "action_chosen" if is_playable else "answer_dropped"
        return Event(name, {"action": turn.decision.step.chosen_action})

    def perform(self) -> None:
        turn = self._turn
        assert turn.decision and turn.decision.option
        self._menu_taken, self._camera.goal = turn.question.options, turn.decision.option.goal
        step, menu, scene = turn.decision.step, self._menu_taken, self._camera.scene()
        step.state = turn.question.state
        step.state_hash = f"{zlib.crc32(_encode(step.state)):08x}"
        step.options_offered = [option.name for option in menu]
        step.menu = [MenuEntry(o.name, o.need.name.lower(), o.gain, o.cost, o.rating) for o in menu]
        step.messages, self._unrecorded_mail = self._unrecorded_mail, []
        step.whereabouts, step.goal, step.plan = scene.whereabouts, scene.goal, scene.plan
        step.details = {
            "milestone": scene.milestone,
            "position": self.ticker.progress.snapshot.position,
            "inventory": scene.inventory,
            "gauges": scene.gauges,
            "view": scene.view,
        }
        self._actions.update(step.options_offered)
        self.record(step)
        self.ticker.take_option(turn.decision.option, turn.situation)

    async def reflect(self, message: str) -> None:
        self.record(Step(is_reflection=True, details={"message": message, **self._account()}))

    def _menu(self) -> list[Option]:
        return self.ticker.loop_breaker.allowed(self.world.menu(self.ticker.running_option))

    def _menu_now(self) -> Sequence[Option]:
        with self.meter.overhead:
            return self._turn.question.options if self._turn.tick == self.ticks else self._menu()

    # For people

    def _audience(self) -> Audience:
        provider, standby = self._providers
        is_out = self.cooldown.reason or self.player.state_of("model") != "ready"
        reading = _READINGS.get(type(standby if is_out else provider), "all")
        told = self.tally.last.state.get("advice", ())
        return Audience(reading, self._menu_taken, told, self._actions)

    def _account(self) -> dict[str, Any]:
        return self.ticker.progress.account() if self._has_joined else {"milestones": []}

    def final_state(self) -> dict[str, Any]:
        return {
            **super().final_state(),
            **self._account(),
            "seed": self.plan.seed,
            "steps": self.ticks,
            "game_seconds": self.now(),
            "all_milestones": list(self.traits.milestones) if self._has_joined else [],
            "tick_ms": self.meter.overhead.timings.summary(),
            "game_step_ms": self.meter.game.timings.summary(),
            "route_search_ms": self.meter.search.timings.summary(),
            "measurements": dict(self.world.measurements()) if self._has_joined else {},
        }

    def fill_status(self, status: Status) -> None:
        super().fill_status(status)
        status.seed = self.plan.seed
        status.steps = self.ticks
        if not self._has_joined:
            return
        ticker, progress = self.ticker, self.ticker.progress
        status.game_seconds = self.now()
        if reflex := ticker.running_reflex:
            status.action, status.decided_by = reflex.name, "reflex"
        elif self.player.is_held:
            status.action = status.decided_by = None
        status.call_seconds = self._decider.call_seconds
        status.milestones = list(progress.milestones)
        status.all_milestones = self.traits.milestones
        status.show_scene(self._camera.scene())
        status.legend = self.traits.legend
        status.watchdog = ticker.watchdog_state()
        status.deaths = progress.deaths_by_cause.total()
        status.cause_of_death = progress.deaths[-1]["cause"] if progress.deaths else None
        status.advice = self._advice.current()
        unheard = filter(None, (*self.inbox.feedback, *self.inbox.messages))
        status.advice_fates = self._advice.fates(unheard, self._audience())
        status.order = self._desk.latest
        status.tick_ms = self.meter.overhead.timings.summary()

    def picture(self) -> bytes | None:
        return self.world.picture() if self._has_joined else None

    def show(self, sight: Sight, since: int) -> object:
        scenic = self._has_joined and self._scenic
        return scenic.show(sight, since) if scenic else None
