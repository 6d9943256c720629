"""What a body is asked, one JSON object a line. docs/minecraft-body.md is the contract."""

from typing import Literal, TypeAlias

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Sighting, Tagged

Grid: TypeAlias = tuple[tuple[str | None, ...], ...]

# Where a walk may end


class Near(Tagged, frozen=True):
    cell: Cell
    within: float = 0


class Column(Tagged, frozen=True):
    """Near the cell as seen from above, at any height."""

    cell: Cell
    within: float = 0


class Tunnel(Tagged, frozen=True):
    """In the cell's column and within a block of its level, by a way that is mostly dug."""

    cell: Cell


class Reach(Tagged, frozen=True):
    """Where the block can be seen and touched, no more than `within` away as seen from above."""

    cell: Cell
    within: float


class Below(Tagged, frozen=True):
    level: int


class Away(Tagged, frozen=True):
    cells: tuple[Cell, ...]
    distance: float


class Surface(Tagged, frozen=True):
    """Under the open sky."""


class Air(Tagged, frozen=True):
    """With the head out of water."""


class Land(Tagged, frozen=True):
    """With the feet out of water."""


class Wild(Tagged, frozen=True):
    """On dry land, where it may dig and build all round."""


Destination: TypeAlias = Near | Column | Tunnel | Reach | Below | Away | Surface | Air | Land | Wild

# Primitives


class Walk(Tagged, frozen=True):
    """Find a route and follow it, digging, bridging and swimming as need be."""

    to: Destination
    scaffold: tuple[str, ...]
    """What it may build with, the first choice first. It may come by some on the way."""
    avoid: tuple[Cell, ...]
    sprint: bool
    life_at_stake: bool = False
    """It may break what is protected, if nothing else will do."""


class Centre(Tagged, frozen=True):
    """Stand in the middle of the present cell."""


class Dash(Tagged, frozen=True):
    """Run and jump straight at a cell, with no search first."""

    cell: Cell


class Strike(Tagged, frozen=True):
    """Hit a creature each time the weapon is ready, until it dies."""

    entity: int
    weapon: str | None
    swing_ticks: int
    spacing: float
    """How far off to keep between blows."""
    chase: bool
    sprint: bool


class Shoot(Tagged, frozen=True):
    """Stand and loose fully drawn arrows at a creature, until it dies."""

    entity: int


class Guard(Tagged, frozen=True):
    """Stand facing a creature, behind the shield if one is worn. It ends when that is gone."""

    entity: int
    stare: bool = False
    """Look it in the eyes, and not at the legs."""


class Dig(Tagged, frozen=True):
    cell: Cell
    name: str | None = None
    """If given, no other block is dug."""
    reckless: bool = False
    """Dig even if that lets in a liquid, drops the bot or buries it, or the block is protected."""


class Place(Tagged, frozen=True):
    cell: Cell
    item: str


class Eat(Tagged, frozen=True):
    item: str


class Wear(Tagged, frozen=True):
    """Put on a piece of armour, or take a shield in the off hand."""

    item: str


class Sleep(Tagged, frozen=True):
    """Lie down in the bed. It ends on waking."""

    cell: Cell


class Craft(Tagged, frozen=True):
    grid: Grid
    times: int
    table: Cell | None


class Stoke(Tagged, frozen=True):
    """Load a furnace, after taking out whatever it holds."""

    cell: Cell
    item: str
    count: int
    fuel: str
    fuel_count: int


class Unload(Tagged, frozen=True):
    """Wait until a furnace has nothing left to smelt, and take what it has made."""

    cell: Cell


class Toss(Tagged, frozen=True):
    """Throw the smallest stack of each name."""

    items: tuple[str, ...]
    towards: Cell


class Give(Tagged, frozen=True):
    """Throw just so many at a player's feet."""

    item: str
    count: int
    entity: int


class Stow(Tagged, frozen=True):
    """Put so many of each item into a chest."""

    cell: Cell
    items: tuple[tuple[str, int], ...]


class Take(Tagged, frozen=True):
    """Take all that there is of these items out of a chest, as far as the pack has room."""

    cell: Cell
    items: tuple[str, ...]


class Scoop(Tagged, frozen=True):
    """Fill a bucket from the source in the cell, or else from the nearest like it in reach."""

    cell: Cell
    liquid: Literal["water", "lava"]


class Pour(Tagged, frozen=True):
    """Empty a full bucket into the cell, against a neighbour that is in sight."""

    cell: Cell
    item: str


class Ignite(Tagged, frozen=True):
    """Strike flint and steel on the floor of the cell."""

    cell: Cell


_Move: TypeAlias = Walk | Centre | Dash | Strike | Shoot | Guard
_Handle: TypeAlias = Dig | Place | Eat | Wear | Sleep | Craft | Stoke | Unload | Toss | Give | Stow
_Use: TypeAlias = Take | Scoop | Pour | Ignite
Primitive: TypeAlias = _Move | _Handle | _Use

# Requests


class Join(Tagged, frozen=True):
    """The answer to a `Hello` that fits."""

    fair: bool
    smooth: bool


class Run(Tagged, frozen=True):
    """Ends the primitive that is running, and starts this one."""

    id: int
    seconds: float
    primitive: Primitive


class Cancel(Tagged, frozen=True):
    pass


class Watch(Tagged, frozen=True):
    """From now on, report these blocks and no others."""

    blocks: tuple[str, ...]


class Protect(Tagged, frozen=True):
    """What to leave alone in this dimension, beside all that someone has made."""

    dimension: str
    boxes: tuple[tuple[Cell, Cell], ...]
    """The lowest and the highest corner of each."""
    banned: tuple[str, ...]
    own: tuple[Sighting, ...]
    """What the bot placed earlier, and may break if it is still there."""


class Tell(Tagged, frozen=True):
    player: str
    text: str


class Show(Tagged, frozen=True):
    """Begin or cease to send `Scenery`."""

    is_on: bool


class Draw(Tagged, frozen=True):
    """The card to draw for the person."""

    lines: tuple[str, ...]
    is_disabled: bool


class Ping(Tagged, frozen=True):
    """A body that hears nothing for three seconds lets go of the controls."""


Request: TypeAlias = Join | Run | Cancel | Watch | Protect | Tell | Show | Draw | Ping
