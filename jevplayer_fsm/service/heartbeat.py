"""The hashes by which a player is found: its heartbeat, and its tombstone."""

import asyncio
import os
import socket
import time
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

import msgspec
from msgspec import Struct

from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.link import Link, NoAnswer, Subscription
from jevplayer_fsm.service.wire import STATES, state_number

BEAT_SECONDS = 3.0
HEARTBEAT_LIFE_SECONDS = 10
TOMBSTONE_LIFE_SECONDS = 120


class Presence(Struct, frozen=True, kw_only=True):
    """A player, as its last heartbeat shows it."""

    uuid: str
    name: str
    state: str
    hostname: str | None = None
    pid: int | None = None
    uptime_seconds: float | None = None


class Heartbeat:
    def __init__(
        self, player: Player, link: Link, commands: Subscription, capabilities: Mapping[str, Any]
    ) -> None:
        self._player = player
        self._link = link
        self._commands = commands
        self._capabilities = msgspec.json.encode(capabilities).decode()
        self._began = time.monotonic()
        self._count = 0
        self._due = asyncio.Event()
        self._in_order = asyncio.Lock()

    def hurry(self) -> None:
        """Send the next beat now."""
        self._due.set()

    async def keep_beating(self) -> None:
        while True:
            self._due.clear()
            timer = asyncio.get_running_loop().call_later(BEAT_SECONDS, self.hurry)
            try:
                if self._commands.is_live:  # a player that cannot hear must not look ready
                    await self.beat()
                await self._due.wait()
            finally:
                timer.cancel()

    async def beat(self, ready_state: str = "ready") -> None:
        async with self._in_order:
            self._count += 1
            await self._write(
                "heartbeat",
                HEARTBEAT_LIFE_SECONDS,
                heartbeat_seq=self._count,
                ready_state=ready_state,
                state=state_number(self._player.machines.state),
                capabilities=self._capabilities,
                pid=os.getpid(),
                hostname=socket.gethostname(),
            )

    async def sign_off(self) -> None:
        """The heartbeat is left to expire: GPTNT's manager fails on a key that goes mid-scan."""
        await self.beat("not_ready")
        await self._write(
            "tombstone",
            TOMBSTONE_LIFE_SECONDS,
            final_ready_state="not_ready",
            reason="graceful_shutdown",
            heartbeats_sent=self._count,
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
        with suppress(NoAnswer):  # the subscription reports an outage
            async with self._link.reach() as redis, redis.pipeline() as batch:
                batch.hset(key, mapping=everything)
                batch.expire(key, life_seconds)
                await batch.execute()


async def present_players(link: Link) -> list[Presence]:
    """Games, players that have signed off and hashes that are not heartbeats are left out."""
    async with link.reach() as redis, redis.pipeline(transaction=False) as batch:
        for key in {key async for key in redis.scan_iter("heartbeat:*", count=1000)}:
            batch.hgetall(key)
        hashes = await batch.execute(raise_on_error=False)
    found = filter(None, (_presence(each) for each in hashes if isinstance(each, dict)))
    return sorted(found, key=lambda presence: (presence.name, presence.uuid))


def _presence(stored: dict[bytes, bytes]) -> Presence | None:
    try:
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        if fields["ready_state"] != "ready" or "capabilities" not in fields:
            return None
        named = {"name": fields["service_name"], "state": STATES[int(fields["state"])]}
        return msgspec.convert(fields | named, Presence, strict=False)
    except (LookupError, ValueError):
        return None
