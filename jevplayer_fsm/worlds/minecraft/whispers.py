"""Lets the players named in the settings steer the bot by whisper. Nobody else is obeyed."""

import re
from collections.abc import Callable, Iterable

from loguru import logger

from jevplayer_fsm.protocols.world import Owner

# Matched from the first character: a line of public chat starts with its speaker's name in
# brackets, so nothing typed there can pass for a whisper.
_WHISPER = re.compile(r"(\w{1,16}) whispers(?: to you)?: (.+)|\[(\w{1,16}) -> me\] (.+)", re.ASCII)
_REPLY_GAP_TICKS = 30  # servers kick for spam
_LONGEST_REPLY = 200


class Whispers:
    def __init__(
        self, names: Iterable[str], owner: Owner, tell: Callable[[str, str], None]
    ) -> None:
        self._names = {name.lower(): name for name in names}
        self._owner = owner
        self._tell = tell
        self._quiet_until = 0

    def announce(self, text: str) -> None:
        logger.warning("{}", text)
        for name in self._names.values():
            self._tell(name, text)

    def hear(self, line: str, tick: int) -> None:
        if not (match := _WHISPER.fullmatch(line)):
            return
        speaker, text = filter(None, match.groups())
        if not (name := self._names.get(speaker.lower())):
            return
        match text.strip().lower():
            case "kill":
                self._owner.kill(name)
                reply = "Stopped. Whisper resume to go on."
            case "resume":
                self._owner.resume(name)
                reply = "Going on."
            case "status":
                reply = self._owner.headline()
            case _:
                self._owner.advise(text)
                reply = "Noted."
        # A reply is a slash command, so it holds only our own words and a name from the settings.
        if tick >= self._quiet_until:
            self._quiet_until = tick + _REPLY_GAP_TICKS
            self._tell(name, re.sub(r"[^ -~]", " ", reply)[:_LONGEST_REPLY])
