"""One model endpoint over HTTP: a pooled client, one deadline a call, and faults by kind."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Iterator
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.errors import ProviderError, ProviderRefused, ProviderUnavailable
from jevplayer_fsm.settings import Secret, Settings
from jevplayer_fsm.spend import Bill, Spend
from jevplayer_fsm.text import printable

MAX_REPLY_BYTES = 4 * 1024 * 1024
LONGEST_RETRY_AFTER = 3600.0
BUSY_WAIT_SECONDS = 1.0
"""After a 429 or 529 that does not say how long to wait."""

Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
T = TypeVar("T")


class NotServed(ProviderUnavailable):
    """The request was turned away or never arrived, so it costs nothing."""

    def __init__(self, message: str, *, retry_after: float = 0.0, body: bytes = b"") -> None:
        super().__init__(message, retry_after=retry_after)
        self.body = body


@contextlib.contextmanager
def billing(spend: Spend, at_most_usd: float) -> Iterator[Bill]:
    """Reserve for one call. One that is turned away costs nothing.

    Enter an estimate before posting: a call that times out or is cancelled may be charged.
    """
    with spend.reserve(at_most_usd) as bill:
        try:
            yield bill
        except (NotServed, ProviderRefused):
            bill.usd = bill.input_tokens = bill.output_tokens = 0
            raise


def read_reply(body: bytes, kind: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ProviderUnavailable(f"The reply is no {what}: {error}.") from None


class Endpoint:
    def __init__(self, url: str, key: Secret, *, timeout_ms: int, settings: Settings) -> None:
        self._url = url
        self._host = urlsplit(url).netloc
        self._key = key
        self._timeout_ms = timeout_ms
        self._redact = settings.redact

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key.reveal()}"
        # The key goes to this endpoint alone: no redirects, and no proxy for a local server.
        local = is_loopback(urlsplit(self._url).hostname)
        limits = httpx.Limits(keepalive_expiry=30)
        return httpx.AsyncClient(
            http2=True,
            headers=headers,
            limits=limits,
            timeout=None,
            follow_redirects=False,
            transport=httpx.AsyncHTTPTransport(http2=True, limits=limits) if local else None,
        )

    async def post(self, body: bytes) -> bytes:
        """The body of a 200 reply. Raises `ProviderUnavailable` or `ProviderRefused`."""
        if "_client" not in vars(self):
            await asyncio.to_thread(lambda: self._client)  # loading certificates would hold a tick
        try:
            async with (
                asyncio.timeout(self._timeout_ms / 1000),  # httpx's own are for each read
                self._client.stream("POST", self._url, content=body) as response,
            ):
                reply = await self._read(response)
        except (TimeoutError, httpx.TimeoutException):
            raise ProviderUnavailable(
                f"{self._host} did not answer within {self._timeout_ms} ms."
            ) from None
        except httpx.ConnectError as error:
            raise NotServed(f"Cannot reach {self._host}: {self._quote(error)}.") from None
        except httpx.HTTPError as error:
            raise ProviderUnavailable(
                f"The call to {self._host} broke off: {self._quote(error) or type(error).__name__}."
            ) from None
        if response.status_code != httpx.codes.OK:
            raise self._fault(response, reply)
        return reply

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()

    async def _read(self, response: httpx.Response) -> bytes:
        reply = bytearray()
        async for chunk in response.aiter_bytes():
            reply += chunk
            if len(reply) > MAX_REPLY_BYTES:
                raise ProviderUnavailable(f"{self._host} sent more than {MAX_REPLY_BYTES} bytes.")
        # A server that echoes the key must not get it into a record or a message.
        text = reply.decode(errors="replace")
        with contextlib.suppress(msgspec.DecodeError, RecursionError):  # escapes would hide it
            text = msgspec.json.encode(msgspec.json.decode(text)).decode()
        return self._redact(text).encode()

    def _fault(self, response: httpx.Response, reply: bytes) -> ProviderError:
        status, said = response.status_code, _server_message(reply)
        # A 403 that is not JSON comes from a firewall in front, and is about the one request.
        if status == 401 or (status == 403 and said is not None):
            if not self._key:
                return ProviderRefused(f"{self._host} wants an API key, and none is set.")
            return ProviderRefused(f"{self._host} did not accept the API key {self._key!r}.")
        if status == 402:
            return ProviderRefused(f"The account at {self._host} has no credit left.")
        return NotServed(
            f"{self._host} answered {status}" + (f": {self._quote(said)}." if said else "."),
            retry_after=_retry_after(response.headers, busy=status in (429, 529)),
            body=reply,
        )

    def _quote(self, text: object) -> str:
        return printable(self._redact(str(text)), 200).rstrip(". ")


def _server_message(reply: bytes) -> str | None:
    """The words in a JSON error, wherever this kind of server keeps them."""
    try:
        error = msgspec.json.decode(reply)
    except (msgspec.DecodeError, RecursionError):
        return None
    for key in ("detail", "error", "message", "msg", "error_type"):
        if isinstance(error, list) and error:  # a 422 lists what is wrong with the request
            error = error[0]
        if isinstance(error, dict) and key in error:
            error = error[key]
    return error if isinstance(error, str) else ""


def _retry_after(headers: httpx.Headers, *, busy: bool) -> float:
    readings: tuple[Callable[[], float], ...] = (
        lambda: float(headers["retry-after-ms"]) / 1000,
        lambda: float(headers["retry-after"]),
        lambda: parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(),
    )
    for read in readings:
        with contextlib.suppress(KeyError, ValueError, OverflowError):
            if (seconds := read()) >= 0:
                return min(seconds, LONGEST_RETRY_AFTER)
    return BUSY_WAIT_SECONDS if busy else 0.0
