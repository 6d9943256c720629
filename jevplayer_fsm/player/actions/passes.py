"""Beginning a match, and the steps of a forward pass."""

import msgspec
from loguru import logger

from jevplayer_fsm.charts.effects import HELD, Cause, Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.player.actions.registry import action, ending_in, mishap, work
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.facts import CONTROLS, FAULTS, MATCH, SEATS, VERDICTS
from jevplayer_fsm.player.guards import FAILED_PASSES
from jevplayer_fsm.player.match import VERSION
from jevplayer_fsm.player.work import Job, failure

_FAILS = mishap("pass_failed")
_CONFIGURED = Cause("configured")


@action(
    Effect(resets=SEATS, sets=("match", "recording", "live")),
    works_on=("configure_for_experiment",),
)
def begin_run(player: Engine, event: Event) -> None:
    """Take the match that came with the event. Its first line holds all that a replay needs."""
    player.current = player.recording = match = event.payload
    player.meter = match.meter
    player.news.clear()
    match.note(
        "engine_started",
        {
            "version": VERSION,
            "role": match.assignment.role,
            "world": match.assignment.world,
            "provider": match.assignment.provider,
            "instance": match.assignment.instance,
            "spend_cap_usd": match.spend.cap_usd,
            "settings": {  # those that shape the game itself
                "minDecisionIntervalMs": match.settings.min_decision_interval_ms,
                "maxActionAgeMs": match.settings.max_action_age_ms,
                "safeDefaultAction": match.settings.safe_default_action,
            },
            "states": player.machines.states,
            "charts": msgspec.to_builtins(player.machines.charts.by_name),
        },
    )


@action(
    Effect(
        ends=(
            Cause("body_joined", ("survival",), sets=("joined", "ticking"), then=(_CONFIGURED,)),
            Cause("configured", when=MATCH, unless=("survival",)),
            # The settings forbid the world: the player kills itself, and there is no game.
            mishap("configured", "survival", "in_DISABLED"),
            mishap("configuration_failed"),
        )
    )
)
def open_match(player: Engine, event: Event) -> None:
    async def record_then_match() -> None:
        player.match.recorder.open()
        await player.match.open()

    job = ending_in("configured", record_then_match)
    player.work["lifecycle"].start(job, on_failure="configuration_failed")


@action(Effect(when=("match", "is_autonomous"), fires=("forward_pass",)))
def take_turn(player: Engine, event: Event) -> None:
    if player.match.assignment.autonomous:
        player.fire("forward_pass")


@action(
    Effect(
        when=MATCH,
        ends=(
            Cause("observed", when=("ticking",), unless=(HELD, "gone")),
            Cause("observed", unless=("survival",)),
            Cause("game_over", when=("survival",), unless=("ticking",)),
            mishap("game_over"),
            _FAILS,
        ),
    )
)
def observe(player: Engine, event: Event) -> None:
    _start_step(player, player.match.observe)


@action(
    Effect(
        when=("awaits_mail",), ends=(Cause("messages_pulled", unless=(HELD,), takes_time=True),)
    ),
    Effect(when=MATCH, fires=("messages_pulled",)),
)
def pull_messages(player: Engine, event: Event) -> None:
    match = player.match

    async def pull_when_due() -> None:
        await match.mail_due()
        match.hear(match.inbox.pull())

    if match.awaits_mail:
        _start_step(player, ending_in("messages_pulled", pull_when_due))
    else:
        match.hear(match.inbox.pull())
        player.fire("messages_pulled")


@action(work("input_prepared", "pass_failed"))
def prepare_input(player: Engine, event: Event) -> None:
    _start_step(player, ending_in("input_prepared", player.match.prepare))


_DECIDED = (
    Cause("action_chosen", unless=(HELD,)),
    Cause("action_chosen", unless=("survival",)),  # while play is held, it is `do_nothing`
    Cause("answer_dropped", when=("survival", HELD)),
    mishap("answer_dropped", "survival"),
    _FAILS,
)


@action(
    Effect(
        when=MATCH,
        ends=(*(Cause(verdict, then=_DECIDED) for verdict in VERDICTS), *_DECIDED),
        meanwhile=tuple(map(Cause, ("call_wanted", "answer_invalid", *FAULTS))),
    )
)
def decide(player: Engine, event: Event) -> None:
    _start_step(player, player.match.decide)


@action(
    Effect(
        when=MATCH,
        sets=("skill",),
        clears=("reflex", *FAILED_PASSES),
        ends=(
            Cause("action_performed", unless=("survival",), clears=CONTROLS, takes_time=True),
            _FAILS,
        ),
    )
)
def perform(player: Engine, event: Event) -> None:
    try:
        rest = player.match.perform()
    except Exception as error:
        player.dispatch(failure("pass_failed", error))
        return
    if rest:
        _start_step(player, ending_in("action_performed", rest))


@action(Effect(counts=FAILED_PASSES))
def count_failed_pass(player: Engine, event: Event) -> None:
    player.match.failed_passes += 1
    logger.warning("A pass failed: {}", event.details.get("reason"))


@action(works_on=("message", "send_feedback"))
def keep_message(player: Engine, event: Event) -> None:
    player.match.inbox.messages.append(str(event.details["text"]))


@action(works_on=("message", "send_feedback"))
def keep_feedback(player: Engine, event: Event) -> None:
    player.match.inbox.feedback.append(str(event.details["text"]))


def _start_step(player: Engine, step: Job) -> None:
    """A kill that was missed is obeyed before the step begins, and before its result counts."""

    async def job() -> Event:
        await player.catch_up()
        player.end_if_late()
        event = await step()
        await player.catch_up()
        return event

    player.work["lifecycle"].start(job, on_failure="pass_failed")
