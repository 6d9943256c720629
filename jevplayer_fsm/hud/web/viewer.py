"""The dashboard over a finished run, with a timeline, alone or as an episode of a study."""

import asyncio
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import asynccontextmanager
from functools import lru_cache
from pathlib import Path

import msgspec
from aiohttp import web

from jevplayer_fsm.hud.web.dashboard import drawings
from jevplayer_fsm.hud.web.moments import Story
from jevplayer_fsm.hud.web.server import new_app, page, serving
from jevplayer_fsm.records.reader import Run, read_picture
from jevplayer_fsm.settings import Settings

_REPORT_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
_STORIES_KEPT = 4


@asynccontextmanager
async def run_viewer(run: Run, settings: Settings) -> AsyncIterator[str]:
    """Serve the run, and yield the page's address."""
    story = Story(run)
    app = new_app(settings)
    _add_viewer(app, "/", lambda _: (run, story))
    async with serving(app, settings) as address:
        yield address


@asynccontextmanager
async def study_viewer(
    report: str, folders: Mapping[str, Path], settings: Settings
) -> AsyncIterator[str]:
    """Serve a study's report, which links to the run in each of these folders by its key."""

    @lru_cache(_STORIES_KEPT)
    def opened(key: str) -> tuple[Run, Story]:
        if key not in folders:
            raise web.HTTPNotFound(text="The study has no such episode.")
        run = Run(folders[key])
        return run, Story(run)

    async def front(_: web.Request) -> web.Response:
        headers = {"Content-Security-Policy": _REPORT_POLICY}
        return web.Response(text=report, content_type="text/html", headers=headers)

    app = new_app(settings)
    app.router.add_get("/", front)
    _add_viewer(app, "/episodes/{key}/", lambda request: opened(request.match_info["key"]))
    async with serving(app, settings) as address:
        yield address


def _add_viewer(
    app: web.Application, place: str, find: Callable[[web.Request], tuple[Run, Story]]
) -> None:
    dashboard = page("dashboard", script="viewer")

    async def front(request: web.Request) -> web.StreamResponse:
        find(request)  # a run that cannot be read gives its reason, and not an empty page
        return await dashboard(request)

    async def outline(request: web.Request) -> web.Response:
        run, story = find(request)
        footer = run.footer() if story.flaw is None else None
        return _json(
            run=_identity(run, story),
            ending=footer and {**footer.final_state, "error": footer.crash_reason},
            flaw=story.flaw,
            charts=drawings(story.charts),
            marks=[moment.mark for moment in story.moments],
            labels=[it.mark and [it.status.game_seconds, it.label] for it in story.moments],
            start=next((i for i, each in enumerate(story.moments) if each.status.action), 0),
        )

    async def identity(request: web.Request) -> web.Response:
        return _json(run=_identity(*find(request)))

    async def moment(request: web.Request) -> web.Response:
        run, story = find(request)
        index = int(request.match_info["index"])
        if index >= len(story.moments):
            raise web.HTTPNotFound(text="The run has no such moment.")
        found = story.moments[index]
        picture = await asyncio.to_thread(read_picture, run.folder, found.picture)
        shown = {"status": story.shown(index), "seen_at": found.seen_at, "picture": picture}
        return _json(run=_identity(run, story), **shown)

    app.router.add_get(place, front)
    app.router.add_get(place + "outline", outline)
    app.router.add_get(place + "identity", identity)
    app.router.add_get(place + "moments/{index:[0-9]{1,9}}", moment)


def _identity(run: Run, story: Story) -> str:
    """By this a page that was left open can tell that its address now serves another run."""
    last = story.moments[-1].status
    return f"{run.folder.resolve()} {len(story.moments)} {last.elapsed_seconds}"


def _json(**fields: object) -> web.Response:
    return web.Response(body=msgspec.json.encode(fields), content_type="application/json")
