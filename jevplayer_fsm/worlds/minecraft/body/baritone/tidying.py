"""Leaves a place as it was found: doors shut, holes covered, pillars taken down."""

import math
from collections.abc import Sequence

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.digging import break_block, place
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Steps, attempt, expect
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import DOOR, FLOOR, OPEN, REACH, centre_of
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Place

_CLEAR = 0.85  # from the middle of a cell to that of a player who is out of it
_ARM = 4
_TOOL_STONE = ("cobblestone", "cobbled_deepslate")
_KEPT_FOR_TOOLS = 16


def open_door(avatar: Avatar, cell: Cell, way: int) -> Steps:
    """If there is one that bars the way along that axis."""
    door = avatar.terrain.at(*cell)
    if way in door.bars:
        avatar.swung_doors.setdefault(cell, door.state)
        yield from _swing(avatar, cell)


def shut_doors(avatar: Avatar) -> Steps:
    """Those that the bot is clear of. One that is out of reach is shut if it comes by again."""
    for cell, found in list(avatar.swung_doors.items()):
        door = avatar.terrain.at(*cell)
        is_open = door.kind == DOOR and door.state != found
        if _is_beside(avatar, cell) or (is_open and _distance(avatar, cell) > _ARM):
            continue
        if is_open:
            yield from _swing(avatar, cell)
        del avatar.swung_doors[cell]


def _swing(avatar: Avatar, cell: Cell) -> Steps:
    before = avatar.terrain.at(*cell)
    avatar.tread_water()
    yield from hands.use(avatar, cell)
    yield from expect(lambda: avatar.terrain.at(*cell) is not before, "the door does not move")


def has_work_nearby(avatar: Avatar, scaffold: Sequence[str]) -> bool:
    holes = avatar.litter.holes if _spare(avatar, scaffold) else ()
    cells = (*holes, *avatar.litter.pillars, *avatar.swung_doors)
    return any(_distance(avatar, cell) <= REACH for cell in cells)


def mend(avatar: Avatar, scaffold: Sequence[str], ahead: Sequence[Cell]) -> Steps:
    """What is in reach, and not where the bot is still to stand. Each is tried once."""
    terrain, holes, pillars = avatar.terrain, avatar.litter.holes, avatar.litter.pillars

    def is_due(cell: Cell) -> bool:
        rise = cell[1] + 0.5 - avatar.position[1]
        is_by_bot = _is_beside(avatar, cell) and -1 < rise < 2.3
        is_on_route = any(at[::2] == cell[::2] and -1 <= cell[1] - at[1] <= 2 for at in ahead)
        return not (is_by_bot or is_on_route) and math.dist(avatar.eye, centre_of(cell)) <= REACH

    for cell in list(holes):
        if terrain.kind(*cell) not in OPEN:
            holes.remove(cell)
        elif is_due(cell) and not _holds_drop(avatar, cell) and (block := _spare(avatar, scaffold)):
            holes.remove(cell)
            yield from attempt(place(avatar, Place(cell, block)))
    for cell in reversed(list(pillars)):
        if terrain.kind(*cell) not in FLOOR or cell not in avatar.grounds.own:
            pillars.remove(cell)
        elif is_due(cell) and (cell[0], cell[1] + 1, cell[2]) not in pillars:  # from the top down
            yield from attempt(break_block(avatar, cell))
            pillars.remove(cell)


def _spare(avatar: Avatar, scaffold: Sequence[str]) -> str | None:
    count = avatar.pack.count
    return next((it for it in scaffold if count(it) > _KEPT_FOR_TOOLS * (it in _TOOL_STONE)), None)


def _holds_drop(avatar: Avatar, cell: Cell) -> bool:
    """What was dug may still lie there, to be fetched."""
    drops = (it.thing for it in avatar.creatures.by_id.values() if it.data.group == "drops")
    return any(math.dist(drop.position, centre_of(cell)) < 0.9 for drop in drops)


def _is_beside(avatar: Avatar, cell: Cell) -> bool:
    return all(abs(cell[axis] + 0.5 - avatar.position[axis]) < _CLEAR for axis in (0, 2))


def _distance(avatar: Avatar, cell: Cell) -> float:
    return math.dist(avatar.position, centre_of(cell))
