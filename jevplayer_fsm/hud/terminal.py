"""Shows the HUD in a terminal and reads its keys."""

import asyncio
import sys
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager, suppress

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.live import Live

from jevplayer_fsm.hud import panel
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.player.status import Status


class TerminalHud:
    def __init__(self, player: Player, live: Live, hud_key: HudKey) -> None:
        self._player = player
        self._live = live
        self._hud_key = hud_key

    async def keep_drawing(self) -> None:
        while True:
            status = self._player.status()
            if status.world:
                # In a thread, so that a slow terminal never holds up a tick.
                await asyncio.to_thread(self._draw, status)
            await asyncio.sleep(self._player.settings.hud_refresh_rate_ms / 1000)

    def _draw(self, status: Status) -> None:
        settings = self._player.settings
        if self._hud_key.shown:
            frame = panel.full(status, settings, self._live.console.size)
        else:
            frame = panel.collapsed(status, settings)
        if self._live.console.options.ascii_only:
            frame = panel.InAscii(frame)
        self._live.update(frame, refresh=True)


@asynccontextmanager
async def terminal_hud(
    player: Player, kill_key: KillKey | None = None, hud_key: HudKey | None = None
) -> AsyncIterator[None]:
    settings = player.settings
    hud_key = hud_key or HudKey(settings.hud_enabled)
    console = Console(stderr=True, markup=False, emoji=False, highlight=False)
    with Live(console=console, auto_refresh=False, redirect_stdout=False) as live:
        hud = TerminalHud(player, live, hud_key)
        bindings: dict[str, Callable[[], None]] = {
            settings.hotkey_kill_switch.lower(): (kill_key or KillKey(player)).press,
            settings.hotkey_toggle_hud.lower(): hud_key.press,
            Keys.ControlC: lambda: player.stop(StopRequest(reason="SIGINT")),
        }
        drawing = asyncio.create_task(hud.keep_drawing())
        try:
            with _reading_keys(bindings):
                yield
        finally:
            drawing.cancel()
            with suppress(asyncio.CancelledError):
                await drawing


@contextmanager
def _reading_keys(bindings: dict[str, Callable[[], None]]) -> Iterator[None]:
    if not sys.stdin.isatty():
        yield
        return
    keyboard = create_input()

    def on_keys() -> None:
        for press in keyboard.read_keys():
            if handler := bindings.get(press.key):
                handler()

    with keyboard.raw_mode(), keyboard.attach(on_keys):
        yield
