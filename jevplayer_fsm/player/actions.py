"""The actions that a chart may name. None of them waits: slow work goes to `player.work`."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

import msgspec
from loguru import logger

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import ProviderUnavailable, explain
from jevplayer_fsm.player.match import VERSION, StopRequest
from jevplayer_fsm.player.work import failure

if TYPE_CHECKING:
    from jevplayer_fsm.player.player import Player

PlayerAction = Callable[["Player", Event], None]

ACTIONS: dict[str, PlayerAction] = {}


def action(function: PlayerAction) -> PlayerAction:
    ACTIONS[function.__name__] = function
    return function


def _start(
    player: "Player", step: Callable[[], Awaitable[None]], *, done: str, failed: str
) -> None:
    async def job() -> Event:
        await step()
        return Event(done)

    player.work.start(job, on_failure=failed)


# Beginning a match


@action
def begin_run(player: "Player", event: Event) -> None:
    """Take the match that came with the event. Its first line holds all that a replay needs."""
    player.current = player.recording = match = event.payload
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
            "charts": msgspec.to_builtins(player.machines.charts._asdict()),
        },
    )


@action
def open_match(player: "Player", event: Event) -> None:
    async def record_then_match() -> None:
        player.match.recorder.open()
        await player.match.open()

    _start(player, record_then_match, done="configured", failed="configuration_failed")


# A pass


@action
def take_turn(player: "Player", event: Event) -> None:
    if player.match.assignment.autonomous:
        player.fire("forward_pass")


@action
def observe(player: "Player", event: Event) -> None:
    player.work.start(player.match.observe, on_failure="pass_failed")


@action
def pull_messages(player: "Player", event: Event) -> None:
    player.match.hear(player.match.inbox.pull())
    player.fire("messages_pulled")


@action
def prepare_input(player: "Player", event: Event) -> None:
    _start(player, player.match.prepare, done="input_prepared", failed="pass_failed")


@action
def decide(player: "Player", event: Event) -> None:
    player.work.start(player.match.decide, on_failure="pass_failed")


@action
def perform(player: "Player", event: Event) -> None:
    try:
        rest = player.match.perform()
    except Exception as error:
        player.dispatch(failure("pass_failed", error))
        return
    if rest:
        _start(player, rest, done="action_performed", failed="pass_failed")


@action
def count_failed_pass(player: "Player", event: Event) -> None:
    player.match.failed_passes += 1
    logger.warning("A pass failed: {}", event.details.get("reason"))


@action
def keep_message(player: "Player", event: Event) -> None:
    player.match.inbox.messages.append(str(event.details["text"]))


@action
def keep_feedback(player: "Player", event: Event) -> None:
    player.match.inbox.feedback.append(str(event.details["text"]))


# Ending a match


@action
def reflect(player: "Player", event: Event) -> None:
    message = str(event.details.get("message") or event.details.get("reason", ""))
    match = player.match
    _start(player, lambda: match.reflect(message), done="reflected", failed="reflection_failed")


@action
def request_stop(player: "Player", event: Event) -> None:
    player.stop(StopRequest(reason=str(event.details.get("reason", "game_over"))))


@action
def keep_stop_request(player: "Player", event: Event) -> None:
    """The first request stands: GPTNT's second comes without the final bomb state."""
    player.match.stop_request = player.match.stop_request or event.payload or StopRequest()


@action
def note_crash(player: "Player", event: Event) -> None:
    player.match.crash = player.match.crash or event.payload


@action
def halt_play(player: "Player", event: Event) -> None:
    player.match.halt()


@action
def await_halt(player: "Player", event: Event) -> None:
    _start(player, lambda: _stillness(player), done="halted", failed="halted")


@action
def upload_record(player: "Player", event: Event) -> None:
    match = player.match

    async def write() -> None:
        await _stillness(player)
        if not (match.recorder.is_open or match.crash):  # `stop` came before `open_match` began
            match.recorder.open()
        if match.recorder.is_open:
            footer = match.footer()
            match.note("engine_stopped", {"reason": footer.final_state["ended_by"]})
            await asyncio.to_thread(match.recorder.write_footer, footer)
            await match.export(footer)

    _start(player, write, done="uploaded", failed="upload_failed")


@action
def close_match(player: "Player", event: Event) -> None:
    match = player.match

    async def close() -> None:
        try:
            await _stillness(player)
            player.last_run = {
                "valid": event.name == "uploaded" and not match.is_hard_crash,
                "error": match.crash and match.settings.redact(explain(match.crash)),
                "run_folder": str(match.assignment.folder),
                **match.final_state(),
            }
        finally:
            try:
                await match.close()
            finally:
                player.current = None
                player.fire("match_ended")

    _start(player, close, done="reset", failed="reset")


@action
def close_record(player: "Player", event: Event) -> None:
    player.close_record()


async def _stillness(player: "Player") -> None:
    await player.work.wound_down()
    await player.match.halted()


# The model


@action
def rest_model(player: "Player", event: Event) -> None:
    cooldown, reason = player.match.cooldown, str(event.details["reason"])
    if reason != cooldown.reason:
        logger.warning("{} Falling back until it answers again.", reason)
    player.match.tally.provider_faults[event.name] += 1
    error = event.payload
    cooldown.rest(reason, error.retry_after if isinstance(error, ProviderUnavailable) else 0.0)


@action
def retire_model(player: "Player", event: Event) -> None:
    logger.warning("{} The model is not called again in this match.", event.details["reason"])
    player.match.tally.provider_faults[event.name] += 1
    player.match.cooldown.retire(str(event.details["reason"]))


@action
def note_spend_cap(player: "Player", event: Event) -> None:
    spend = player.match.spend
    player.match.note("SpendCapExceededEvent", {"spend_usd": spend.usd, "cap_usd": spend.cap_usd})


# The body. Apart from `kill`, only a survival match fires the events that lead here.


@action
def release_controls(player: "Player", event: Event) -> None:
    if player.current:
        player.current.release_controls()


@action
def start_reflex(player: "Player", event: Event) -> None:
    _survival(player).body.take_reflex(event.payload)


@action
def count_success(player: "Player", event: Event) -> None:
    _survival(player).body.count_success(str(event.details["action"]))


@action
def count_failure(player: "Player", event: Event) -> None:
    _survival(player).body.count_failure(str(event.details["action"]), str(event.details["reason"]))


@action
def blacklist_action(player: "Player", event: Event) -> None:
    _survival(player).body.loop_breaker.blacklist(str(event.details["action"]))


@action
def note_stall(player: "Player", event: Event) -> None:
    _survival(player).body.progress.add_stall(event.name, str(event.details["action"]))


@action
def note_death(player: "Player", event: Event) -> None:
    _survival(player).body.progress.add_death(str(event.details["cause"]))


@action
def replan(player: "Player", event: Event) -> None:
    _survival(player).world.replan()


def _survival(player: "Player") -> Any:
    return player.match
