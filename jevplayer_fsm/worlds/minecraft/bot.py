"""The bot as its skills know it: what it senses, carries and remembers, and how it acts."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TypeAlias, get_args

from loguru import logger

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import WAITING, Skill, Waiting
from jevplayer_fsm.worlds.minecraft.body.messages import (
    Capability,
    Carried,
    Cell,
    Cube,
    Entity,
    Failure,
    Map,
    Point,
    Result,
    Senses,
)
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Air,
    Away,
    Cancel,
    Destination,
    Near,
    Primitive,
    Request,
    Run,
    Walk,
    Watch,
)
from jevplayer_fsm.worlds.minecraft.facts import creatures, game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge, Names
from jevplayer_fsm.worlds.minecraft.memory.sightings import Batch, Memory, effort, stretch
from jevplayer_fsm.worlds.minecraft.terrain import Terrain, cell_of

TICKS_PER_SECOND = 20
MOST_FURNACES = 3
"""That it keeps burning at once."""

Attempt: TypeAlias = Generator[Waiting | None, None, Failure | None]
"""A skill that returns why it failed, or None, in place of raising."""

_WORN_OUT_USES = 12
_FURNACE_RANGE, _FURNACE_RANGE_BY_HAND = 150, 20
_HURT_TICKS = 80
_TRACK_TICKS = 6
_TRACKED = ("blaze", "enderman")  # remembered like animals, as they are hunted for what they drop
_MOST_SHIELD_FAILURES = 2
_BLAST_RANGE = 6  # what is further off can only have shot
_FOOD_TO_SPARE, _FOOD_TO_SPARE_ABROAD = 18, 80  # in the Nether it is needed for healing
_STONE_KEPT_ABROAD = 24
_SHUT_IN_TICKS = 200  # then it tries the door again
_GRACE_TICKS = 40  # past its deadline, for the body's answer to arrive


class Bot:
    def __init__(
        self, knowledge: Knowledge, send: Callable[[Request], None], *, sprint: bool
    ) -> None:
        self.knowledge = knowledge
        self.send = send
        self.capabilities: frozenset[str] = frozenset(get_args(Capability))
        self.tick = 0
        self.senses = Senses()
        self.carried = Carried()
        self.inventory: Mapping[str, int] = {}
        self.terrain = Terrain(Cube())
        self.map = Map()
        self.threats: Sequence[Entity] = ()
        """Monsters in view that will attack, the nearest first."""
        self.memories: dict[str, Memory] = defaultdict(Memory)
        """By dimension."""
        self.minds_shots = False
        """Whether the running skill has its own answer to being shot at."""
        self.hurt_at = -_HURT_TICKS
        """The tick of its last wound."""
        self.shield_failures = 0
        """How many shots have hurt it through the raised shield."""
        self.worst_shot = 0.0
        """The most health that one has cost. On some servers armour takes nothing off."""
        self.track: deque[Point] = deque(maxlen=_TRACK_TICKS)
        """Where it was in the last few ticks."""
        self._watched: Names = frozenset()
        self._may_sprint = sprint
        self._shut_in_until = 0
        self._request = 0
        self._result: Result | None = Result(0)

    # Sensing

    def perceive(self, senses: Senses) -> None:
        self.tick += 1
        if senses.health < self.senses.health:
            self._note_wound(senses)
        self.senses = senses
        self.track.append(senses.position)
        if senses.seen or senses.gone:
            self.memory.note(senses.seen, senses.gone)
        if senses.placed:
            self.memory.note_placed(senses.placed)
        if self.tick % 10 == 0 and (senses.animals or senses.monsters):
            tracked = (each for each in senses.monsters if each.name in _TRACKED)
            self.memory.note_animals((*senses.animals, *tracked), self.tick)
            if any(each.name == "blaze" for each in senses.monsters):
                self.memory.haunt = senses.feet
        if senses.terrain:
            if senses.cover:
                self.memory.tunnelled.add(stretch(senses.feet))
            self.terrain = Terrain(senses.terrain)
        if senses.map:
            self.map = senses.map
        if senses.inventory:
            self.carried = senses.inventory
            self.inventory = self._tally(0)
        self.threats = [each for each in senses.monsters if each.visible and self.is_foe(each)]

    def _note_wound(self, senses: Senses) -> None:
        self.hurt_at = self.tick
        near = [f"{each.name} at {each.distance:.0f}" for each in self.threats]
        logger.trace("Health fell to {:.0f} at {}, near {}", senses.health, senses.feet, near)
        is_shot = any(map(_is_archer, self.threats)) and not self.threat_within(_BLAST_RANGE)
        if is_shot and self.senses.on_ground:
            self.worst_shot = max(self.worst_shot, self.senses.health - senses.health)

    def watch(self, blocks: Names = frozenset()) -> None:
        """Have the body report these blocks too. With none, repeat the list for a new one."""
        if not blocks or not blocks <= self._watched:
            self._watched |= blocks
            self.send(Watch(tuple(sorted(self._watched))))

    @property
    def memory(self) -> Memory:
        return self.memories[self.senses.dimension]

    @property
    def feet(self) -> Cell:
        return self.senses.feet

    @property
    def is_in_overworld(self) -> bool:
        """Elsewhere there is no surface, whatever the cover, and no tree, animal or seam."""
        return self.senses.dimension == game.OVERWORLD

    @property
    def is_night(self) -> bool:
        return self.is_in_overworld and game.DUSK <= self.senses.time < game.DAWN

    @property
    def is_underground(self) -> bool:
        return self.senses.cover > 0

    @property
    def is_under_attack(self) -> bool:
        return self.tick < self.hurt_at + _HURT_TICKS and bool(self.threats)

    @property
    def is_shut_in(self) -> bool:
        """Whether it lately found no way out but through what is protected."""
        return self.tick < self._shut_in_until

    @property
    def is_busy(self) -> bool:
        """Whether a primitive is running."""
        return self._result is None

    @property
    def has_shield(self) -> bool:
        """Whether it holds one that works. On some servers a shield stops nothing."""
        return "shield" in self.carried.worn and self.shield_failures < _MOST_SHIELD_FAILURES

    @property
    def armour_pieces(self) -> int:
        return sum(item != "shield" for item in self.carried.worn)

    def is_foe(self, monster: Entity) -> bool:
        return creatures.attacks(monster.name, angry=monster.angry, worn=self.carried.worn)

    def threat_within(self, blocks: float) -> Entity | None:
        return self.threats[0] if self.threats and self.threats[0].distance <= blocks else None

    def cost_of_beating(self, *monsters: Entity) -> float:
        """In health, with what the bot holds and wears."""
        foes = [creatures.creature(monster.name) for monster in monsters]
        worn = [item for item in self.carried.worn if item != "shield" or self.has_shield]
        shots = self.worst_shot * sum(map(_is_archer, monsters))  # one each, on the way there
        return max(shots, creatures.cost_of_fight(foes, self.weapon(), worn))

    def is_outclassed_by(self, monster: Entity) -> bool:
        """Whether it would win even against the bot at full health, or may not be struck."""
        return monster.spared or self.cost_of_beating(monster) >= game.FULL_HEALTH

    def nearest(self, blocks: Iterable[str], within: float) -> tuple[str, Cell] | None:
        """The remembered block that is the least effort to get at."""
        x, y, z = self.feet
        return self.memory.nearest(blocks, (x, y + 0.6, z), within, self.tick)

    # The inventory

    def count(self, items: Iterable[str]) -> int:
        return sum(self.inventory.get(item, 0) for item in items)

    def stock(self) -> Counter[str]:
        """What a plan can count on: what is worn or in a furnace, but no tool about to break."""
        stock, batches = self._tally(_WORN_OUT_USES), self.batches()
        for batch in batches.values():
            stock[batch.product] += batch.amount
        if len(batches) >= MOST_FURNACES:  # the next load waits for one of them
            stock["furnace"] += 1
        return stock

    def batches(self) -> dict[Cell, Batch]:
        """The loaded furnaces that it can get back to, which after a death is few."""
        within = _FURNACE_RANGE if self.pickaxe_uses() else _FURNACE_RANGE_BY_HAND
        return {
            cell: batch
            for cell, batch in self.memory.batches.items()
            if effort(self.feet, cell) <= within and not self.memory.is_resting(cell, self.tick)
        }

    def _tally(self, fewest_uses: int) -> Counter[str]:
        tally = Counter(self.carried.worn)
        for stack in self.carried.stacks:
            if stack.uses is None or stack.uses >= fewest_uses:
                tally[stack.name] += stack.count
        return tally

    def can_harvest(self, blocks: Names) -> bool:
        tools = self.knowledge.blocks[min(blocks)].tools
        return not tools or self.count(tools) > 0

    def pickaxe_uses(self) -> int:
        stacks = self.carried.stacks
        return sum(stack.uses or 100 for stack in stacks if stack.name.endswith("_pickaxe"))

    def sticks(self) -> int:
        """How many all the wood in the pack would make."""
        return sum(self.knowledge.sticks_in(item) * count for item, count in self.inventory.items())

    def food_points(self) -> float:
        foods = self.knowledge.foods
        return sum(foods[item] * self.inventory[item] for item in self.meals())

    def meals(self) -> Names:
        return self.knowledge.meals.intersection(self.inventory)

    def weapon(self, *, may_sweep: bool = True) -> str | None:
        """The best carried. A sword sweeps, and so hits what stands beside its target too."""
        carried = (weapon for weapon in game.WEAPONS if weapon in self.inventory)
        return next((each for each in carried if may_sweep or not each.endswith("_sword")), None)

    def building_blocks(self) -> list[str]:
        return [block for block in game.BUILDING_BLOCKS if block in self.inventory]

    def sprints(self, *, urgent: bool) -> bool:
        """Sprinting is paid for in food, and the game allows none at 6 or less."""
        food = self.senses.food
        plenty = _FOOD_TO_SPARE if self.is_in_overworld else _FOOD_TO_SPARE_ABROAD
        return self._may_sprint and food > 6 and (urgent or food + self.food_points() > plenty)

    # Acting

    def can(self, capability: Capability) -> bool:
        return capability in self.capabilities

    def attempt(
        self,
        primitive: Primitive,
        seconds: float,
        *,
        until: Callable[[], object] | None = None,
        waiting: bool = False,
    ) -> Attempt:
        """Have the body run a primitive. It also succeeds as soon as `until` holds."""
        self._request += 1
        self._result = None
        self.send(Run(self._request, seconds, primitive))
        started = self.tick
        failure: Failure | None = Failure("timeout", "the body did not answer")
        for _ in range(int(seconds * TICKS_PER_SECOND) + _GRACE_TICKS):
            yield WAITING if waiting else None
            if result := self._answer():
                failure = result.failure
                # The snapshot that shows the outcome may come after the answer.
                if not isinstance(primitive, Walk):
                    yield None
                break
            if until and until():
                failure = None
                break
        self.release()
        if failure and failure.reason == "shut_in":
            self._shut_in_until = self.tick + _SHUT_IN_TICKS
        ticks = self.tick - started
        logger.trace("{}: {} after {} ticks, at {}", primitive, failure or "done", ticks, self.feet)
        return failure

    def do(self, primitive: Primitive, seconds: float) -> Skill:
        yield from must(self.attempt(primitive, seconds))

    def walk(
        self,
        to: Destination,
        seconds: float,
        *,
        until: Callable[[], object] | None = None,
        builds: bool = True,
    ) -> Attempt:
        """Follow a route that keeps clear of every threat but one that it leads to."""
        target = to.cell if isinstance(to, Near) else None
        avoid = tuple(at for threat in self.threats if (at := cell_of(threat.position)) != target)
        sprint = self.sprints(urgent=isinstance(to, Away) or len(avoid) < len(self.threats))
        walk = Walk(
            to,
            scaffold=self._scaffold() if builds else (),
            avoid=avoid,
            sprint=sprint,
            life_at_stake=isinstance(to, Air),
        )
        return self.attempt(walk, seconds, until=until)

    def _scaffold(self) -> tuple[str, ...]:
        """The Nether has no stone for pickaxes, so the last of that is kept there."""
        is_kept = not self.is_in_overworld and self.count(game.TOOL_STONE) <= _STONE_KEPT_ABROAD
        return tuple(it for it in game.BUILDING_BLOCKS if not (is_kept and it in game.TOOL_STONE))

    @contextmanager
    def minding_shots(self) -> Iterator[None]:
        """Keep the reflex that raises the shield from breaking in."""
        before, self.minds_shots = self.minds_shots, True
        try:
            yield
        finally:
            self.minds_shots = before

    def answered(self, result: Result) -> None:
        if result.id == self._request:
            self._result = result

    def _answer(self) -> Result | None:
        return self._result

    def release(self) -> None:
        if self.is_busy:
            self._result = Result(self._request, Failure("cancelled", "cancelled"))
            self.send(Cancel())


def _is_archer(monster: Entity) -> bool:
    """One that would get a shot in before the bot reached it."""
    foe = creatures.creature(monster.name)
    return foe.shoots and not foe.flies and monster.distance > _BLAST_RANGE


def must(attempt: Attempt) -> Skill:
    if failure := (yield from attempt):
        raise SkillFailed(failure)


def pause(ticks: int, until: Callable[[], object] = bool) -> Skill:
    for _ in range(ticks):
        if until():
            return
        yield WAITING
