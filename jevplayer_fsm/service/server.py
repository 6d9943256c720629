"""Puts a player on Redis: its commands, its messages and its heartbeat."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import msgspec
from loguru import logger

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.coach.reports import reporting
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.bus import RedisBus
from jevplayer_fsm.service.commands import Commands
from jevplayer_fsm.service.contact import Contact
from jevplayer_fsm.service.envelope import JSON, Envelope, pack, unpack
from jevplayer_fsm.service.experiment import match_for
from jevplayer_fsm.service.heartbeat import Heartbeat
from jevplayer_fsm.service.link import Link, NoAnswer
from jevplayer_fsm.service.stored_kills import StoredKills
from jevplayer_fsm.service.subscription import Subscription
from jevplayer_fsm.service.tickets import Tickets
from jevplayer_fsm.service.wire import (
    ErrorReply,
    command_channel,
    everyone,
    listening_channel,
    message_channel,
)
from jevplayer_fsm.text import printable

LAST_REPLIES_SECONDS = 2.0
SIGN_OFF_SECONDS = 2.0


@asynccontextmanager
async def serving(
    player: Player,
    url: str,
    *,
    runs: Path = Path("runs"),
    usual_speed: float = 0,
    kill_marker: Path | None = None,
) -> AsyncIterator[None]:
    """Answer for the player within the block, whoever begins its matches.

    If Redis is away, the player plays on, and is back on it when it returns. A match that a caller
    configures gets a folder in `runs`, and `usual_speed` unless it names another. A kill is kept
    through a restart on Redis, and also as the file `kill_marker`.
    """
    build.preload(player.settings)
    server = _Server(
        player,
        Link(url),
        partial(match_for, player, runs=runs, usual_speed=usual_speed),
        kill_marker,
    )
    try:
        await server.open()
        async with reporting(player):
            yield
    finally:
        await server.close()


class _Server:
    def __init__(
        self,
        player: Player,
        link: Link,
        matches: Callable[[dict[str, Any]], Match],
        kill_marker: Path | None,
    ) -> None:
        self._player = player
        self._link = link
        self._bus = RedisBus(link)
        self._prefix = command_channel(player.uuid, "")
        self._kill_all = command_channel(everyone(link.database), "kill")
        self._subscription = Subscription(link, self._prefix, self._receive)
        self._subscription.on_connect = self._on_connect
        self._subscription.on_fault = self._on_fault
        self._is_away = False
        capabilities = build.capabilities(player.settings, player.name)
        self._heartbeat = Heartbeat(player, link, self._subscription, capabilities)
        self._stored_kills = StoredKills(player, link, kill_marker)
        self._contact = Contact(player, link, self._subscription, self._stored_kills)
        self._tickets = Tickets(self._contact)
        self._commands = Commands(
            player, matches, self._subscription, self._heartbeat, self._stored_kills, self._tickets
        )
        self._standing_channels = [
            *(self._prefix + command for command in self._commands.names),
            self._kill_all,
            listening_channel(link.database, player.uuid, player.name),
        ]
        self._answering: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        self._player.bus = self._bus
        self._player.machines.listeners.append(self._on_record)
        self._stored_kills.start()
        self._contact.start()
        self._follow_match()
        with suppress(NoAnswer):
            await self._subscription.ready()
        await self._contact.caught_up()
        self._heartbeat.start()

    async def close(self) -> None:
        self._player.machines.listeners.remove(self._on_record)
        await self._heartbeat.stop()
        await self._subscription.close()
        await self._contact.stop()
        if self._answering:
            await asyncio.wait(self._answering, timeout=LAST_REPLIES_SECONDS)
        for task in self._answering:
            task.cancel()
        await asyncio.gather(*self._answering, return_exceptions=True)
        await self._stored_kills.stop()
        with suppress(NoAnswer, TimeoutError):
            async with asyncio.timeout(SIGN_OFF_SECONDS):
                await self._heartbeat.sign_off()
                await self._stored_kills.check()
        self._player.bus = None
        await self._bus.close()
        await self._link.close()

    def _on_connect(self) -> None:
        logger.info("Player {} is listening on {}", self._player.uuid, self._link.address)
        self._is_away = False
        self._contact.on_return()
        self._heartbeat.hurry()

    def _on_fault(self, fault: str) -> None:
        if not self._is_away:
            logger.warning("{} Trying again until it is back.", fault)
            self._heartbeat.hurry()
        self._is_away = True

    def _on_record(self, record: Record) -> None:
        self._tickets.void_on_kill(record)
        moved = record.source != record.dest
        if moved and record.source in ("idle", "configuring_experiment", "reflecting", "cleanup"):
            self._follow_match()
            self._heartbeat.hurry()  # whoever waits for this change need not wait for a beat

    def _follow_match(self) -> None:
        self._subscription.tune([*self._standing_channels, *filter(None, [self._chat_channel()])])

    def _chat_channel(self) -> str | None:
        assignment = self._player.current and self._player.current.assignment
        return message_channel(assignment.session_id, assignment.role) if assignment else None

    def _receive(self, channel: str, message: bytes) -> None:
        if channel == self._chat_channel():
            self._hear(unpack(message))
        elif channel.startswith(self._prefix) or channel == self._kill_all:
            # Tasks begin in the order of their making, so events are fired in the order of arrival.
            task = asyncio.create_task(self._answer(channel, unpack(message)))
            self._answering.add(task)
            task.add_done_callback(self._answering.discard)

    async def _answer(self, channel: str, request: Envelope) -> None:
        command = channel.partition(":commands:")[2]
        reply = await self._commands.answer(command, request.body)
        if channel == self._kill_all and isinstance(reply, dict):
            reply["uuid"] = self._player.uuid
        if reply_to := request.headers.get("reply_to"):
            message = pack(reply, correlation_id=request.headers.get("correlation_id", ""))
            try:
                await self._link.publish(reply_to, message)
            except NoAnswer as error:
                logger.warning("The reply to {} is lost. {}", printable(command, 100), error)
        elif isinstance(reply, ErrorReply):
            logger.warning("{}: {}", printable(command, 100), reply.message)

    def _hear(self, message: Envelope) -> None:
        text = str(message.body, "utf-8", "replace")
        if message.headers.get("content-type") == JSON:
            with suppress(ValueError):
                text = msgspec.json.decode(text, type=str)
        try:
            self._player.advise(text)
        except InputError as error:
            logger.warning("A message was dropped. {}", error)
