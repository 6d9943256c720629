"""Mining, hunting and picking up."""

import math

from jevplayer_fsm.errors import SkillFailed
from jevplayer_fsm.protocols.world import Skill
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Entity, Failure
from jevplayer_fsm.worlds.minecraft.body.requests import Below, Column, Dig, Near, Reach
from jevplayer_fsm.worlds.minecraft.bot import TICKS_PER_SECOND, Attempt, Bot, must, pause
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Names
from jevplayer_fsm.worlds.minecraft.memory.sightings import effort
from jevplayer_fsm.worlds.minecraft.skills import endermen
from jevplayer_fsm.worlds.minecraft.skills.fighting import in_view, kill
from jevplayer_fsm.worlds.minecraft.skills.travel import reach_free_ground
from jevplayer_fsm.worlds.minecraft.terrain import OPEN, cell_of

SEARCH_RANGE = 90

_SHIFT_TICKS = 45 * TICKS_PER_SECOND  # then the skill ends well, and is weighed up afresh
_SECOND_CHANCE_TICKS = 30 * TICKS_PER_SECOND  # endermen are few, and soon stand somewhere else
_MOST_FAILURES = 4
_MOST_BARREN = 12  # gravel, for one, seldom drops its flint
_SAME_VEIN = 3
_MOST_FROM_A_SHAFT = 8
_DROP_RANGE = 7
_RUBBLE_RANGE = 2.6
_NEXT_PREY = 40
_LOOT_RANGE = 40
_DROP_TICKS = 8  # for a drop to appear and come to rest


def mine(bot: Bot, blocks: Names, items: Names, amount: int, within: float = SEARCH_RANGE) -> Skill:
    """Mine remembered blocks until `amount` more items are carried. A rare vein is finished."""
    before, started, failures = bot.count(items), bot.tick, list[Failure]()
    is_rare = min(blocks).endswith("_ore") and not min(blocks).endswith(("coal_ore", "iron_ore"))
    lying, last, dug = 0, None, 0
    while len(failures) < _MOST_FAILURES and bot.tick - started < _SHIFT_TICKS:
        target = bot.nearest(blocks, within) if bot.can_harvest(blocks) else None
        is_close = bool(target and last and math.dist(target[1], last) <= _SAME_VEIN)
        lying = min(lying, sum(drop.name in items for drop in bot.senses.drops) + 1)
        is_enough = bot.count(items) + lying >= before + amount and not (is_rare and is_close)
        if lying and (is_enough or not is_close):
            yield from collect(bot, items)
            lying = 0
        elif target is None or is_enough:
            break
        elif _is_far_tree(bot, *target):
            failures += filter(None, [(yield from _walk_to_tree(bot, blocks, *target))])
        elif failure := (yield from dig_out(bot, *target)):
            failures.append(failure)
        else:
            started = started if last else bot.tick  # the way here is no part of the shift
            lying, last, dug = lying + 1, target[1], dug + 1
            shows_drops = any(drop.name in items for drop in bot.senses.drops)
            if dug > _MOST_BARREN and bot.count(items) == before and not shows_drops:
                raise SkillFailed(f"the {target[0]} drops nothing")
    if lying:
        yield from collect(bot, items)
    if bot.count(items) <= before:
        raise SkillFailed(failures[-1] if failures else "nothing was picked up")


def _is_far_tree(bot: Bot, name: str, cell: Cell) -> bool:
    return name in bot.knowledge.logs and math.dist(bot.feet[::2], cell[::2]) > 6


def _walk_to_tree(bot: Bot, blocks: Names, name: str, cell: Cell) -> Attempt:
    """What shows from afar is often a crown, so the log to cut is chosen on arrival."""

    def sees_nearer() -> object:
        return bot.tick % 10 == 0 and bot.nearest(blocks, effort(bot.feet, cell) / 2)

    before = effort(bot.feet, cell)
    failure = yield from bot.walk(Column(cell, 3), min(40, 6 + before), until=sees_nearer)
    if failure and effort(bot.feet, cell) > before - 8:
        bot.memory.rest_around(cell, 2 * _SAME_VEIN, bot.tick, [name])
        return failure
    return None


