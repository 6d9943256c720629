"""The creatures, players and dropped items around the bot, and which of them it can sense."""

import math
from collections import deque
from dataclasses import dataclass

from jevplayer_fsm.worlds.minecraft.body.baritone import shots
from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import EntityData, GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.grounds import Grounds
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import WATER, Terrain, cell_of, raised
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Frame, Marks, Thing, bare
from jevplayer_fsm.worlds.minecraft.body.messages import Entity, Point

_NEAR = 15  # the bridge lists what is within 16 blocks on every tick, and the rest on every fifth
_MONSTER_RANGE = 24
_EARSHOT = 4  # a creature this close is noticed through a wall
_BLAZE_EARSHOT = 16  # it breathes all the time, and the game plays that sound this far
_LISTED = {"monsters": 12, "animals": 8, "drops": 8}
_MOST_ALIKE = 5  # of calm monsters, or a herd of piglins would hide a blaze
_SEEN_FROM_AFAR = ("blaze", "enderman", "ghast")
_ARCHERS = ("skeleton", "stray", "bogged", "parched", "pillager", "piglin", "drowned")
_GRUDGE_TICKS = 600
_RAGE_RANGE, _SCREAM_RANGE = 10, 32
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
    firing_until: float = -math.inf
    """When its last shot at the bot will have landed."""
    is_kept: bool = False
    """An animal that has strayed from its pen, or slipped its lead, is still someone's."""

    @property
    def is_dead(self) -> bool:
        return self.thing.health is not None and self.thing.health <= 0

    @property
    def eyes(self) -> Point:
        return raised(self.thing.position, 0.88 * self.data.height)

    @property
    def inspection_ticks(self) -> int:
        """How soon its marks go stale. A bow is drawn for a second, and a shield takes a while."""
        if self.name in _ARCHERS and self.distance <= _MONSTER_RANGE:
            return 2
        if self.name == "enderman" and self.distance < _SCREAM_RANGE:
            return 4
        is_fierce = self.data.group == "monsters" or self.data.is_never_prey
        return 10 if (is_fierce and self.distance < _RAGE_RANGE) or not self.marks else 100


class Creatures:
    def __init__(self, data: GameData, terrain: Terrain, grounds: Grounds, *, fair: bool) -> None:
        self._data = data
        self._terrain = terrain
        self._grounds = grounds
        self._is_fair = fair
        self._ticks = 0
        self.by_id: dict[int, Creature] = {}
        self.dead: deque[int] = deque(maxlen=32)
        """The latest to die, which leave the list a second later."""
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
            if creature.is_dead and id not in self.dead:
                self.dead.append(id)
        for id in self.by_id.keys() - known.keys():
            if shots.is_coming((new := self.by_id[id]).name, new.thing, frame.me.position):
                self._note_shot(new)
        for marks in frame.marks:
            # A dropped item comes first, and what it is a moment later.
            if (inspected := self.by_id.get(marks.id)) and bare(marks.item) != "air":
                inspected.marks = marks

    def _meet(self, thing: Thing) -> Creature:
        name = thing.type.removeprefix("entity.minecraft.")
        return Creature(thing, name, self._data.entities.get(name, EntityData()))

    def _note_shot(self, shot: Creature) -> None:
        gaps = {
            each: shots.gap_to_trail(shot.thing, raised(each.thing.position, each.data.height / 2))
            for each in self.by_id.values()
            if each.data.is_creature or each.name == "player"
        }
        shooter = min(gaps, key=gaps.__getitem__, default=None)
        if shooter and gaps[shooter] < shots.MUZZLE_RANGE:
            shooter.firing_until = self._ticks + shots.flight_ticks(shot.distance)

    def to_inspect(self) -> list[int]:
        """The few whose marks are the most overdue. Each costs the game's thread a little."""

        def due_at(creature: Creature) -> float:
            return creature.inspected_at + creature.inspection_ticks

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
            if not group or len(lists[group]) == _LISTED.get(group):
                continue
            alike = sum(each.name == creature.name for each in lists["monsters"])
            if alike >= _MOST_ALIKE and not self._is_angry(creature):
                continue
            entity = self._describe(creature, eye)
            earshot = {"drops": 2 * _EARSHOT, "players": math.inf}.get(group, _EARSHOT)
            earshot = _BLAZE_EARSHOT if entity.name == "blaze" else earshot
            if entity.visible or creature.distance <= earshot or not self._is_fair:
                lists[group].append(entity)
        return lists

    def _group_of(self, creature: Creature) -> str | None:
        if creature.name == "player":
            return "players"
        group = "monsters" if self._is_angry(creature) else creature.data.group
        is_seen_from_afar = group == "animals" or creature.name in _SEEN_FROM_AFAR
        if creature.is_dead or (creature.distance > _MONSTER_RANGE and not is_seen_from_afar):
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
            firing=self._is_firing(creature),
        )

    def _is_firing(self, creature: Creature) -> bool:
        is_drawing = creature.name in _ARCHERS and creature.marks and creature.marks.is_using
        return bool(is_drawing) or self._ticks < creature.firing_until

    def is_visible(self, creature: Creature, eye: Point) -> bool:
        position, height = creature.thing.position, creature.data.height
        return any(self._terrain.in_view(eye, raised(position, height * up)) for up in (0.85, 0.3))

    def _is_angry(self, creature: Creature) -> bool:
        if not creature.data.is_creature:
            return False
        if self._ticks - creature.struck_at < _GRUDGE_TICKS:
            return True
        if creature.marks and creature.marks.is_screaming and creature.distance < _SCREAM_RANGE:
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
