"""Where to stand in a fight: away from a brink, out of sight, or under a low roof."""

import math
from collections.abc import Iterator, Sequence

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity, Point
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.terrain import (
    FLOOR,
    HAZARD,
    LAVA,
    OPEN,
    UNKNOWN,
    WATER,
    Terrain,
    beside,
    cell_of,
    shift,
    square,
)

_KNOCKBACK = 2  # blocks
_MOST_STEPS = 4
_SIDEWAYS = (-90, 90, -65, 65, -40, 40, -120, 120)  # degrees from the line of fire
_LEAST_ASIDE = 1.5
_EYE, _KNEE = 1.6, 0.6


def _within_steps(bot: Bot) -> Iterator[Cell]:
    """The places that a few steps lead to, with no digging, the nearest first."""
    terrain, seen, edge = bot.terrain, {bot.feet}, [bot.feet]
    for _ in range(_MOST_STEPS + 1):
        yield from edge
        steps = (shift(near, 0, up, 0) for at in edge for near in beside(at) for up in (0, 1, -1))
        edge = [at for at in dict.fromkeys(steps) if at not in seen and terrain.can_stand(at)]
        seen.update(edge)


def _is_pit(terrain: Terrain, cell: Cell) -> bool:
    """Whether a fall there ends in lava, or further down than the bot can tell."""
    if terrain[cell] == UNKNOWN or terrain[shift(cell, 0, 1, 0)] in FLOOR:
        return False
    while terrain[cell] in OPEN:
        cell = shift(cell, 0, -1, 0)
    return terrain[cell] in (LAVA, UNKNOWN)


def _exposure(terrain: Terrain, spot: Cell) -> float:
    pits = (cell for cell in square(spot, _KNOCKBACK) if _is_pit(terrain, cell))
    return sum(1 / max(1, math.dist(cell, spot)) for cell in pits)


def firmer_ground(bot: Bot) -> Cell | None:
    """If the bot stands by a brink, a place close by that is much less exposed."""
    if not (here := _exposure(bot.terrain, bot.feet)):
        return None
    spots = (spot for spot in _within_steps(bot) if math.dist(spot, bot.feet) < 3)
    best = min(spots, key=lambda spot: _exposure(bot.terrain, spot))
    return best if _exposure(bot.terrain, best) <= here / 2 else None


def may_lose_the_ground(bot: Bot) -> bool:
    """Whether one of a ghast's blasts would leave nothing to stand on here."""
    is_thin = any(bot.terrain[shift(bot.feet, 0, -down, 0)] not in FLOOR for down in (2, 3))
    return is_thin and any(each.name == "ghast" for each in bot.threats)


def sidestep(bot: Bot, shooter: Entity) -> Cell | None:
    """The end of a straight run on safe ground that leads furthest out of its line of fire."""
    terrain, (x, _, z) = bot.terrain, bot.senses.position
    bearing = math.atan2(shooter.position[2] - z, shooter.position[0] - x)

    def is_safe(cell: Cell) -> bool:
        """A step down will do."""
        spot = cell if terrain.has_floor(cell) else shift(cell, 0, -1, 0)
        return terrain.can_stand(spot) and terrain[shift(cell, 0, 1, 0)] in OPEN

    def run(turn: float) -> tuple[float, Cell]:
        dx, dz = math.cos(bearing + turn), math.sin(bearing + turn)
        best = 0.0, bot.feet
        for halves in range(1, 2 * _MOST_STEPS + 1):
            at = x + dx * halves / 2, bot.feet[1], z + dz * halves / 2
            edges = ((at[0] + dz * side, at[1], at[2] - dx * side) for side in (-0.4, 0.4))
            if not all(is_safe(cell_of(edge)) for edge in edges):
                break
            if not any(_is_pit(terrain, near) for near in beside(cell_of(at))):  # it may overshoot
                best = abs(math.sin(turn)) * halves / 2, cell_of(at)
        return best

    runs = [each for turn in _SIDEWAYS if (each := run(math.radians(turn)))[0] >= _LEAST_ASIDE]
    # Away from where it came from, or steady fire would keep it on the spot.
    return (
        max(runs, key=lambda each: each[0] + math.dist(each[1], bot.track[0]))[1] if runs else None
    )


