"""The person at the game's keyboard, when the bot plays as them."""

import asyncio

from jevplayer_fsm.protocols.world import Owner
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft.body.link import Link
from jevplayer_fsm.worlds.minecraft.body.messages import HaltCause
from jevplayer_fsm.worlds.minecraft.body.requests import Draw
from jevplayer_fsm.worlds.minecraft.whispers import Whispers

# A reflex still moves a bot that was ordered to stop, which one who wants to play does not expect.
_SWITCHES = {"start": "resume", "stop": "kill"}


class Keyboard:
    def __init__(self, settings: Settings, owner: Owner, link: Link, whispers: Whispers) -> None:
        self._settings = settings
        self._owner = owner
        self._link = link
        self._whispers = whispers
        self._showing: asyncio.Task[None] | None = None
        self.name: str | None = None
        """The person's, if the body has one."""

    def note_join(self, username: str) -> None:
        if "person" not in self._link.capabilities:
            return
        if self.name:  # they may have entered a world that they mean to play by themselves
            self._owner.take_over(by="entering a world")
        self.name = username
        self._whispers.include(username)
        self._showing = self._showing or asyncio.create_task(self._keep_showing())

    def close(self) -> None:
        if self._showing:
            self._showing.cancel()

    def note_halt(self, cause: HaltCause) -> None:
        """The game has let go of the controls already."""
        match cause:
            case "kill_key":
                self._owner.kill(by=f"{self._settings.hotkey_kill_switch} in the game")
            case "silence":
                self._owner.kill(by="three seconds of silence")
            case "movement":
                self._owner.take_over(by="a movement key")

    def hear(self, text: str) -> None:
        assert self.name
        self._whispers.obey(self.name, _SWITCHES.get(text.strip().lower(), text))

    async def _keep_showing(self) -> None:
        while True:
            card = self._owner.card()
            self._link.send(Draw(card.lines, card.is_disabled))
            await asyncio.sleep(self._settings.hud_refresh_rate_ms / 1000)
