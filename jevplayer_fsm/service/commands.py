"""The commands. Each decodes its request, fires an event and tells the outcome.

None of them looks at the state to decide what is allowed: the charts do that.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from typing import Annotated, Any

from loguru import logger
from msgspec import Meta, Struct

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import EventRefused, InputError, JevPlayerError, MatchError, explain
from jevplayer_fsm.matches.survival.match import SurvivalMatch
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.match import Match, StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.protocols.bus import RemoteError
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.service.heartbeat import Heartbeat
from jevplayer_fsm.service.stored_kills import StoredKills
from jevplayer_fsm.service.subscription import Subscription
from jevplayer_fsm.service.tickets import LONGEST_SECONDS, Tickets
from jevplayer_fsm.service.wire import (
    ErrorReply,
    PassOutcome,
    error_reply,
    fit,
    read_request,
    state_number,
)
from jevplayer_fsm.text import unknown

MAX_QUEUED = 100
BY = "redis"
"""Who gave the order, in the record."""

_INTERRUPTIONS = ("kill", "stop", "reset")


class _Feedback(Struct):
    message: str


class _Reflection(_Feedback):
    message: str = ""


class _Fire(Struct):
    event: str


class _Order(Struct):
    text: str


class _GetSight(Struct):
    sight: Sight
    since: Annotated[int, Meta(ge=0)] = 0


class _Stop(Struct):
    hard_crash: bool = False
    bomb_state: dict[str, Any] | None = None


class _Kill(Struct):
    token: Annotated[str, Meta(max_length=100)]


class _PrepareResume(Struct):
    seconds: float = LONGEST_SECONDS


class _Resume(Struct):
    ticket: str | None = None


class _Queue:
    """Requests for one slow command run one after another, as they do in GPTNT."""

    def __init__(self) -> None:
        self._lock = asyncio.Lock()
        self._length = 0

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        if self._length >= MAX_QUEUED:
            raise EventRefused(f"{MAX_QUEUED} such requests are waiting, which is the limit.")
        self._length += 1
        try:
            async with self._lock:
                yield
        finally:
            self._length -= 1


class Commands:
    def __init__(
        self,
        player: Player,
        match_for: Callable[[dict[str, Any]], Match],
        subscription: Subscription,
        heartbeat: Heartbeat,
        stored_kills: StoredKills,
        tickets: Tickets,
    ) -> None:
        self._player = player
        self._match_for = match_for
        self._subscription = subscription
        self._heartbeat = heartbeat
        self._stored_kills = stored_kills
        self._tickets = tickets
        self._passes, self._reflections = _Queue(), _Queue()
        self._handlers: dict[str, Callable[[memoryview], Awaitable[object]]] = {
            handler.__name__: handler
            for handler in (
                self.configure_for_experiment,
                self.forward_pass,
                self.send_feedback,
                self.reflection,
                self.get_state,
                self.stop,
                self.reset,
                self.kill,
                self.prepare_resume,
                self.resume,
                self.fire,
                self.order,
                self.get_status,
                self.get_picture,
                self.get_sight,
                self.get_charts,
            )
        }

    @property
    def names(self) -> list[str]:
        return list(self._handlers)

    async def answer(self, command: str, body: memoryview) -> object:
        """The reply, which is an `ErrorReply` if anything went wrong."""
        if command not in self._handlers:
            return self._error(unknown("command", command, self._handlers), 404)
        try:
            return await self._handlers[command](body)
        except RemoteError as error:
            return self._error(str(error), error.status_code, error.reason)
        except InputError as error:
            return self._error(str(error), 400)
        except EventRefused as error:
            return self._error(str(error), 500 if command == "configure_for_experiment" else 503)
        except Exception as error:
            if not isinstance(error, JevPlayerError):
                logger.opt(exception=error).debug("{} failed", command)
            return self._error(explain(error), 500)

    async def configure_for_experiment(self, body: memoryview) -> bool:
        request = read_request(body)
        # Where the chart is sure to refuse, that is the error to give, and no match is built.
        expected = self._player.machines.expects("configure_for_experiment")
        match = self._match_for(request) if expected else None
        await self._see_through("configure_for_experiment", match)
        await self._subscription.ready()  # the partner may speak as soon as we have answered
        return True

    async def forward_pass(self, body: memoryview) -> PassOutcome:
        read_request(body)
        async with self._passes.turn():
            in_survival = isinstance(self._player.current, SurvivalMatch)
            ending = await self._player.complete("forward_pass")
        state = self._player.machines.state
        if ending in _INTERRUPTIONS:
            return PassOutcome(False, state, ending)
        # GPTNT's manager hears of the end from its game. Other callers have only this reply.
        return PassOutcome(True, state, ending if in_survival and ending == "game_over" else None)

    async def send_feedback(self, body: memoryview) -> bool:
        self._player.request("send_feedback", text=self._text(body, _Feedback))
        return True

    async def reflection(self, body: memoryview) -> bool:
        message = self._text(body, _Reflection)
        async with self._reflections.turn():
            await self._see_through("reflection", message=message)
        return True

    async def get_state(self, body: memoryview) -> int:
        read_request(body)
        return state_number(self._player.machines.state)

    async def get_status(self, body: memoryview) -> object:
        read_request(body)
        return self._player.status()

    async def get_picture(self, body: memoryview) -> dict[str, bytes | None]:
        read_request(body)
        return {"png": self._player.current.picture() if self._player.current else None}

    async def get_sight(self, body: memoryview) -> dict[str, object]:
        asked, match = fit(read_request(body), _GetSight), self._player.current
        return {"sight": match.show(asked.sight, asked.since) if match else None}

    async def get_charts(self, body: memoryview) -> object:
        read_request(body)
        return self._player.machines.charts.main._asdict()

    async def stop(self, body: memoryview) -> dict[str, str]:
        asked = fit(read_request(body), _Stop)
        request = StopRequest(hard_crash=asked.hard_crash, bomb_state=asked.bomb_state)
        self._player.request("stop", request, reason=request.reason, by=BY)
        reason = f"The player is now in state {self._player.machines.state}."
        await self._heartbeat.beat()
        return {"status": "accepted", "reason": reason}

    async def reset(self, body: memoryview) -> None:
        """Answers once the player can be configured again."""
        read_request(body)
        self._player.request("reset", by=BY)
        await self._player.finished()

    async def kill(self, body: memoryview) -> dict[str, str]:
        """No slip in the body may keep the bot running."""
        self._player.request("kill", by=BY)
        with suppress(InputError):
            self._stored_kills.meet(fit(read_request(body), _Kill).token)
        return self._states()

    async def prepare_resume(self, body: memoryview) -> dict[str, str]:
        ticket = await self._tickets.issue(fit(read_request(body), _PrepareResume).seconds)
        return {**self._states(), "ticket": ticket}

    async def resume(self, body: memoryview) -> dict[str, str]:
        self._tickets.redeem(fit(read_request(body), _Resume).ticket)
        self._player.request("resume", by=BY)
        return self._states()

    async def fire(self, body: memoryview) -> dict[str, str]:
        self._player.fire_own(fit(read_request(body), _Fire).event, by=BY)
        return self._states()

    async def order(self, body: memoryview) -> dict[str, str | None]:
        text = fit(read_request(body), _Order).text
        if common_order(plain(text)) == "resume":
            self._tickets.redeem(None)
        tasks: list[str] = []

        def note_task(record: Record) -> None:
            if record.event.name == "task_ordered" and record.event.details["by"] == BY:
                tasks.append(str(record.event.details["order"]))

        self._player.machines.listeners.append(note_task)
        try:
            reply = await self._player.order(text, BY)
        finally:
            self._player.machines.listeners.remove(note_task)
        return {"reply": reply, "task": tasks[-1] if tasks else None, **self._states()}

    async def _see_through(self, event: str, payload: object = None, **details: object) -> None:
        ending = await self._player.complete(event, payload, **details)
        if ending in _INTERRUPTIONS:
            raise MatchError(f"{event} was cut short by {ending}.")

    def _text(self, body: memoryview, kind: type[_Feedback]) -> str:
        message = fit(read_request(body), kind).message
        return self._player.settings.redact(checked_message(message))

    def _states(self) -> dict[str, str]:
        return {"state": self._player.machines.state, "mode": self._player.machines.mode}

    def _error(self, cause: str, status_code: int, reason: str | None = None) -> ErrorReply:
        state = f"in state {self._player.machines.state}"
        message = cause if state in cause else f"{cause.rstrip('.')}. The player is {state}."
        return error_reply(self._player.settings.redact(message), status_code, reason)