def can_be_walled(terrain: Terrain, spot: Cell) -> bool:
    """No block can be put where a fence or a portal is."""
    return all(terrain[gap] in OPEN + HAZARD + LAVA + WATER for gap in terrain.gaps(spot))


def walling_site(bot: Bot) -> Cell | None:
    return next((at for at in _within_steps(bot) if can_be_walled(bot.terrain, at)), None)


def line_to(spot: Cell, height: float, shooter: Entity) -> Iterator[Cell]:
    """The cells that its shot would cross last, on the way to someone standing there."""
    start: Point = spot[0] + 0.5, spot[1] + height, spot[2] + 0.5
    end: Point = shooter.position[0], shooter.position[1] + _EYE, shooter.position[2]
    length = math.dist(start, end)
    for quarter in range(1, int(4 * min(length, 5))):
        x, y, z = (a + (b - a) * quarter / 4 / length for a, b in zip(start, end, strict=True))
        yield cell_of((x, y, z))


def is_hidden(terrain: Terrain, spot: Cell, shooter: Entity) -> bool:
    lines = (line_to(spot, height, shooter) for height in (_EYE, _KNEE))
    return all(any(terrain[cell] in FLOOR for cell in line) for line in lines)


def hiding_place(bot: Bot, shooters: Sequence[Entity]) -> Cell | None:
    spots = _within_steps(bot)
    return next((at for at in spots if all(is_hidden(bot.terrain, at, s) for s in shooters)), None)


def screen(bot: Bot, shooters: Sequence[Entity]) -> list[Cell]:
    """The cells to fill, the lowest first, so that none of them sees the bot where it stands."""
    terrain, feet = bot.terrain, bot.feet
    cells: set[Cell] = set()
    for shooter in shooters:
        for height in (_EYE, _KNEE):
            line = [
                at
                for at in line_to(feet, height, shooter)
                if at not in (feet, shift(feet, 0, 1, 0))
            ]
            if line and not any(terrain[at] in FLOOR or at in cells for at in line):
                x, top, z = line[0]
                # One overhead hangs from a post beside the bot.
                post = beside(feet)[0] if (x, z) == feet[::2] else (x, 0, z)
                cells |= {line[0], *((post[0], y, post[2]) for y in range(feet[1], top + 1))}
    gaps = (cell for cell in cells if terrain[cell] not in FLOOR)
    return sorted(gaps, key=lambda cell: (cell[1], cell[::2] == feet[::2], cell))


def roof_gaps(terrain: Terrain, spot: Cell) -> list[Cell]:
    """What is missing of a roof that keeps whatever is three blocks tall out of reach."""
    roof = square(shift(spot, 0, 2, 0), 1)
    is_walled = (terrain[shift(cell, 0, -1, 0)] in FLOOR for cell in roof)
    return [
        cell
        for cell, walled in zip(roof, is_walled, strict=True)
        if terrain[cell] not in FLOOR and not walled
    ]


def _is_level(terrain: Terrain, spot: Cell) -> bool:
    """From a dip beside the spot, the roof would be high enough."""
    return all(terrain.has_floor(at) or terrain[at] in FLOOR for at in square(spot, 1))


def is_under_low_roof(bot: Bot) -> bool:
    return not roof_gaps(bot.terrain, bot.feet) and _is_level(bot.terrain, bot.feet)


def roof_beside(bot: Bot) -> Cell | None:
    """The middle of a whole low roof, if that is no more than a step away."""
    terrain = bot.terrain
    spots = (at for at in (bot.feet, *square(bot.feet, 1)) if terrain.can_stand(at))
    return next((at for at in spots if not roof_gaps(terrain, at) and _is_level(terrain, at)), None)


def roof_site(bot: Bot) -> Cell | None:
    """The level place close by, with a view, at which the least is left to build."""
    terrain = bot.terrain

    def has_view(spot: Cell) -> bool:
        return sum(terrain[at] in OPEN for at in square(shift(spot, 0, 1, 0), 1)) >= 7

    spots = [at for at in _within_steps(bot) if terrain.can_stand(at) and _is_level(terrain, at)]
    return min(filter(has_view, spots), key=lambda at: len(roof_gaps(terrain, at)), default=None)
