"""Keeps other sites out. A page from elsewhere can neither read from the HUD nor command it."""

from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from aiohttp import web
from aiohttp.typedefs import Handler, Middleware

_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; "
    "frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
    "Cache-Control": "no-cache",
}


def same_site_only(own_name: str) -> Middleware:
    """`own_name` is the `webHost` setting."""

    @web.middleware
    async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
        host = request.headers.get("Host", "")
        if not _is_our_host(host, own_name):
            raise web.HTTPForbidden(
                text="Open this page by its IP address, as localhost, or by the name in webHost."
            )
        # Browsers name the page behind every POST and WebSocket. Tools such as curl name none.
        if request.headers.get("Origin") not in (None, f"http://{host}", f"https://{host}"):
            raise web.HTTPForbidden(text="Requests from another site are refused.")
        return await handler(request)

    return check


async def add_headers(_: web.Request, response: web.StreamResponse) -> None:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)


def _is_our_host(host: str, own_name: str) -> bool:
    """Another site can point its own name at this machine, but cannot go by an IP address.

    Any port will do, since a container or a tunnel may publish ours under another.
    """
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        if name not in ("localhost", own_name.lower()):
            ip_address(name)
        return bool(name)
    return False
