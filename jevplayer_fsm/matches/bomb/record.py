"""What a bomb match adds to a run folder: enough to make GPTNT's file from the folder alone."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct, field

SEATED = "seat_taken"
"""The line of the event log whose details are a `MatchSetup`."""


class StoredPage(Struct):
    text: str
    picture: str | None


class MatchSetup(Struct, kw_only=True):
    """Written once, before the first pass, so that it outlives a crash."""

    gptnt_version: Literal[1, 2]
    attempt_name: str
    session_id: str
    role: str
    player_uuid: str
    player_name: str
    instance: dict[str, Any]
    provenance: dict[str, Any]
    instructions: str
    manual: list[StoredPage]


class StepDetails(Struct, kw_only=True):
    """A step's `details`. Paths are within the run folder."""

    timestamp: float = 0.0
    """Seconds from the experiment's start until the action was dispatched."""
    prompt: str = ""
    raw_output: str | None = None
    thoughts: str | None = None
    output: dict[str, Any] = field(default_factory=dict)
    error_type: Sequence[str] = ()
    delivery: Literal["done", "game_ended", "unconfirmed"] = "done"
    dropped_turns: int = 0
    bomb_state: dict[str, Any] | None = None
    picture: str | None = None
    frames: Sequence[str] = ()
    mask: str | None = None
