"""What the sidecar says, one JSON object a line."""

from typing import Literal, TypeAlias

from msgspec import Struct

Cell: TypeAlias = tuple[int, int, int]
Point: TypeAlias = tuple[float, float, float]
Sighting: TypeAlias = tuple[str, int, int, int]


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
    free: int = 36


class Entity(Struct, frozen=True, gc=False):
    id: int
    name: str
    position: Point
    distance: float
    visible: bool
    in_water: bool = False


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


class Senses(Struct, frozen=True, tag="snapshot", gc=False):
    """One tick. The parts that may be None are sent only when they change."""

    position: Point = (0, 0, 0)
    feet: Cell = (0, 0, 0)
    on_ground: bool = True
    health: float = 20
    food: float = 20
    air: float = 20
    head: str = "."
    touching: str = "...."
    burning: bool = False
    sleeping: bool = False
    time: int = 0
    dimension: str = "overworld"
    cover: int = 0
    """How deep under the ground the bot is; 0 on the surface."""
    light: int = 0
    monsters: tuple[Entity, ...] = ()
    animals: tuple[Entity, ...] = ()
    drops: tuple[Entity, ...] = ()
    seen: tuple[Sighting, ...] = ()
    gone: tuple[Sighting, ...] = ()
    inventory: Carried | None = None
    terrain: Cube | None = None
    map: Map | None = None
    load: dict[str, float] | None = None


class Joined(Struct, frozen=True, tag="joined"):
    username: str
    catalogue: Catalogue


class Result(Struct, frozen=True, tag="result"):
    id: int
    failure: str | None


class Chat(Struct, frozen=True, tag="chat"):
    text: str


class Notice(Struct, frozen=True, tag="notice"):
    text: str


class Died(Struct, frozen=True, tag="died"):
    pass


class Left(Struct, frozen=True, tag="left"):
    cause: Literal["refused", "version", "kicked", "lost"]
    detail: str


Message: TypeAlias = Senses | Joined | Result | Chat | Notice | Died | Left
