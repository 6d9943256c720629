"""The creatures, players and dropped items around the bot, and which of them it can sense."""

import math
from dataclasses import dataclass

from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import EntityData, GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.grounds import Grounds
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import WATER, Terrain, cell_of, raised
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Frame, Marks, Thing, bare
from jevplayer_fsm.worlds.minecraft.body.messages import Entity, Point

_NEAR = 15  # the bridge lists what is within 16 blocks on every tick, and the rest on every fifth
_MONSTER_RANGE = 24
_EARSHOT = 4  # a creature this close is noticed through a wall
_LISTED = 8
_GRUDGE_TICKS = 600
_RAGE_RANGE = 10
_INSPECTED_PER_TICK = 2


@dataclass(eq=False)
class Creature:
    thing: Thing
    name: str
    data: EntityData
    distance: float = 0
    marks: Marks | None = None
    inspected_at: float = -math.inf
    struck_at: float = -math.inf
    """When it last hurt the bot."""
    is_kept: bool = False
    """An animal that has strayed from its pen, or slipped its lead, is still someone's."""

    @property
    def is_dead(self) -> bool:
        return self.thing.health is not None and self.thing.health <= 0


class Creatures:
    def __init__(self, data: GameData, terrain: Terrain, grounds: Grounds, *, fair: bool) -> None:
        self._data = data
        self._terrain = terrain
        self._grounds = grounds
        self._is_fair = fair
        self._ticks = 0
        self.by_id: dict[int, Creature] = {}
        self.attacker: int | None = None

    def update(self, frame: Frame) -> None:
        self._ticks += 1
        listed = frame.far or frame.near or ()
        known = self.by_id
        edge = min(_NEAR, math.dist(listed[-1].position, frame.me.position)) if listed else _NEAR
        is_whole = len(listed) < 24
        self.by_id = {
            id: creature
            for id, creature in known.items()
            if frame.far is None and creature.distance > (_NEAR if is_whole else edge)
        }
        for thing in listed:
            if thing.id != frame.me.id:
                self.by_id[thing.id] = creature = known.get(thing.id) or self._meet(thing)
                creature.thing = thing
        self.attacker = None
        for id, creature in self.by_id.items():
            creature.distance = math.dist(creature.thing.position, frame.me.position)
            if creature.thing.uuid == frame.hurt_by:
                self.attacker, creature.struck_at = id, self._ticks
        for marks in frame.marks:
            # A dropped item comes first, and what it is a moment later.
            if (inspected := self.by_id.get(marks.id)) and bare(marks.item) != "air":
                inspected.marks = marks

    def _meet(self, thing: Thing) -> Creature:
        name = thing.type.removeprefix("entity.minecraft.")
        return Creature(thing, name, self._data.entities.get(name, EntityData()))

    def to_inspect(self) -> list[int]:
        """The few whose marks are the most overdue. Each costs the game's thread a little."""

        def due_at(creature: Creature) -> float:
            is_fierce = creature.data.group == "monsters" or creature.data.is_never_prey
            may_rage = is_fierce and creature.distance < _RAGE_RANGE
            return creature.inspected_at + (10 if may_rage or not creature.marks else 100)

        due = [
            creature
            for creature in self.by_id.values()
            if (creature.data.group or creature.data.is_creature) and due_at(creature) < self._ticks
        ]
        chosen = sorted(due, key=lambda it: (due_at(it), it.distance))[:_INSPECTED_PER_TICK]
        for creature in chosen:
            creature.inspected_at = self._ticks
        return [creature.thing.id for creature in chosen]

    def sensed(self, eye: Point) -> dict[str, list[Entity]]:
        """The `monsters`, `animals`, `drops` and `players` of a snapshot."""
        lists: dict[str, list[Entity]] = {"monsters": [], "animals": [], "drops": [], "players": []}
        for creature in sorted(self.by_id.values(), key=lambda each: each.distance):
            group = self._group_of(creature)
            if not group or (len(lists[group]) == _LISTED and group != "players"):
                continue
            entity = self._describe(creature, eye)
            earshot = {"drops": 2 * _EARSHOT, "players": math.inf}.get(group, _EARSHOT)
            if entity.visible or creature.distance <= earshot or not self._is_fair:
                lists[group].append(entity)
        return lists

    def _group_of(self, creature: Creature) -> str | None:
        if creature.name == "player":
            return "players"
        group = "monsters" if self._is_angry(creature) else creature.data.group
        if creature.is_dead or (group != "animals" and creature.distance > _MONSTER_RANGE):
            return None
        # Those that are spared are left out, or a full pen would hide the wild ones.
        if group == "animals":
            is_known = self._grounds.is_known(cell_of(creature.thing.position))
            return group if is_known and not self.is_spared(creature) else None
        return group

    def _describe(self, creature: Creature, eye: Point) -> Entity:
        thing, item = creature.thing, creature.marks and bare(creature.marks.item)
        return Entity(
            id=thing.id,
            name=thing.name if creature.name == "player" else item or creature.name,
            position=thing.position,
            distance=creature.distance,
            visible=self.is_visible(creature, eye),
            in_water=self._terrain.kind(*cell_of(thing.position)) == WATER,
            angry=self._is_angry(creature),
            spared=self.is_spared(creature),
        )

    def is_visible(self, creature: Creature, eye: Point) -> bool:
        position, height = creature.thing.position, creature.data.height
        return any(self._terrain.in_view(eye, raised(position, height * up)) for up in (0.85, 0.3))

    def _is_angry(self, creature: Creature) -> bool:
        if not creature.data.is_creature:
            return False
        if self._ticks - creature.struck_at < _GRUDGE_TICKS:
            return True
        if creature.distance > _RAGE_RANGE or not (creature.marks and creature.marks.is_aggressive):
            return False
        # The game does not say whom it is after. A golem that runs at a zombie is no enemy.
        return not any(
            other.name != creature.name and (other.data.is_creature or other.name == "player")
            for other in self._within(creature, creature.distance)
        )

    def is_spared(self, creature: Creature) -> bool:
        """Whether it is someone's, or too young. So is an animal that is yet to be inspected."""
        if creature.data.is_never_prey:
            return True
        if not (marks := creature.marks) or creature.data.group != "animals":
            return creature.data.group == "animals"
        if marks.is_kept or self._grounds.is_guarded(cell_of(creature.thing.position)):
            creature.is_kept = True
        return creature.is_kept or marks.is_baby

    def stands_by_spared(self, target: Creature) -> bool:
        """Whether the sweep of a sword at this creature would catch one that is spared."""
        return any(map(self.is_spared, self._within(target, 3)))

    def _within(self, centre: Creature, distance: float) -> list[Creature]:
        return [
            other
            for other in self.by_id.values()
            if other is not centre
            and math.dist(other.thing.position, centre.thing.position) < distance
        ]
