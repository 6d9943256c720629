"""Puts a player on Redis: its commands, its messages and its heartbeat."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec
from loguru import logger

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches import build
from jevplayer_fsm.matches.coach.reports import reporting
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.bus import RedisBus
from jevplayer_fsm.service.commands import Commands
from jevplayer_fsm.service.envelope import JSON, Envelope, pack, unpack
from jevplayer_fsm.service.experiment import match_for
from jevplayer_fsm.service.heartbeat import Heartbeat
from jevplayer_fsm.service.link import Link, NoAnswer, Subscription
from jevplayer_fsm.service.wire import ErrorReply, command_channel, message_channel
from jevplayer_fsm.text import printable

LAST_REPLIES_SECONDS = 2.0


@asynccontextmanager
async def serving(
    player: Player, url: str, *, runs: Path = Path("runs"), usual_speed: float = 0
) -> AsyncIterator[None]:
    """Answer for the player within the block, whoever begins its matches.

    If Redis is away, the player plays on, and is back on it when it returns. A match that a caller
    configures gets a folder in `runs`, and `usual_speed` unless it names another.
    """
    build.preload(player.settings)
    server = _Server(player, Link(url), runs, usual_speed)
    try:
        await server.open()
        async with reporting(player):
            yield
    finally:
        await server.close()


class _Server:
    def __init__(self, player: Player, link: Link, runs: Path, usual_speed: float) -> None:
        self._player = player
        self._link = link
        self._bus = RedisBus(link)
        self._prefix = command_channel(player.uuid, "")
        self._subscription = Subscription(link, f"{self._prefix}*", self._receive)
        self._subscription.on_connect = self._on_connect
        self._subscription.on_fault = partial(logger.warning, "{} Trying again until it is back.")
        capabilities = build.capabilities(player.settings, player.name)
        self._heartbeat = Heartbeat(player, link, self._subscription, capabilities)
        self._commands = Commands(
            player,
            partial(match_for, player, runs=runs, usual_speed=usual_speed),
            self._subscription,
            self._heartbeat,
        )
        self._beating = asyncio.create_task(self._heartbeat.keep_beating())
        self._answering: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        self._player.bus = self._bus
        self._player.machines.listeners.append(self._on_record)
        self._follow_match()
        with suppress(NoAnswer):
            await self._subscription.ready()

    async def close(self) -> None:
        was_live = self._subscription.is_live
        self._player.machines.listeners.remove(self._on_record)
        self._beating.cancel()
        await self._subscription.close()
        if self._answering:
            await asyncio.wait(self._answering, timeout=LAST_REPLIES_SECONDS)
        for task in self._answering:
            task.cancel()
        await asyncio.wait([self._beating, *self._answering])
        if was_live:
            await self._heartbeat.sign_off()
        self._player.bus = None
        await self._bus.close()
        await self._link.close()

    def _on_connect(self) -> None:
        logger.info("Player {} is listening on {}", self._player.uuid, self._link.address)
        self._heartbeat.hurry()

    def _on_record(self, record: Record) -> None:
        moved = record.source != record.dest
        if moved and record.source in ("idle", "configuring_experiment", "reflecting", "cleanup"):
            self._follow_match()
            self._heartbeat.hurry()  # whoever waits for this change need not wait for a beat

    def _follow_match(self) -> None:
        seat = self._player.current.assignment if self._player.current else None
        self._subscription.tune(message_channel(seat.session_id, seat.role) if seat else None)

    def _receive(self, channel: str, message: bytes) -> None:
        if not channel.startswith(self._prefix):
            self._hear(channel, unpack(message))
            return
        # Tasks begin in the order of their making, so events are fired in the order of arrival.
        task = asyncio.create_task(self._answer(channel[len(self._prefix) :], unpack(message)))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, command: str, request: Envelope) -> None:
        reply = await self._commands.answer(command, request.body)
        if reply_to := request.headers.get("reply_to"):
            message = pack(reply, correlation_id=request.headers.get("correlation_id", ""))
            try:
                await self._link.publish(reply_to, message)
            except NoAnswer as error:
                logger.warning("The reply to {} is lost. {}", printable(command, 100), error)
        elif isinstance(reply, ErrorReply):
            logger.warning("{}: {}", printable(command, 100), reply.message)

    def _hear(self, channel: str, message: Envelope) -> None:
        seat = self._player.current.assignment if self._player.current else None
        if not seat or channel != message_channel(seat.session_id, seat.role):
            return  # it was on its way when the match ended
        text = str(message.body, "utf-8", "replace")
        if message.headers.get("content-type") == JSON:
            with suppress(ValueError):
                text = msgspec.json.decode(text, type=str)
        try:
            self._player.advise(text)
        except InputError as error:
            logger.warning("A message was dropped. {}", error)
