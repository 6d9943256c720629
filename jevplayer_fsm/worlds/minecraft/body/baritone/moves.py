"""The moves that a route may be made of, and their costs in blocks walked."""

import math
from collections.abc import Container, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    DOOR,
    FIXED,
    FLOOR,
    HAZARD,
    LAVA,
    LOOSE,
    OPEN,
    PASSABLE,
    PORTAL,
    SIDES,
    UNLOADED,
    WATER,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.tools import tool_for
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Near, Walk

_CORNERS = ((1, 1), (1, -1), (-1, 1), (-1, -1))
_BLOCKS_PER_SECOND = 4
_SAFE_DROP = 3


class _Cost:
    JUMP, PLACE, SWIM, DIVE, DOOR, GATE, PORTAL = 1, 5, 2, 15, 3, 20, 40
    THREAT, LOOSE_ROOF, BESIDE_DANGER, HAZARD, FLOOD, COLLAPSE = 4, 20, 25, 30, 80, 200
    FRAGILE, FAILED_BEFORE, HARM, BRINK = 25, 40, 60, 3


class Move(NamedTuple):
    to: Cell
    cost: float = 0
    to_break: tuple[Cell, ...] = ()
    to_place: tuple[Cell, ...] = ()


_Way: TypeAlias = tuple[Cell, float, tuple[Cell, ...], tuple[Cell, ...]]
"""Where it leads, its bare cost, the cells that must be passable, and those to be filled."""


