"""All that the HUDs show, that `get_status` returns, and that a package's guard is given."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from jevplayer_fsm.protocols.world import Tile, Whereabouts
from jevplayer_fsm.records.formats import Entry, MenuEntry, Scene, Step
from jevplayer_fsm.text import dollars, words


class OrderStatus(Struct, frozen=True):
    text: str
    by: str
    outcome: str
    """`in_hand`, `done` or `failed`."""
    reply: str
    """What the bot last said of it."""


class AdviceStatus(Struct, frozen=True):
    text: str
    fate: str
    """docs/web.md lists them."""
    note: str
    """The fate in words."""
    seconds_left: int
    """Of game time."""


class Notice(Struct, frozen=True):
    title: str
    """It quotes nobody and names no file, so that it may go on stream."""
    text: str
    advice: str = ""
    """What to do next."""
    run_folder: str = ""
    command: str = ""
    """The one that views the run."""
    since: float | None = None
    """When the player was last heard, in seconds since the epoch."""


class OptionRow(Struct, frozen=True, kw_only=True):
    name: str
    need: str
    gain: str
    cost: str
    share: float
    """The length of its bar."""
    figure: str
    is_taken: bool
    is_wanted: bool
    """It is the model's pick, and another was taken."""


class Choice(Struct, frozen=True, kw_only=True):
    action: str
    decider: str = ""
    brief: str = ""
    """The reason in a few words that quote nobody, so that it may go on stream."""
    reason: str = ""
    confidence: float | None = None
    figure: str
    """What the options' figures are: `probability` or `rating`."""
    options: Sequence[OptionRow]
    """The whole menu, the best first."""
    is_current: bool = False
    """Whether the action is one of these options."""


class Cost(Struct, frozen=True):
    spent: str
    cap: str
    share: float
    level: str
    """`ok`, `near` or `reached`."""
    total: str
    """Of all this player's matches."""


class Display(Struct, frozen=True, kw_only=True):
    """The status in the words that every HUD uses. The package `display` makes it."""

    phase: str
    """docs/web.md lists them."""
    badge: str
    tone: str
    """The mode while it matters, and otherwise `idle` or `lost`."""
    notice: Notice | None
    can_kill: bool = True
    can_resume: bool
    is_still: bool
    """Whether it is known that the bot is not playing."""
    goal: str
    plan: Sequence[str]
    order: str
    choice: Choice
    trouble: str
    latency: str
    cost: Cost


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
    provider_faults: Mapping[str, int] = field(default_factory=dict)
    """Counts, by the name of the event."""
    run_folder: str | None = None
    elapsed_seconds: float = 0.0
    steps: int = 0
    """Game steps in a survival match, otherwise passes."""
    decisions: Mapping[str, int] = field(default_factory=dict)
    gated_share: float = 0.0
    action: str | None = None
    """What has the controls now, which may be a reflex."""
    chosen_action: str | None = None
    """What the last decision chose."""
    model_pick: str | None = None
    decided_by: str | None = None
    confidence: float | None = None
    threshold: float | None = None
    probabilities: Mapping[str, float] = field(default_factory=dict)
    menu: Sequence[MenuEntry] = ()
    told: Mapping[str, Any] = field(default_factory=dict)
    """The state that went with the menu."""
    call_seconds: float = 0.0
    """How long the call that is under way has taken."""
    latency_p50_ms: float | None = None
    latency_p95_ms: float | None = None
    calls: int = 0
    input_tokens: int = 0
    spend_usd: float = 0.0
    spend_cap_usd: float = 0.0
    total_spend_usd: float = 0.0
    """Of this match and all before it, since the player started."""

    # A survival match
    seed: int | None = None
    game_seconds: float = 0.0
    milestone: str | None = None
    milestones: Sequence[str] = ()
    all_milestones: Sequence[str] = ()
    whereabouts: Whereabouts | None = None
    goal: str = ""
    plan: Sequence[str] = ()
    watchdog: str | None = None
    deaths: int = 0
    cause_of_death: str | None = None
    """Of the latest."""
    advice: Sequence[str] = ()
    advice_fates: Sequence[AdviceStatus] = ()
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
    display: Display | None = None

    def show_step(self, step: Step) -> None:
        self.action = self.chosen_action = step.chosen_action
        self.decided_by, self.model_pick = step.decided_by, step.model_pick
        self.confidence, self.threshold = step.confidence, step.threshold
        self.probabilities, self.menu = step.probabilities, step.menu
        self.told = step.state if step.menu else {}

    def show_scene(self, scene: Scene) -> None:
        """Its milestone is the first that is not met, but the bot may be after another."""
        by_words = {words(name): name for name in self.all_milestones}
        aims = (by_words[aim] for aim in (scene.goal, *scene.plan) if aim in by_words)
        self.milestone = next((it for it in aims if it not in self.milestones), scene.milestone)
        self.inventory, self.gauges, self.view = scene.inventory, scene.gauges, scene.view
        self.whereabouts, self.goal, self.plan = scene.whereabouts, scene.goal, scene.plan

    def headline(self) -> str:
        facts = [self.mode, self.action, self.milestone and f"toward {self.milestone}"]
        spend = f"{dollars(self.spend_usd, 4)} of {dollars(self.spend_cap_usd)}"
        return ", ".join([*filter(None, facts), spend])
