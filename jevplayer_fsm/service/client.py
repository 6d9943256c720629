"""A typed client for players on Redis."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Self, TypeVar
from uuid import uuid4

import msgspec

from jevplayer_fsm.charts.schema import Chart, Charts
from jevplayer_fsm.errors import MatchError
from jevplayer_fsm.player.inbox import checked_message
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.protocols.bus import RemoteError
from jevplayer_fsm.service.bus import RedisBus
from jevplayer_fsm.service.killing import Killing, KillReport
from jevplayer_fsm.service.link import Link, NoAnswer
from jevplayer_fsm.service.roster import Presence, Roster, Sighting, last_sighting
from jevplayer_fsm.service.tickets import LONGEST_SECONDS
from jevplayer_fsm.service.wire import STATES, PassOutcome, command_channel

ORDER_SECONDS = 60.0  # a model may have to read it
SLOW_SECONDS = 600.0
"""For a command that waits on a game or a model."""
QUICK_SECONDS = 5.0
FIRST_KILL_SECONDS = 0.25
"""A kill that is not acknowledged by then is stored, and sent again over new connections."""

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
        self._roster = Roster()
        self.address = self._link.address
        """The URL without its password."""

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._bus.close()
        await self._link.close()

    async def players(self) -> list[Presence]:
        """Those with a live heartbeat, by name. One that has died stays listed for up to 10 s."""
        return await self._roster.beating(self._link)

    async def connected(self) -> dict[str, str]:
        """Names by id. Unlike `players`, it includes the frozen, and those whose beats fail."""
        return await self._roster.connected(self._link)

    async def recent(self) -> dict[str, str]:
        """Names by id, of all that were seen in the last ten minutes and have not signed off."""
        return await self._roster.recent(self._link)

    async def last_sighting(self, uuid: str) -> Sighting | None:
        """When the player last beat or signed off, if that was in the last ten minutes."""
        return await last_sighting(self._link, uuid)

    async def kill_all(self, on_killed: Callable[[str], None] = lambda uuid: None) -> KillReport:
        """Kill every player, and report whom it missed. `on_killed` is told each id at once."""
        return await Killing(self._link, QUICK_SECONDS, on_killed).all(self._roster)

    def player(self, uuid: str) -> "RemotePlayer":
        return RemotePlayer(self._link, self._bus, uuid)

    async def say(self, session_id: str, text: str, *, role: str = "defuser") -> bool:
        """Send a message to whoever has that role. Returns whether anybody was listening."""
        return await self._bus.deliver(session_id, role, checked_message(text))


class RemotePlayer:
    """Has a method for each command. Get one from `Client.player`."""

    def __init__(self, link: Link, bus: RedisBus, uuid: str) -> None:
        self._link = link
        self._bus = bus
        self.uuid = uuid

    async def send(
        self, command: str, body: Mapping[str, Any] | None = None, *, timeout: float | None = None
    ) -> Any:
        """Any command. Returns the decoded reply, or `None` for an empty one."""
        if timeout is None:
            timeout = SLOW_SECONDS if command in _SLOW_COMMANDS else QUICK_SECONDS
        if command == "kill":
            return await self._kill(timeout)
        if command == "resume":
            return await self._resume(body or {}, timeout)
        return await self._call(command, body or {}, timeout)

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
        """Once this returns, the player does nothing more until `resume`.

        If it raises `NoAnswer`, the message says whether the kill is stored for its return.
        """
        await self.send("kill")

    async def resume(self) -> None:
        """If this raises, the player does not resume later."""
        await self.send("resume")

    async def fire(self, event: str) -> None:
        """An event that the player's own charts declare."""
        await self.send("fire", {"event": event})

    async def order(self, text: str) -> str:
        """An owner's order. Returns the reply; `get_status` later has the result."""
        name = common_order(plain(text))
        if name in ("kill", "resume"):  # each has a safer way than a plain request
            await self.send(name)
            return "Killed." if name == "kill" else "Resumed."
        timeout = QUICK_SECONDS if name else ORDER_SECONDS
        return str((await self.send("order", {"text": text}, timeout=timeout))["reply"])

    async def _kill(self, timeout: float) -> Any:
        with suppress(NoAnswer, TimeoutError):
            async with asyncio.timeout(min(timeout, FIRST_KILL_SECONDS)):
                return await self._call("kill", {}, timeout)
        killing = Killing(self._link, timeout)
        report = await killing.one(self.uuid)
        for missed in report.missed:
            raise NoAnswer(f"{missed.reason} {report.outlook}")
        return killing.replies[self.uuid]

    async def _resume(self, body: Mapping[str, Any], timeout: float) -> Any:
        life = min(timeout / 2, LONGEST_SECONDS)
        try:
            offer = await self._call("prepare_resume", {"seconds": life}, timeout)
        except RemoteError as error:
            if error.status_code != 404:
                raise
            return await self._call("resume", body, timeout)  # a player of version 0.1
        expiry = asyncio.get_running_loop().time() + life
        try:
            return await self._call("resume", {**body, "ticket": offer["ticket"]}, timeout)
        except NoAnswer as error:
            if offer["mode"] != "DISABLED":
                raise
            await asyncio.sleep(expiry - asyncio.get_running_loop().time())
            raise NoAnswer(f"{error} {await self._take_back(timeout)}") from None

    async def _take_back(self, timeout: float) -> str:
        """The player may have resumed, with only its reply lost."""
        try:
            await self._kill(timeout)
        except MatchError as error:
            return f"It may have resumed, so a kill was sent after it. {error}"
        return "It is still killed."

    async def _call(self, command: str, body: Mapping[str, Any], timeout: float) -> Any:
        channel = command_channel(self.uuid, command)
        reply = await self._bus.call(channel, dict(body), timeout=timeout)
        try:
            return msgspec.json.decode(reply) if reply else None
        except (ValueError, RecursionError) as error:
            raise MatchError(f"The reply to {command} is not JSON: {error}.") from None

    async def _ask(self, command: str, kind: type[T]) -> T:
        try:
            return msgspec.convert(await self.send(command), kind)
        except msgspec.ValidationError as error:
            raise MatchError(f"The reply to {command} is not understood: {error}.") from None
