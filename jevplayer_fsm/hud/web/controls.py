"""A player as a dashboard sees it, whether in this process or behind Redis."""

import time
from typing import Protocol

from loguru import logger

from jevplayer_fsm.charts.schema import Charts
from jevplayer_fsm.errors import EventRefused, explain
from jevplayer_fsm.player.display import describe_exit
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.scenic import Sight


class Controls(Protocol):
    async def status(self) -> Status: ...

    async def picture(self) -> bytes | None: ...

    async def show(self, sight: Sight, since: int) -> object: ...

    async def charts(self) -> Charts | None: ...

    async def kill(self) -> None: ...

    async def resume(self) -> None: ...

    async def advise(self, text: str) -> None: ...

    async def order(self, text: str) -> str: ...


class LocalControls:
    def __init__(self, player: Player) -> None:
        self._player = player
        self._cannot_draw: Match | None = None
        self._left_at: float | None = None

    def leave(self) -> None:
        """The pages are about to lose this player for good."""
        self._left_at = time.time()

    async def status(self) -> Status:
        status = self._player.status()
        if self._left_at and status.state == "idle":
            status.display = describe_exit(status, self._left_at)
        return status

    async def picture(self) -> bytes | None:
        match = self._player.current
        if match is None or match is self._cannot_draw:
            return None
        try:
            return match.picture()
        except Exception as error:
            logger.warning("The game cannot draw its picture: {}", explain(error))
            self._cannot_draw = match
            return None

    async def show(self, sight: Sight, since: int) -> object:
        return self._player.current.show(sight, since) if self._player.current else None

    async def charts(self) -> Charts:
        return self._player.machines.charts.main

    async def kill(self) -> None:
        self._player.kill(by="web")

    async def resume(self) -> None:
        self._player.resume(by="web")

    async def advise(self, text: str) -> None:
        if not self._player.machines.expects("message"):
            raise EventRefused("No match is being played, so nobody would read it.")
        self._player.advise(text)

    async def order(self, text: str) -> str:
        return await self._player.order(text, by="web")
