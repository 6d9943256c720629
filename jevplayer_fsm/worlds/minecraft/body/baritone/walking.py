"""The `walk` primitive.

Baritone cannot be told to spare a place, so it is never let dig or build. The route is found here,
under the rules for a guest. Baritone runs each stretch of it that is open, and the hands do what
lies between.
"""

import math
from collections.abc import Generator, Sequence

from jevplayer_fsm.worlds.minecraft.body.baritone import hands, steering, tidying
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.destinations import Goal, goal_for
from jevplayer_fsm.worlds.minecraft.body.baritone.digging import break_block
from jevplayer_fsm.worlds.minecraft.body.baritone.moves import Move, Moves
from jevplayer_fsm.worlds.minecraft.body.baritone.routes import search
from jevplayer_fsm.worlds.minecraft.body.baritone.task import (
    Failed,
    Steps,
    Trial,
    attempt,
    expect,
    until,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    DOOR,
    FLOOR,
    LAVA,
    LOOSE,
    OPEN,
    WATER,
)
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Walk

_SEARCHED_PLACES = (1000, 8000)  # first a quick search; a long one only when that leads nowhere
_FRUITLESS_LEGS = 4
_STALLED_TICKS = 60
# Baritone picks its own way to the end of a stretch, and knows of no field, yard or monster.
_STRETCH_BY_BUILDS, _STRETCH_BY_MONSTERS = 3, 8


def walk(avatar: Avatar, request: Walk) -> Steps:
    wanted = goal_for(avatar, request.to)
    # A door that the bot stands in cannot be shut.
    goal = Goal(wanted.estimate, lambda at: wanted.is_met(at) and avatar.terrain.kind(*at) != DOOR)
    failed: set[Cell] = set()
    best, fruitless = math.inf, 0
    avatar.controls.do("set", "allowSprint", str(request.sprint).lower())
    while True:
        avatar.tread_water()
        yield from avatar.land(8)
        if goal.is_met(feet := avatar.feet):
            return
        if (estimate := goal.estimate(feet)) < best:
            best, fruitless = estimate, 0
        if fruitless == _FRUITLESS_LEGS:
            raise Failed("no_route", "no route")
        route = yield from search(
            Moves(avatar, request, failed),
            feet,
            goal,
            blocks=sum(map(avatar.pack.count, request.scaffold)),
            most_places=_SEARCHED_PLACES[bool(fruitless)],
        )
        if route.is_dead_end and not failed and avatar.grounds.is_guarded(feet):
            raise Failed("shut_in", "shut in, with no way out but to break something")
        if fruitless and not route.moves:
            raise Failed("no_route", "no route")
        if stuck_before := (yield from _follow(avatar, route.moves, request)):
            failed.add(stuck_before)
        fruitless += 1


def _follow(avatar: Avatar, moves: list[Move], request: Walk) -> Generator[None, None, Cell | None]:
    """Returns the cell that it could not get to, if any."""
    while moves:
        start, move = avatar.feet, moves[0]
        if not (yield from attempt(_make_way(avatar, move, request))):
            return move.to
        stretch = _stretch(avatar, moves, request)
        if not (stretch and (yield from _let_baritone_go(avatar, stretch[-1]))):
            # Where Baritone would not set out, one step may bring the bot to where it will.
            if avatar.feet not in (start, move.to):
                return stretch[-1] if stretch else move.to
            crouches = _is_precarious(avatar, start, moves)
            if not (yield from steering.step(avatar, move.to, crouches=crouches)):
                return move.to
            stretch = [move.to]
        moves = moves[len(stretch) :]
        if not request.life_at_stake:
            yield from attempt(tidying.shut_doors(avatar))
        if not (request.life_at_stake or request.avoid):
            yield from tidying.mend(avatar, request.scaffold, [stretch[-1], *(m.to for m in moves)])
    return None


def _stretch(avatar: Avatar, moves: Sequence[Move], request: Walk) -> list[Cell]:
    """The cells ahead that Baritone can walk. It never dives, crouches or shuts a door."""
    terrain, feet = avatar.terrain, avatar.feet

    def is_dry_ground(cell: Cell) -> bool:
        return all(terrain.kind(cell[0], cell[1] + up, cell[2]) in OPEN for up in (0, 1))

    if not is_dry_ground(feet) or moves[0].to[::2] == feet[::2]:
        return []
    most = _STRETCH_BY_MONSTERS if request.avoid else len(moves)
    if not request.avoid and tidying.has_work_nearby(avatar, request.scaffold):
        most = 1  # or it would be out of reach at the next stop
    cells: list[Cell] = []
    for index, move in enumerate(moves[:most]):
        if (cells and (move.to_break or move.to_place)) or not is_dry_ground(move.to):
            break
        if _is_precarious(avatar, cells[-1] if cells else feet, moves[index : index + 2]):
            break
        if len(cells) >= _STRETCH_BY_BUILDS and avatar.grounds.is_guarded(move.to):
            break
        cells.append(move.to)
    return cells


