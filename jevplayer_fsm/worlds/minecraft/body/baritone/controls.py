"""The commands that the bridge carries out. They are gathered, and sent once a tick."""

import json
import math
from typing import Literal, TypeAlias

from jevplayer_fsm.worlds.minecraft.body.messages import Cell

Key: TypeAlias = Literal["MOVE_FORWARD", "MOVE_BACK", "JUMP", "SNEAK", "SPRINT"]

_SMOOTH_DEGREES = 40  # a tick


class Controls:
    def __init__(self, *, smooth: bool) -> None:
        self._turn = _SMOOTH_DEGREES if smooth else math.inf
        self._commands: list[tuple[object, ...]] = []
        self._held: tuple[Key, ...] = ()
        self.selected: int | None = None
        self.heading = (0.0, 0.0)
        self.is_aiming = False
        """Whether the last turn was to look at something, and not just to go that way."""
        self._sent = 0
        self._halts = 0
        self.awaited = 0
        """The number of the last line with a command that acts on the game."""

    @property
    def is_advancing(self) -> bool:
        return "MOVE_FORWARD" in self._held

    def line(self) -> bytes:
        """All that was asked since the last one. Even an empty one shows that JevPlayer lives."""
        self._sent += 1
        line, self._commands = [self._sent, self._halts, *self._commands], []
        return json.dumps(line).encode() + b"\n"

    def ask(self, *command: object) -> None:
        """For what does not move the player, and so takes the controls from nobody."""
        self._commands.append(command)

    def do(self, *command: object) -> None:
        self._commands.append(command)
        self.awaited = self._sent + 1

    def note_halt(self) -> None:
        """Call it once nothing more will be asked on behalf of what ran before."""
        self._halts += 1
        self._held = ()

    def release(self) -> None:
        """Cancel Baritone's goal, and let go of every key."""
        self._held, self.selected = (), None
        if self._commands[-1:] != [("release",)]:
            self.do("release")

    def select(self, slot: int) -> None:
        """Said anew after each release, since the person may have turned the wheel."""
        if slot != self.selected:
            self.selected = slot
            self.do("select", slot)

    def hold(self, *keys: Key | Literal[False]) -> None:
        """These keys and no others."""
        if (held := tuple(key for key in keys if key)) != self._held:
            self._held = held
            self.do("hold", *held)

    def go(self, cell: Cell) -> None:
        self.release()
        self.is_aiming = False
        self.do("go", *cell)

    def note_heading(self, yaw: float, pitch: float, done: int) -> None:
        """Baritone and the person turn the head too. A turn that is on its way counts as made."""
        if done >= self.awaited:
            self.heading = yaw, pitch

    def turn(self, yaw: float, pitch: float, *, at_once: bool = False) -> float:
        """One tick's turn towards a heading. Returns the degrees that are left."""
        self.is_aiming = True
        most = math.inf if at_once else self._turn
        was_yaw, was_pitch = self.heading
        across, down = (yaw - was_yaw + 180) % 360 - 180, pitch - was_pitch
        whole = max(abs(across), abs(down))
        if whole > 0.01:
            share = min(1, most / whole)
            self.heading = was_yaw + across * share, was_pitch + down * share
            self.do("look", *self.heading)
        return max(0, whole - most)

    def tilt(self, pitch: float) -> None:
        """Nothing waits for it, and it leaves the steering to Baritone."""
        self.heading = self.heading[0], pitch
        self._commands.append(("tilt", pitch))
