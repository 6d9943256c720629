"""Shows the HUD in a terminal."""

import asyncio
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from msgspec.structs import replace
from rich.console import Console, RenderableType
from rich.live import Live

from jevplayer_fsm.hud import panel
from jevplayer_fsm.hud.keyboard import Keyboard
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.hud.output import is_behind
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.status import Status


class TerminalHud:
    def __init__(
        self, player: Player, live: Live, hud_key: HudKey, keyboard: Keyboard | None = None
    ) -> None:
        self._player = player
        self._live = live
        self._hud_key = hud_key
        self._keyboard = keyboard
        self._last: Status | None = None
        self._drawing = threading.Lock()
        """So that a frame still being drawn cannot come after the last."""

    async def keep_drawing(self) -> None:
        while True:
            status = self._player.status()
            if status.world and not is_behind(self._live.console.file):
                self._last = status
                await asyncio.to_thread(self._draw, status)  # laying it out takes milliseconds
            await asyncio.sleep(self._player.settings.hud_refresh_rate_ms / 1000)

    def draw_ending(self) -> None:
        """The last frame stays on the screen, and must not look like a game that goes on."""
        if self._last:
            now = self._player.status()
            self._keyboard = None
            self._draw(replace(self._last, state=now.state, display=now.display))

    def _draw(self, status: Status) -> None:
        with self._drawing:
            self._live.update(self._frame(status), refresh=True)

    def _frame(self, status: Status) -> RenderableType:
        settings = self._player.settings
        is_deaf = bool(self._keyboard and self._keyboard.deafness and not settings.global_hotkeys)
        typed = (
            self._keyboard.prompt.text if self._keyboard and not self._keyboard.deafness else None
        )
        if self._hud_key.shown:
            size = self._live.console.size
            frame = panel.full(status, settings, size, is_deaf=is_deaf, typed=typed)
        else:
            frame = panel.collapsed(status, settings, is_deaf=is_deaf, typed=typed)
        return panel.InAscii(frame) if self._live.console.options.ascii_only else frame


@asynccontextmanager
async def terminal_hud(
    player: Player, kill_key: KillKey | None = None, hud_key: HudKey | None = None
) -> AsyncIterator[None]:
    settings = player.settings
    hud_key = hud_key or HudKey(settings.hud_enabled)
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    keyboard = Keyboard(player, kill_key or KillKey(player), hud_key)
    with Live(console=console, auto_refresh=False, redirect_stdout=False) as live, keyboard.read():
        hud = TerminalHud(player, live, hud_key, keyboard)
        drawing = asyncio.create_task(hud.keep_drawing())
        try:
            yield
        finally:
            drawing.cancel()
            with suppress(asyncio.CancelledError):
                await drawing
            hud.draw_ending()
