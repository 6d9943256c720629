"""The three files of a run folder. docs/records.md describes them.

A field may be added, with a default. Any other change needs a new version and a migration.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct, field

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.protocols.world import Whereabouts

FORMAT_VERSION = 1
EVENTS_FILE = "episode_events.json"
STEPS_FILE = "decision_log.jsonl"
FOOTER_FILE = "footer.json"
VIEW_NOTE = "view_recorded"


class Entry(Struct, kw_only=True, rename="camel"):
    """A line of the event log: a fired event, or a note such as a milestone."""

    format_version: int = FORMAT_VERSION
    timestamp_ms: int
    type: str
    elapsed_seconds: float
    tick: int = 0
    details: dict[str, Any]
    """Only a fired event has `machine` among them."""


class MenuEntry(Struct):
    name: str
    need: str
    gain: str
    cost: str
    rating: float


class Scene(Struct, kw_only=True):
    """What the bot saw and meant to do at one tick of a survival match."""

    tick: int = 0
    milestone: str | None = None
    inventory: Mapping[str, int] = {}
    gauges: Mapping[str, tuple[float, float]] = {}
    view: Sequence[str] = ()
    whereabouts: Whereabouts | None = None
    goal: str = ""
    plan: Sequence[str] = ()


class Step(Struct, kw_only=True, rename="camel"):
    """A line of the decision log: one pass, or one reflection. The recorder sets the first five."""

    format_version: int = FORMAT_VERSION
    step: int = 0
    timestamp_ms: int = 0
    elapsed_seconds: float = 0.0
    tick: int = 0
    state_hash: str = ""
    options_offered: Sequence[str] = ()
    probabilities: Mapping[str, float] = field(default_factory=dict)
    model_pick: str | None = None
    chosen_action: str | None = None
    decided_by: str | None = None
    """`model`, `gate`, `fallback` or `only_option`."""
    confidence: float | None = None
    threshold: float | None = None
    """The confidence that the pick needed."""
    gated: bool = False
    latency_ms: float | None = None
    input_tokens: int = 0
    output_tokens: int = 0
    spend_usd: float = 0.0
    """The match's total so far."""
    model: str | None = None
    menu_fits: float | None = None
    menu: Sequence[MenuEntry] = ()
    state: Mapping[str, Any] = field(default_factory=dict)
    messages: Sequence[str] = ()
    """Feedback and messages that this pass took from the inbox."""
    whereabouts: Whereabouts | None = None
    goal: str = ""
    plan: Sequence[str] = ()
    is_reflection: bool = False
    details: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else this kind of match records."""


class Footer(Struct, kw_only=True):
    """GPTNT's RecordFooter, and so in its spelling."""

    format_version: int = FORMAT_VERSION
    player_uuid: str
    player_name: str
    role: str
    instance: Mapping[str, Any]
    provenance: Mapping[str, Any]
    final_state: Mapping[str, Any]
    is_hard_crash: bool
    crash_reason: str | None = None
    recorded_steps: int
    """The number of lines in the decision log, by which a reader knows that it is whole."""
    recorded_events: int | None = None
    """The same for the event log, which may have more. Version 0.1.0 did not count them."""


def event_details(record: Record) -> dict[str, Any]:
    details = {
        **record.event.details,
        "number": record.number,
        "machine": record.machine,
        "source": record.source,
        "dest": record.dest,
        "taken": record.taken,
        "guards": record.guards,
    }
    if record.errors:
        details["errors"] = record.errors
    return details
