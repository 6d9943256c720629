"""Makes the protocol's snapshot from the latest frame."""

from operator import attrgetter
from typing import TypeVar

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import LAVA, WATER, cell_of, corners
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import WorldInfo
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Cube, Senses

_NEARBY = 4  # the radius of the cube of terrain
_AIR_PER_BUBBLE = 15
_DAY_TICKS = 24_000
_HEIGHTS = (0.1, 1, 1.79)  # of the ankles, the waist and the crown
_KIND = attrgetter("kind")

_Part = TypeVar("_Part")


class Snapshots:
    def __init__(self, world: WorldInfo) -> None:
        self._world = world
        self._light = 15
        self._sent: dict[type, object] = {}

    def note(self, world: WorldInfo | None, light: int | None) -> None:
        """What comes with some frames only."""
        self._world = world or self._world
        self._light = self._light if light is None else light

    def take(self, avatar: Avatar) -> Senses:
        frame, terrain, sight = avatar.frame, avatar.terrain, avatar.sight
        feet, eye = avatar.feet, avatar.eye
        sight.look(eye)
        seen, gone = sight.take()
        entities = avatar.creatures.sensed(eye)
        placed, avatar.grounds.placed = avatar.grounds.placed, []
        harmed, avatar.harmed = avatar.harmed, []
        is_time_to_draw = sight.ticks % 10 == 1
        return Senses(
            position=avatar.position,
            feet=feet,
            on_ground=frame.on_ground,
            alive=avatar.is_alive,
            health=frame.me.health or 0,
            hurt_by=avatar.creatures.attacker,
            food=frame.food,
            air=max(0, frame.air) / _AIR_PER_BUBBLE,
            head=WATER if avatar.is_under_water else terrain.kind(*cell_of(eye)),
            touching=_touching(avatar),
            burning=frame.burning,
            sleeping=frame.sleeping,
            time=self._world.day_ticks % _DAY_TICKS,
            age=self._world.game_ticks,
            dimension=avatar.dimension,
            cover=terrain.cover(*feet),
            peak=sight.peak,
            light=self._light,
            is_guarded=not avatar.grounds.has_room(feet),
            placed=tuple(placed),
            harmed=tuple(harmed),
            monsters=tuple(entities["monsters"]),
            animals=tuple(entities["animals"]),
            drops=tuple(entities["drops"]),
            players=tuple(entities["players"]),
            seen=seen,
            gone=gone,
            inventory=self._if_changed(avatar.pack.carried),
            terrain=self._if_changed(_nearby(avatar, feet)),
            map=sight.minimap.around(feet, sight.ticks) if is_time_to_draw else None,
        )

    def _if_changed(self, part: _Part) -> _Part | None:
        if self._sent.get(type(part)) == part:
            return None
        self._sent[type(part)] = part
        return part


def _touching(avatar: Avatar) -> str:
    """The kinds of the cells that the legs overlap, or lava where it is higher up the body."""
    letters = ""
    for x, z in corners(avatar.position, 0.29):
        kinds = [avatar.terrain.kind(*cell_of((x, avatar.position[1] + up, z))) for up in _HEIGHTS]
        letters += LAVA if LAVA in kinds else kinds[0]
    return letters


def _nearby(avatar: Avatar, centre: Cell) -> Cube:
    """Kinds only, so that no ore shows through a wall."""
    blocks, (x, y, z), side = avatar.blocks, centre, 2 * _NEARBY + 1
    ids = blocks.box(
        (x - _NEARBY, y - _NEARBY, z - _NEARBY), (x + _NEARBY, y + _NEARBY, z + _NEARBY)
    )
    cells = "".join(blocks.table(_KIND)[ids].ravel().tolist())
    # At the bottom or the top of the world, layers are missing.
    return Cube(centre, _NEARBY, (cells.rjust if y < 0 else cells.ljust)(side**3, "?"))
