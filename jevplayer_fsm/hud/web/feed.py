"""Keeps pages up to date over a WebSocket, at the pace of each page.

A message is a JSON object with those parts, such as the status and the picture, that have changed.
The page answers once it has drawn them, and only then is the next message made. So a page that is
slow, hidden or frozen costs the player nothing, and nothing piles up for it.
"""

import asyncio
import math
import time
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress

import msgspec
from aiohttp import WSMsgType, web

from jevplayer_fsm.errors import JevPlayerError
from jevplayer_fsm.settings import Settings

FAREWELL_SECONDS = 1.0
MAX_PAGES = 64
MOVING_SECONDS = 1.0
"""A part that has changed this recently is taken to be in motion."""

_encode = msgspec.json.Encoder(enc_hook=str).encode


class Part:
    """Something to show. However many pages watch, it is read at most once in each interval."""

    def __init__(
        self,
        read: Callable[[], Awaitable[object]],
        settings: Settings,
        seconds: float = 0,
        *,
        haste: float = 1,
    ) -> None:
        """`seconds` lengthens the HUD's own interval, and `haste` divides it while in motion."""
        self._read = read
        self._redact = settings.redact
        self._interval = max(seconds, settings.hud_refresh_rate_ms / 1000)
        self._haste = haste
        self._reading = asyncio.Lock()
        self._read_at = self._changed_at = -math.inf
        self._json = b"null"

    @property
    def interval(self) -> float:
        is_moving = time.monotonic() - self._changed_at < MOVING_SECONDS
        return self._interval / self._haste if is_moving else self._interval

    async def json(self, *, fresh: bool = False) -> bytes:
        async with self._reading:
            if fresh or time.monotonic() - self._read_at >= self.interval:
                began = time.monotonic()
                json = self._redact(_encode(await self._read()).decode()).encode()
                if json != self._json:
                    self._json, self._changed_at = json, began
                self._read_at = began
                await asyncio.sleep(0)  # a tick that is due goes before the next part
            return self._json


class _Subscription:
    def __init__(self, socket: web.WebSocketResponse, parts: Mapping[str, Part]) -> None:
        self._socket = socket
        self._parts = parts
        self._sent: dict[str, bytes] = {}

    async def update(self, *, closing: bool = False) -> None:
        message: dict[str, object] = {"error": None, "closed": closing}
        try:
            for name, part in self._parts.items():
                if (json := await part.json(fresh=closing)) != self._sent.get(name):
                    message[name], self._sent[name] = msgspec.Raw(json), json
        except JevPlayerError as error:
            message["error"] = str(error)
        await self._socket.send_frame(_encode(message), WSMsgType.TEXT)

    async def close(self) -> None:
        """Tell the page how things ended, so that it does not take this for a fault."""
        with suppress(TimeoutError, ConnectionError):
            async with asyncio.timeout(FAREWELL_SECONDS):
                await self.update(closing=True)
                await self._socket.close(drain=False)


_SUBSCRIPTIONS = web.AppKey("subscriptions", set[_Subscription])


def install(app: web.Application) -> None:
    async def close_all(_: web.Application) -> None:
        await asyncio.gather(*(each.close() for each in app[_SUBSCRIPTIONS]))

    app[_SUBSCRIPTIONS] = set()
    app.on_shutdown.append(close_all)


async def stream(
    request: web.Request, parts: Mapping[str, Part], settings: Settings
) -> web.WebSocketResponse:
    """Serve one page the parts that it names in `?part=`, until it leaves."""
    subscriptions = request.app[_SUBSCRIPTIONS]
    if len(subscriptions) >= MAX_PAGES:
        raise web.HTTPServiceUnavailable(text=f"{MAX_PAGES} pages are open already.")
    wanted = {name: parts[name] for name in parts if name in request.query.getall("part", ())}
    longest_pause = settings.hud_refresh_rate_ms / 1000
    socket = web.WebSocketResponse(compress=False, max_msg_size=64, heartbeat=60)
    await socket.prepare(request)
    subscription = _Subscription(socket, wanted)
    subscriptions.add(subscription)
    try:
        with suppress(ConnectionError):
            async for _ in socket:
                await subscription.update()
                await asyncio.sleep(min([longest_pause, *(it.interval for it in wanted.values())]))
    finally:
        subscriptions.discard(subscription)
    return socket
