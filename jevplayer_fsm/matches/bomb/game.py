"""The Defuser's three calls to its game."""

from collections.abc import Mapping
from typing import Any

import msgspec

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.matches.bomb.frames import Frames
from jevplayer_fsm.protocols.bus import Bus, RemoteError

MAX_STATE_BYTES = 256 * 1024

_SECONDS = {"get_bomb_state": 10.0, "get_frames": 60.0, "send_action": 600.0}
_ENDED = {
    f"Cannot send action to the game in {state} state" for state in ("PostGame", "Transitioning")
}


class GameEnded(WorldError):
    """The manager learns of the end a little late, so this is no fault."""


class GameClient:
    def __init__(self, bus: Bus, uuid: str | None) -> None:
        self._bus = bus
        self._uuid = uuid

    async def bomb_state(self) -> dict[str, Any]:
        reply = await self._call("get_bomb_state", {})
        if len(reply) > MAX_STATE_BYTES:
            raise WorldError(f"The bomb state is larger than {MAX_STATE_BYTES // 1024} KiB.")
        try:
            return msgspec.json.decode(reply, type=dict[str, Any])
        except (ValueError, msgspec.DecodeError, RecursionError) as error:
            raise WorldError(f"The bomb state cannot be read: {error}.") from None

    async def frames(self) -> Frames:
        return Frames(await self._call("get_frames", {}))

    async def act(self, action: Mapping[str, object]) -> None:
        await self._call("send_action", action)

    async def _call(self, command: str, body: object) -> memoryview:
        channel = f"game:{self._uuid}:commands:{command}"
        try:
            return await self._bus.call(channel, body, timeout=_SECONDS[command])
        except RemoteError as error:
            if error.reason in _ENDED:
                raise GameEnded(error.reason) from None
            raise