class Moves:
    """Made for one search, during which the world is taken to stand still."""

    def __init__(self, avatar: Avatar, rules: Walk, failed: Container[Cell]) -> None:
        self._avatar = avatar
        self._terrain = avatar.terrain
        self._kind = cache(avatar.terrain.kind)
        self._bears = cache(avatar.terrain.bears)
        self._rules = rules
        self._failed = failed
        # A toll that every route must pay would only make the search try all else first.
        self._seeks_portal = isinstance(rules.to, Near) and self._kind(*rules.to.cell) == PORTAL
        self._dig_seconds: dict[str, float] = {}
        self._dig_cost = cache(self._work_out_dig_cost)
        self._risk = cache(self._work_out_risk)

    def starting_at(self, at: Cell, *, blocks: int) -> Iterator[Move]:
        terrain, (x, y, z) = self._terrain, at
        is_afloat = self._kind(*at) == WATER and self._kind(x, y - 1, z) not in FLOOR
        # Digging is five times slower afloat, and five times again under water.
        slowness = 25 if terrain.at(x, y + 1, z).is_wet else 5 if is_afloat else 1
        is_on_crust = terrain.hangs(x, y - 1, z)
        for to, cost, through, to_place in self._ways(at, blocks, is_on_crust):
            to_break = tuple(cell for cell in through if self._kind(*cell) not in PASSABLE)
            cost += sum(map(self._toll, through))
            for cell in to_break:
                cost += slowness * (self._dig_cost(cell) + self._roof_cost(cell, at, through))
            if is_on_crust and (to_break or to_place):
                cost += _Cost.COLLAPSE
            for cell in to_place:
                cost += math.inf if self._avatar.grounds.is_guarded(cell) else _Cost.PLACE
            if cost < math.inf and (risk := self._risk(to, to[1] == y)) < math.inf:
                yield Move(to, cost + risk, to_break, to_place)

    def _ways(self, at: Cell, blocks: int, is_on_crust: bool) -> Iterator[_Way]:
        """No route leads onto ground that hangs, but one may lead off it."""
        terrain, (x, y, z) = self._terrain, at
        is_wet, is_under = self._kind(*at) == WATER, terrain.at(x, y + 1, z).is_wet
        overhead = x, y + 2, z
        can_bridge = blocks > 0 and not is_wet
        can_stair = can_bridge and blocks > 1 and self._avatar.is_nether
        for dx, dz in SIDES:
            floor, legs, head, roof = ((x + dx, y + up, z + dz) for up in (-1, 0, 1, 2))
            under = self._kind(*floor)
            has_floor = under in FLOOR and (is_on_crust or self._bears(*floor))
            if has_floor or self._kind(*legs) == WATER:
                yield legs, 1, (head, legs), ()
            elif under in OPEN + WATER:
                if (level := terrain.landing(*floor, _SAFE_DROP - 1)) is not None:
                    yield (x + dx, level, z + dz), 1 + (y - level) / 2, (head, legs), ()
                if can_bridge:
                    yield legs, 1, (head, legs), (floor,)
            elif under == LAVA and can_bridge:
                yield legs, 1, (head, legs), (floor,)
            # A stair over a gap: a block ahead to build on, and the step on top of it.
            if can_stair and under in OPEN + LAVA and self._kind(*legs) in OPEN:
                yield head, 1 + _Cost.JUMP, (overhead, roof, head), (floor, legs)
            if not is_under and self._bears(*legs):
                yield head, 1 + _Cost.JUMP, (overhead, roof, head), ()
            if not is_wet and under in FLOOR and self._bears(x + dx, y - 2, z + dz):
                yield floor, 1.5, (head, legs, floor), ()
        for dx, dz in _CORNERS:
            if self._fits(x + dx, y, z + dz) and (
                self._fits(x + dx, y, z, OPEN) and self._fits(x, y, z + dz, OPEN)
            ):
                yield (x + dx, y, z + dz), math.sqrt(2), (), ()
        if is_under:
            yield (x, y + 1, z), 1, (overhead,), ()
        # No one can jump in water, but a swimmer who pushes against a wall is lifted clear of it.
        elif blocks > 0 and (not is_wet or terrain.touches(*at, FLOOR)):
            yield (x, y + 1, z), 1, (overhead,), (at,)
        if not is_wet and self._kind(x, y - 1, z) in FLOOR:
            level = terrain.landing(x, y - 2, z, _SAFE_DROP - 2)
            if level is not None and self._kind(x, level, z) != WATER:
                yield (x, level, z), 1, ((x, y - 1, z),), ()

    def _fits(self, x: int, y: int, z: int, may_be_over: str = "") -> bool:
        """Whether a body fits there without digging, on a floor or over one of those kinds."""
        if self._kind(x, y + 1, z) not in OPEN:
            return False
        if (legs := self._kind(x, y, z)) not in OPEN:
            return legs == WATER
        return self._bears(x, y - 1, z) or self._kind(x, y - 1, z) in may_be_over

    def _toll(self, cell: Cell) -> float:
        kind = self._kind(*cell)
        if kind == DOOR:
            return _Cost.GATE if self._terrain.at(*cell).name.endswith("_gate") else _Cost.DOOR
        return _Cost.PORTAL if kind == PORTAL and not self._seeks_portal else 0

    def _work_out_dig_cost(self, cell: Cell) -> float:
        block = self._terrain.at(*cell)
        if block.kind in (FIXED, LAVA, UNLOADED) or self._terrain.holds_back_lava(*cell):
            return math.inf
        is_harm = not self._avatar.grounds.may_break(cell)
        if is_harm and not self._rules.life_at_stake:
            return math.inf
        if block.name not in self._dig_seconds:
            self._dig_seconds[block.name] = tool_for(self._avatar, block).seconds
        return (
            1
            + self._dig_seconds[block.name] * _BLOCKS_PER_SECOND
            + (block.kind == HAZARD) * _Cost.HAZARD
            + is_harm * _Cost.HARM
            + self._terrain.holds_back_water(*cell) * _Cost.FLOOD
        )

    def _roof_cost(self, cell: Cell, at: Cell, also_dug: tuple[Cell, ...]) -> float:
        above = cell[0], cell[1] + 1, cell[2]
        if cell[1] < at[1] or above in also_dug or self._kind(*above) != LOOSE:
            return 0
        return math.inf if cell[::2] == at[::2] else _Cost.LOOSE_ROOF

    def _work_out_risk(self, cell: Cell, is_level: bool) -> float:
        terrain, (x, y, z) = self._terrain, cell
        is_fragile = any("fragile" in terrain.at(x, y - down, z).data.traits for down in (0, 1))
        if is_fragile and not is_level:
            return math.inf  # a field is trampled by a jump or a fall, and not by a step
        is_by_danger = terrain.touches(x, y - 1, z, LAVA) or terrain.touches(*cell, LAVA + HAZARD)
        # A blow may throw the bot off.
        is_exposed = self._avatar.is_nether and terrain.is_brink(*cell)
        return (
            is_fragile * _Cost.FRAGILE
            + is_exposed * _Cost.BRINK
            + is_by_danger * _Cost.BESIDE_DANGER
            + (self._kind(*cell) == WATER) * _Cost.SWIM
            + terrain.at(x, y + 1, z).is_wet * _Cost.DIVE
            + terrain.hangs(x, y + 2, z) * _Cost.LOOSE_ROOF
            + (cell in self._failed) * _Cost.FAILED_BEFORE
            + sum(_Cost.THREAT * max(0, 5 - math.dist(cell, it)) for it in self._rules.avoid)
        )