def dig_out(bot: Bot, name: str, cell: Cell) -> Attempt:
    """Go to a block and dig it. If that fails, it is left alone for a while."""
    arm = 3.5 if name in bot.knowledge.logs else 2  # what drops in rock must be easy to get at
    seconds = min(40, 8 + effort(bot.feet, cell) * (1.2 if bot.is_underground else 0.5))
    before = effort(bot.feet, cell)
    if failure := (yield from bot.walk(Reach(cell, arm), seconds=seconds)):
        if effort(bot.feet, cell) > before - 8:
            bot.memory.rest_around(cell, _SAME_VEIN, bot.tick, [name])
        return failure
    failure = yield from bot.attempt(Dig(cell, name), 20)
    if failure and failure.reason not in ("gone", "protected"):
        bot.memory.rest(cell, bot.tick)
    else:
        bot.memory.forget(name, cell)
    return failure


def quarry(bot: Bot, blocks: Names, items: Names, amount: int) -> Skill:
    """Mine stone, digging down to it where none shows close by."""
    goal = bot.count(items) + amount
    yield from reach_free_ground(bot)
    if not bot.nearest(blocks, 10):
        below = Below(bot.feet[1] - 24)
        yield from must(bot.walk(below, seconds=40, until=lambda: bot.nearest(blocks, 3)))
        # A few are quickest had by digging on down: each falls at the bot's feet.
        if amount <= _MOST_FROM_A_SHAFT:
            below = Below(bot.feet[1] - amount)
            yield from bot.walk(
                below, seconds=4 + 2 * amount, until=lambda: bot.count(items) >= goal
            )
            yield from collect(bot, items)
    if bot.count(items) < goal:
        yield from mine(bot, blocks, items, goal - bot.count(items), within=14)


def collect(bot: Bot, items: Names | None = None) -> Skill:
    """Pick up the drops nearby: these items, or all."""
    yield from pause(_DROP_TICKS)
    for _ in range(8):
        drops = [
            drop
            for drop in bot.senses.drops
            if (items is None or drop.name in items)
            and drop.distance <= _DROP_RANGE
            and drop.position[1] < bot.feet[1] + 3.5
            and not (drop.in_water and drop.position[1] < bot.feet[1] - 1)  # sunk
            and not bot.memory.is_resting(drop.id, bot.tick)
            and not (bot.memory.is_junk(drop) or _is_rubble(bot, drop))
        ]
        if not drops or not bot.carried.free:
            return
        yield from _fetch(bot, drops[0])


def _is_rubble(bot: Bot, drop: Entity) -> bool:
    """Common rock that lies deep in a low hole. It is quicker to dig more than to dig it out."""
    if drop.name not in game.BUILDING_BLOCKS or drop.distance < _RUBBLE_RANGE:
        return False
    x, y, z = drop.position
    return bot.terrain[cell_of((x, y + 1.1, z))] not in OPEN


def _fetch(bot: Bot, drop: Entity) -> Skill:
    def is_taken() -> bool:
        return all(other.id != drop.id for other in bot.senses.drops)

    x, y, z = drop.position
    before = sum(bot.inventory.values())
    yield from bot.walk(Near(cell_of((x, y + 0.1, z))), seconds=7, until=is_taken)
    # The drop may vanish a few ticks before the server says that it is carried.
    yield from pause(10, lambda: is_taken() and sum(bot.inventory.values()) > before)
    still = next((other for other in bot.senses.drops if other.id == drop.id), None)
    if still and math.dist(still.position, drop.position) < 1:
        bot.memory.rest(drop.id, bot.tick)


def loot(bot: Bot) -> Entity | None:
    """The nearest drop of a fight that is worth going for."""
    for drop in bot.senses.drops if bot.carried.free else ():
        is_handy = drop.name == "arrow" and effort(bot.feet, drop.position) <= _DROP_RANGE
        is_prized = drop.name in game.TROPHIES and effort(bot.feet, drop.position) <= _LOOT_RANGE
        is_left = bot.memory.is_resting(drop.id, bot.tick) or bot.memory.is_junk(drop)
        if (is_prized or (is_handy and "bow" in bot.inventory)) and not is_left:
            return drop
    return None


def take_loot(bot: Bot, drop: Entity) -> Skill:
    before = bot.count([drop.name])
    if drop.distance > _DROP_RANGE:
        yield from bot.walk(Near(cell_of(drop.position), 2), 6 + effort(bot.feet, drop.position))
    yield from pause(_DROP_TICKS)
    yield from _fetch(bot, next((each for each in bot.senses.drops if each.id == drop.id), drop))
    if bot.count([drop.name]) <= before:
        bot.memory.rest(drop.id, bot.tick)
        raise SkillFailed(f"the {drop.name} could not be picked up")


