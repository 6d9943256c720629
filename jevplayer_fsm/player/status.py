"""All that the HUDs show, that `get_status` returns, and that a package's guard is given."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from jevplayer_fsm.protocols.world import Tile
from jevplayer_fsm.records.formats import Entry


class OrderStatus(Struct, frozen=True):
    text: str
    by: str
    outcome: str
    """`in_hand`, `done` or `failed`."""
    reply: str
    """What the bot last said of it."""


class Status(Struct, kw_only=True):
    uuid: str
    name: str
    state: str
    mode: str
    states: Mapping[str, str] = field(default_factory=dict)
    """The state of every machine, by its name."""

    # Any match
    session_id: str | None = None
    role: str | None = None
    world: str | None = None
    provider: str | None = None
    provider_fault: str | None = None
    run_folder: str | None = None
    elapsed_seconds: float = 0.0
    steps: int = 0
    """Game steps in a survival match, otherwise passes."""
    decisions: Mapping[str, int] = field(default_factory=dict)
    gated_share: float = 0.0
    action: str | None = None
    decided_by: str | None = None
    confidence: float | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    latency_p50_ms: float | None = None
    latency_p95_ms: float | None = None
    calls: int = 0
    input_tokens: int = 0
    spend_usd: float = 0.0
    spend_cap_usd: float = 0.0

    # A survival match
    seed: int | None = None
    game_seconds: float = 0.0
    milestone: str | None = None
    milestones: Sequence[str] = ()
    all_milestones: Sequence[str] = ()
    watchdog: str | None = None
    deaths: int = 0
    advice: Sequence[str] = ()
    order: OrderStatus | None = None
    """The latest, until the bot is told to play."""
    inventory: Mapping[str, int] = field(default_factory=dict)
    gauges: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    view: Sequence[str] = ()
    legend: Mapping[str, Tile] = field(default_factory=dict)
    tick_ms: Mapping[str, float] = field(default_factory=dict)

    news: Sequence[Entry] = ()
    """The latest lines of the event log, oldest first, without the routine steps of a pass."""
    last_run: Mapping[str, Any] | None = None
    """The summary of the match before, as `play --json` prints it."""

    def headline(self) -> str:
        facts = [self.mode, self.action, self.milestone and f"toward {self.milestone}"]
        spend = f"${self.spend_usd:.4f} of ${self.spend_cap_usd:.2f}"
        return ", ".join([*filter(None, facts), spend])
