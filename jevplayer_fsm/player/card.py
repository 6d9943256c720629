"""The card that a game draws over its own picture."""

from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.world import Card


def card_for(status: Status) -> Card:
    decider = status.provider if status.decided_by == "model" else status.decided_by
    latency = "-"
    if status.latency_p50_ms is not None:
        latency = f"p50 {status.latency_p50_ms:.0f} ms, p95 {status.latency_p95_ms:.0f} ms"
    facts = {
        "JevPlayer": status.mode,
        "Milestone": status.milestone,
        "Action": status.action and f"{status.action} ({decider})",
        "Confidence": None if status.confidence is None else f"{status.confidence:.0%}",
        "Latency": latency,
        "Watchdog": status.watchdog,
        "Spend": f"${status.spend_usd:.4f} of ${status.spend_cap_usd:.2f}",
    }
    lines = tuple(f"{name}: {value or '-'}" for name, value in facts.items())
    return Card(lines, is_disabled=status.mode == "DISABLED")
