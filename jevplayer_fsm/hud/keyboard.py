"""Reads the kill key, the HUD key, Ctrl-C and orders from the terminal, or knows why it cannot."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from loguru import logger
from prompt_toolkit.input import Input, create_input
from prompt_toolkit.keys import Keys

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.hud.prompt import Prompt
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.player.player import Player


class Keyboard:
    def __init__(self, player: Player, kill_key: KillKey, hud_key: HudKey) -> None:
        self._settings = settings = player.settings
        self._bindings: dict[str, Callable[[], None]] = {
            settings.hotkey_kill_switch.lower(): kill_key.press,
            settings.hotkey_toggle_hud.lower(): hud_key.press,
            Keys.ControlC: lambda: player.stop(StopRequest(reason="SIGINT")),
        }
        self._input: Input | None = None
        self.prompt = Prompt(player)

    @property
    def deafness(self) -> str | None:
        """Why no key is heard."""
        if not sys.stdin.isatty() or (self._input and self._input.closed):
            return "standard input is not a terminal"
        return None if self._input else "the player was started as a background job"

    @contextmanager
    def read(self) -> Iterator[None]:
        if not sys.stdin.isatty() or _is_in_background():
            if not self._settings.global_hotkeys:
                key = self._settings.hotkey_kill_switch
                logger.warning("{} cannot be heard, as {}.", key, self.deafness)
            yield
            return
        self._input = keys = create_input()

        def on_keys() -> None:
            for press in keys.read_keys():
                if handler := self._bindings.get(press.key):
                    handler()
                else:
                    self.prompt.press(press)

        with keys.raw_mode(), keys.attach(on_keys):
            yield


@contextmanager
def keys_without_hud(player: Player, kill_key: KillKey, hud_key: HudKey) -> Iterator[None]:
    """For when standard error goes elsewhere. The log then tells what the kill key did."""

    def tell(record: Record) -> None:
        if record.source != record.dest and "DISABLED" in (record.source, record.dest):
            logger.info("The bot is {}.", "killed" if record.dest == "DISABLED" else "resumed")

    player.machines.listeners.append(tell)
    with Keyboard(player, kill_key, hud_key).read():
        yield


def _is_in_background() -> bool:
    if sys.platform != "win32":
        with suppress(OSError):  # it is not the terminal that controls this process
            return os.tcgetpgrp(sys.stdin.fileno()) != os.getpgrp()
    return False
