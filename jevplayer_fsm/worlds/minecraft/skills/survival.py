"""Eating, fighting, fleeing, shelter and sleep."""

import math
from functools import partial

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity
from jevplayer_fsm.worlds.minecraft.body.requests import Away, Centre, Dig, Eat, Near, Place, Sleep
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Bot, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.creatures import creature
from jevplayer_fsm.worlds.minecraft.skills import footing
from jevplayer_fsm.worlds.minecraft.skills.fighting import foes, in_view, kill
from jevplayer_fsm.worlds.minecraft.skills.gathering import collect
from jevplayer_fsm.worlds.minecraft.skills.travel import reach_free_ground, step_aside
from jevplayer_fsm.worlds.minecraft.terrain import FLOOR, OPEN, SIDES, beside, cell_of, shift

FULL = 20
HEALS_FROM = 18  # the food level at which health comes back
REACH = 3.2

_PIT_DEPTH = 3
_MOST_GAPS = 14
_FLEE_BLOCKS = 20
_BEDTIME = -1  # rested like a target, under a number that no creature has
_COVER = -2
_COVER_TICKS = 5 * TICKS_PER_SECOND


def best_food(bot: Bot) -> str | None:
    """The most filling thing carried. Food that may sicken is kept for real need."""
    foods, senses = bot.knowledge.foods, bot.senses
    is_needy = senses.food <= 8 or (senses.health <= 10 and senses.food < HEALS_FROM)
    carried = [
        item
        for item in bot.inventory
        if item in foods and (is_needy or item not in game.LAST_RESORT_FOOD)
    ]
    return max(carried, key=lambda f: (f not in game.LAST_RESORT_FOOD, foods[f]), default=None)


def eat(bot: Bot) -> Skill:
    before = bot.senses.food
    while (food := best_food(bot)) and not bot.threat_within(REACH):
        level = bot.senses.food
        yield from bot.do(Eat(food), 5)
        yield from pause(30, lambda: bot.senses.food > level)  # noqa: B023
        if bot.senses.food >= HEALS_FROM:
            break
    if bot.senses.food <= before:
        raise SkillFailed("nothing was eaten")


def fight(bot: Bot, monster: Entity) -> Skill:
    if creature(monster.name).explodes:  # let it come to the reflex: its fuse cools on the way
        yield from pause(3 * TICKS_PER_SECOND, lambda: not in_view(bot, monster))
    if failure := (yield from kill(bot, in_view(bot, monster) or monster)):
        if failure.reason != "unsafe":
            seconds = 180 if creature(monster.name).flies else 20  # or the hunt would lead back
            bot.memory.rest(monster.id, bot.tick, seconds * TICKS_PER_SECOND)
        raise SkillFailed(failure)


def shooters(bot: Bot) -> list[Entity]:
    return [each for each in foes(bot) if creature(each.name).shoots]


def can_take_cover(bot: Bot) -> bool:
    if not (them := shooters(bot)) or any(creature(each.name).pierces for each in them):
        return False
    has_blocks = bot.count(game.BUILDING_BLOCKS) >= len(footing.screen(bot, them))
    return (has_blocks and not bot.senses.is_guarded) or bool(footing.hiding_place(bot, them))


def has_tried_cover(bot: Bot) -> bool:
    """Whether it has just waited behind cover, which did not end the danger."""
    return bot.memory.is_resting(_COVER, bot.tick)


def take_cover(bot: Bot) -> Skill:
    """Get out of the line of fire, behind the ground or a few blocks, and let them come."""
    them = shooters(bot)
    bot.memory.rest(_COVER, bot.tick, 4 * _COVER_TICKS)
    with bot.minding_shots():
        if spot := footing.hiding_place(bot, them):
            yield from bot.walk(Near(spot), seconds=3, builds=False)
        yield from _centre(bot)
        for _ in range(_MOST_GAPS):
            if not (cells := footing.screen(bot, shooters(bot))):
                break
            yield from _fill(bot, cells[0], bot.feet)
        yield from pause(5, lambda: not shooters(bot))
    if shooters(bot):
        raise SkillFailed("it is still in the line of fire")
    yield from pause(_COVER_TICKS, lambda: foes(bot))


def flee(bot: Bot) -> Skill:
    start = bot.feet
    for _ in range(5):
        dangers = tuple(cell_of(threat.position) for threat in bot.threats) or (start,)
        for danger in dangers:  # or the next skill would walk straight back
            bot.memory.rest_around(danger, 10, bot.tick)
        with bot.minding_shots():
            yield from bot.walk(Away(dangers, _FLEE_BLOCKS + 6), seconds=5)
        if not bot.threat_within(_FLEE_BLOCKS):
            break
    if math.dist(start, bot.feet) < 3:
        raise SkillFailed("cornered")
    bot.memory.heading = math.atan2(bot.feet[2] - start[2], bot.feet[0] - start[0])


def is_sheltered(bot: Bot) -> bool:
    return not bot.terrain.gaps(bot.feet)


def can_dig_in(bot: Bot) -> bool:
    """Whether a pit here would have a floor, and walls up to its lid."""
    terrain = bot.terrain
    pit = [shift(bot.feet, 0, -depth, 0) for depth in range(1, _PIT_DEPTH + 1)]
    walls = (wall for cell in pit[1:] for wall in beside(cell))
    return (
        all(map(terrain.is_safe_to_dig, pit))
        and terrain.has_floor(pit[-1])
        and all(terrain[wall] in FLOOR for wall in walls)
    )


