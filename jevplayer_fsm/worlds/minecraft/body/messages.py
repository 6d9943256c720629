"""What a body says, one JSON object a line. docs/minecraft-body.md is the contract."""

import re
from typing import Final, Literal, TypeAlias

from msgspec import Struct

PROTOCOL: Final = 2
"""Goes up with any change that a body written for the last number would not survive."""

Cell: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[float, float, float]
Sighting: TypeAlias = tuple[str, int, int, int]

Capability: TypeAlias = Literal["person", "scenery", "sleep", "tell", "toss", "wear", "xray"]
"""What a body may be without. All else is required."""

Reason: TypeAlias = Literal[
    "cancelled",
    "error",
    "gone",
    "no_room",
    "no_route",
    "not_carried",
    "out_of_reach",
    "protected",
    "refused",
    "shut_in",
    "timeout",
    "unsafe",
]


def _tag(class_name: str) -> str:
    return re.sub(r"\B(?=[A-Z])", "_", class_name).lower()


class Tagged(Struct, frozen=True, tag=_tag):
    """On the line, its `type` is the name of its class in snake case."""


class BlockFacts(Struct, frozen=True):
    drops: tuple[str, ...]
    tools: frozenset[str]
    """Any of these makes it drop. Empty if a hand will do."""


class RecipeFacts(Struct, frozen=True):
    item: str
    count: int
    grid: tuple[tuple[frozenset[str], ...], ...]


class Catalogue(Struct, frozen=True):
    """The version's own data. Versions before 1.13 arrive under the newer names."""

    version: str
    items: frozenset[str]
    blocks: dict[str, BlockFacts]
    recipes: tuple[RecipeFacts, ...]
    foods: dict[str, float]
    loot: dict[str, tuple[str, ...]]


class Stack(Struct, frozen=True):
    name: str
    count: int
    uses: int | None = None


class Carried(Struct, frozen=True):
    stacks: tuple[Stack, ...] = ()
    worn: tuple[str, ...] = ()
    """The armour, and a shield that is in the off hand."""
    free: int = 36


class Entity(Struct, frozen=True, gc=False):
    id: int
    name: str
    position: Point
    distance: float
    visible: bool
    in_water: bool = False
    angry: bool = False
    """It shows that it is attacking, or it has hurt the bot lately."""
    spared: bool = False
    """It is someone's, and is not struck even if it attacks."""
    firing: bool = False
    """It is drawing a bow, or a shot of its own is on the way to the bot."""


class Cube(Struct, frozen=True):
    """The kinds of the cells around the bot: x runs fastest, then z, then y."""

    centre: Cell = (0, 0, 0)
    radius: int = 0
    cells: str = "?"


class Map(Struct, frozen=True):
    palette: tuple[str, ...] = ("",)
    rows: tuple[str, ...] = ("0",)
    """Each character is an index into the palette, counted from "0"."""
    land: tuple[bool, ...] = (True,) * 8
    """Whether dry land shows far off, in each eighth of the compass from east towards south."""


class Load(Struct, frozen=True):
    """What the body costs: how long its own loop stalls, and its memory."""

    stall_p99_ms: float
    stall_max_ms: float
    rss_mb: float


class Refusal(Struct, frozen=True):
    """A square, at every height, in which the server seems to forbid digging and building."""

    centre: Cell
    radius: int
    is_spawn: bool
    """It is taken for the server's spawn protection."""


