"""The few lines that close a game."""

import textwrap
from collections.abc import Mapping
from typing import Any

from jevplayer_fsm.text import printable

_ENDINGS = {
    "death": "the bot died",
    "until": "the milestone was reached",
    "game_end": "the bot survived to the end of the game",
    "max_steps": "the step limit was reached",
    "time_limit": "the time limit was reached (see --minutes)",
    "forbidden": "the settings forbid this server, so the bot stayed DISABLED",
    "crash": "an error stopped the game",
}


def print_summary(summary: Mapping[str, Any]) -> None:
    minutes, seconds = divmod(int(summary["game_seconds"]), 60)
    met, decisions = summary["milestones"], summary["decisions"]
    missed = [name for name in summary["all_milestones"] if name not in met]
    deaths = summary.get("deaths_by_cause", {})
    rows = {
        "Ended": _ENDINGS.get(summary["ended_by"], f"stopped ({summary['ended_by']})"),
        "Played": f"{summary['world']}, seed {summary['seed']}, {summary['steps']} steps, "
        f"{minutes}:{seconds:02} of game time",
        "Reached": f"{len(met)} of {len(met) + len(missed)}: {', '.join(met) or 'nothing'}",
        "Missed": ", ".join(missed),
        "Deaths": ", ".join(f"{cause} ({count})" for cause, count in deaths.items()),
        "Decisions": f"{decisions['model']} by {summary['provider']}, "
        f"{decisions['gate']} gated ({summary['gated_share']:.0%}), "
        f"{decisions['fallback']} by the fallback, {decisions['only_option']} with one option",
        "Provider": summary["provider_fault"],
        "Spend": f"${summary['spend_usd']:.4f} in {summary['calls']} calls",
    }
    for label, text in rows.items():
        if text:
            lead = f"{label:<11}"
            line = printable(text, 2000)
            print(textwrap.fill(line, 80, initial_indent=lead, subsequent_indent=" " * len(lead)))
    print(f"{'Run folder':<11}{summary['run_folder']}{'' if summary['valid'] else ' (invalid)'}")
