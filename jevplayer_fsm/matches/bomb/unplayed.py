"""Tells a match that the model lost from one that it had no chance to play."""

from collections.abc import Mapping
from typing import Any

_FINAL_FAULTS = {
    "spend_cap_reached": "The spend cap was reached before the match was over.",
    "provider_refused": "The server refused to run the model before the match was over.",
}


def why_unplayed(final_state: Mapping[str, Any], *, answered_last_turn: bool) -> str | None:
    """`final_state` is the footer's. A bomb that was defused counts, whatever went wrong."""
    if final_state.get("outcome") == "solved":
        return None
    decisions = final_state.get("decisions", {})
    answered, missed = decisions.get("model", 0), decisions.get("fallback", 0)
    for fault, reason in _FINAL_FAULTS.items():
        # One that came only with the reflection has cost no turn.
        if missed and not answered_last_turn and fault in final_state.get("provider_faults", {}):
            return reason
    if missed > answered:
        return f"The model gave no answer in {missed} of {missed + answered} turns."
    return None
