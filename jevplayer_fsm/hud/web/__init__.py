"""The web HUD: a dashboard, a stream overlay, a list of players and a run viewer."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from loguru import logger

from jevplayer_fsm.hud.keys import HudKey
from jevplayer_fsm.hud.web.controls import LocalControls
from jevplayer_fsm.hud.web.dashboard import Dashboard, dashboard_routes
from jevplayer_fsm.hud.web.server import new_app, serving
from jevplayer_fsm.player.player import Player

__all__ = ["web_hud"]


@asynccontextmanager
async def web_hud(player: Player, hud_key: HudKey | None = None) -> AsyncIterator[str]:
    """Serve the player's dashboard and overlay, and yield the dashboard's address."""
    settings = player.settings
    controls = LocalControls(player)
    dashboard = Dashboard(controls, settings, hud_key)

    async def find(_: object) -> Dashboard:
        return dashboard

    app = new_app(settings)
    app.add_routes(dashboard_routes("/", find))
    async with serving(app, settings) as address:
        logger.info("Dashboard: {}", address)
        logger.info("Overlay for OBS: {}overlay", address)
        try:
            yield address
        finally:
            controls.leave()
