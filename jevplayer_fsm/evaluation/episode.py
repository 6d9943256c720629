"""What an evaluation stores: its rules, and each attempt at a seed. docs/eval.md describes them."""

from collections.abc import Mapping
from typing import Any, Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace

FORMAT_VERSION = 1

SERVED_WORLD = "minecraft"
"""Its server makes the world, and keeps a player's things from one visit to the next."""

_NATURAL_ENDINGS = ("death", "until", "game_end", "max_steps", "time_limit")


class Rules(Struct, frozen=True, kw_only=True):
    """What episodes must share to be compared."""

    format_version: int = FORMAT_VERSION
    world: str
    max_steps: int | None = None
    minutes: float = 0
    until: str | None = None
    fresh_servers: bool = False
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Those that shape a decision. Empty if the players bring their own."""


class Design(Struct, frozen=True, kw_only=True):
    """Whom a study compares, and how it was last run."""

    format_version: int = FORMAT_VERSION
    arms: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The description of each, by its label."""
    seeds: tuple[int, int] | None = None
    spend_cap_usd: float = 0.0
    command: str = "jevplayer eval"
    """Without `--gate` and `--out`."""


class Episode(Struct, frozen=True, kw_only=True):
    """One attempt at one seed."""

    format_version: int = FORMAT_VERSION
    session_id: str
    provider: str
    """The arm's label."""
    seed: int
    outcome: Literal["begun", "finished", "cut_short"] = "begun"
    player: str | None = None
    """The UUID of the player on Redis. `None` if it was played here."""
    run_folder: str | None = None
    spend_usd: float = 0.0
    held_usd: float = 0.0
    """What it may yet spend, or may have spent unseen."""
    cap_usd: float = 0.0
    """The lesser of its share of the total and the player's own cap."""
    ended_by: str | None = None
    steps: int = 0
    milestones: tuple[str, ...] = ()
    all_milestones: tuple[str, ...] = ()
    deaths_by_cause: Mapping[str, int] = field(default_factory=dict)
    decisions: Mapping[str, int] = field(default_factory=dict)
    calls: int = 0
    provider_faults: Mapping[str, int] = field(default_factory=dict)
    problem: str | None = None
    milestone_steps: Mapping[str, int] | None = None
    """When each was met. Version 0.1.0 stored neither this nor the rest."""
    first_death_step: int | None = None
    invalid_answers: int = 0
    models: Mapping[str, int] = field(default_factory=dict)
    retry_at: float | None = None
    """When the wait that the model's server asked for ends, in seconds since the epoch."""
    milestone_seconds: Mapping[str, float] | None = None
    stalled_seconds: float | None = None
    longest_stall_seconds: float | None = None
    head_start: str | None = None
    """Why it is no fair test, if it is none."""

    @property
    def fell_back(self) -> bool:
        """If so, the result is partly the heuristic's."""
        return bool(self.provider_faults)

    @property
    def counts(self) -> bool:
        return not (self.fell_back or self.head_start)

    def ended(self, summary: Mapping[str, Any]) -> Self:
        """`summary` is what `play --json` prints."""
        finished = summary["valid"] and summary["ended_by"] in _NATURAL_ENDINGS
        interruption = None if finished else f"It was ended by {summary['ended_by']}."
        rate = summary["steps"] / (summary.get("game_seconds") or 1)
        met = summary.get("milestone_seconds", {})
        deaths = [round(each["game_seconds"] * rate) for each in summary.get("deaths", ())]
        return replace(
            self,
            outcome="finished" if finished else "cut_short",
            run_folder=self.run_folder or summary["run_folder"],
            spend_usd=summary["spend_usd"],
            held_usd=0.0,
            cap_usd=summary["spend_cap_usd"],
            ended_by=summary["ended_by"],
            steps=summary["steps"],
            milestones=tuple(summary["milestones"]),
            all_milestones=tuple(summary["all_milestones"]),
            deaths_by_cause=summary.get("deaths_by_cause", {}),
            decisions=summary["decisions"],
            calls=summary["calls"],
            provider_faults=summary["provider_faults"],
            problem=summary["error"] or interruption or summary["provider_fault"],
            milestone_steps={name: round(seconds * rate) for name, seconds in met.items()},
            first_death_step=min(deaths, default=None),
            invalid_answers=summary.get("invalid_answers", 0),
            models=summary.get("models", {}),
            retry_at=summary.get("provider_retry_at"),
            milestone_seconds=met,
            stalled_seconds=summary.get("stalled_seconds"),
            longest_stall_seconds=summary.get("longest_stall_seconds"),
            head_start=_head_start(summary),
        )

    def lost(self, problem: str, *, seen_usd: float = 0.0, unseen_usd: float) -> Self:
        """No summary came. It spent `seen_usd`, and at most `unseen_usd` more."""
        return replace(
            self,
            outcome="cut_short",
            spend_usd=seen_usd,
            held_usd=max(min(unseen_usd, self.held_usd - seen_usd), 0.0),
            problem=problem,
        )


def _head_start(summary: Mapping[str, Any]) -> str | None:
    carried = list(summary.get("carried_at_start", ()))
    if summary.get("world") != SERVED_WORLD or not carried:
        return None
    more = f" and {len(carried) - 3} more" if len(carried) > 3 else ""
    return f"It did not start empty-handed: it had {', '.join(carried[:3])}{more}."
