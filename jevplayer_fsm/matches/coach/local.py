"""The coach beside the bot, on the same player. `coach.yaml` says when it is asked."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial

from loguru import logger

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import explain
from jevplayer_fsm.matches.coach.coach import PAUSE_SECONDS, Coach
from jevplayer_fsm.matches.coach.reports import Reporter, reading
from jevplayer_fsm.player.cooldown import Cooldown
from jevplayer_fsm.player.match import Match
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.chat import ChatModel, ChatModelFactory


class LocalCoach:
    """Has a cool-down of its own: its faults must not take the controls from the bot's model."""

    def __init__(self, match: Match, model: ChatModel, reporter: Reporter) -> None:
        self._match = match
        self._ask = partial(model.complete, max_tokens=match.settings.chat_max_output_tokens)
        self._coach = Coach(match.assignment.world)
        self._reporter = reporter
        self._cooldown = Cooldown(time.monotonic)

    async def await_reports(self) -> None:
        await self._reporter.wait()

    async def answer(self) -> Event:
        await self._match.player.catch_up()
        await asyncio.sleep(0)  # a kill that was just obeyed cancels this work here
        reports = [report.text for report in self._reporter.take()]
        try:
            advice, reply = await self._coach.advise(reports, self._ask)
        except Exception as error:
            return self._failure(error)
        self._cooldown.succeed()
        tokens = {"input_tokens": reply.input_tokens, "output_tokens": reply.output_tokens}
        advice = self._match.settings.redact(advice)
        return Event("coach_answered", {"reports": reports, "advice": advice, **tokens})

    async def rest(self) -> None:
        await asyncio.sleep(max(PAUSE_SECONDS, self._cooldown.seconds_left))

    def _failure(self, error: Exception) -> Event:
        reason = explain(error)
        if reason != self._cooldown.reason:
            logger.warning("{} The bot plays on without advice.", reason)
        self._cooldown.reason = reason
        self._cooldown.begin(error)
        return Event("coach_failed", {"reason": reason}, error)


@asynccontextmanager
async def coaching(player: Player, match: Match, model: ChatModelFactory) -> AsyncIterator[None]:
    """Coach a match that is played inside this block. The calls count against its spend cap."""
    chat, reporter = model(match.spend), Reporter(player)
    match.coach = LocalCoach(match, chat, reporter)
    try:
        with reading(player, reporter.read):
            yield
    finally:
        await chat.close()
