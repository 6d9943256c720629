"""What the seats that a chat model fills have in common: the bomb's two, and the coach's."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from time import perf_counter

from jevplayer_fsm.charts.machines import Event
from jevplayer_fsm.errors import MatchError, ProviderUnavailable
from jevplayer_fsm.player.cooldown import provider_fault
from jevplayer_fsm.player.inbox import Inbox, Mail
from jevplayer_fsm.player.match import Assignment, Match
from jevplayer_fsm.player.port import Port
from jevplayer_fsm.protocols.bus import Bus
from jevplayer_fsm.protocols.chat import ChatModelFactory, Message, Reply
from jevplayer_fsm.records.formats import Step

DO_NOTHING = "do_nothing"
SHORT_REST_SECONDS = 3.0
"""A turn costs this much of a bomb's clock, so a shorter cool-down is better waited out."""


class ChatMatch(Match):
    def __init__(self, player: Port, assignment: Assignment, model: ChatModelFactory) -> None:
        super().__init__(player, assignment)
        self.model = model(self.spend)
        self.unread = Inbox()
        """Mail stays here until the model has answered it."""
        self._unrecorded = Inbox()

    @property
    def bus(self) -> Bus:
        if self.player.bus is None:
            raise MatchError("This seat is played over Redis. Start it with `jevplayer serve`.")
        return self.player.bus

    async def close(self) -> None:
        await self.model.close()

    def hear(self, mail: Mail) -> None:
        for inbox in (self.unread, self._unrecorded):
            inbox.feedback += mail.feedback
            inbox.messages += mail.messages

    async def ask(self, messages: Sequence[Message], step: Step, *, max_tokens: int) -> Reply:
        """Call the model, and enter the call in `step`. A fault is fired, then raised."""
        if self.cooldown.seconds_left <= SHORT_REST_SECONDS:
            with suppress(TimeoutError):  # an edited chart may never end the rest
                async with asyncio.timeout(SHORT_REST_SECONDS + 1):
                    await self.player.until(lambda: not self.player.expects("model_rested"))
        if not self.may_call():
            raise ProviderUnavailable(self.cooldown.reason or "The charts allow no call now.")
        asked = perf_counter()
        try:
            reply = await self.model.complete(messages, max_tokens=max_tokens)
        except Exception as error:
            self.player.dispatch(provider_fault(error))
            raise
        self.cooldown.succeed()
        step.latency_ms = round((perf_counter() - asked) * 1000, 2)
        step.input_tokens, step.output_tokens = reply.input_tokens, reply.output_tokens
        step.model = reply.model
        return reply

    def chosen(self, step: Step, pick: str | None, *, text: str | None = None) -> Event:
        """Fire the verdict, and return the event that ends `decide`. `text` is for the partner.

        A seat's fallback is to do nothing. `step` says afterwards which of the two is played.
        """
        self.player.fire("model_chose" if pick else "fallback_chose", action=pick or DO_NOTHING)
        if pick is None or self.player.is_held or self.player.state_of("modes") == "fallback":
            step.chosen_action, step.decided_by = DO_NOTHING, "fallback"
            return Event("action_chosen", {"action": DO_NOTHING})
        step.chosen_action, step.decided_by = pick, "model"
        return Event("action_chosen", {"action": pick} | ({"text": text} if text else {}))

    def record(self, step: Step) -> None:
        mail = self._unrecorded.pull()
        step.messages = mail.feedback + mail.messages
        super().record(step)

    async def tell_partner(self, text: str) -> None:
        partner = "expert" if self.assignment.role == "defuser" else "defuser"
        await self.bus.say(self.assignment.session_id, partner, text)

    def final_state(self) -> dict[str, object]:
        return {**super().final_state(), "output_tokens": self.spend.output_tokens}
