"""Breaking blocks, and placing them where something grows. Every dig goes through `break_block`."""

from jevplayer_fsm.worlds.minecraft.body.baritone import hands
from jevplayer_fsm.worlds.minecraft.body.baritone.avatar import Avatar
from jevplayer_fsm.worlds.minecraft.body.baritone.steering import approach
from jevplayer_fsm.worlds.minecraft.body.baritone.task import Failed, Steps, Trial, pause, until
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import (
    FIXED,
    FLOOR,
    LAVA,
    LOOSE,
    centre_of,
)
from jevplayer_fsm.worlds.minecraft.body.baritone.tools import tool_for
from jevplayer_fsm.worlds.minecraft.body.messages import Cell
from jevplayer_fsm.worlds.minecraft.body.requests import Dig, Place

_TRIES = 3
_MOST_OBSTACLES = 6
_AIM_LOST_TICKS = 6


def dig(avatar: Avatar, request: Dig) -> Steps:
    if request.name and avatar.terrain.at(*request.cell).name != request.name:
        raise Failed("gone", f"the {request.name} is gone")
    if not request.reckless and (danger := _danger_in(avatar, request.cell)):
        raise Failed("unsafe", danger)
    yield from break_block(avatar, request.cell, may_harm=request.reckless)


def place(avatar: Avatar, request: Place) -> Steps:
    if avatar.terrain.is_overgrown(request.cell):
        yield from break_block(avatar, request.cell)
    avatar.tread_water()
    yield from hands.hold(avatar, avatar.pack.find(request.item))
    support = hands.aim_to_place(avatar, request.cell)
    if request.item.endswith("_bed"):  # it lies the way that the server last saw the player face
        yield from avatar.face(support.point)
        yield from avatar.settle()
    yield from hands.place_held(avatar, request.cell, support)


def _danger_in(avatar: Avatar, cell: Cell) -> str | None:
    terrain, (x, y, z), (at_x, at_y, at_z) = avatar.terrain, cell, avatar.feet
    is_in_line = (x, z) == (at_x, at_z)
    dangers = {
        "lava lies behind it": terrain.holds_back_lava(*cell) or terrain.kind(x, y - 1, z) == LAVA,
        "water lies behind it": terrain.holds_back_water(*cell),
        "a drop lies under it": is_in_line and y < at_y and terrain.landing(x, y - 1, z, 1) is None,
        "loose blocks lie on it": is_in_line and y > at_y and terrain.kind(x, y + 1, z) == LOOSE,
        "the ground would fall away": terrain.hangs(at_x, at_y - 1, at_z),
    }
    return next((danger for danger, is_there in dangers.items() if is_there), None)


def break_block(avatar: Avatar, cell: Cell, *, may_harm: bool = False) -> Steps:
    """The game digs what is under the crosshair, so grass or leaves in the way must go first."""
    terrain = avatar.terrain
    for _ in range(_MOST_OBSTACLES):
        if terrain.is_empty(cell):
            return
        _check_right(avatar, cell, may_harm)
        hands.check_reach(avatar, cell)
        _keep_breathing(avatar)
        yield from avatar.land(12)  # digging in mid-air is five times slower
        if not (yield from _aim(avatar, cell)):
            yield from approach(avatar, *avatar.feet[::2])
            yield from _aim(avatar, cell)
        if (target := avatar.frame.target) is None or terrain.is_empty(cell):
            continue
        if target != cell:
            _check_obstacle(avatar, target, may_harm)
        if (yield from _dig_out(avatar, target)) and target == cell:
            return
    raise Failed("out_of_reach", "there is no getting at it")


def _check_right(avatar: Avatar, cell: Cell, may_harm: bool) -> None:
    if not (may_harm or avatar.grounds.may_break(cell)):
        raise Failed("protected", f"the {avatar.terrain.at(*cell).name} is protected")


def _check_obstacle(avatar: Avatar, cell: Cell, may_harm: bool) -> None:
    """One of the bot's own, such as a torch or a table, is left too."""
    block, (x, y, z) = avatar.terrain.at(*cell), avatar.feet
    is_needed = cell == (x, y - 1, z) or (cell in avatar.grounds.own and block.origin == "made")
    if block.kind == FIXED or (not may_harm and (is_needed or _danger_in(avatar, cell))):
        raise Failed("out_of_reach", f"the {block.name} is in the way")
    _check_right(avatar, cell, may_harm)


def _keep_breathing(avatar: Avatar) -> None:
    """Digging is five times slower afloat, so the bot stands wherever it can breathe."""
    terrain, (x, y, z) = avatar.terrain, avatar.feet
    can_stand = terrain.kind(x, y - 1, z) in FLOOR and not terrain.at(x, y + 1, z).is_wet
    avatar.controls.hold(not can_stand and (avatar.is_under_water or avatar.is_swimming) and "JUMP")


def _aim(avatar: Avatar, cell: Cell) -> Trial:
    """Try the likeliest points of the block. If none will do, it ends facing the first."""
    points = avatar.terrain.handles(avatar.eye, cell) or [centre_of(cell)]
    for point in [*points, points[0]]:
        yield from avatar.face(point)
        yield from avatar.settle()
        if avatar.frame.target == cell:
            return True
    return False


def _dig_out(avatar: Avatar, cell: Cell) -> Trial:
    """Whether the block has gone for good. It has not if the bot lost its aim."""
    terrain, block = avatar.terrain, avatar.terrain.at(*cell)
    is_harm = not avatar.grounds.may_break(cell)
    slot = tool_for(avatar, block).slot
    yield from hands.hold_no_tool(avatar) if slot is None else hands.hold(avatar, slot)
    avatar.litter.note_dig(cell)

    def is_gone() -> bool:
        return terrain.at(*cell).name != block.name

    for _ in range(_TRIES):
        will_refill = terrain.kind(cell[0], cell[1] + 1, cell[2]) == LOOSE
        if not (yield from _hold_button(avatar, cell)):
            return False
        yield from pause(hands.VERDICT_TICKS + 1)  # Baritone would rest that long anyway
        if will_refill or (yield from until(is_gone, 4)):
            avatar.harmed += [(block.name, *cell)] * is_harm
            return True
    raise Failed("refused", "the game put the block back")


def _hold_button(avatar: Avatar, cell: Cell) -> Trial:
    terrain, name = avatar.terrain, avatar.terrain.at(*cell).name
    point = (terrain.handles(avatar.eye, cell) or [centre_of(cell)])[0]
    avatar.controls.do("dig", *cell)
    astray = 0
    while terrain.at(*cell).name == name and astray < _AIM_LOST_TICKS:
        yield
        _keep_breathing(avatar)
        astray = 0 if avatar.frame.target == cell else astray + 1
        if astray and terrain.at(*cell).name == name:
            avatar.turn_to(point)  # it is drifting, or has been pushed
    avatar.swung_at = avatar.ticks
    avatar.controls.release()
    _keep_breathing(avatar)
    return terrain.at(*cell).name != name
