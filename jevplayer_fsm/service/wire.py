"""The names, numbers and bodies that both ends of a call agree on."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct, field

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.protocols.bus import RemoteError
from jevplayer_fsm.text import printable

MAX_REQUEST_BYTES = 1024 * 1024
MAX_REQUEST_DEPTH = 32

STATES = (
    "idle",
    "configuring_experiment",
    "waiting_for_turn",
    "performing_forward_pass",
    "pulling_messages",
    "waiting_for_observation",
    "preparing_agent_input",
    "waiting_for_action",
    "performing_action",
    "stopping",
    "reflecting",
    "uploading",
    "cleanup",
)
"""On the wire, a state is its place in this list."""

T = TypeVar("T")


def state_number(state: str) -> int:
    """A state that a user's own chart adds counts as part of a pass."""
    return STATES.index(state if state in STATES else "performing_forward_pass")


def command_channel(player_uuid: str, command: str) -> str:
    return f"player:{player_uuid}:commands:{command}"


def everyone(database: int) -> str:
    """Stands where a player's id would. Unlike keys, channels are shared by all databases."""
    return f"all-{database}" if database else "all"


def listening_channel(database: int, player_uuid: str, name: str) -> str:
    """Nothing is published here. Redis lists its subscribers even while it refuses writes."""
    return f"player:{everyone(database)}:listening:{player_uuid}:{name}"


def message_channel(session_id: str, role: str) -> str:
    return f"session:{session_id}:player:{role}:messages"


class PassOutcome(Struct, frozen=True, omit_defaults=True):
    """The reply to `forward_pass`."""

    success: bool
    state: str
    ended_by: str | None = None
    """`game_over` in a survival match, or the command that cut the pass short."""


class ErrorReply(Struct, kw_only=True):
    """GPTNT's manager handles no `type` but this default in every phase."""

    is_error: bool = field(name="__exception__")
    type: str = "HTTPStatusError"
    message: str = ""
    status_code: int = 500
    response_text: str = ""
    request_url: str | None = "http://service/rpc"
    headers: dict[str, str] | None = None


def error_reply(message: str, status_code: int, reason: str | None = None) -> ErrorReply:
    return ErrorReply(
        is_error=True,
        message=message,
        status_code=status_code,
        response_text=message,
        headers={"X-Reason": reason} if reason else None,
    )


def raise_if_error(body: memoryview) -> None:
    if bytes(body[:1]) != b"{":  # spares a scan of a game's frames
        return
    try:
        reply = msgspec.json.decode(body, type=ErrorReply)
    except (ValueError, RecursionError):
        return
    if reply.is_error:
        headers = {name.lower(): value for name, value in (reply.headers or {}).items()}
        raise RemoteError(
            printable(reply.message or reply.type, 2000),
            status_code=reply.status_code,
            reason=headers.get("x-reason"),
        )


def read_request(body: bytes | memoryview) -> dict[str, Any]:
    """An empty body counts as `{}`. Raises `InputError`."""
    if len(body) > MAX_REQUEST_BYTES:
        raise InputError(f"The request has {len(body)} bytes; the limit is {MAX_REQUEST_BYTES}.")
    too_deep = InputError(f"The request is nested more than {MAX_REQUEST_DEPTH} deep.")
    try:
        request = msgspec.json.decode(body or b"{}", type=dict[str, Any])
    except ValueError as error:
        raise InputError(f"The request is not a JSON object: {error}.") from None
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [request]
    for _ in range(MAX_REQUEST_DEPTH):
        members = (each.values() if isinstance(each, dict) else each for each in level)
        level = [value for values in members for value in values if isinstance(value, dict | list)]
        if not level:
            return request
    raise too_deep


def fit(request: object, kind: type[T]) -> T:
    """Keys that `kind` does not have are ignored, as GPTNT's newer versions may send more."""
    try:
        return msgspec.convert(request, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"Bad request: {printable(str(error))}.") from None
