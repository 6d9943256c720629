"""A player behind Redis, as its dashboard sees it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jevplayer_fsm.charts.schema import Charts
from jevplayer_fsm.errors import EventRefused, MatchError
from jevplayer_fsm.hud.web.lookout import Lookout
from jevplayer_fsm.player.status import Status
from jevplayer_fsm.protocols.scenic import Sight
from jevplayer_fsm.service.client import Client
from jevplayer_fsm.service.link import NoAnswer

STATUS_SECONDS = 2.5
"""Well short of the silence after which a page gives up on this server."""

_SILENCE = re.compile(r"(Nobody is listening|No reply) on player:\S+( within \S+ s)?\.")


class RemoteControls:
    def __init__(self, client: Client, lookout: Lookout, uuid: str) -> None:
        self._client = client
        self._lookout = lookout
        self._uuid = uuid
        self._player = client.player(uuid)
        self._charts: Charts | None = None

    async def status(self) -> Status:
        return await self._lookout.status(self._uuid, STATUS_SECONDS)

    async def picture(self) -> bytes | None:
        if not self._lookout.is_gone(self._uuid):
            with suppress(MatchError):  # a game that cannot draw is still there to watch and kill
                return await self._player.get_picture()
        return None

    async def show(self, sight: Sight, since: int) -> object:
        return (await self._player.send("get_sight", {"sight": sight, "since": since}))["sight"]

    async def charts(self) -> Charts | None:
        if not self._lookout.is_gone(self._uuid):
            with suppress(MatchError):
                self._charts = await self._player.get_charts()
        return self._charts

    async def kill(self) -> None:
        with in_plain_words():
            await self._player.kill()

    async def resume(self) -> None:
        with in_plain_words():
            await self._player.resume()

    async def advise(self, text: str) -> None:
        with in_plain_words():
            status = await self._player.get_status()
        session, role = status.session_id, status.role
        if not (session and role and await self._client.say(session, text, role=role)):
            raise EventRefused("No match is being played, so nobody would read it.")

    async def order(self, text: str) -> str:
        with in_plain_words():
            return await self._player.order(text)


@contextmanager
def in_plain_words() -> Iterator[None]:
    """The name of a channel helps whoever writes a client, but not whoever reads a page."""
    try:
        yield
    except NoAnswer as error:
        raise NoAnswer(_SILENCE.sub("The player does not answer.", str(error))) from None
