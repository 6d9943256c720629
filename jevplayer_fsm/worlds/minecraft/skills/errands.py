"""What the bot does only when it is told to: going, coming, following, giving and storing."""

import math
from collections.abc import Container, Mapping
from dataclasses import dataclass
from functools import partial

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import WAITING, Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Away,
    Column,
    Give,
    Near,
    Place,
    Reach,
    Stow,
    Surface,
)
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot, must, pause
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Names
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills.making import clear_spot
from jevplayer_fsm.worlds.minecraft.skills.travel import step_aside
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, cell_of, shift

_LEG = 40  # further than this, the ground may not be loaded yet
_FRUITLESS_LEGS = 3
_BESIDE = 2.5
_LAGGING = 4.5
_LOST_TICKS = 30 * TICKS_PER_SECOND
_THROW_TICKS = 60  # what was thrown can be picked up after 40


@dataclass
class Person:
    """An owner, as the bot knows of them."""

    name: str
    entity: Entity | None = None
    """While the server tells of them."""
    last_seen: tuple[str, Cell] | None = None
    """The dimension, and the place."""

    def place(self, bot: Bot) -> Cell | None:
        dimension, cell = self.last_seen or ("", None)
        return cell if dimension == bot.senses.dimension else None

    def is_within(self, blocks: float) -> bool:
        return bool(self.entity and self.entity.distance <= blocks and self.entity.visible)


@dataclass
class Gift:
    items: Names
    left: int
    """How many have still to leave the pack."""


def go_to(bot: Bot, to: Near | Column) -> Skill:
    """However far it is, for as long as each leg brings the bot nearer."""
    best, fruitless, failure = math.inf, 0, None
    yield None
    while (gap := _gap(bot, to)) > to.within:
        best, fruitless = (gap, 0) if gap < best - 2 else (best, fruitless + 1)
        if fruitless == _FRUITLESS_LEGS:
            x, y, z = bot.feet
            raise SkillFailed(f"{failure or 'no route'}, and I got as far as {x} {y} {z}")
        across = math.dist(bot.feet[::2], to.cell[::2])
        if across <= _LEG:
            failure = yield from bot.walk(to, min(90, 15 + 2 * effort(bot.feet, to.cell)))
            continue
        if bot.senses.cover > 3 and bot.is_in_overworld and across > 2 * _LEG:
            yield from bot.walk(Surface(), seconds=90)
        dx, dz = (round((to.cell[axis] - bot.feet[axis]) * _LEG / across) for axis in (0, 2))
        failure = yield from bot.walk(Column(shift(bot.feet, dx, 0, dz), 8), seconds=40)


def _gap(bot: Bot, to: Near | Column) -> float:
    step = 2 if isinstance(to, Column) else 1
    return math.dist(bot.feet[::step], to.cell[::step])


def come(bot: Bot, person: Person) -> Skill:
    """Go to them, or to where they were last seen, and wait there a while."""
    yield None
    yield from pause(_LOST_TICKS, lambda: person.place(bot))
    fruitless = 0
    while not person.is_within(_BESIDE + 1):
        if (target := person.place(bot)) is None:
            raise SkillFailed("you are out of my sight")
        if fruitless == _FRUITLESS_LEGS:
            raise SkillFailed("I find no way to you")
        start = bot.feet
        if person.entity:
            yield from _close_in(bot, person, target)
            fruitless = fruitless + 1 if math.dist(start, bot.feet) < 2 else 0
            continue
        for pace in go_to(bot, Near(target, _BESIDE)):
            yield pace
            if person.entity:
                break
        bot.release()
        yield from pause(_LOST_TICKS, lambda: person.entity)
        if not person.entity:
            raise SkillFailed("you are out of my sight")


def _close_in(bot: Bot, person: Person, target: Cell) -> Skill:
    def is_over() -> bool:
        now = person.place(bot)
        drift = max(3, math.dist(bot.feet, target) / 3)
        return person.is_within(_BESIDE) or now is None or math.dist(now, target) > drift

    # Close by but out of sight, they are behind a wall.
    within = 1 if math.dist(bot.feet, target) <= _BESIDE + 1 else _BESIDE - 0.5
    yield from bot.walk(Near(target, within), seconds=30, until=is_over)


def follow(bot: Bot, person: Person) -> Skill:
    """It ends only by failing. They may well walk in circles, so none of it counts as effort."""
    while True:
        yield WAITING
        if not person.is_within(_LAGGING):
            try:
                for _ in come(bot, person):
                    yield WAITING
            except SkillFailed:
                if not person.entity:
                    raise
                yield from pause(2 * TICKS_PER_SECOND)  # they may come down from there


def hand_over(bot: Bot, person: Person, gift: Gift) -> Skill:
    """Throw them what the pack holds of the gift, the least precious first."""
    yield from come(bot, person)
    if person.entity and person.entity.distance < 2:
        yield from bot.walk(Away((cell_of(person.entity.position),), 2), seconds=4)
    before = in_pack(bot, gift.items)
    try:
        left = gift.left
        for item in sorted(gift.items, key=partial(_worth, bot)):
            if (count := min(in_pack(bot, {item}), left)) and person.entity:
                yield from bot.do(Give(item, count, person.entity.id), 10 + count / 4)
                left -= count
        yield from pause(_THROW_TICKS)  # in a tight spot, some may fall back into the pack
    finally:
        if bot.senses.alive:
            gift.left -= max(before - in_pack(bot, gift.items), 0)


def _worth(bot: Bot, item: str) -> tuple[float, str]:
    return bot.knowledge.seconds(frozenset({item})), item


def in_pack(bot: Bot, items: Container[str]) -> int:
    """What is worn is left out."""
    return sum(stack.count for stack in bot.carried.stacks if stack.name in items)


def put_down_chest(bot: Bot) -> Skill:
    for _ in range(3):
        cell = yield from clear_spot(bot)
        is_covered = bot.terrain[shift(cell, 0, 1, 0)] in FLOOR  # it would not open
        if not is_covered and not (yield from bot.attempt(Place(cell, "chest"), 6)):
            bot.memory.note([("chest", *cell)], ())
            bot.memory.note_placed([("chest", *cell)])
            return
        bot.memory.rest(cell, bot.tick, 200)
        yield from step_aside(bot)
    raise SkillFailed("I find no room for a chest")


def stow(bot: Bot, chest: Cell, kept: Mapping[str, int]) -> Skill:
    """Put each of these items into the chest, but for so many."""

    def surplus() -> tuple[tuple[str, int], ...]:
        counts = ((item, in_pack(bot, {item}) - most) for item, most in kept.items())
        return tuple((item, count) for item, count in counts if count > 0)

    yield from must(bot.walk(Reach(chest, 2.5), seconds=20 + 2 * effort(bot.feet, chest)))
    yield from bot.do(Stow(chest, surplus()), 60)
    yield from pause(20, lambda: not surplus())
    if surplus():
        raise SkillFailed("the chest did not take it all")
