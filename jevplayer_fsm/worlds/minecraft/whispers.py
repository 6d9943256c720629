"""Lets the players named in the settings give orders by whisper. Nobody else is obeyed."""

import asyncio
import re
import textwrap
from collections import deque
from collections.abc import Callable, Iterable

from loguru import logger

from jevplayer_fsm.errors import JevPlayerError, NotAnOrder
from jevplayer_fsm.protocols.world import Owner

# Matched from the first character: a line of public chat starts with its speaker's name in
# brackets, so nothing typed there can pass for a whisper.
_WHISPER = re.compile(
    r"(?:(\w{1,16}) whispers(?: to you)?:|\[(\w{1,16}) -> me\]|\[MSG: (\w{1,16})\]) (.+)", re.ASCII
)
_GAP_TICKS = 25  # the game kicks whoever keeps up more than a line a second
_BURST = 4
_MOST_WAITING = 12
_LONGEST_LINE = 220


class Whispers:
    def __init__(
        self, names: Iterable[str], owner: Owner, tell: Callable[[str, str], None]
    ) -> None:
        self._names = {name.lower(): name for name in names}
        self._owner = owner
        self._tell = tell
        self._waiting: deque[tuple[str, str]] = deque(maxlen=_MOST_WAITING)
        self._spent_ticks = 0
        self._answering: set[asyncio.Task[None]] = set()

    def include(self, name: str) -> None:
        self._names[name.lower()] = name

    def announce(self, text: str) -> None:
        logger.warning("{}", text)
        for name in self._names.values():
            self.say(name, text)

    def say(self, name: str, text: str) -> None:
        """It goes out as a slash command, so it holds only our own words, in plain letters."""
        for line in textwrap.wrap(re.sub(r"[^ -~]", " ", text), _LONGEST_LINE, max_lines=2):
            self._waiting.append((name, line))

    def update(self) -> None:
        """On each tick."""
        self._spent_ticks = max(0, self._spent_ticks - 1)
        if self._waiting and self._spent_ticks <= (_BURST - 1) * _GAP_TICKS:
            self._spent_ticks += _GAP_TICKS
            self._tell(*self._waiting.popleft())

    def hear(self, line: str) -> None:
        if not (match := _WHISPER.fullmatch(line)):
            return
        speaker, text = filter(None, match.groups())
        if name := self._names.get(speaker.lower()):
            self.obey(name, text)

    def obey(self, name: str, text: str) -> None:
        task = asyncio.create_task(self._answer(name, text))
        self._answering.add(task)
        task.add_done_callback(self._answering.discard)

    async def _answer(self, name: str, text: str) -> None:
        try:
            self.say(name, await self._owner.order(text, name))
        except NotAnOrder as error:
            self._owner.advise(text)
            self.say(name, str(error))
        except JevPlayerError as error:
            self.say(name, str(error))
