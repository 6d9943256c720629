"""What a player does about having been out of touch, whether frozen or cut off from Redis."""

import asyncio
from contextlib import suppress

from loguru import logger

from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.link import Link
from jevplayer_fsm.service.stopwatch import Stopwatch
from jevplayer_fsm.service.stored_kills import StoredKills
from jevplayer_fsm.service.subscription import Subscription

PULSE_SECONDS = 0.1
FREEZE_SECONDS = 0.5
"""A longer gap between pulses may have hidden a kill. No sender gives up as soon as this."""
CATCH_UP_SECONDS = 2.0
"""If Redis has not answered by then, play goes on as in any outage."""


class Contact:
    def __init__(
        self, player: Player, link: Link, subscription: Subscription, stored_kills: StoredKills
    ) -> None:
        self._player = player
        self._link = link
        self._subscription = subscription
        self._stored_kills = stored_kills
        self._since_pulse = Stopwatch()
        self._catching_up: dict[asyncio.Task[None], float] = {}
        """With the length of the freeze that each follows."""

    def start(self) -> None:
        self._pulsing = asyncio.create_task(self._keep_pulsing())
        self._usual, self._player.before_moving = self._player.before_moving, self.caught_up

    async def stop(self) -> None:
        self._player.before_moving = self._usual
        tasks = [self._pulsing, *self._catching_up]
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)

    @property
    def delay(self) -> float:
        """How long a command that is read now may have lain unread."""
        self._notice_freeze()
        return max(self._catching_up.values(), default=0)

    def on_return(self, frozen_for: float = 0) -> None:
        task = asyncio.create_task(self._catch_up(was_frozen=bool(frozen_for)))
        self._catching_up[task] = frozen_for
        task.add_done_callback(self._catching_up.pop)

    async def caught_up(self) -> None:
        """Wait until any kill that was missed is obeyed. Usually it returns without a pause."""
        self._notice_freeze()
        while self._catching_up:
            await asyncio.wait(self._catching_up)
            self._notice_freeze()

    def _notice_freeze(self) -> None:
        if (gap := self._since_pulse.seconds) > FREEZE_SECONDS:
            self._since_pulse.restart()
            self.on_return(gap)

    async def _catch_up(self, *, was_frozen: bool) -> None:
        """A kill may be stored, or wait on the subscription if Redis refused to store it."""
        with suppress(TimeoutError):
            async with asyncio.timeout(CATCH_UP_SECONDS):
                if was_frozen:  # connections seldom outlive a laptop's sleep
                    await self._link.drop_idle_connections()
                reads = self._stored_kills.check(), self._subscription.catch_up()
                await asyncio.gather(*reads, return_exceptions=True)

    async def _keep_pulsing(self) -> None:
        while True:
            await asyncio.sleep(PULSE_SECONDS)
            self._notice_freeze()
            self._since_pulse.restart()
            self._stand_down_if_due()

    def _stand_down_if_due(self) -> None:
        player, limit = self._player, self._player.settings.stand_down_seconds
        is_due = 0 < limit < self._subscription.silent_seconds and not self._catching_up
        if is_due and player.machines.mode != "DISABLED":
            logger.warning(
                "No word from Redis for {:g} s, so the player is killed until `jevplayer resume`.",
                limit,
            )
            player.kill(by="no Redis")
