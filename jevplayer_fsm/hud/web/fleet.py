"""Every player on one Redis: a list of them, and a dashboard for each."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import lru_cache

from aiohttp import web
from msgspec.structs import replace

from jevplayer_fsm.hud.web.dashboard import Dashboard, dashboard_routes, hud_settings
from jevplayer_fsm.hud.web.feed import Part, stream
from jevplayer_fsm.hud.web.lookout import Lookout
from jevplayer_fsm.hud.web.remote import RemoteControls, in_plain_words
from jevplayer_fsm.hud.web.server import new_app, page, serving
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.service.client import Client
from jevplayer_fsm.service.link import NoAnswer
from jevplayer_fsm.settings import Settings

LIST_SECONDS = 1.0
"""How often the list is read, and how long a player has to answer for it."""
DASHBOARDS_KEPT = 256


class _Fleet:
    def __init__(self, client: Client, settings: Settings) -> None:
        self._client = client
        self._settings = settings
        self._lookout = Lookout(client)
        self._parts = {
            "hud": Part(self._hud, settings),
            "players": Part(self._players, settings, LIST_SECONDS),
        }
        self._dashboard = lru_cache(DASHBOARDS_KEPT)(self._new_dashboard)

    async def feed(self, request: web.Request) -> web.StreamResponse:
        return await stream(request, self._parts, self._settings)

    async def find(self, request: web.Request) -> Dashboard:
        return self._dashboard(request.match_info["uuid"])

    async def kill_all(self, _: web.Request) -> web.Response:
        with in_plain_words():
            if problem := (await self._client.kill_all()).problem(self._client.address):
                raise NoAnswer(problem)
        return web.Response(status=web.HTTPNoContent.status_code)

    def _new_dashboard(self, uuid: str) -> Dashboard:
        return Dashboard(RemoteControls(self._client, self._lookout, uuid), self._settings)

    async def _hud(self) -> dict[str, object]:
        return {**hud_settings(self._settings), "redis": self._client.address}

    async def _players(self) -> list[Status]:
        statuses = await self._lookout.everyone(LIST_SECONDS)
        return [replace(it, view=(), legend={}, news=(), menu=(), told={}) for it in statuses]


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
