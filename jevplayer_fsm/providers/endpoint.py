"""One model endpoint over HTTP: a pooled client, one deadline a call, and faults by kind."""

import asyncio
import contextlib
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from functools import cached_property
from typing import Annotated, TypeVar
from urllib.parse import urlsplit

import httpx
import msgspec

from jevplayer_fsm.config import is_loopback
from jevplayer_fsm.errors import ProviderError, ProviderRefused, ProviderUnavailable, network_fault
from jevplayer_fsm.protocols.chat import PromptTooLong
from jevplayer_fsm.providers.complaints import Cause, Complaint, hidden_complaint, read_complaint
from jevplayer_fsm.providers.tls import resuming_context
from jevplayer_fsm.settings import Secret, Settings
from jevplayer_fsm.spend import Bill
from jevplayer_fsm.text import printable

MAX_REPLY_BYTES = 4 * 1024 * 1024
LONGEST_RETRY_AFTER = 3600.0
BUSY_WAIT_SECONDS = 1.0
"""After a 429 or 529 that does not say how long to wait."""
GATEWAY_TIMEOUTS = (408, 504, 524)
"""The model behind the gateway may finish, and charge, all the same."""

Tokens = Annotated[int, msgspec.Meta(ge=0, le=10**12)]
T = TypeVar("T")


class Rejected(ProviderUnavailable):
    """The server has a complaint about this request. Another one may be served."""

    def __init__(self, message: str, complaint: Complaint, *, retry_after: float) -> None:
        super().__init__(message, retry_after=retry_after)
        self.complaint = complaint


def read_reply(body: bytes, kind: type[T], what: str) -> T:
    try:
        return msgspec.json.decode(body, type=kind)
    except (msgspec.DecodeError, RecursionError) as error:
        raise ProviderUnavailable(f"The reply is no {what}: {error}.") from None


class Endpoint:
    def __init__(self, url: str, key: Secret, *, timeout_ms: int, settings: Settings) -> None:
        self.host = urlsplit(url).netloc
        self._url = url
        self._key = key
        self._timeout_ms = timeout_ms
        self._redact = settings.redact

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        headers = {"Content-Type": "application/json"}
        if self._key:
            headers["Authorization"] = f"Bearer {self._key.reveal()}"
        return httpx.AsyncClient(
            http2=True,
            verify=resuming_context(),
            headers=headers,
            limits=httpx.Limits(keepalive_expiry=30),
            timeout=None,
            # The key goes to this endpoint alone: no redirects, and no proxy for a local server.
            follow_redirects=False,
            trust_env=not is_loopback(urlsplit(self._url).hostname),
        )

    async def post(self, body: bytes, bill: Bill, *, most_bytes: int = MAX_REPLY_BYTES) -> bytes:
        """The body of a 200 reply. Raises a `ProviderError`.

        Enter in `bill` first what the call costs if no reply comes. It is waived if the request is
        turned away.
        """
        if "_client" not in vars(self):
            await asyncio.to_thread(lambda: self._client)  # loading certificates would hold a tick
        try:
            async with (
                asyncio.timeout(self._timeout_ms / 1000),  # httpx's own are for each read
                self._client.stream("POST", self._url, content=body) as response,
            ):
                reply = await self._read(response, most_bytes)
        except (TimeoutError, httpx.TimeoutException):
            raise ProviderUnavailable(
                f"{self.host} did not answer within {self._timeout_ms} ms."
            ) from None
        except httpx.ConnectError as error:
            bill.waive()
            cause = network_fault(error) or self._quote(error)
            raise ProviderUnavailable(f"Cannot reach {self.host}: {cause}.") from None
        except httpx.HTTPError as error:
            cause = network_fault(error) or self._quote(error) or type(error).__name__
            raise ProviderUnavailable(f"The call to {self.host} broke off: {cause}.") from None
        if response.status_code == httpx.codes.OK:
            return reply
        if response.status_code not in GATEWAY_TIMEOUTS:
            bill.waive()
        raise self._fault(read_complaint(response.status_code, reply), response.headers)

    def raise_hidden_error(self, reply: bytes) -> None:
        """Raise the error that a 200 may hold. Read the usage first, as such a call is charged."""
        if complaint := hidden_complaint(reply):
            raise self._fault(complaint, httpx.Headers())

    async def close(self) -> None:
        if "_client" in vars(self):
            await self._client.aclose()

    async def _read(self, response: httpx.Response, most_bytes: int) -> bytes:
        reply = bytearray()
        async for chunk in response.aiter_bytes():
            reply += chunk
            if len(reply) > most_bytes:
                raise ProviderUnavailable(f"{self.host} sent more than {most_bytes} bytes.")
        # A server that echoes the key must not get it into a record or a message.
        text = reply.decode(errors="replace")
        with contextlib.suppress(msgspec.DecodeError, RecursionError):  # escapes would hide it
            text = msgspec.json.encode(msgspec.json.decode(text)).decode()
        return self._redact(text).encode()

    def _fault(self, complaint: Complaint, headers: httpx.Headers) -> ProviderError:
        status, host = complaint.status, self.host
        said = f": {self._quote(complaint.words)}." if complaint.words else "."
        match complaint.cause:
            case Cause.BAD_KEY | Cause.NO_ACCESS if not self._key and status in (401, 403):
                return ProviderRefused(f"{host} wants an API key, and none is set{said}")
            case Cause.BAD_KEY:
                key = f" {self._key!r}".rstrip()
                return ProviderRefused(f"{host} did not accept the API key{key}{said}")
            case Cause.NO_ACCESS:
                return ProviderRefused(f"{host} gives no access to this model{said}")
            case Cause.NO_CREDIT:
                return ProviderRefused(f"The account at {host} has no credit left{said}")
            case Cause.TOO_LONG:
                return PromptTooLong(f"The request is too long for {host}{said}")
            case Cause.FLAGGED:
                summary = "flagged this request"
            case _:
                summary = "reported an error" if status == 200 else f"answered {status}"
        wait = _retry_after(headers, busy=status in (429, 529))
        return Rejected(f"{host} {summary}{said}", complaint, retry_after=wait)

    def _quote(self, text: object) -> str:
        words, key = self._redact(str(text)), self._key.reveal()
        if len(key) >= 8:  # a server that masks the key may leave more of it than we do
            words = re.sub(rf"{re.escape(key[:8])}[\w*.-]*", lambda _: repr(self._key), words)
        return printable(words, 300).rstrip(". ")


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
