"""The kill key and the HUD key, from wherever the presses come.

The terminal, a page and the global hotkey may each report the same press, so they share these.
"""

import math
import time
from collections.abc import Callable

from jevplayer_fsm.charts.machines import Record
from jevplayer_fsm.player.player import Player

REPEAT_SECONDS = 0.75
"""Longer than the delay after which a held key begins to repeat."""
ECHO_SECONDS = 0.2
"""Reports that are this close together tell of one press."""


class KillKey:
    """Kills at once. Resumes only on a fresh press, so that holding the key cannot undo a kill."""

    def __init__(self, player: Player, clock: Callable[[], float] = time.monotonic) -> None:
        self._player = player
        self._clock = clock
        self._last_press = self._last_resume = -math.inf
        player.machines.listeners.append(self._note_command)

    def press(self, *, held: bool = False) -> None:
        """`held` is for a source that knows a repeat from a new press."""
        player, now = self._player, self._clock()
        is_fresh, self._last_press = not held and now - self._last_press > REPEAT_SECONDS, now
        if now - self._last_resume < ECHO_SECONDS:
            return
        if player.machines.mode != "DISABLED":
            player.kill(by=player.settings.hotkey_kill_switch)
        elif is_fresh:
            self._last_resume = now
            player.resume(by=player.settings.hotkey_kill_switch)

    def _note_command(self, record: Record) -> None:
        """A page may have seen this very press first, and sent a command of its own."""
        name, by = record.event.name, record.event.details.get("by")
        if name == "kill" and by != self._player.settings.hotkey_kill_switch:
            self._last_press = self._clock()
        elif name == "resume" and by == "web" and record.source != record.dest:
            self._last_resume = self._clock()


class HudKey:
    """Shows and hides every HUD of one player."""

    def __init__(self, shown: bool, clock: Callable[[], float] = time.monotonic) -> None:
        self.shown = shown
        self._clock = clock
        self._last_press = -math.inf

    def press(self) -> None:
        now = self._clock()
        if now - self._last_press > ECHO_SECONDS:
            self.shown = not self.shown
        self._last_press = now
