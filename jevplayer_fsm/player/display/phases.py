"""Where the player stands, from the states of its charts."""

from msgspec.structs import replace

from jevplayer_fsm.player.display.endings import ending, probable_cause
from jevplayer_fsm.player.status import Notice, Status

_ENDING = ("stopping", "uploading", "cleanup")
_KILLED = Notice("Killed", "No movement and no model calls until you resume.")


def phase_of(status: Status) -> tuple[str, Notice | None]:
    """The phase, and what a viewer must be told before anything else."""
    is_killed, body = status.mode == "DISABLED", status.states.get("body")
    if status.state == "idle" and status.last_run:
        notice = ending(status.last_run)
        held = "The bot is killed, and plays no other game until you resume."
        return "ended", replace(notice, advice=held) if is_killed else notice
    if is_killed:
        return "killed", _KILLED
    if body == "dead":
        return "dead", Notice("Died", probable_cause(status.cause_of_death))
    if status.state == "idle":
        return "idle", Notice("Idle", "Waiting for a match.")
    if status.state == "configuring_experiment":
        return "starting", Notice("Starting", "Opening the game.")
    if status.state in _ENDING:
        return "ending", Notice("Ending", "Writing the record and closing the game.")
    if body == "away":
        return "away", Notice("Disconnected", "The bot is trying to join the game again.")
    return "playing", None
