"""What every page's server has in common: its files, its errors and its port."""

import errno
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.util import find_spec
from ipaddress import ip_address
from pathlib import Path
from string import Template

from aiohttp import web
from aiohttp.typedefs import Handler
from loguru import logger

from jevplayer_fsm.errors import EventRefused, InputError, JevPlayerError, SettingsError
from jevplayer_fsm.hud.web import feed, guard
from jevplayer_fsm.settings import Settings

MAX_REQUEST_BYTES = 2**16
PORTS_TRIED = 20

_STATIC = Path(__file__).with_name("static")
# Fixed here because the system's own table is often wrong about scripts on Windows.
_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml"}


def new_app(settings: Settings) -> web.Application:
    app = web.Application(
        middlewares=[guard.same_site_only(settings.web_host), _explain_errors],
        client_max_size=MAX_REQUEST_BYTES,
    )
    app.on_response_prepare.append(guard.add_headers)
    feed.install(app)
    for path in _STATIC.iterdir():
        if path.suffix in _TYPES:
            app.router.add_get(
                f"/static/{path.name}", _fixed(path.read_bytes(), _TYPES[path.suffix])
            )
    # Found without importing Crafter, which is slow to load.
    if (crafter := find_spec("crafter")) and crafter.origin:
        app.router.add_static("/sprites/crafter", Path(crafter.origin).with_name("assets"))
    return app


def page(name: str, **fields: str) -> Handler:
    """A handler for one of the HTML files. `fields` go in as markup, so only constants will do."""
    template = Template((_STATIC / f"{name}.html").read_text("utf-8"))
    return _fixed(template.substitute(fields).encode(), "text/html")


@asynccontextmanager
async def serving(app: web.Application, settings: Settings) -> AsyncIterator[str]:
    """Yields the address at which a browser on this machine finds the app."""
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=feed.FAREWELL_SECONDS)
    with _listen(settings.web_host, settings.web_port) as listener:
        await runner.setup()
        try:
            await web.SockSite(runner, listener).start()
            yield _address(listener)
        finally:
            await runner.cleanup()


def _fixed(body: bytes, content_type: str) -> Handler:
    async def respond(_: web.Request) -> web.Response:
        return web.Response(body=body, content_type=content_type, charset="utf-8")

    return respond


@web.middleware
async def _explain_errors(request: web.Request, handler: Handler) -> web.StreamResponse:
    try:
        return await handler(request)
    except InputError as error:
        raise web.HTTPBadRequest(text=str(error)) from None
    except EventRefused as error:
        raise web.HTTPConflict(text=str(error)) from None
    except JevPlayerError as error:
        raise web.HTTPBadGateway(text=str(error)) from None


def _listen(host: str, wanted: int) -> socket.socket:
    """Takes the next free port, so that several players can share one settings file."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    ports = range(wanted, min(wanted + PORTS_TRIED, 2**16))
    for port in ports:
        try:
            listener = socket.create_server((host, port), family=family)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                continue
            raise SettingsError(
                f"Cannot serve on {host}, port {port}: {error.strerror}. Check webHost and webPort."
            ) from None
        if port != wanted:
            logger.warning("Port {} is in use, so the web HUD takes {}.", wanted, port)
        if not ip_address(listener.getsockname()[0]).is_loopback:
            logger.warning("The web HUD has no password: whoever can reach {} can use it.", host)
        return listener
    raise SettingsError(f"Ports {ports[0]} to {ports[-1]} are all in use. Set another webPort.")


def _address(listener: socket.socket) -> str:
    host, port, *_ = listener.getsockname()
    if ip_address(host).is_unspecified:
        host = "localhost"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"
