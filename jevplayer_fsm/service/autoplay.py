"""Games that a served player begins by itself, one after another."""

import asyncio
from collections.abc import Callable
from typing import Any
from uuid import uuid4

from loguru import logger

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.errors import explain
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.player import Player

PAUSE_SECONDS = 2.0
LONGEST_PAUSE_SECONDS = 60.0


class Autoplay:
    """The games share one spend cap, since nobody is there to approve the next."""

    def __init__(
        self, player: Player, world: str, match_for: Callable[[dict[str, Any]], Match]
    ) -> None:
        """Raises `InputError` if no such game can be put together."""
        self._player = player
        self._world = world
        self._match_for = match_for
        self._budget_usd = player.settings.spend_cap_usd
        self._new_match()

    async def run(self) -> None:
        """Play until a caller sends `stop` or `reset`, which leaves the player to the callers."""
        games = asyncio.create_task(self._keep_playing())

        def give_way(record: Record) -> None:
            if record.event.name in ("stop", "reset") and "by" in record.event.details:
                games.cancel()

        self._player.machines.listeners.append(give_way)
        try:
            await games
        finally:
            self._player.machines.listeners.remove(give_way)

    async def _keep_playing(self) -> None:
        machines, pause = self._player.machines, PAUSE_SECONDS
        while True:
            await self._player.until(
                lambda: machines.state == "idle" and machines.mode != "DISABLED"
            )
            match = self._new_match()  # only now, since its clock starts when it is made
            logger.info("Beginning a game of {} in {}", self._world, match.assignment.folder)
            try:
                await self._player.complete("configure_for_experiment", match)
                await self._player.finished()
            except Exception as error:
                logger.warning("The game did not begin. {}", explain(error))
            self._budget_usd = max(self._budget_usd - match.spend.held_usd, 0)
            pause = min(2 * pause, LONGEST_PAUSE_SECONDS) if match.crash else PAUSE_SECONDS
            await asyncio.sleep(pause)

    def _new_match(self) -> Match:
        instance = {
            "session_id": str(uuid4()),
            "world": self._world,
            "autonomous": True,
            "spend_cap_usd": self._budget_usd,
        }
        return self._match_for({"protocol": {"role": "defuser"}, "experiment_instance": instance})
