"""Ending a match: the reflection, the halt, the footer and the closing."""

import asyncio
from collections.abc import Awaitable, Callable

from jevplayer_fsm.charts.effects import Cause, Effect
from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import explain
from jevplayer_fsm.player.actions.registry import action, ending_in, work
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.facts import CONTROLS, FAILURES, FAULTS, MATCH, SEATS
from jevplayer_fsm.player.guards import FAILED_PASSES
from jevplayer_fsm.player.match import StopRequest

_ABOUT_THE_MATCH = (
    *("match", "stop_requested", "joined", "gone", *FAILED_PASSES),
    *dict.fromkeys(fact for seat in SEATS for fact in seat),
)


@action(work("reflected", "reflection_failed"))
def reflect(player: Engine, event: Event) -> None:
    message = str(event.details.get("message") or event.details.get("reason", ""))
    match = player.match
    _start(player, lambda: match.reflect(message), done="reflected", failed="reflection_failed")


@action(Effect(fires=("stop",)))
def request_stop(player: Engine, event: Event) -> None:
    request = StopRequest(reason=str(event.details.get("reason", "game_over")))
    player.fire("stop", request, reason=request.reason)


@action(Effect(when=MATCH, sets=("stop_requested",)), works_on=("stop",))
def keep_stop_request(player: Engine, event: Event) -> None:
    """The first request stands: GPTNT's second comes without the final bomb state."""
    player.match.stop_request = player.match.stop_request or event.payload or StopRequest()


@action(works_on=(*FAILURES, *FAULTS))
def note_crash(player: Engine, event: Event) -> None:
    player.match.crash = player.match.crash or event.payload


@action(Effect(clears=("live", "ticking", *CONTROLS), tells=("play_halted",)))
def halt_play(player: Engine, event: Event) -> None:
    player.tell("play_halted")
    player.match.halt()


@action(Effect(ends=(Cause("halted"),)))
def await_halt(player: Engine, event: Event) -> None:
    _start(player, lambda: _stillness(player), done="halted", failed="halted")


@action(work("uploaded", "upload_failed"))
def upload_record(player: Engine, event: Event) -> None:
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


_CLOSED = Cause(
    "match_ended", sets=("match_closed",), clears=_ABOUT_THE_MATCH, then=(Cause("reset"),)
)


@action(Effect(when=MATCH, ends=(_CLOSED,)))
def close_match(player: Engine, event: Event) -> None:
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


@action(Effect(clears=("recording",)))
def close_record(player: Engine, event: Event) -> None:
    player.close_record()


def _start(player: Engine, step: Callable[[], Awaitable[None]], *, done: str, failed: str) -> None:
    player.work["lifecycle"].start(ending_in(done, step), on_failure=failed)


async def _stillness(player: Engine) -> None:
    for machines_work in player.work.values():
        await machines_work.wound_down()
    await player.match.halted()
