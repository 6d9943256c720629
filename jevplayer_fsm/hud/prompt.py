"""The line on which the owner types an order or advice in the terminal."""

import asyncio
import re

from loguru import logger
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from jevplayer_fsm.errors import JevPlayerError, NotAnOrder
from jevplayer_fsm.matches.survival.advice import NEVER_MIND
from jevplayer_fsm.player.wording import plain
from jevplayer_fsm.protocols.world import Owner
from jevplayer_fsm.text import printable

_ADVICE = re.compile(r"\s*(?:say|advice|advise)\b:?\s*(\S.*)", re.IGNORECASE)
"""For advice that would be read as an order, such as `wait`."""


class Prompt:
    def __init__(self, owner: Owner) -> None:
        self._owner = owner
        self._sending: set[asyncio.Task[None]] = set()
        self.text = ""

    def press(self, press: KeyPress) -> None:
        match press.key:
            case Keys.Enter | Keys.ControlJ if self.text.strip():
                task = asyncio.create_task(self._send(self.text))
                self._sending.add(task)
                task.add_done_callback(self._sending.discard)
                self.text = ""
            case Keys.Backspace:
                self.text = self.text[:-1]
            case Keys.Escape | Keys.ControlU:
                self.text = ""
            case _ if press.data.isprintable():
                self.text += press.data

    async def _send(self, text: str) -> None:
        try:
            logger.info("{}", await self._reply(text))
        except JevPlayerError as error:
            logger.warning("{}", printable(str(error)))

    async def _reply(self, text: str) -> str:
        """What is no order is advice, as in a whisper."""
        if marked := _ADVICE.fullmatch(text):
            return self._advise(marked[1])
        if plain(text) == NEVER_MIND:
            self._owner.advise(NEVER_MIND)
            return "The advice is taken back."
        try:
            return await self._owner.order(text, "terminal")
        except NotAnOrder as error:
            return f"{printable(str(error))} {self._advise(text)}"

    def _advise(self, text: str) -> str:
        self._owner.advise(text)
        return f"It is kept as advice, which {NEVER_MIND!r} takes back."
