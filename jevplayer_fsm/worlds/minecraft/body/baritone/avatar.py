"""The player in one dimension: its latest frame, and all that the primitives share."""

import math

from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import Blocks
from jevplayer_fsm.worlds.minecraft.body.baritone.controls import Controls
from jevplayer_fsm.worlds.minecraft.body.baritone.creatures import Creatures
from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.grounds import Grounds
from jevplayer_fsm.worlds.minecraft.body.baritone.litter import Litter
from jevplayer_fsm.worlds.minecraft.body.baritone.loader import Loader
from jevplayer_fsm.worlds.minecraft.body.baritone.pack import Pack
from jevplayer_fsm.worlds.minecraft.body.baritone.sight import Sight
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Steps, until
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    EYE_HEIGHT,
    FLOOR,
    LAVA,
    Terrain,
    cell_of,
    raised,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Frame
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Point, Sighting

_LYING_EYE_HEIGHT = 0.2


class Avatar:
    def __init__(
        self,
        data: GameData,
        controls: Controls,
        pack: Pack,
        frame: Frame,
        dimension: str,
        *,
        fair: bool,
    ) -> None:
        self.data = data
        self.controls = controls
        self.pack = pack
        self.frame = frame
        self.dimension = dimension
        self.is_nether = dimension == "the_nether"
        self.blocks = Blocks(data)
        self.loader = Loader(self.blocks, dimension)
        self.terrain = Terrain(self.blocks)
        self.grounds = Grounds(self.terrain)
        self.sight = Sight(self.terrain, self.grounds, fair=fair, is_nether=self.is_nether)
        self.creatures = Creatures(data, self.terrain, self.grounds, fair=fair)
        self.litter = Litter(self.terrain)
        self.swung_doors: dict[Cell, str] = {}
        """With the state in which each was found."""
        self.harmed: list[Sighting] = []
        """The protected blocks broken to save its life, which have yet to be reported."""
        self.ticks = 0
        self.swung_at = 0
        self.held: str | None = None

    def update(self, frame: Frame) -> None:
        self.frame = frame
        self.ticks += 1
        self.controls.note_heading(frame.me.yaw, frame.me.pitch, frame.done)
        if frame.window:
            self.pack.show(frame.window)
        self.grounds.update()
        self.creatures.update(frame)

    @property
    def position(self) -> Point:
        return self.frame.me.position

    @property
    def feet(self) -> Cell:
        return self.terrain.feet(self.position)

    @property
    def eye(self) -> Point:
        """On a bed under a low roof there is no room to stand, even after waking."""
        x, y, z = cell_of(self.position)
        is_on_bed = self.terrain.at(x, y, z).name.endswith("_bed")
        is_lying = self.frame.sleeping or (is_on_bed and self.terrain.kind(x, y + 2, z) in FLOOR)
        return raised(self.position, _LYING_EYE_HEIGHT if is_lying else EYE_HEIGHT)

    @property
    def is_alive(self) -> bool:
        return bool(self.frame.me.health)

    @property
    def is_swimming(self) -> bool:
        block = self.terrain.at(*cell_of(raised(self.position, 0.3)))
        return block.is_wet or block.kind == LAVA

    @property
    def is_under_water(self) -> bool:
        return self.terrain.at(*cell_of(self.eye)).is_wet

    def tread_water(self) -> None:
        """Let go of the movement keys, but keep afloat."""
        self.controls.hold(self.is_swimming and "JUMP")

    def heading_to(self, point: Point) -> tuple[float, float]:
        """The yaw and the pitch, in degrees."""
        dx, dy, dz = (there - here for there, here in zip(point, self.eye, strict=True))
        across = math.hypot(dx, dz)
        yaw = math.degrees(math.atan2(-dx, dz)) if across > 1e-3 else self.frame.me.yaw
        return yaw, math.degrees(math.atan2(-dy, across))

    def turn_to(self, point: Point, pitch: float | None = None) -> float:
        """One tick's turn. Returns the degrees that are left."""
        yaw, its_pitch = self.heading_to(point)
        return self.controls.turn(yaw, its_pitch if pitch is None else pitch)

    def face(self, point: Point) -> Steps:
        while self.turn_to(point):
            yield

    def settle(self) -> Steps:
        """Wait for a frame from a tick after the one that carried out the last command."""
        awaited = self.controls.awaited
        while self.frame.done < awaited:
            yield
        yield

    def land(self, ticks: int) -> Steps:
        yield from until(lambda: self.frame.on_ground or self.is_swimming, ticks)
