"""Who is on a Redis, and who was there lately."""

import time
from typing import Any

import msgspec
from msgspec import Struct

from jevplayer_fsm.service.link import Link
from jevplayer_fsm.service.wire import STATES, listening_channel

SEEN_LIFE_SECONDS = 600
"""For this long, a kill names a player that has vanished."""
LEFT = ""
"""In `seen:<uuid>`, in place of the name, once a player has signed off."""


class Presence(Struct, frozen=True, kw_only=True):
    """A player, as its last heartbeat shows it."""

    uuid: str
    name: str
    state: str
    hostname: str | None = None
    pid: int | None = None
    uptime_seconds: float | None = None


class Sighting(Struct, frozen=True):
    at: float
    """In seconds since the epoch."""
    has_left: bool
    """It signed off then, as a player does when it exits in good order."""


async def last_sighting(link: Link, uuid: str) -> Sighting | None:
    """`None` if Redis has not seen the player in the last ten minutes."""
    name, left_ms = await link.attempt(["GET", f"seen:{uuid}"], ["PTTL", f"seen:{uuid}"])
    if not (isinstance(name, bytes) and isinstance(left_ms, int)):
        return None
    return Sighting(time.time() - SEEN_LIFE_SECONDS + left_ms / 1000, _text(name) == LEFT)


class Roster:
    """It remembers whom it has seen, since a Redis that restarts does not."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[str, float]] = {}

    async def beating(self, link: Link) -> list[Presence]:
        """Games, players that have signed off and hashes that are not heartbeats are left out."""
        hashes = await link.attempt(*(["HGETALL", key] for key in await _keys(link, "heartbeat:*")))
        found = [each for each in map(_presence, hashes) if each]
        self._remember({each.uuid: each.name for each in found})
        return sorted(found, key=lambda presence: (presence.name, presence.uuid))

    async def connected(self, link: Link) -> dict[str, str]:
        """Names by id, of those with a heartbeat or a subscription. They may be frozen."""
        names = {each.uuid: each.name for each in await self.beating(link)}
        return names | await self._listening(link)

    async def recent(self, link: Link) -> dict[str, str]:
        """Names by id, of all that were seen in the last ten minutes and have not signed off."""
        beating = {each.uuid: each.name for each in await self.beating(link)}
        keys = await _keys(link, "seen:*")
        values = await link.attempt(*(["GET", key] for key in keys))
        noted = {
            key.removeprefix("seen:"): _text(value)
            for key, value in zip(keys, values, strict=True)
            if isinstance(value, bytes)
        }
        for key in await _keys(link, "tombstone:*"):
            noted.setdefault(key.rpartition(":")[2], LEFT)  # a sighting tells of a later life
        self._seen = {uuid: seen for uuid, seen in self._seen.items() if noted.get(uuid) != LEFT}
        names = {uuid: name for uuid, (name, _) in self._seen.items()}
        names |= {uuid: name for uuid, name in noted.items() if name != LEFT}
        return names | beating | await self._listening(link)

    async def _listening(self, link: Link) -> dict[str, str]:
        [channels] = await link.attempt(
            ["PUBSUB", "CHANNELS", listening_channel(link.database, "*", "*")]
        )
        if not isinstance(channels, list):  # an ACL may refuse
            return {}
        parts = [_text(channel).split(":", 4) for channel in channels]
        return self._remember({uuid: name for *_, uuid, name in parts})

    def _remember(self, names: dict[str, str]) -> dict[str, str]:
        now = time.monotonic()
        self._seen = {
            uuid: seen for uuid, seen in self._seen.items() if now - seen[1] < SEEN_LIFE_SECONDS
        } | {uuid: (name, now) for uuid, name in names.items()}
        return names


async def _keys(link: Link, pattern: str) -> list[str]:
    async with link.reach() as redis:
        return list({_text(key) async for key in redis.scan_iter(pattern, count=1000)})


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")


def _presence(stored: Any) -> Presence | None:
    if not isinstance(stored, dict):
        return None
    try:
        fields = {name.decode(): value.decode() for name, value in stored.items()}
        if fields["ready_state"] != "ready" or "capabilities" not in fields:
            return None
        named = {"name": fields["service_name"], "state": STATES[int(fields["state"])]}
        return msgspec.convert(fields | named, Presence, strict=False)
    except (LookupError, ValueError):
        return None
