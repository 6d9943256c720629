"""The kill key and the HUD key, from wherever the presses come."""

import math
import time
from collections.abc import Callable

from jevplayer_fsm.player.player import Player

REPEAT_SECONDS = 0.75
"""Longer than the delay after which a held key begins to repeat."""


class KillKey:
    """Kills at once. Resumes only on a fresh press, so that holding the key cannot undo a kill."""

    def __init__(self, player: Player, clock: Callable[[], float] = time.monotonic) -> None:
        self._player = player
        self._clock = clock
        self._last_press = -math.inf

    def press(self) -> None:
        player, now = self._player, self._clock()
        is_fresh, self._last_press = now - self._last_press > REPEAT_SECONDS, now
        if player.machines.mode != "DISABLED":
            player.kill(by=player.settings.hotkey_kill_switch)
        elif is_fresh:
            player.resume(by=player.settings.hotkey_kill_switch)
