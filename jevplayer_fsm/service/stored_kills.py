"""Kills that wait for a player, and the kill that a player keeps through a restart.

Each kill has a random token. `kill:all` holds that of the latest kill for everyone. `kill:<uuid>`
is a set: callers add a token when the player does not answer, and the player adds one for as long
as it is killed. A player obeys every token that it has not met, and takes them out once resumed.
So no clocks are compared, and a resume cannot erase a kill that was stored at the same moment.
"""

import asyncio
from collections import deque
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

from loguru import logger

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.link import Command, Link, NoAnswer
from jevplayer_fsm.service.stopwatch import Stopwatch

LIFE_SECONDS = 30 * 24 * 3600
CHECK_SECONDS = 3.0
TOKENS_KEPT = 1000

_EVERYONE = "kill:all"
_NOT_THE_OWNER = ("settings", "shutdown")
"""Their kills end with the process."""


def new_token() -> str:
    return uuid4().hex


def storing(token: str, player_uuid: str | None) -> list[Command]:
    """The commands that store a kill for one player, or for everyone."""
    if player_uuid is None:
        return [["SET", _EVERYONE, token, "EX", LIFE_SECONDS]]
    key = f"kill:{player_uuid}"
    return [["SADD", key, token], ["EXPIRE", key, LIFE_SECONDS]]


class StoredKills:
    def __init__(self, player: Player, link: Link, marker: Path | None) -> None:
        """The file `marker` exists while the player is killed, in case Redis forgets."""
        self._player = player
        self._link = link
        self._marker = marker
        self._key = f"kill:{player.uuid}"
        self._met: deque[str] = deque(maxlen=TOKENS_KEPT)
        self._latest_for_all: bytes | None = None
        self._own: str | None = None
        """The token under which the standing kill is stored."""
        self._unchecked_since: Stopwatch | None = Stopwatch()
        """Runs from the start until Redis is first read."""
        self._due = asyncio.Event()
        self._marking = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def start(self) -> None:
        self._player.machines.listeners.append(self._on_record)
        with suppress(OSError):
            if self._marker and self._marker.exists():
                self._obey("It was killed before it was restarted.")
        self._checking = asyncio.create_task(self._keep_checking())

    async def stop(self) -> None:
        self._player.machines.listeners.remove(self._on_record)
        self._checking.cancel()
        await asyncio.wait([self._checking, *self._tasks])

    def meet(self, token: str) -> bool:
        """Returns whether the token is new. One that came with a command is not obeyed twice."""
        if is_new := token not in self._met:
            self._met.append(token)
        return is_new

    async def check(self) -> None:
        """Obey what is stored, and store how things stand. Raises `NoAnswer`."""
        members, latest, life_left_ms, *_ = await self._link.attempt(
            ["SMEMBERS", self._key],
            ["GET", _EVERYONE],
            ["PTTL", _EVERYONE],
            *(storing(self._own, self._player.uuid) if self._own else []),
        )
        tokens = [] if isinstance(members, Exception) else [_text(each) for each in members]
        news = [token for token in tokens if self.meet(token)]
        if isinstance(latest, bytes) and latest != self._latest_for_all:
            self._latest_for_all = latest
            if self.meet(_text(latest)) and self._is_ours(life_left_ms):
                news.append(_text(latest))
        if not isinstance(latest, Exception):
            self._unchecked_since = None
        if news:
            self._obey("A kill was stored for it.")
        elif tokens and not self._own:
            await self._link.attempt(["SREM", self._key, *tokens])

    def _is_ours(self, life_left_ms: object) -> bool:
        """Whether a kill for everyone came after our start. Its age is by Redis's clock alone."""
        if self._unchecked_since is None or not isinstance(life_left_ms, int):
            return True
        return LIFE_SECONDS - life_left_ms / 1000 < self._unchecked_since.seconds

    def _obey(self, cause: str) -> None:
        if not self._own:
            logger.warning("The player is killed until `jevplayer resume`. {}", cause)
        self._player.kill(by="stored kill")

    def _on_record(self, record: Record) -> None:
        if record.machine != "modes":
            return
        if record.event.name == "kill" and record.event.details.get("by") not in _NOT_THE_OWNER:
            own = self._own or new_token()
            self.meet(own)
        elif record.dest != "DISABLED":
            own = None
        else:
            return
        if own != self._own:
            self._own = own
            self._due.set()
            self._tasks.add(task := asyncio.create_task(self._mark()))
            task.add_done_callback(self._tasks.discard)

    async def _mark(self) -> None:
        if not self._marker:
            return
        try:
            async with self._marking:
                await asyncio.to_thread(_set_marker, self._marker, exists=bool(self._own))
        except OSError as error:
            logger.warning("Cannot write {}: {}.", self._marker, error.strerror)

    async def _keep_checking(self) -> None:
        """A subscription can be refused while keys can still be read."""
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(CHECK_SECONDS):
                    await self._due.wait()
            self._due.clear()
            with suppress(NoAnswer):
                await self.check()


def _set_marker(path: Path, *, exists: bool) -> None:
    if exists:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    else:
        path.unlink(missing_ok=True)


def _text(stored: bytes) -> str:
    return stored.decode(errors="replace")
