"""The local coach's round: it listens, answers and rests."""

from jevplayer_fsm.charts.effects import Cause, Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.actions.registry import action, ending_in, mishap
from jevplayer_fsm.player.engine import Engine

_COACHED = ("has_coach",)


@action(Effect(when=_COACHED, ends=(Cause("reports_ready", takes_time=True),)), machine="coach")
def await_reports(player: Engine, event: Event) -> None:
    if coach := player.match.coach:
        job = ending_in("reports_ready", coach.await_reports)
        player.work["coach"].start(job, on_failure="reports_ready")


@action(
    Effect(when=_COACHED, ends=(Cause("coach_answered"), mishap("coach_failed"))), machine="coach"
)
def ask_coach(player: Engine, event: Event) -> None:
    if coach := player.match.coach:
        player.work["coach"].start(coach.answer, on_failure="coach_failed")


@action(Effect(when=_COACHED, ends=(Cause("coach_rested", takes_time=True),)), machine="coach")
def rest_coach(player: Engine, event: Event) -> None:
    if coach := player.match.coach:
        player.work["coach"].start(ending_in("coach_rested", coach.rest), on_failure="coach_rested")


@action(Effect(may_fire=("message",)), works_on=("coach_answered",))
def pass_on_advice(player: Engine, event: Event) -> None:
    if advice := str(event.details["advice"]):
        player.fire("message", text=advice)
