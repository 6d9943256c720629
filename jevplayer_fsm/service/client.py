"""A typed client for players on Redis."""

from collections.abc import Mapping
from typing import Any, Self, TypeVar
from uuid import uuid4

import msgspec

from jevplayer_fsm.charts.schema import Chart, Charts
from jevplayer_fsm.errors import MatchError
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.service.bus import RedisBus
from jevplayer_fsm.service.heartbeat import Presence, present_players
from jevplayer_fsm.service.link import Link
from jevplayer_fsm.service.wire import STATES, PassOutcome, command_channel

SLOW_SECONDS = 600.0
"""For a command that waits on a game or a model."""
QUICK_SECONDS = 5.0

_SLOW_COMMANDS = ("configure_for_experiment", "forward_pass", "reflection", "reset")

T = TypeVar("T")


class Client:
    """Use it with `async with`. It connects at the first call, and again after an outage.

    A call raises `RemoteError` if the player answers with an error, and `NoAnswer` if Redis is
    away, the player is not there or its reply is late. Both are `MatchError`s.
    """

    def __init__(self, url: str) -> None:
        self._link = Link(url)
        self._bus = RedisBus(self._link)
        self.address = self._link.address
        """The URL without its password."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._bus.close()
        await self._link.close()

    async def players(self) -> list[Presence]:
        """Those with a live heartbeat, by name. One that has died stays listed for up to 10 s."""
        return await present_players(self._link)

    def player(self, uuid: str) -> "RemotePlayer":
        return RemotePlayer(self._bus, uuid)

    async def say(self, session_id: str, text: str, *, role: str = "defuser") -> bool:
        """Send a message to whoever has that role. Returns whether anybody was listening."""
        return await self._bus.deliver(session_id, role, checked_message(text))


class RemotePlayer:
    """Has a method for each command. Get one from `Client.player`."""

    def __init__(self, bus: RedisBus, uuid: str) -> None:
        self._bus = bus
        self.uuid = uuid

    async def send(
        self, command: str, body: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> Any:
        """Any command. Returns the decoded reply, or `None` for an empty one."""
        if timeout is None:
            timeout = SLOW_SECONDS if command in _SLOW_COMMANDS else QUICK_SECONDS
        channel = command_channel(self.uuid, command)
        reply = await self._bus.call(channel, dict(body or {}), timeout=timeout)
        try:
            return msgspec.json.decode(reply) if reply else None
        except (ValueError, RecursionError) as error:
            raise MatchError(f"The reply to {command} is not JSON: {error}.") from None

    async def configure_for_experiment(self, request: Mapping[str, Any]) -> None:
        await self.send("configure_for_experiment", request)

    async def begin(self, world: str, *, session_id: str | None = None, **instance: Any) -> str:
        """Configure a survival match, with keys such as `seed`. Returns its session id."""
        session_id = session_id or str(uuid4())
        instance |= {"session_id": session_id, "world": world}
        await self.configure_for_experiment(
            {"protocol": {"role": "defuser"}, "experiment_instance": instance}
        )
        return session_id

    async def forward_pass(self) -> PassOutcome:
        return await self._ask("forward_pass", PassOutcome)

    async def send_feedback(self, message: str) -> None:
        await self.send("send_feedback", {"message": message})

    async def reflection(self, message: str = "") -> None:
        await self.send("reflection", {"message": message})

    async def get_state(self) -> str:
        """The state's name."""
        return STATES[await self._ask("get_state", int)]

    async def get_status(self) -> Status:
        return await self._ask("get_status", Status)

    async def get_picture(self) -> bytes | None:
        """The game as a PNG, if there is one to show."""
        return (await self._ask("get_picture", dict[str, bytes | None])).get("png")

    async def get_charts(self) -> Charts:
        return Charts(**await self._ask("get_charts", dict[str, Chart]))

    async def stop(
        self, *, hard_crash: bool = False, bomb_state: Mapping[str, Any] | None = None
    ) -> None:
        """Returns at once. The record is whole when the state is `idle`."""
        await self.send("stop", {"hard_crash": hard_crash, "bomb_state": bomb_state})

    async def reset(self) -> None:
        await self.send("reset")

    async def kill(self) -> None:
        """Once this returns, the player does nothing more until `resume`."""
        await self.send("kill")

    async def resume(self) -> None:
        await self.send("resume")

    async def fire(self, event: str) -> None:
        """An event that the player's own charts declare."""
        await self.send("fire", {"event": event})

    async def _ask(self, command: str, kind: type[T]) -> T:
        try:
            return msgspec.convert(await self.send(command), kind)
        except msgspec.ValidationError as error:
            raise MatchError(f"The reply to {command} is not understood: {error}.") from None
