"""How the model is doing, and what it costs."""

from collections.abc import Mapping
from typing import Any

from jevplayer_fsm.player.status import Cost, Status
from jevplayer_fsm.text import dollars

_SLOW_CALL_SECONDS = 3
_NEAR_THE_CAP = 0.8
_FINAL_FAULTS = {
    "spend_cap_reached": "Spend cap reached",
    "provider_refused": "Key or account refused",
}


def trouble(status: Status) -> str:
    """Why the model is not deciding. It quotes nobody, so that it may go on stream."""
    for fault, label in _FINAL_FAULTS.items():
        if fault in status.provider_faults:
            return label
    return "Model calls are failing" if status.provider_fault else ""


def latency(status: Status) -> str:
    """Of the last answers, unless they no longer tell how calls go."""
    if status.provider_faults.keys() & _FINAL_FAULTS:
        return "no calls"
    if status.provider_fault:
        return "failing"
    if status.call_seconds >= _SLOW_CALL_SECONDS:
        return f"waiting {status.call_seconds:.0f} s"
    p50, p95 = status.latency_p50_ms, status.latency_p95_ms
    if ended := _ended(status).get("latency_ms"):
        p50, p95 = ended["p50"], ended["p95"]
    if p50 is None or p95 is None:
        return "-"
    if p95 >= 1000:
        return f"{p50 / 1000:.2f} / {p95 / 1000:.2f} s"
    if p95 < 0.1:
        return "< 0.1 ms"
    return " / ".join(f"{ms:.{ms < 10:d}f}" for ms in (p50, p95)) + " ms"


def cost(status: Status) -> Cost:
    ended = _ended(status)
    spent = ended.get("spend_usd", status.spend_usd)
    cap = ended.get("spend_cap_usd", status.spend_cap_usd)
    share = min(spent / cap, 1.0) if cap else 0.0
    level = "near" if share > _NEAR_THE_CAP else "ok"
    # A call is refused if it could overrun the cap, which is reached with a little left.
    if "spend_cap_reached" in ended.get("provider_faults", status.provider_faults):
        share, level = 1.0, "reached"
    total = dollars(max(status.total_spend_usd, spent), 4)
    return Cost(dollars(spent, 4), dollars(cap), share, level, total)


def _ended(status: Status) -> Mapping[str, Any]:
    """Between matches, the only figures are those in the last one's summary."""
    return (status.state == "idle" and status.last_run) or {}
