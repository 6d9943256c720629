"""Every player on one Redis: a list of them, and a dashboard for each."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from aiohttp import web
from msgspec import Struct
from msgspec.structs import replace

from jevplayer_fsm.charts.schema import Charts
from jevplayer_fsm.errors import EventRefused, MatchError
from jevplayer_fsm.hud.web.dashboard import Dashboard, dashboard_routes, hud_settings
from jevplayer_fsm.hud.web.feed import Part, stream
from jevplayer_fsm.hud.web.server import new_app, page, serving
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.bus import RemoteError
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.service.client import Client
from jevplayer_fsm.settings import Settings

LIST_SECONDS = 1.0
"""How often the list is read, and how long a player has to answer for it."""
DASHBOARDS_KEPT = 256


class RemoteControls:
    def __init__(self, client: Client, uuid: str) -> None:
        self._client = client
        self._player = client.player(uuid)

    async def status(self) -> Status:
        return await self._player.get_status()

    async def picture(self) -> bytes | None:
        try:
            return await self._player.get_picture()
        except RemoteError:  # a game that cannot draw is still there to watch and to kill
            return None

    async def show(self, sight: Sight, since: int) -> object:
        return (await self._player.send("get_sight", {"sight": sight, "since": since}))["sight"]

    async def charts(self) -> Charts:
        return await self._player.get_charts()

    async def kill(self) -> None:
        await self._player.kill()

    async def resume(self) -> None:
        await self._player.resume()

    async def advise(self, text: str) -> None:
        status = await self.status()
        session, role = status.session_id, status.role
        if not (session and role and await self._client.say(session, text, role=role)):
            raise EventRefused("No match is being played, so nobody would read it.")

    async def order(self, text: str) -> str:
        return await self._player.order(text)


class _Listing(Struct):
    uuid: str
    name: str
    status: Status | None
    """`None` if the player does not answer."""


class _Fleet:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._parts = {
            "hud": Part(self._hud, settings),
            "players": Part(self._listings, settings, LIST_SECONDS),
        }
        self._dashboard = lru_cache(DASHBOARDS_KEPT)(self._new_dashboard)

    async def feed(self, request: web.Request) -> web.StreamResponse:
        return await stream(request, self._parts, self._settings)

    async def find(self, request: web.Request) -> Dashboard:
        return self._dashboard(request.match_info["uuid"])

    async def kill_all(self, _: web.Request) -> web.Response:
        if problem := (await self._client.kill_all()).problem(self._client.address):
            raise MatchError(problem)
        return web.Response(status=web.HTTPNoContent.status_code)

    def _new_dashboard(self, uuid: str) -> Dashboard:
        return Dashboard(RemoteControls(self._client, uuid), self._settings)

    async def _hud(self) -> dict[str, object]:
        return hud_settings(self._settings)

    async def _listings(self) -> list[_Listing]:
        names = await self._client.connected()
        in_order = sorted(names, key=lambda uuid: (names[uuid], uuid))
        return await asyncio.gather(*(self._listing(uuid, names[uuid]) for uuid in in_order))

    async def _listing(self, uuid: str, name: str) -> _Listing:
        try:
            async with asyncio.timeout(LIST_SECONDS):
                status = await self._client.player(uuid).get_status()
        except (TimeoutError, MatchError):
            return _Listing(uuid, name, None)
        return _Listing(uuid, name, replace(status, view=(), legend={}, news=()))


@asynccontextmanager
async def fleet_hud(redis_url: str, settings: Settings) -> AsyncIterator[str]:
    """Serve the list, and yield its address. While Redis is away, the pages say so."""
    async with Client(redis_url) as client:
        fleet = _Fleet(client, settings)
        app = new_app(settings)
        app.middlewares.append(web.normalize_path_middleware())  # adds a dashboard's last slash
        app.router.add_get("/", page("players"))
        app.router.add_get("/feed", fleet.feed)
        app.router.add_post("/kill", fleet.kill_all)
        app.add_routes(dashboard_routes("/players/{uuid}/", fleet.find))
        async with serving(app, settings) as address:
            yield address
