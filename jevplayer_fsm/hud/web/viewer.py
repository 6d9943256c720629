"""The dashboard over a finished run, with a timeline."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import msgspec
from aiohttp import web

from jevplayer_fsm.hud.web.dashboard import drawings
from jevplayer_fsm.hud.web.moments import Story
from jevplayer_fsm.hud.web.server import new_app, page, serving
from jevplayer_fsm.records.reader import Run, read_picture
from jevplayer_fsm.settings import Settings


@asynccontextmanager
async def run_viewer(run: Run, settings: Settings) -> AsyncIterator[str]:
    """Serve the run, and yield the page's address."""
    story = Story(run)

    async def outline(_: web.Request) -> web.Response:
        footer = story.footer
        return _json(
            charts=drawings(story.charts),
            marks=[moment.mark for moment in story.moments],
            start=next((i for i, each in enumerate(story.moments) if each.status.action), 0),
            ending=footer and {**footer.final_state, "error": footer.crash_reason},
        )

    async def moment(request: web.Request) -> web.Response:
        index = int(request.match_info["index"])
        if index >= len(story.moments):
            raise web.HTTPNotFound(text="The run has no such moment.")
        found = story.moments[index]
        picture = await asyncio.to_thread(read_picture, run.folder, found.picture)
        return _json(status=found.status, seen_at=found.seen_at, picture=picture)

    app = new_app(settings)
    app.router.add_get("/", page("dashboard", script="viewer"))
    app.router.add_get("/outline", outline)
    app.router.add_get("/moments/{index:[0-9]{1,9}}", moment)
    async with serving(app, settings) as address:
        yield address


def _json(**fields: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(fields), content_type="application/json")
