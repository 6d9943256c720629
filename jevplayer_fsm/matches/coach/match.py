"""The coach in the Expert's seat of a survival experiment. Its partner is reached over Redis."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.matches.chat import ChatMatch
from jevplayer_fsm.matches.coach.coach import PAUSE_SECONDS, Coach
from jevplayer_fsm.player.match import Assignment
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.protocols.chat import ChatModelFactory, PromptTooLong
from jevplayer_fsm.records.formats import Step


class CoachMatch(ChatMatch):
    """Without a report, a pass calls no model."""

    def __init__(self, player: Port, assignment: Assignment, model: ChatModelFactory) -> None:
        super().__init__(player, assignment, model)
        self.awaits_mail = assignment.autonomous  # nobody else paces the passes
        self._coach = Coach(assignment.world)
        self._step = Step()
        self._pause_ends = 0.0

    async def open(self) -> None:
        _ = self.bus

    async def observe(self) -> Event:
        return Event("observed")

    async def mail_due(self) -> None:
        await asyncio.sleep(max(self._pause_ends - self.now(), self.cooldown.seconds_left))
        await self.player.until(self._has_mail_to_answer)

    def _has_mail_to_answer(self) -> bool:
        has_mail = any(self.unread.messages) or any(self.inbox.messages)
        return has_mail and self.player.expects("call_wanted") and not self.player.is_held

    async def prepare(self) -> None:
        self._step = Step()

    async def decide(self) -> Event:
        step = self._step
        if not self.unread.messages:
            step.chosen_action, step.decided_by = "do_nothing", "only_option"
            return Event("action_chosen", {"action": "do_nothing"})
        ask = partial(self.ask, step=step, max_tokens=self.settings.chat_max_output_tokens)
        reports = [*self.unread.feedback, *self.unread.messages]
        try:
            advice, reply = await self._coach.advise(reports, ask)
        except Exception as error:
            if isinstance(error, PromptTooLong):
                self.unread.pull()
            return self.chosen(step, None)
        finally:
            self._pause_ends = self.now() + PAUSE_SECONDS
        self.unread.pull()
        step.details = {"advice": advice, "raw_output": reply.text}
        return self.chosen(step, "send_message" if advice else "do_nothing", text=advice)

    def perform(self) -> Callable[[], Awaitable[None]]:
        step = self._step

        async def send() -> None:
            self.record(step)
            if step.chosen_action == "send_message":
                await self.tell_partner(step.details["advice"])

        return send

    async def reflect(self, message: str) -> None:
        self.record(Step(is_reflection=True, details={"message": message}))
