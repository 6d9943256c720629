"""Calls and chat over Redis: the player's way to its game, and a client's way to a player."""

import asyncio
import itertools
from uuid import uuid4

from jevplayer_fsm.service.envelope import pack, unpack
from jevplayer_fsm.service.link import Link, NoAnswer, Subscription
from jevplayer_fsm.service.wire import message_channel, raise_if_error


class RedisBus:
    """Replies have a connection of their own, so that no command waits behind a game's frames."""

    def __init__(self, link: Link) -> None:
        self._link = link
        self._prefix = f"reply:{uuid4().hex}:"
        self._numbers = itertools.count()
        self._waiting: dict[str, asyncio.Future[bytes | NoAnswer]] = {}
        self.replies = Subscription(link, f"{self._prefix}*", self._settle)
        self.replies.on_fault = self._give_up

    async def call(self, channel: str, body: object, *, timeout: float) -> memoryview:
        await self.replies.ready()
        reply_to = f"{self._prefix}{next(self._numbers)}"
        request = pack(body, correlation_id=str(uuid4()), reply_to=reply_to)
        waiter = self._waiting[reply_to] = asyncio.get_running_loop().create_future()
        try:
            async with asyncio.timeout(timeout):
                if not await self._link.publish(channel, request):
                    raise NoAnswer(f"Nobody is listening on {channel}.")
                reply = await waiter
        except TimeoutError:
            raise NoAnswer(f"No reply on {channel} within {timeout:g} s.") from None
        finally:
            del self._waiting[reply_to]
        if isinstance(reply, NoAnswer):
            raise reply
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
        await self.replies.close()

    def _settle(self, reply_to: str, outcome: bytes | NoAnswer) -> None:
        waiter = self._waiting.get(reply_to)
        if waiter and not waiter.done():
            waiter.set_result(outcome)

    def _give_up(self, fault: str) -> None:
        """Redis keeps nothing for a listener who is away, so the replies may never come."""
        for reply_to in self._waiting:
            self._settle(reply_to, NoAnswer(fault))
