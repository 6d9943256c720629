"""What the bot may break and where it may build. docs/minecraft-guest.md gives the rules."""

from itertools import product
from typing import NamedTuple

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import Block, Chunk
from jevplayer_fsm.worlds.minecraft.body.baritone.survey import Survey
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import FACES, PORTAL, SIDES, Terrain
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Sighting
from jevplayer_fsm.worlds.minecraft.body.requests import Protect

_MARGIN, _FITTING_MARGIN, _WIDEST_YARD = 2, 9, 16
_UNDER, _OVER = 24, 3
_CLAIM_TICKS = 40


class _Levels(NamedTuple):
    """Of what was made: close by, and towards each side."""

    near: set[int]
    around: list[set[int]]


class _Claim(NamedTuple):
    cell: Cell
    is_bed: bool
    ends_at: int


class Grounds:
    def __init__(self, terrain: Terrain) -> None:
        self._terrain = terrain
        self._rules = Protect("", (), (), ())
        self._levels: dict[tuple[int, int], _Levels | None] = {}
        self._claims: list[_Claim] = []
        self._next_chunk: Chunk | None = None
        self._ticks = 0
        self.own: set[Cell] = set()
        self.placed: list[Sighting] = []
        """The bot's own blocks that have appeared, and have yet to be reported."""
        # The order lets the survey see a block as the bot's own both as it comes and as it goes.
        terrain.blocks.on_change.append(self._note_placed)
        self._survey = Survey(terrain, self.own, self._levels.clear)
        terrain.blocks.on_change.append(self._note_broken)

    def protect(self, rules: Protect) -> None:
        self._rules = rules
        for name, x, y, z in rules.own:
            if self._terrain.at(x, y, z).name in (name, "unloaded"):
                self.own.add((x, y, z))
        self._survey.forget()

    def update(self) -> None:
        """On each tick."""
        self._ticks += 1
        self._claims = [claim for claim in self._claims if claim.ends_at > self._ticks]
        if self._next_chunk:
            self._survey.chunk(self._next_chunk)
        self._next_chunk = None

    def claim(self, cell: Cell, item: str) -> None:
        """Before it is placed, so that the block never counts as someone's build."""
        self._claims.append(_Claim(cell, item.endswith("_bed"), self._ticks + _CLAIM_TICKS))

    def _note_placed(self, cell: Cell, was: Block, now: Block) -> None:
        for claim in self._claims:
            steps = sum(abs(here - there) for here, there in zip(cell, claim.cell, strict=True))
            is_other_half = steps == 1 and claim.is_bed and now.name.endswith("_bed")
            is_claimed = (steps == 0 or is_other_half) and not self._terrain.is_empty(cell)
            if is_claimed and cell not in self.own:
                self.own.add(cell)
                self.placed.append((now.name, *cell))

    def _note_broken(self, cell: Cell, was: Block, now: Block) -> None:
        if self._terrain.is_empty(cell):
            self.own.discard(cell)

    def is_known(self, cell: Cell) -> bool:
        """Whether a question about this place would be quick. Each tick surveys one more chunk."""
        backlog = [] if cell[::2] in self._levels else self._survey.backlog(*cell[::2])
        if backlog and not self._next_chunk:
            self._next_chunk = backlog[0]
        return not backlog

    def may_break(self, cell: Cell) -> bool:
        if self._is_frame(cell):
            return False
        if cell in self.own:
            return True
        is_banned = self._terrain.at(*cell).name in self._rules.banned
        return not (is_banned or self._survey.is_made(cell) or self.is_guarded(cell))

    def _is_frame(self, cell: Cell) -> bool:
        """Whether it is obsidian that holds a lit portal."""
        x, y, z = cell
        around = (self._terrain.kind(x + dx, y + dy, z + dz) for dx, dy, dz in FACES)
        return self._terrain.at(*cell).name == "obsidian" and PORTAL in around

    def has_room(self, cell: Cell) -> bool:
        """Whether one who stands there may dig and build within two steps."""
        x, y, z = cell
        return not any(self.is_guarded((x + 2 * dx, y, z + 2 * dz)) for dx, dz in ((0, 0), *SIDES))

    def is_guarded(self, cell: Cell) -> bool:
        """Whether the cell is in a protected box, or in, under or beside a build or a yard."""
        x, y, z = cell
        for low, high in self._rules.boxes:
            if low[0] <= x <= high[0] and low[1] <= y <= high[1] and low[2] <= z <= high[2]:
                return True
        if (x, z) not in self._levels:
            self._levels[x, z] = None if self._survey.is_wild(x, z) else self._levels_at(x, z)
        if not (levels := self._levels[x, z]):
            return False

        def reaches(made: set[int]) -> bool:
            return any(level - _UNDER <= y <= level + _OVER for level in made)

        # Three sides are enough, since a pen may lean against a cliff.
        return reaches(levels.near) or sum(map(reaches, levels.around)) >= 3

    def _levels_at(self, x: int, z: int) -> _Levels:
        column = self._survey.column
        near = {
            made.y
            for dx, dz in product(range(-_FITTING_MARGIN, _FITTING_MARGIN + 1), repeat=2)
            for made in column(x + dx, z + dz)
            if made.is_fitting or max(abs(dx), abs(dz)) <= _MARGIN
        }
        steps = range(1, _WIDEST_YARD + 1)
        around = [
            {made.y for step in steps for made in column(x + dx * step, z + dz * step)}
            for dx, dz in SIDES
        ]
        return _Levels(near, around)
