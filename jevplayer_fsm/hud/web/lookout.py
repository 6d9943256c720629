"""Remembers the players on a Redis, so that one that is gone can say how it went, and when."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass

from msgspec.structs import replace

from jevplayer_fsm.errors import MatchError
from jevplayer_fsm.player.display import describe, describe_exit, describe_loss
from jevplayer_fsm.player.status import Display, Status
from jevplayer_fsm.service.client import Client

GONE_KEPT = 48


@dataclass
class _Known:
    status: Status
    """The last that it gave."""
    heard_at: float | None = None
    absence: Display | None = None
    """For as long as it does not answer."""

    @property
    def has_exited(self) -> bool:
        return bool(self.absence and self.absence.phase == "exited")


class Lookout:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._known: dict[str, _Known] = {}

    def is_gone(self, uuid: str) -> bool:
        return uuid in self._known and self._known[uuid].absence is not None

    async def everyone(self, patience: float) -> list[Status]:
        """By name. Raises `NoAnswer` if Redis is away."""
        present = await self._client.connected()
        for uuid, name in (await self._client.recent() | present).items():
            self._known.setdefault(uuid, _stranger(uuid)).status.name = name
        self._forget_the_oldest(present)
        statuses = await asyncio.gather(
            *(
                self._unanswered(uuid, known)
                if uuid not in present and known.absence
                else self.status(uuid, patience)
                for uuid, known in self._known.items()
            )
        )
        return sorted(statuses, key=lambda status: (status.name, status.uuid))

    async def status(self, uuid: str, patience: float) -> Status:
        """If the player does not answer, its last status, with a display that says so."""
        try:
            async with asyncio.timeout(patience):
                status = await self._client.player(uuid).get_status()
        except (TimeoutError, MatchError):
            return await self._unanswered(uuid, self._known.get(uuid) or _stranger(uuid))
        status.display = status.display or describe(status)  # version 0.1 sends none
        self._known[uuid] = _Known(status, time.time())
        return status

    async def _unanswered(self, uuid: str, known: _Known) -> Status:
        cause, sighting = f"Redis at {self._client.address} does not answer.", None
        with suppress(TimeoutError, MatchError):
            async with asyncio.timeout(1):
                sighting = await self._client.last_sighting(uuid)
            cause = "The player does not answer."
        if sighting:
            self._known.setdefault(uuid, known)
        if sighting and sighting.has_left:
            if not known.has_exited:
                known.absence = describe_exit(known.status, sighting.at)
        elif sighting or not known.has_exited:  # a sighting is forgotten, but an exit stands
            known.heard_at = known.heard_at or (sighting.at if sighting else None)
            known.absence = describe_loss(known.status, known.heard_at, cause)
        return replace(known.status, display=known.absence)

    def _forget_the_oldest(self, present: dict[str, str]) -> None:
        gone = [uuid for uuid in self._known if self.is_gone(uuid) and uuid not in present]
        gone.sort(key=lambda uuid: self._known[uuid].heard_at or 0)
        for uuid in gone[:-GONE_KEPT]:
            del self._known[uuid]


def _stranger(uuid: str) -> _Known:
    return _Known(Status(uuid=uuid, name="", state="", mode=""))
