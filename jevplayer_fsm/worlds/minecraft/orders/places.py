"""Home and protected places. Each function checks the order, and returns what applies it."""

from collections.abc import Callable
from typing import TypeAlias

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.errands import CHESTS
from jevplayer_fsm.worlds.minecraft.skills.travel import PORTAL_BLOCK
from jevplayer_fsm.worlds.minecraft.terrain import shift

Box: TypeAlias = tuple[Cell, Cell]

RADIUS = 16
WIDEST = 128
MOST_BOXES = 100

_HEIGHT = 32  # both up and down
_NEVER_DUG = CHESTS | PORTAL_BLOCK | game.STATIONS


def settle(bot: Bot, home: Cell) -> Callable[[], None]:
    def apply() -> None:
        bot.memory.home = home

    return apply


def box_around(bot: Bot, centre: Cell, radius: float | None) -> Box:
    if radius is not None and not 1 <= radius <= WIDEST:
        raise InputError(f"I protect from 1 to {WIDEST} blocks on each side.")
    if len(bot.memory.protected) >= MOST_BOXES:
        raise InputError(f"I keep {MOST_BOXES} protected places at most. Unprotect one first.")
    side = round(radius or RADIUS)
    return shift(centre, -side, -_HEIGHT, -side), shift(centre, side, _HEIGHT, side)


def protect(bot: Bot, box: Box) -> Callable[[], None]:
    def apply() -> None:
        memory = bot.memory
        memory.protected = [*(it for it in memory.protected if it != box), box]
        for name, x, y, z in memory.landmarks():
            if _holds(box, (x, y, z)) and name not in _NEVER_DUG:
                memory.forget(name, (x, y, z))

    return apply


def boxes_at(bot: Bot, cell: Cell) -> list[Box]:
    if not (boxes := [box for box in bot.memory.protected if _holds(box, cell)]):
        raise InputError("No order protects this place.")
    return boxes


def unprotect(bot: Bot, boxes: list[Box]) -> Callable[[], None]:
    def apply() -> None:
        bot.memory.protected = [box for box in bot.memory.protected if box not in boxes]

    return apply


def _holds(box: Box, cell: Cell) -> bool:
    return all(low <= at <= high for low, at, high in zip(box[0], cell, box[1], strict=True))