class Senses(Tagged, frozen=True, gc=False):
    """One tick. The parts that may be None are sent only when they change."""

    position: Point = (0, 0, 0)
    feet: Cell = (0, 0, 0)
    on_ground: bool = True
    alive: bool = True
    """False from a death until the bot can move again."""
    health: float = 20
    hurt_by: int | None = None
    """The creature that has hurt the bot since the last tick."""
    food: float = 20
    air: float = 20
    head: str = "."
    touching: str = "...."
    burning: bool = False
    sleeping: bool = False
    time: int = 0
    age: int | None = None
    """The ticks for which this world has run, once the server has said."""
    dimension: str = "overworld"
    cover: int = 0
    """How deep under the ground the bot is; 0 on the surface."""
    peak: Cell | None = None
    """The highest ground that it has seen around here, if any was above its head."""
    light: int = 0
    is_guarded: bool = False
    """The bot stands in or by a place where it may neither dig nor build."""
    placed: tuple[Sighting, ...] = ()
    """The bot's own blocks that have appeared since the last tick."""
    harmed: tuple[Sighting, ...] = ()
    """The protected blocks that it has broken since then, to save its life."""
    refusals: tuple[Refusal, ...] = ()
    """The places that it has learnt since then to be forbidden."""
    monsters: tuple[Entity, ...] = ()
    animals: tuple[Entity, ...] = ()
    drops: tuple[Entity, ...] = ()
    players: tuple[Entity, ...] = ()
    """Under their own names."""
    seen: tuple[Sighting, ...] = ()
    gone: tuple[Sighting, ...] = ()
    inventory: Carried | None = None
    terrain: Cube | None = None
    map: Map | None = None
    load: Load | None = None


class Look(Struct, frozen=True):
    name: str
    boxes: tuple[tuple[float, ...], ...]
    """Its shape, each box as two corners within the cell. Empty if it can be walked through."""


class Patch(Struct, frozen=True):
    """The blocks that have been seen in one cube of 8 x 8 x 8."""

    corner: Cell
    looks: tuple[Look, ...]
    blocks: str
    """Three bytes for each, in base64: 9 bits for its place (x fastest, then z, then y), one for
    whether the sky is over it, 6 for its open faces (-x, +x, -y, +y, -z, +z) and 8 for its look."""


class Figure(Struct, frozen=True):
    id: int
    name: str
    position: Point
    yaw: float
    """In radians from north towards west."""
    pitch: float
    width: float
    height: float


class Scenery(Tagged, frozen=True, gc=False):
    """For a viewer, ten times a second after a `Show`. It holds only what the bot's eyes reach."""

    bot: Figure
    creatures: tuple[Figure, ...] = ()
    is_new: bool = False
    """All earlier patches are void."""
    patches: tuple[Patch, ...] = ()
    route: tuple[Cell, ...] = ()
    target: Cell | None = None
    digging: Cell | None = None
    dug: float = 0
    """How far that dig has got, from 0 to 1."""


class Hello(Tagged, frozen=True):
    """The same in every version of the protocol, so that a mismatch can be named."""

    protocol: int
    body: str
    capabilities: frozenset[str] = frozenset()


class Joined(Tagged, frozen=True):
    username: str
    catalogue: Catalogue
    world: str = ""
    """The same at every visit to one world, and different for a world of another seed."""


class Failure(Struct, frozen=True):
    reason: Reason
    """For skills to act on."""
    detail: str
    """For people and the model to read."""

    def __str__(self) -> str:
        return self.detail


class Result(Tagged, frozen=True):
    id: int
    failure: Failure | None = None


class Chat(Tagged, frozen=True):
    text: str


class Notice(Tagged, frozen=True):
    text: str


class Died(Tagged, frozen=True):
    pass


HaltCause: TypeAlias = Literal["kill_key", "movement", "silence"]


class Halted(Tagged, frozen=True):
    """The body has let go of the controls by itself, and left them to the person."""

    cause: HaltCause


class Typed(Tagged, frozen=True):
    """An order from the person."""

    text: str


class Paused(Tagged, frozen=True):
    """Sent twice a second in place of `Senses`, while the person has paused the game."""


class Left(Tagged, frozen=True):
    cause: Literal["refused", "version", "kicked", "lost"]
    detail: str


_Game: TypeAlias = Hello | Senses | Scenery | Joined | Result | Chat | Notice | Died | Left
_Person: TypeAlias = Halted | Typed | Paused
Message: TypeAlias = _Game | _Person
