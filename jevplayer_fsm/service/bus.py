"""Calls and chat over Redis: the player's way to its game, and a client's way to a player."""

import asyncio
import itertools
from contextlib import suppress
from uuid import uuid4

from jevplayer_fsm.service.envelope import pack, unpack
from jevplayer_fsm.service.link import Link, NoAnswer
from jevplayer_fsm.service.subscription import Subscription
from jevplayer_fsm.service.wire import message_channel, raise_if_error

TRANSFER_SECONDS = 5.0
"""Allowed for a reply that is on its way. A game's frames are 21 MB."""

_PERHAPS_TOO_LARGE = (
    "Redis is still there, so the reply may be past its client-output-buffer-limit for pubsub, "
    "which is 32 MB by default."
)


class RedisBus:
    """Replies have a connection of their own, so that no command waits behind a game's frames."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._prefix = f"reply:{uuid4().hex}:"
        self._numbers = itertools.count()
        self._waiting: dict[str, asyncio.Future[bytes | NoAnswer]] = {}
        self._replies = Subscription(link, self._prefix, self._settle, patience=TRANSFER_SECONDS)
        self._replies.on_fault = self._give_up

    async def call(self, channel: str, body: object, *, timeout: float) -> memoryview:
        reply_to = f"{self._prefix}{next(self._numbers)}"
        request = pack(body, correlation_id=str(uuid4()), reply_to=reply_to)
        waiter = self._waiting[reply_to] = asyncio.get_running_loop().create_future()
        self._replies.tune(self._waiting)
        try:
            await self._replies.ready()
            async with asyncio.timeout(timeout):
                if not await self._link.publish(channel, request):
                    raise NoAnswer(f"Nobody is listening on {channel}.")
                reply = await waiter
        except TimeoutError:
            raise NoAnswer(f"No reply on {channel} within {timeout:g} s.") from None
        finally:
            del self._waiting[reply_to]
            self._replies.tune(self._waiting)
        if isinstance(reply, NoAnswer):
            raise await self._explained(reply)
        answer = unpack(reply).body
        raise_if_error(answer)
        return answer

    async def say(self, session_id: str, role: str, text: str) -> None:
        await self.deliver(session_id, role, text)

    async def deliver(self, session_id: str, role: str, text: str) -> bool:
        """`say`, and tell whether anybody was listening."""
        message = pack(text, correlation_id=str(uuid4()))
        return bool(await self._link.publish(message_channel(session_id, role), message))

    async def close(self) -> None:
        await self._replies.close()

    async def _explained(self, loss: NoAnswer) -> NoAnswer:
        """Redis hangs up on a listener whose message is too large, and gives no reason."""
        if any(words in str(loss) for words in ("closed by server", "reset by peer")):
            with suppress(NoAnswer):
                await self._link.attempt(["PING"])
                return NoAnswer(f"{loss} {_PERHAPS_TOO_LARGE}")
        return loss

    def _settle(self, reply_to: str, outcome: bytes | NoAnswer) -> None:
        waiter = self._waiting.get(reply_to)
        if waiter and not waiter.done():
            waiter.set_result(outcome)

    def _give_up(self, fault: str) -> None:
        """Redis keeps nothing for a listener who is away, so the replies may never come."""
        for reply_to in self._waiting:
            self._settle(reply_to, NoAnswer(fault))
