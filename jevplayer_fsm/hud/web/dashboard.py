"""One player's dashboard and overlay: what they show, and what their buttons do."""

import asyncio
import socket
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache
from typing import cast

import msgspec
from aiohttp import web

from jevplayer_fsm.charts.export import to_svg
from jevplayer_fsm.charts.schema import Charts
from jevplayer_fsm.errors import EventRefused, InputError
from jevplayer_fsm.hud.keys import HudKey
from jevplayer_fsm.hud.web.controls import Controls
from jevplayer_fsm.hud.web.feed import Part, stream
from jevplayer_fsm.hud.web.server import page
from jevplayer_fsm.matches.survival import advice
from jevplayer_fsm.player.wording import common_order, plain
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.settings import Settings

CHARTS_SECONDS = 10
"""Charts change only if a player is started again under the same ID."""
PICTURE_HASTE = 3
"""By default that is 15 pictures a second: one for each step of Crafter at a watching pace."""


class _Typed(msgspec.Struct):
    text: str


class Dashboard:
    def __init__(
        self, controls: Controls, settings: Settings, hud_key: HudKey | None = None
    ) -> None:
        self._controls = controls
        self._settings = settings
        self._hud_key = hud_key or HudKey(settings.hud_enabled)
        self._parts = {
            "hud": Part(self._hud, settings),
            "status": Part(controls.status, settings),
            "picture": Part(controls.picture, settings, haste=PICTURE_HASTE),
            "charts": Part(self._charts, settings, CHARTS_SECONDS),
        }

    async def feed(self, request: web.Request) -> web.StreamResponse:
        return await stream(request, self._parts, self._settings)

    async def sight(self, request: web.Request) -> web.StreamResponse:
        sight, since = cast(Sight, request.match_info["sight"]), int(request.match_info["since"])
        shown = msgspec.json.encode(await self._controls.show(sight, since))
        return web.Response(body=shown, content_type="application/json")

    async def command(self, request: web.Request) -> web.StreamResponse:
        match request.match_info["command"]:
            case "kill":
                await self._controls.kill()
            case "resume":
                if _has_hung_up(request):
                    raise EventRefused("resume is refused, since its sender has given up.")
                await self._controls.resume()
            case "advice":
                await self._controls.advise(
                    _read_text(await request.read(), "advice", "find water")
                )
            case "order":
                text = _read_text(await request.read(), "order", "go home")
                if _has_hung_up(request) and common_order(plain(text)) not in ("kill", "stop"):
                    raise EventRefused("The order is refused, since its sender has given up.")
                return web.json_response({"reply": await self._controls.order(text)})
            case "toggle":
                self._hud_key.press()
        return web.Response(status=web.HTTPNoContent.status_code)

    async def _hud(self) -> dict[str, object]:
        return {**hud_settings(self._settings), "shown": self._hud_key.shown}

    async def _charts(self) -> dict[str, str]:
        charts = await self._controls.charts()
        return await asyncio.to_thread(drawings, charts) if charts else {}


def dashboard_routes(
    base: str, find: Callable[[web.Request], Awaitable[Dashboard]]
) -> list[web.RouteDef]:
    """`base` ends in a slash, since the pages use addresses that are relative to it."""

    async def feed(request: web.Request) -> web.StreamResponse:
        return await (await find(request)).feed(request)

    async def command(request: web.Request) -> web.StreamResponse:
        return await (await find(request)).command(request)

    async def sight(request: web.Request) -> web.StreamResponse:
        return await (await find(request)).sight(request)

    return [
        web.get(base, page("dashboard", script="live")),
        web.get(base + "overlay", page("overlay")),
        web.get(base + "view", page("view")),
        web.get(base + "feed", feed),
        web.get(base + "{sight:scene|journey}/{since:[0-9]{1,12}}", sight),
        web.post(base + "{command:kill|resume|advice|order|toggle}", command),
    ]


def hud_settings(settings: Settings) -> dict[str, object]:
    return {
        "kill_key": settings.hotkey_kill_switch,
        "toggle_key": settings.hotkey_toggle_hud,
        "refresh_ms": settings.hud_refresh_rate_ms,
        "coordinates": settings.overlay_coordinates,
        "advice": {"limit": advice.MAX_CHARS, "cancel": advice.NEVER_MIND},
        "debug": settings.hud_debug_page,
    }


@lru_cache(maxsize=16)
def drawings(charts: Charts) -> dict[str, str]:
    return {name: to_svg(chart, compact=True) for name, chart in charts._asdict().items()}


def _has_hung_up(request: web.Request) -> bool:
    """A process that was frozen finds requests whose senders were told that they had failed."""
    if request.transport is None or request.transport.is_closing():
        return True
    # The event loop reads the request first, and sees the end of the stream only later.
    try:
        with request.transport.get_extra_info("socket").dup() as peer, suppress(BlockingIOError):
            return not peer.recv(1, socket.MSG_PEEK)
    except OSError:
        return True
    return False


def _read_text(body: bytes, kind: str, example: str) -> str:
    try:
        text = msgspec.json.decode(body, type=_Typed).text.strip()
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise InputError(
            f'The {kind} must be JSON such as {{"text": "{example}"}}: {error}.'
        ) from None
    if not text:
        raise InputError(f"The {kind} is empty.")
    return text
