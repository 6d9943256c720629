"""The way back to where the bot came into a dimension, as places a few steps apart."""

import math

from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_SPACING = 8
_SAME_PLACE = 3
_MOST = 500


class Trail:
    def __init__(self) -> None:
        self.marks: list[Cell] = []
        self.round: list[Cell] = []
        """The marks that a patrol is still to pass."""

    def extend(self, feet: Cell) -> None:
        """Coming back to an earlier mark cuts out the loop."""
        marks = self.marks
        for index, mark in enumerate(marks):
            if math.dist(mark, feet) <= _SAME_PLACE:
                del marks[index + 1 :]
                return
        if not marks or math.dist(marks[-1], feet) >= _SPACING:
            marks.append(feet)
        if len(marks) > _MOST:
            del marks[1::2]

    def length(self) -> float:
        return sum(map(math.dist, self.marks, self.marks[1:]))
