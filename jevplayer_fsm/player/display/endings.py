"""How a match ended, and what to do next."""

import shlex
import subprocess
import sys
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from jevplayer_fsm.player.status import Notice
from jevplayer_fsm.text import words

_ENDINGS = {
    "death": "The bot died.",
    "until": "The milestone was reached.",
    "game_end": "The bot survived to the end of the game.",
    "max_steps": "The step limit was reached.",
    "time_limit": "The time limit was reached.",
    "forbidden": "The settings forbid this server, so the bot stayed DISABLED.",
    "crash": "The game was given up before its end.",
    "stop": "The game was stopped by a command.",
    "interruption": "The study was interrupted.",
    "window_closed": "The terminal's window was closed.",
    "SIGHUP": "The terminal's window was closed.",
    "SIGINT": "The game was stopped with Ctrl-C.",
    "SIGBREAK": "The game was stopped with Ctrl-Break.",
    "SIGTERM": "The system or another program asked JevPlayer to exit.",
    "solved": "The bomb was defused.",
    "timeout": "The bomb's time ran out.",
    "strikeout": "The bomb went off at the last strike.",
    "detonated": "The bomb went off.",
}
_REMEDIES = {
    "max_steps": "For a longer game, raise --max-steps.",
    "time_limit": "For a longer game, raise --minutes, or give 0 for no limit.",
    "forbidden": "Set allowMultiplayer if you may use a bot there.",
}


def ending(summary: Mapping[str, Any]) -> Notice:
    """From the summary of a match, as `play --json` prints it."""
    reason = str(summary.get("ended_by"))
    text = _ENDINGS.get(str(summary.get("outcome"))) or _ENDINGS.get(reason)
    notice = Notice("Game over", text or "The game was stopped.", _REMEDIES.get(reason, ""))
    if error := summary.get("error"):
        remedy = "Run jevplayer doctor to see whether anything is missing."
        notice = Notice("Game over", f"An error ended the game: {error}", remedy)
    elif reason == "death" and (causes := summary.get("deaths_by_cause")):
        notice = replace(notice, text=f"{text} {probable_cause(next(iter(causes)))}")
    return look_back(notice, summary.get("run_folder"))


def probable_cause(cause: str | None) -> str:
    """No game names the cause in a way that can be trusted, so a world can only judge it."""
    if cause in (None, "unknown"):
        return "The cause is not known."
    return f"Probable cause: {words(str(cause))}, a guess from what the bot last saw."


def look_back(notice: Notice, run_folder: str | None) -> Notice:
    """The notice, with the way to view the run."""
    if not run_folder:
        return notice
    join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    return replace(notice, run_folder=run_folder, command=join(["jevplayer", "view", run_folder]))
