"""The primitives that move items about: craft, stoke, unload, wear, toss, give, stow, take."""

from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.pack import WORN_SLOTS
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, pause
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import centre_of, raised
from jevplayer_fsm.worlds.minecraft.body.baritone.windows import OUTSIDE, Clicker, clicking
from jevplayer_fsm.worlds.minecraft.body.messages import Point
from jevplayer_fsm.worlds.minecraft.body.requests import (
    Craft,
    Give,
    Stoke,
    Stow,
    Take,
    Toss,
    Unload,
    Wear,
)

_RESULT = 0
_INPUT, _FUEL, _OUTPUT = 0, 1, 2
_SMELTING_TICKS = 320  # a piece takes 200


def craft(avatar: Avatar, request: Craft) -> Steps:
    """Only the server fills the slot of the result, so what shows there is real."""
    slots: dict[str, list[int]] = {}
    for y, row in enumerate(request.grid):
        for x, item in enumerate(row):
            if item:
                slots.setdefault(item, []).append(1 + x + y * (3 if request.table else 2))
    with clicking(avatar) as window:
        yield from window.open(request.table)
        for _ in range(request.times):
            for item in slots:
                yield from window.deal(item, slots[item])
            yield  # for the result of the whole grid to replace that of a part
            yield from window.expect(
                lambda: avatar.pack.at(_RESULT), "the game offered nothing for that recipe"
            )
            yield from window.take(_RESULT)


def stoke(avatar: Avatar, request: Stoke) -> Steps:
    pack = avatar.pack
    with clicking(avatar) as window:
        yield from window.open(request.cell)
        for slot in (_OUTPUT, _INPUT, _FUEL):
            yield from window.take(slot)
        yield from window.deal(request.item, [_INPUT] * request.count)
        yield from window.deal(request.fuel, [_FUEL] * request.fuel_count)
        yield from window.expect(
            lambda: pack.at(_INPUT) or pack.at(_OUTPUT),
            f"the furnace did not take the {request.item}",
        )


def unload(avatar: Avatar, request: Unload) -> Steps:
    """Nothing is taken before the last piece, since a click can cross with the arrival of one."""
    count_at = avatar.pack.count_at
    with clicking(avatar) as window:
        yield from window.open(request.cell)
        for left in reversed(range(count_at(_INPUT))):
            yield from window.expect(
                lambda: count_at(_INPUT) <= left,  # noqa: B023
                "the furnace went out",
                _SMELTING_TICKS,
            )
        yield from pause(2)  # a piece leaves the one slot and enters the other in two packets
        yield from window.take(_OUTPUT)


def wear(avatar: Avatar, request: Wear) -> Steps:
    if (slot := WORN_SLOTS.get(request.item.rpartition("_")[2])) is None:
        raise Failed("refused", f"the {request.item} is no armour")
    with clicking(avatar) as window:
        yield from window.open(None)
        yield from window.exchange(avatar.pack.find(request.item), slot)
        yield from window.expect(
            lambda: request.item in avatar.pack.carried.worn, f"the {request.item} did not go on"
        )


def toss(avatar: Avatar, request: Toss) -> Steps:
    with clicking(avatar) as window:
        yield from _turn_to_throw(avatar, window, centre_of(request.towards))
        for item in request.items:
            if stacks := avatar.pack.stacks(item):
                yield from _part_with(avatar, window, item, stacks[0][1].count, OUTSIDE)


def give(avatar: Avatar, request: Give) -> Steps:
    if not (player := avatar.creatures.by_id.get(request.entity)):
        raise Failed("gone", "they are gone")
    with clicking(avatar) as window:
        yield from _turn_to_throw(avatar, window, raised(player.thing.position, 0.8))
        yield from _part_with(avatar, window, request.item, request.count, OUTSIDE)


def stow(avatar: Avatar, request: Stow) -> Steps:
    pack = avatar.pack
    with clicking(avatar) as window:
        yield from window.open(request.cell)
        for item, count in request.items:
            while count:
                moved = min(count, pack.count_at(pack.find(item)))
                if (slot := pack.room_for(item, moved, range(pack.slots.start))) is None:
                    raise Failed("no_room", "the chest is full")
                yield from _part_with(avatar, window, item, moved, slot)
                count -= moved


def take(avatar: Avatar, request: Take) -> Steps:
    pack = avatar.pack
    with clicking(avatar) as window:
        yield from window.open(request.cell)
        for slot in range(pack.slots.start):
            if (item := pack.at(slot)) and item.name in request.items:
                yield from window.take(slot)


def _turn_to_throw(avatar: Avatar, window: Clicker, point: Point) -> Steps:
    yield from window.open(None)
    yield from avatar.face(point)
    yield from avatar.settle()  # for the server to learn of the turn


def _part_with(avatar: Avatar, window: Clicker, item: str, count: int, slot: int) -> Steps:
    left = avatar.pack.count(item) - count
    yield from window.deal(item, [slot] * count)
    yield from window.expect(lambda: avatar.pack.count(item) <= left, f"the {item} is still here")