def _is_precarious(avatar: Avatar, start: Cell, moves: Sequence[Move]) -> bool:
    """Whether the first move ends at a brink with a stop or a turn, where the bot could overshoot.

    Crouching is slow, so it is kept for such places.
    """
    x, y, z = moves[0].to
    if y != start[1] or not avatar.terrain.is_brink(x, y, z):
        return False
    if len(moves) == 1 or moves[1].to_break or moves[1].to_place or moves[1].to[1] != y:
        return True
    next_x, _, next_z = moves[1].to
    return (x - start[0]) * (next_x - x) + (z - start[2]) * (next_z - z) <= 0


def _let_baritone_go(avatar: Avatar, cell: Cell) -> Trial:
    """It drops its goal on failure just as on arrival, so only the position tells."""
    avatar.controls.go(cell)
    yield from avatar.settle()
    was, moved_at = avatar.feet, avatar.ticks
    while avatar.frame.going and avatar.ticks - moved_at < _STALLED_TICKS:
        yield
        if avatar.feet != was:
            was, moved_at = avatar.feet, avatar.ticks
    avatar.controls.release()
    avatar.tread_water()
    yield from avatar.land(12)
    return avatar.feet == cell


def _make_way(avatar: Avatar, move: Move, request: Walk) -> Steps:
    x, _, z = avatar.feet
    is_vertical = move.to[::2] == (x, z)
    needs_room = is_vertical and (move.to_break or move.to_place or not avatar.is_swimming)
    is_stair = len(move.to_place) > 1  # its step goes right beside the bot's legs
    if (needs_room or is_stair) and not (yield from steering.approach(avatar, x, z)):
        raise Failed("no_route", "pushed off the spot")
    yield from tidying.open_door(avatar, move.to, 2 if move.to[0] == x else 0)
    for cell in move.to_break:
        yield from _clear(avatar, cell, may_harm=request.life_at_stake)
    for cell in move.to_place:
        if avatar.terrain.kind(*cell) not in FLOOR:
            yield from _build(avatar, cell, request.scaffold, is_underfoot=is_vertical)


def _clear(avatar: Avatar, cell: Cell, *, may_harm: bool) -> Steps:
    """Dig until the cell stays empty, as sand and gravel keep falling into it."""
    terrain, (x, y, z) = avatar.terrain, cell
    for _ in range(12):
        if (kind := terrain.kind(*cell)) in OPEN + WATER:
            return
        if kind == LAVA or terrain.holds_back_lava(*cell):
            break
        will_refill = terrain.kind(x, y + 1, z) == LOOSE
        yield from break_block(avatar, cell, may_harm=may_harm)
        if will_refill:
            yield from until(lambda: terrain.kind(*cell) not in OPEN, 20)
    raise Failed("unsafe", "the way cannot be cleared")


def _build(avatar: Avatar, cell: Cell, scaffold: Sequence[str], *, is_underfoot: bool) -> Steps:
    if avatar.terrain.is_overgrown(cell):
        yield from break_block(avatar, cell)
    block = next(filter(avatar.pack.count, scaffold), "building block")
    yield from hands.hold(avatar, avatar.pack.find(block))
    support = hands.aim_to_place(avatar, cell)
    avatar.litter.note_build(cell, is_underfoot=is_underfoot)
    if is_underfoot and avatar.terrain.at(*cell).is_wet:
        support = yield from _heave(avatar, cell)
    else:
        yield from avatar.face(support.point)
        if is_underfoot:
            avatar.controls.hold("JUMP")
            # The click lands a tick or two later, near the top of the jump.
            yield from expect(lambda: avatar.position[1] > cell[1] + 0.9, "no room to jump", 20)
            avatar.controls.hold()
    yield from hands.place_held(avatar, cell, support)


def _heave(avatar: Avatar, cell: Cell) -> Generator[None, None, hands.Face]:
    """Push against a wall until the water lifts the bot clear of the cell. Returns that wall."""
    walls = [face for face in hands.supports_of(avatar, cell) if face.outward[1] == 0]
    if not walls:
        raise Failed("no_room", "no wall to climb")
    avatar.controls.hold("JUMP")
    yield from avatar.face(walls[0].point)
    avatar.controls.hold("JUMP", "MOVE_FORWARD")
    yield from expect(lambda: avatar.position[1] > cell[1] + 0.9, "no way out of the water")
    avatar.controls.hold()
    return walls[0]
