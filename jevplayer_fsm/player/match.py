"""One match, from `configure_for_experiment` to `idle`: what the charts' actions work on."""

import asyncio
import time
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

from msgspec import Struct, field

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.player.cooldown import Cooldown
from jevplayer_fsm.player.inbox import Inbox, Mail
from jevplayer_fsm.player.parts import Coaching, Controls, Desk
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.tally import Tally
from jevplayer_fsm.player.work import WIND_DOWN_SECONDS, failure
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.records.formats import Entry, Footer, Step
from jevplayer_fsm.records.recorder import Recorder
from jevplayer_fsm.spend import Spend

VERSION = version("jevplayer-fsm")


class Assignment(Struct, frozen=True, kw_only=True):
    """The seat that the player is asked to take."""

    session_id: str
    world: str
    provider: str
    folder: Path
    role: str = "defuser"
    autonomous: bool = False
    instance: Mapping[str, Any] = field(default_factory=dict)
    provenance: Mapping[str, Any] = field(default_factory=dict)


class StopRequest(Struct, frozen=True, kw_only=True):
    """The payload of `stop`."""

    reason: str = "stop"
    hard_crash: bool = False
    bomb_state: Mapping[str, Any] | None = None


class Match(ABC):
    """A subclass gives the steps of a pass. The constructor does no I/O.

    Each async step runs while the lifecycle is in the state of that name, and is cancelled when the
    state is left. One that raises becomes `pass_failed`, or its state's own failure event.
    """

    reflects_with_model = False
    awaits_mail = False
    """A pass waits in `pulling_messages` until `mail_due` returns."""

    def __init__(self, player: Port, assignment: Assignment) -> None:
        self.player = player
        self.assignment = assignment
        self.settings = settings = player.settings
        self.recorder = Recorder(
            assignment.folder,
            redact=settings.redact,
            steps_copy=settings.replay_log_path if settings.log_replay else None,
        )
        self.inbox = Inbox()
        self.tally = Tally()
        self.spend = Spend(settings.spend_cap_usd)
        self.cooldown = Cooldown(self.now)
        self.meter = Meter()
        self.controls = Controls()
        self.coach: Coaching | None = None
        self.desk: Desk | None = None
        """There for as long as a game that takes orders is being played."""
        self.stop_request: StopRequest | None = None
        self.crash: Exception | None = None
        self.failed_passes = 0
        """In a row."""
        self._began = time.monotonic()
        self._tasks: set[asyncio.Task[None]] = set()

    # The steps

    @abstractmethod
    async def open(self) -> None:
        """Reach the game and the model. The record is open by now."""

    @abstractmethod
    async def observe(self) -> Event:
        """Return `observed`, or `game_over` to end the pass without a step."""

    async def mail_due(self) -> None:
        return None

    @abstractmethod
    def hear(self, mail: Mail) -> None:
        """Keep the mail until a step has used it: this pass may yet be cancelled."""

    @abstractmethod
    async def prepare(self) -> None: ...

    @abstractmethod
    async def decide(self) -> Event:
        """Fire the verdict, and follow the mode. Return `action_chosen` or `answer_dropped`."""

    @abstractmethod
    def perform(self) -> Callable[[], Awaitable[None]] | None:
        """Begin the action, and record the step.

        Returns the job that ends in `action_performed`, or `None` if the tick will end the action.
        """

    @abstractmethod
    async def reflect(self, message: str) -> None: ...

    async def export(self, footer: Footer) -> None:
        """Write further files, once the footer is on disk."""
        return None

    async def close(self) -> None:
        """Called once, even if `open` failed, was cancelled or never began."""
        return None

    def may_call(self) -> bool:
        """Ask the charts whether the model is to be called."""
        return not self.player.is_held and self.player.fire("call_wanted")[0].taken

    # For a match with a body that keeps moving

    def halt(self) -> None:
        """Stop acting for good."""
        self.desk = None
        for task in self._tasks:
            task.cancel()
        self.controls.release()

    async def halted(self) -> None:
        if self._tasks:
            await asyncio.wait(self._tasks, timeout=WIND_DOWN_SECONDS)

    def spawn(self, job: Coroutine[Any, Any, None]) -> None:
        """Run a task until the match halts. If it raises, the match has crashed."""
        task = asyncio.create_task(job)
        self._tasks.add(task)
        task.add_done_callback(self._reap)

    def _reap(self, task: asyncio.Task[None]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and isinstance(error := task.exception(), Exception):
            self.player.dispatch(failure("crashed", error))

    # Time

    @property
    def ticks(self) -> int:
        return 0

    @property
    def elapsed_seconds(self) -> float:
        return round(time.monotonic() - self._began, 3)

    def now(self) -> float:
        """The clock of cool-downs, in seconds."""
        return self.elapsed_seconds

    async def until_time(self, seconds: float) -> None:
        """Wait until `now` gives this."""
        await asyncio.sleep(seconds - self.now())

    # The record

    def note(self, kind: str, details: dict[str, Any]) -> None:
        """Add a line to the event log."""
        entry = Entry(
            timestamp_ms=time.time_ns() // 1_000_000,
            type=kind,
            elapsed_seconds=self.elapsed_seconds,
            tick=self.ticks,
            details=details,
        )
        self.recorder.add_entry(entry)
        self.player.announce(entry)

    def record(self, step: Step) -> None:
        """Add a line to the decision log."""
        self.tally.add(step)
        self.failed_passes = 0
        step.step = self.tally.steps
        step.timestamp_ms = time.time_ns() // 1_000_000
        step.elapsed_seconds = self.elapsed_seconds
        step.tick = self.ticks
        step.spend_usd = self.spend.usd
        self.recorder.add_step(step)

    @property
    def is_hard_crash(self) -> bool:
        return bool(self.crash or (self.stop_request and self.stop_request.hard_crash))

    def footer(self) -> Footer:
        return Footer(
            player_uuid=self.player.uuid,
            player_name=self.player.name,
            role=self.assignment.role,
            instance=self.assignment.instance,
            provenance={**self.assignment.provenance, "jevplayer_version": VERSION},
            final_state=self.final_state(),
            is_hard_crash=self.is_hard_crash,
            crash_reason=str(self.crash) if self.crash else None,
            recorded_steps=self.tally.steps,
        )

    def final_state(self) -> dict[str, Any]:
        """The footer's `final_state`. A subclass adds to it."""
        return {
            "session_id": self.assignment.session_id,
            "world": self.assignment.world,
            "provider": self.assignment.provider,
            "ended_by": self.stop_request.reason if self.stop_request else "crash",
            "mode": self.player.state_of("modes"),
            "elapsed_seconds": self.elapsed_seconds,
            "steps": self.tally.steps,
            "decisions": dict(self.tally.decisions),
            "gated_share": self.tally.gated_share,
            "calls": self.spend.calls,
            "input_tokens": self.spend.input_tokens,
            "spend_usd": self.spend.usd,
            "spend_held_usd": self.spend.held_usd,
            "spend_cap_usd": self.spend.cap_usd,
            "provider_fault": self.cooldown.reason,
            "provider_retry_at": self.cooldown.retry_at,
            "provider_faults": dict(self.tally.provider_faults),
            "invalid_answers": self.tally.invalid_answers,
            "models": dict(self.tally.models),
            "latency_ms": {"p50": self.tally.latency_ms(50), "p95": self.tally.latency_ms(95)},
        }

    # For people

    def fill_status(self, status: Status) -> None:
        """A subclass adds to it."""
        status.show_step(self.tally.last)
        status.session_id = self.assignment.session_id
        status.role = self.assignment.role
        status.world = self.assignment.world
        status.provider = self.assignment.provider
        status.provider_fault = self.cooldown.reason
        status.provider_faults = dict(self.tally.provider_faults)
        status.run_folder = str(self.assignment.folder)
        status.elapsed_seconds = self.elapsed_seconds
        status.steps = self.tally.steps
        status.decisions = dict(self.tally.decisions)
        status.gated_share = self.tally.gated_share
        status.latency_p50_ms = self.tally.latency_ms(50)
        status.latency_p95_ms = self.tally.latency_ms(95)
        status.calls = self.spend.calls
        status.input_tokens = self.spend.input_tokens
        status.spend_usd = self.spend.usd
        status.spend_cap_usd = self.spend.cap_usd

    def picture(self) -> bytes | None:
        """The game as a PNG, if there is one to show."""
        return None

    def show(self, sight: Sight, since: int) -> object:
        """The game in 3D or the map of its journey, if there is one to show."""
        return None