def recover(bot: Bot, grave: Cell) -> Skill:
    """Go back for what was dropped in dying. One trip is made, whatever comes of it."""
    before = sum(bot.inventory.values())
    failure = yield from bot.walk(Near(grave, 1.5), seconds=20 + effort(bot.feet, grave))
    for _ in range(2):
        yield from collect(bot)
    bot.memory.grave = None
    if failure or sum(bot.inventory.values()) <= before:
        raise SkillFailed(failure or "the things were gone")


def prey(bot: Bot, creatures: Names) -> Entity | None:
    """The nearest of them. One in view counts as nearer than one that was seen lately."""
    now = (*bot.senses.animals, *bot.senses.monsters)
    known = {each.id: each for each in (*bot.memory.animals(bot.tick), *now)}
    return min(
        (
            each
            for each in known.values()
            if each.name in creatures
            and not bot.memory.is_resting(each.id, bot.tick)
            and not each.spared
            and not (each.name in endermen.ENDERMAN and endermen.is_beset(bot))
            and not (each in bot.senses.monsters and bot.is_outclassed_by(each))
            and not (each.in_water and each.name in game.FARM_ANIMALS)  # its drops would be lost
            and not (each.name == "blaze" and each.position[1] < game.LAVA_SEA - 1)
        ),
        key=lambda each: effort(bot.feet, each.position) + (0 if each in now else _NEXT_PREY),
        default=None,
    )


def hunt(bot: Bot, creatures: Names, items: Names, amount: int) -> Skill:
    before, started, failure = bot.count(items), bot.tick, None
    has_killed = False
    while bot.count(items) < before + amount and bot.tick - started < _SHIFT_TICKS:
        if (target := prey(bot, creatures)) is None:
            break
        if bot.count(items) > before and effort(bot.feet, target.position) > _NEXT_PREY:
            break
        is_enderman = target.name in endermen.ENDERMAN
        if is_enderman and not (in_view(bot, target) and target.distance <= endermen.LURING_RANGE):
            yield from reclaim_roof(bot)
        if not in_view(bot, target):
            yield from _track(bot, target, creatures)
            continue
        failure = yield from (endermen.ambush if is_enderman else kill)(bot, target)
        if is_enderman and endermen.is_beset(bot):
            return  # three failures would take the hunt off the menu
        if failure and failure.reason == "unsafe":
            break
        if is_enderman and (failure or in_view(bot, target)):
            bot.memory.lose_track_of(target.id)
            bot.memory.rest(target.id, bot.tick, _SECOND_CHANCE_TICKS if failure else 0)
        else:
            bot.memory.rest(target.id, bot.tick)
        if not failure:
            has_killed |= not in_view(bot, target)
            yield from collect(bot)
        if items <= game.TROPHIES:  # each fight is weighed up afresh
            break
    # Half of all blazes and endermen drop nothing.
    if bot.count(items) <= before and not (has_killed and items <= game.TROPHIES):
        raise SkillFailed(failure or "the hunt gave nothing")


def reclaim_roof(bot: Bot) -> Skill:
    """If blocks are short, taking the last roof down is quicker than digging stone for the next."""
    is_short = bot.count(game.BUILDING_BLOCKS) < 2 * endermen.ROOF_BLOCKS
    if is_short and (roof := endermen.own_roof(bot)):
        yield from endermen.take_down(bot, roof)
        yield from collect(bot, frozenset(game.BUILDING_BLOCKS))


def _track(bot: Bot, remembered: Entity, creatures: Names) -> Skill:
    """Go to where it was last seen, until any of its kind shows."""

    def sees_prey() -> bool:
        target = prey(bot, creatures) if bot.tick % 5 == 0 else None
        is_beset = remembered.name in endermen.ENDERMAN and endermen.is_beset(bot)
        return is_beset or bool(target and in_view(bot, target))

    seconds = min(30, 4 + effort(bot.feet, remembered.position) / 2)
    yield from bot.walk(Near(cell_of(remembered.position), 4), seconds, until=sees_prey)
    if not (target := prey(bot, creatures)) or not in_view(bot, target):
        bot.memory.lose_track_of(remembered.id)
