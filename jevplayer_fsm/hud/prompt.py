"""The line on which the owner types an order in the terminal."""

import asyncio

from loguru import logger
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys

from jevplayer_fsm.errors import JevPlayerError
from jevplayer_fsm.player.wording import MAX_CHARS
from jevplayer_fsm.protocols.world import Owner
from jevplayer_fsm.text import printable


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
                self.text = (self.text + press.data)[:MAX_CHARS]

    async def _send(self, text: str) -> None:
        try:
            logger.info("{}", await self._owner.order(text, "terminal"))
        except JevPlayerError as error:
            logger.warning("{}", printable(str(error)))
