"""The player, as its callers and its owner use it."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import Any
from uuid import uuid4

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import EventRefused, InputError
from jevplayer_fsm.player.actions import ACTIONS
from jevplayer_fsm.player.card import card_for
from jevplayer_fsm.player.engine import Engine
from jevplayer_fsm.player.guards import guards_for
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.match import Match, StopRequest
from jevplayer_fsm.player.orders import obey
from jevplayer_fsm.player.vocabulary import DESCRIPTIONS, player_charts
from jevplayer_fsm.protocols.bus import Bus
from jevplayer_fsm.protocols.world import Card
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.text import unknown

_AT_REST = ("waiting_for_turn", "idle")
_ENDING = ("stopping", "uploading", "cleanup")


class Player(Engine):
    """Lives on one event loop, and plays match after match."""

    def __init__(
        self, settings: Settings, *, uuid: str | None = None, name: str = "jevplayer"
    ) -> None:
        charts = player_charts(settings.statecharts)
        super().__init__(
            settings,
            charts,
            uuid=uuid or str(uuid4()),
            name=name,
            guards=guards_for(charts),
            actions=ACTIONS,
            holding={chart.name: DESCRIPTIONS.holding_states(chart) for chart in charts},
        )
        self.bus: Bus | None = None

    # For a caller

    def request(self, name: str, payload: object = None, /, **details: object) -> None:
        """Fire an event for a caller outside the player, raising `EventRefused` if it is."""
        record, *_ = self.fire(name, payload, **details)
        if not record.taken:
            state, mode = self.machines.state, self.machines.mode
            hint = " Send resume first." if record.guards.get("in_DISABLED") else ""
            raise EventRefused(f"{name} is not allowed in state {state} (mode {mode}).{hint}")

    async def complete(self, name: str, payload: object = None, /, **details: object) -> str:
        """Request a configuration, a pass or a reflection, and wait until the player is at rest.

        Returns the name of the event that ended it, such as `action_performed`, `game_over`, `kill`
        or `stop`. If it failed, raises the error.
        """
        endings: list[Record] = []

        def watch(record: Record) -> None:
            if record.source != record.dest and record.dest in _AT_REST + _ENDING:
                endings.append(record)

        self.machines.listeners.insert(0, watch)  # ahead of the listener that wakes waiters
        try:
            self.request(name, payload, **details)
            await self.until(lambda: any(record.dest in _AT_REST for record in endings))
        finally:
            self.machines.listeners.remove(watch)
        if isinstance(endings[0].event.payload, Exception):
            raise endings[0].event.payload
        return endings[0].event.name

    async def play(
        self, match: Match, *, stop: Callable[[], Awaitable[str]] = asyncio.Future
    ) -> Mapping[str, Any]:
        """Play an autonomous match to its end and return its summary. Raises if it cannot begin.

        `stop` waits for a reason to end it early. It is asked only once the match has begun, since
        an idle player would drop the request.
        """

        async def await_stop() -> None:
            self.stop(StopRequest(reason=await stop()))

        obeying = asyncio.create_task(await_stop())
        try:
            await self.complete("configure_for_experiment", match)
        finally:
            try:
                await self.finished()
            finally:
                obeying.cancel()
        assert self.last_run is not None
        return self.last_run

    # The owner's controls

    def kill(self, by: str) -> None:
        self.fire("kill", by=by)

    def resume(self, by: str) -> None:
        self.fire("resume", by=by)

    def take_over(self, by: str) -> None:
        """Charts with no line for it must not leave the bot to wrestle with the person."""
        self.fire("controls_taken" if self.expects("controls_taken") else "kill", by=by)

    def stop(self, request: StopRequest) -> None:
        self.fire("stop", request, reason=request.reason)

    def advise(self, text: str) -> None:
        """Raises `InputError` for a text over the limit."""
        self.fire("message", text=self.settings.redact(checked_message(text)))

    async def order(self, text: str, by: str) -> str:
        """Returns the reply. Raises `InputError` or `EventRefused` with the reason why not."""
        return await obey(self, text, by)

    def fire_own(self, event: str, by: str) -> None:
        """Fire an event that the user's charts declare. Raises `InputError` or `EventRefused`."""
        own = self.machines.charts.own_events
        if event not in own:
            declared = ", ".join(sorted(own)) or "none under `events`"
            raise InputError(f"{unknown('event', event, own)} The charts declare {declared}.")
        self.request(event, by=by)

    def card(self) -> Card:
        return card_for(self.status())

    def headline(self) -> str:
        return self.status().headline()
