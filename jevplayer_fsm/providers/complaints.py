"""What a model server's error means.

Servers share no codes. A bad key is a 400 at Gemini, and a 403 may be a missing permission, an
empty account or a content filter. So the words are read first, and the status only after them.
tests/providers/chat_servers.py holds each vendor's replies.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import Any

import msgspec
from msgspec import Struct


class Cause(Enum):
    TOO_LONG = auto()
    TOO_MANY_IMAGES = auto()
    FLAGGED = auto()
    BAD_KEY = auto()
    NO_ACCESS = auto()
    NO_CREDIT = auto()
    OTHER = auto()


# The first that matches wins.
_PHRASES = {
    Cause.FLAGGED: r"content_filter|content_policy|invalid_prompt|content filtering"
    r"|prohibited_content|was flagged|flagged_input|requires moderation|violates usage guidelines",
    # Not "exceeded your current quota", which at Gemini is a rate limit.
    Cause.NO_CREDIT: r"insufficient_quota|billing_error|billing_hard_limit|credit balance"
    r"|(insufficient|any|out of|all available) credits|credits are depleted|key limit exceeded"
    r"|specified (workspace )?api usage limits",
    Cause.BAD_KEY: r"authentication_error|invalid_api_key|api_key_invalid|incorrect api key"
    r"|api key (not valid|expired|was reported as leaked)|(invalid|pass a valid) api key",
    Cause.TOO_MANY_IMAGES: r"too many images|too much media|at most \d+ image"
    r"|only supports one image|maximum (number )?of (\d+ )?images",
    Cause.TOO_LONG: r"context[_ ](length|size|window|limit)|maximum (model|prompt) length"
    r"|input token count|(prompt|input)( \(\d+ tokens\))? is too long|max_tokens_exceeded"
    r"|request[_ ]too[_ ]large|input tokens exceed",
    # OpenAI forbids this one field with a 403, and serves a request without it.
    Cause.OTHER: r"logprobs",
    Cause.NO_ACCESS: r"model_not_found|model \S+ (not found|does not exist|is not found)"
    r"|models/\S+ is not found|not_found_error model:|not a valid model id|failed_precondition",
}
_STATUSES = {401: Cause.BAD_KEY, 402: Cause.NO_CREDIT, 403: Cause.NO_ACCESS, 413: Cause.TOO_LONG}

_WRAPPERS = ("detail", "error")
_CODES = ("error_type", "type", "code", "status", "param")
_LONGEST_WORDS = 400
"""What a server says after this may be a copy of the request, which holds other people's text."""


class Complaint(Struct, frozen=True):
    status: int
    """The HTTP status, or the one that an error inside a 200 gives itself."""
    words: str = ""
    """The server's own, for the user."""
    codes: str = ""
    """Whatever it says for programs, in one line."""
    is_json: bool = True

    @property
    def cause(self) -> Cause:
        for cause, phrases in _PHRASES.items():
            if self.mentions(phrases):
                return cause
        if self.status == 403 and not self.is_json:
            return Cause.OTHER  # a firewall in front, and about this one request
        return _STATUSES.get(self.status, Cause.OTHER)

    def mentions(self, pattern: str) -> bool:
        return re.search(pattern, f"{self.codes} {self.words}", re.IGNORECASE) is not None


def read_complaint(status: int, body: bytes) -> Complaint:
    try:
        return _complaint(status, msgspec.json.decode(body))
    except (msgspec.DecodeError, RecursionError):
        text = body[:_LONGEST_WORDS].decode(errors="replace").strip()
        return Complaint(status, "" if text.startswith("<") else text, is_json=False)


class _Choice(Struct):
    error: Any = None
    finish_reason: Any = None


class _Success(Struct):
    error: Any = None
    object: Any = None
    choices: list[_Choice] | None = None


def hidden_complaint(body: bytes) -> Complaint | None:
    """The error inside a 200, if there is one. A server sends its status before the model ends."""
    try:
        reply = msgspec.json.decode(body, type=_Success | list[_Success])
    except (msgspec.DecodeError, RecursionError):
        return None
    for each in reply if isinstance(reply, list) else [reply]:
        if each.error or each.object == "error":
            return read_complaint(200, body)
        for choice in each.choices or ():
            if choice.error:
                return _complaint(200, choice.error)
            if choice.finish_reason in ("error", "abort"):
                return Complaint(200, f"the reply ended with '{choice.finish_reason}'")
    return None


def _complaint(status: int, error: object) -> Complaint:
    words: list[object] = []
    codes: list[object] = []
    for layer in _layers(error):
        words += [layer.get("message"), layer.get("msg")]
        codes += [layer.get(key) for key in _CODES]
    if status == 200:
        status = next((c for c in codes if isinstance(c, int) and 400 <= c < 600), status)
    said = ": ".join(each for each in words if each and isinstance(each, str))
    coded = " ".join(each for each in codes if isinstance(each, str))[:_LONGEST_WORDS]
    return Complaint(status, said[:_LONGEST_WORDS] or coded, coded)


def _layers(error: object) -> Iterator[dict[str, Any]]:
    """Each object of an error, from the outside in."""
    if isinstance(error, str):
        yield {"message": error}
    elif isinstance(error, list) and error:  # Gemini's wrapping, or a 422's list of mistakes
        yield from _layers(error[0])
    elif isinstance(error, dict):
        yield error
        for key in _WRAPPERS:
            yield from _layers(error.get(key))
        if isinstance(metadata := error.get("metadata"), dict):  # OpenRouter's
            yield {"type": metadata.get("error_type")}
            yield {"type": "flagged_input" if "flagged_input" in metadata else None}
            yield from _layers(_unquoted(metadata.get("raw")))  # a copy of the vendor's error


def _unquoted(raw: object) -> object:
    try:
        return msgspec.json.decode(raw) if isinstance(raw, str) else raw
    except msgspec.DecodeError:
        return raw
