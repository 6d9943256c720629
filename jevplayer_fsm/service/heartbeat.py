"""The keys by which a player is found: its heartbeat, its last sighting and its tombstone."""

import asyncio
import os
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from loguru import logger
from redis import ResponseError

from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.link import Command, Link, NoAnswer
from jevplayer_fsm.service.roster import LEFT, SEEN_LIFE_SECONDS
from jevplayer_fsm.service.subscription import Subscription
from jevplayer_fsm.service.wire import state_number

BEAT_SECONDS = 3.0
HEARTBEAT_LIFE_SECONDS = 10
TOMBSTONE_LIFE_SECONDS = 120


class Heartbeat:
    def __init__(
        self, player: Player, link: Link, commands: Subscription, capabilities: Mapping[str, Any]
    ) -> None:
        self._player = player
        self._link = link
        self._commands = commands
        self._capabilities = msgspec.json.encode(capabilities).decode()
        self._began = time.monotonic()
        self._seen_key = f"seen:{player.uuid}"
        self._count = 0
        self._refusal: str | None = None
        self._beating: asyncio.Task[None] | None = None
        self._due = asyncio.Event()
        self._in_order = asyncio.Lock()

    def hurry(self) -> None:
        """Send the next beat now."""
        self._due.set()

    def start(self) -> None:
        self._beating = asyncio.create_task(self._keep_beating())

    async def stop(self) -> None:
        if self._beating:
            self._beating.cancel()
            await asyncio.wait([self._beating])

    async def _keep_beating(self) -> None:
        while True:
            self._due.clear()
            timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self.hurry)
            try:
                await self.beat()
                await self._due.wait()
            finally:
                timer.cancel()

    async def beat(self) -> None:
        with suppress(NoAnswer):  # the subscription reports an outage
            async with self._in_order:
                await self._link.attempt(self._sighting(self._player.name))
                await self._beat()

    async def sign_off(self) -> None:
        """The heartbeat is left to expire: GPTNT's manager fails on a key that goes mid-scan."""
        with suppress(NoAnswer):
            # A full Redis refuses to note that we have left, but still deletes.
            await self._link.attempt(["DEL", self._seen_key], self._sighting(LEFT))
            await self._beat()
            await self._write(
                "tombstone",
                TOMBSTONE_LIFE_SECONDS,
                final_ready_state="not_ready",
                reason="graceful_shutdown",
                heartbeats_sent=self._count,
            )

    def _sighting(self, value: str) -> Command:
        return ["SET", self._seen_key, value, "EX", SEEN_LIFE_SECONDS]

    async def _beat(self) -> None:
        """A player that cannot hear commands does not look ready."""
        self._count += 1
        await self._write(
            "heartbeat",
            HEARTBEAT_LIFE_SECONDS,
            heartbeat_seq=self._count,
            ready_state="ready" if self._commands.is_live else "not_ready",
            state=state_number(self._player.machines.state),
            capabilities=self._capabilities,
            pid=os.getpid(),
            hostname=socket.gethostname(),
        )

    async def _write(self, kind: str, life_seconds: int, **fields: str | int) -> None:
        player = self._player
        key = f"{kind}:{player.name}:{player.uuid}"
        everything: dict[Any, Any] = {
            "uuid": player.uuid,
            "service_name": player.name,
            "event": kind,
            "timestamp": datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            "uptime_seconds": round(time.monotonic() - self._began, 3),
            **fields,
        }
        async with self._link.reach() as redis, redis.pipeline() as batch:
            batch.hset(key, mapping=everything)
            batch.expire(key, life_seconds)
            try:
                await batch.execute()
            except ResponseError as error:
                self._note_refusal(str(error).rpartition("caused error: ")[2].strip("(',)"))
            else:
                self._note_refusal(None)

    def _note_refusal(self, refusal: str | None) -> None:
        if refusal and refusal != self._refusal:
            logger.warning("Redis refuses this player's heartbeat: {} Kill still works.", refusal)
        elif self._refusal and not refusal:
            logger.info("Redis takes this player's heartbeat again.")
        self._refusal = refusal
