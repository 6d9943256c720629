"""What follows when a model fails."""

from loguru import logger

from jevplayer_fsm.charts.effects import Cause, Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.actions.registry import action, ending_in
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.facts import FAILURES, FAULTS, SETBACKS

_GIVING_A_REASON = (*FAULTS, "answer_invalid", *FAILURES, *SETBACKS)


@action(Effect(tells=("rest_ordered",)), works_on=_GIVING_A_REASON)
def rest_model(player: Engine, event: Event) -> None:
    if event.details["reason"] != player.match.cooldown.reason:
        logger.warning("{} Falling back until it answers again.", event.details["reason"])
    _keep_reason(player, event)
    player.tell("rest_ordered", event.payload)


@action(Effect(tells=("retirement_ordered",)), works_on=_GIVING_A_REASON)
def retire_model(player: Engine, event: Event) -> None:
    logger.warning("{} The model is not called again in this match.", event.details["reason"])
    _keep_reason(player, event)
    player.tell("retirement_ordered")


@action(
    Effect(ends=(Cause("model_rested", takes_time=True),)),
    machine="model",
    lasts_a_cooldown=True,
)
def cool_down(player: Engine, event: Event) -> None:
    match = player.match
    match.cooldown.begin(event.payload)
    job = ending_in("model_rested", lambda: match.cooldown.wait(match.until_time))
    player.work["model"].start(job, on_failure="model_rested")


@action()
def note_spend_cap(player: Engine, event: Event) -> None:
    spend = player.match.spend
    player.match.note("SpendCapExceededEvent", {"spend_usd": spend.usd, "cap_usd": spend.cap_usd})


def _keep_reason(player: Engine, event: Event) -> None:
    player.match.tally.provider_faults[event.name] += 1
    player.match.cooldown.reason = str(event.details["reason"])
