"""Tells a tree from a building of logs, by the shape of a group of logs that touch."""

from itertools import product

from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import FACES, FLOOR, Terrain
from jevplayer_fsm.worlds.minecraft.body.messages import Cell

_MOST_LOGS = 500
_CROWN = 3  # of a log's five faces: leaves that merely lie on a post, or beside it, are fewer
_WALL = 3  # trunks in a row
_BEAM = 6  # logs in a row, which is longer than a branch runs straight
_AROUND = list(product((-1, 0, 1), repeat=3))


def group_of(terrain: Terrain, start: Cell) -> set[Cell]:
    """The logs that touch this one, even at a corner."""
    group, unvisited = {start}, [start]
    while unvisited and len(group) <= _MOST_LOGS:
        x, y, z = unvisited.pop()
        for dx, dy, dz in _AROUND:
            cell = x + dx, y + dy, z + dz
            if cell not in group and terrain.at(*cell).origin == "log":
                group.add(cell)
                unvisited.append(cell)
    return group


def is_tree(terrain: Terrain, logs: set[Cell]) -> bool:
    """It stands on natural ground, has a crown of wild leaves, and holds no wall or beam."""
    under = {(x, y, z): terrain.at(x, y - 1, z) for x, y, z in logs}
    feet = {log for log, it in under.items() if it.kind in FLOOR and it.origin == "natural"}
    top = max(y for _, y, _ in logs)
    return (
        len(logs) <= _MOST_LOGS
        and all(block.origin != "made" for block in under.values())
        and any(log[1] >= top - 1 and _leaves_on(terrain, *log) >= _CROWN for log in logs)
        and not _has_row(feet, _WALL)
        and not _has_row(logs, _BEAM)
    )


def _leaves_on(terrain: Terrain, x: int, y: int, z: int) -> int:
    return sum(terrain.at(x + dx, y + dy, z + dz).origin == "leaves" for dx, dy, dz in FACES[:-1])


def _has_row(cells: set[Cell], length: int) -> bool:
    return any(
        all((x + dx * step, y, z + dz * step) in cells for step in range(length))
        for x, y, z in cells
        for dx, dz in ((1, 0), (0, 1))
    )