def can_shelter(bot: Bot) -> bool:
    return can_dig_in(bot) or bot.count(game.BUILDING_BLOCKS) > len(bot.terrain.gaps(bot.feet))


def build_shelter(bot: Bot) -> Skill:
    """Wall the bot in. In the open it digs a pit, which needs only a lid."""
    with bot.minding_shots():
        yield from _wall_in(bot)


def _wall_in(bot: Bot) -> Skill:
    yield from reach_free_ground(bot)
    if (site := footing.walling_site(bot)) and site != bot.feet:
        yield from bot.walk(Near(site), seconds=3, builds=False)
    yield from bot.do(Centre(), 3)
    gaps, blocks = len(bot.terrain.gaps(bot.feet)), bot.count(game.BUILDING_BLOCKS)
    if gaps >= blocks and can_dig_in(bot):
        for _ in range(_PIT_DEPTH):
            yield from _centre(bot)
            level = bot.feet[1]
            yield from bot.do(Dig(shift(bot.feet, 0, -1, 0)), 10)
            yield from pause(20, lambda: bot.feet[1] < level and bot.senses.on_ground)  # noqa: B023
        yield from pause(20, bot.building_blocks)
    danger = bot.threats[0].position if bot.threats else bot.feet
    for _ in range(_MOST_GAPS):
        yield from _centre(bot)  # a blow may have moved it
        if not (open_cells := bot.terrain.gaps(bot.feet)):
            break
        gap = min(open_cells, key=partial(_build_order, feet=bot.feet, danger=danger))
        yield from _fill(bot, gap, bot.feet)
    if not is_sheltered(bot):
        raise SkillFailed("the shelter has a gap")
    bot.memory.shelter = bot.feet


def _centre(bot: Bot) -> Skill:
    x, _, z = bot.senses.position
    if not bot.senses.on_ground or math.dist((x % 1, z % 1), (0.5, 0.5)) > 0.2:
        yield from bot.do(Centre(), 3)


def _build_order(cell: Cell, feet: Cell, danger: tuple[float, ...]) -> tuple[bool, float, int]:
    """The wall towards the danger first, each wall from the bottom, and the roof last."""
    is_roof = cell[1] == feet[1] + 2
    return is_roof, math.hypot(cell[0] + 0.5 - danger[0], cell[2] + 0.5 - danger[2]), cell[1]


def _fill(bot: Bot, cell: Cell, feet: Cell) -> Skill:
    """Place a block, after one to place it against if it would hang in the air."""
    below = shift(cell, 0, -1, 0)
    cells = [cell]
    if not any(bot.terrain[near] in FLOOR for near in (*beside(cell), below, shift(cell, 0, 1, 0))):
        cells.insert(0, beside(cell)[0] if cell == shift(feet, 0, 2, 0) else below)
    for each in cells:
        if not (blocks := bot.building_blocks()):
            raise SkillFailed("out of blocks")
        if failure := (yield from bot.attempt(Place(each, blocks[0]), 4)):
            if not bot.threats:
                yield from step_aside(bot)  # so that the next try is at another spot
            raise SkillFailed(failure)


def hold(bot: Bot, seconds: float) -> Skill:
    """Stay put. Ends early once health is back, or has stopped coming back."""
    was_healing = is_healing(bot)
    yield None
    yield from pause(int(seconds * TICKS_PER_SECOND), lambda: was_healing and not is_healing(bot))


def is_healing(bot: Bot) -> bool:
    return bot.senses.health < FULL and bot.senses.food >= HEALS_FROM


def bed_site(bot: Bot) -> Cell | None:
    """The foot of a bed that would lie straight ahead of the bot."""
    for dx, dz in SIDES:
        cells = shift(bot.feet, dx, 0, dz), shift(bot.feet, 2 * dx, 0, 2 * dz)
        if all(bot.terrain[cell] in OPEN and bot.terrain.has_floor(cell) for cell in cells):
            return cells[0]
    return None


def is_bedtime(bot: Bot) -> bool:
    """It is night, and the bot has not already lain through part of it in vain."""
    return bot.is_night and not bot.memory.is_resting(_BEDTIME, bot.tick)


def sleep(bot: Bot, bed: str) -> Skill:
    yield from reach_free_ground(bot)
    yield from bot.do(Centre(), 2)
    if (foot := bed_site(bot)) is None:
        raise SkillFailed("no room for the bed")
    head = shift(foot, foot[0] - bot.feet[0], 0, foot[2] - bot.feet[2])
    yield from bot.do(Dig(head), 3)  # grass
    yield from bot.do(Place(foot, bed), 4)
    failure = yield from bot.attempt(Sleep(foot), 20, waiting=True)
    if is_in_vain := failure is not None and failure.reason == "timeout":
        bot.memory.rest(_BEDTIME, bot.tick, game.DAWN - bot.senses.time)
    yield from pause(40, lambda: not (bot.is_night or bot.senses.sleeping))
    yield from bot.do(Dig(foot), 6)
    yield from collect(bot)
    if bot.is_night and is_in_vain:
        raise SkillFailed("the night does not pass, since not everyone is in bed")
    if bot.is_night:
        raise SkillFailed(failure or "the night did not pass")
