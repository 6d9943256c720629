"""What the episodes show, as `eval --json` prints it. docs/eval.md describes each field."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec import Struct

from jevplayer_fsm.evaluation.episode import FORMAT_VERSION
from jevplayer_fsm.evaluation.statistics import Interval

MOST_SCRIPTED = 0.2
"""If the script made more of an arm's decisions than this, its games say little of the model."""


class FellBack(Struct, kw_only=True):
    """Episodes in which the heuristic had to stand in. No other figure includes their results."""

    episodes: int
    seeds: list[int]
    score: float | None
    causes: Mapping[str, int]
    """The number of episodes with each kind of fault."""


class Result(Struct, kw_only=True):
    provider: str
    gate: bool
    settings: Mapping[str, Any]
    models: Mapping[str, int]
    episodes: int
    score: float | None = None
    score_interval: Interval | None = None
    success_rates: Mapping[str, float] = {}
    pace: float | None = None
    pace_interval: Interval | None = None
    score_by_step: Sequence[tuple[int, float]] = ()
    survival: float | None = None
    alive_by_step: Sequence[tuple[int, float]] = ()
    mean_steps: float | None = None
    milestone_seconds: Mapping[str, float | None] = {}
    """The median game time to each. An episode that missed it counts as the slowest."""
    stalled_seconds: float | None = None
    """The mean for an episode."""
    longest_stall_seconds: float | None = None
    deaths_by_cause: Mapping[str, int]
    gated_share: float
    script_share: float
    invalid_answers: int
    calls: int
    spend_usd: float
    """This and `calls` cover every attempt, whether it counts or not."""
    fell_back: FellBack
    set_apart: Mapping[int, str] = {}
    """By seed, why an episode was no fair test. No figure includes its results."""
    unplayed: int

    @property
    def is_scripted(self) -> bool:
        return self.script_share > MOST_SCRIPTED


class Difference(Struct, kw_only=True):
    """`provider` less `baseline`, over the seeds that count for both."""

    provider: str
    baseline: str
    episodes: int
    score: float
    score_interval: Interval | None
    p_value: float
    better: str | None = None
    pace: float | None = None
    pace_interval: Interval | None = None
    survival: float
    survival_interval: Interval | None
    success_rates: Mapping[str, float]
    wins: int
    """Seeds on which `provider` met more milestones."""
    ties: int
    losses: int


class ListedEpisode(Struct, kw_only=True):
    provider: str
    seed: int
    session_id: str
    counted: bool
    set_apart: str | None = None
    ended_by: str | None
    steps: int
    milestones: Sequence[str]
    milestone_seconds: Mapping[str, float] | None = None
    stalled_seconds: float | None = None
    cause_of_death: str | None
    script_share: float
    spend_usd: float
    player: str | None
    run_folder: str | None
    view: str | None


class Report(Struct, kw_only=True):
    format_version: int = FORMAT_VERSION
    complete: bool
    ungated_command: str | None
    """The command that measures the models alone, if the gate stands in the way of a verdict."""
    world: str
    seeds: tuple[int, int]
    milestones: Sequence[str]
    results: list[Result]
    differences: list[Difference]
    episodes: list[ListedEpisode]
    spend_usd: float
    held_usd: float
    """What lost episodes may have spent unseen. It counts against the cap."""
    spend_cap_usd: float
    folder: str
