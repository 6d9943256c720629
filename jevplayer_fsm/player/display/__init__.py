"""Puts a status into words, once for the dashboard, the overlay, the list, the viewer and the
terminal. They lay the words out, and judge nothing for themselves."""

from msgspec.structs import replace

from jevplayer_fsm.player.display import decision, model, phases
from jevplayer_fsm.player.display.endings import ending, look_back
from jevplayer_fsm.player.status import Display, Notice, Status
from jevplayer_fsm.text import words


def describe(status: Status) -> Display:
    phase, notice = phases.phase_of(status)
    is_killed = status.mode == "DISABLED"
    goal = _goal(status)
    return Display(
        phase=phase,
        badge=status.mode if is_killed or phase == "playing" else phase,
        tone=status.mode if is_killed or phase == "playing" else "idle",
        notice=notice,
        can_resume=is_killed,
        is_still=is_killed or status.state == "idle",
        goal=goal,
        plan=[step for step in status.plan if step != goal],
        order=_order(status),
        choice=decision.choice(status, phase),
        trouble=model.trouble(status),
        latency=model.latency(status),
        cost=model.cost(status),
    )


def describe_exit(last: Status, since: float) -> Display:
    """For a player that is known to have exited. `last` is the last that it said of itself."""
    if last.state == "idle" and last.last_run:
        notice = ending(last.last_run)
        advice = f"JevPlayer has exited, so start it again to play on. {notice.advice}"
        notice = replace(notice, advice=advice.strip(), since=since)
    else:
        notice = Notice("Exited", "JevPlayer has exited, and the bot has stopped.", since=since)
        notice = look_back(notice, last.run_folder)
    return _gone(last, "exited", "idle", notice)


def describe_loss(last: Status, since: float | None, cause: str) -> Display:
    """For a player that cannot be heard, and of which nothing more is known."""
    notice = Notice("Connection lost", f"{cause} The bot may still be playing.", since=since)
    return _gone(last, "lost", "lost", notice)


def _gone(last: Status, phase: str, tone: str, notice: Notice) -> Display:
    return replace(
        describe(last),
        phase=phase,
        badge=phase,
        tone=tone,
        notice=notice,
        can_kill=phase == "lost",  # Redis stores a kill for the player's return
        can_resume=False,
        is_still=phase == "exited",
        choice=decision.choice(last, phase),
    )


def _goal(status: Status) -> str:
    if status.states.get("orders") in ("waiting", "stopped"):
        return "wait for an order"
    return status.goal or words(status.milestone or "")


def _order(status: Status) -> str:
    return f"{status.order.text}: {words(status.order.outcome)}" if status.order else ""
