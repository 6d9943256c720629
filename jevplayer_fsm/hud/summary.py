"""The few lines that close a game."""

import textwrap
from collections.abc import Mapping
from typing import Any

from jevplayer_fsm.player.display.endings import ending
from jevplayer_fsm.text import dollars, printable


def print_summary(summary: Mapping[str, Any]) -> None:
    minutes, seconds = divmod(int(summary["game_seconds"]), 60)
    met, decisions = summary["milestones"], summary["decisions"]
    missed = [name for name in summary["all_milestones"] if name not in met]
    deaths = summary.get("deaths_by_cause", {})
    notice = ending(summary)
    rows = {
        "Ended": f"{notice.text} {notice.advice}".strip(),
        "Played": f"{summary['world']}, seed {summary['seed']}, {summary['steps']} steps, "
        f"{minutes}:{seconds:02} of game time",
        "Reached": f"{len(met)} of {len(met) + len(missed)}: {', '.join(met) or 'nothing'}",
        "Missed": ", ".join(missed),
        "Deaths": ", ".join(f"{cause} ({count})" for cause, count in deaths.items()),
        "Decisions": f"{decisions['model']} by {summary['provider']}, "
        f"{decisions['gate']} gated ({summary['gated_share']:.0%}), "
        f"{decisions['fallback']} by the fallback, {decisions['only_option']} with one option",
        "Provider": summary["provider_fault"],
        "Spend": f"{dollars(summary['spend_usd'], 4)} in {summary['calls']} calls",
    }
    for label, text in rows.items():
        if text:
            lead = f"{label:<11}"
            line = printable(text, 2000)
            print(textwrap.fill(line, 80, initial_indent=lead, subsequent_indent=" " * len(lead)))
    print(f"{'Run folder':<11}{summary['run_folder']}{'' if summary['valid'] else ' (invalid)'}")
    print(f"{'View it':<11}{notice.command}")
