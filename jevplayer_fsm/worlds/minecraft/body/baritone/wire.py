"""What the bridge says, one JSON object a line. `bridge/` writes them."""

from typing import TypeAlias

from msgspec import Struct

from jevplayer_fsm.worlds.minecraft.body.messages import Cell, HaltCause, Point, Tagged


class WorldInfo(Struct, frozen=True):
    game_ticks: int
    day_ticks: int
    spawn: Cell
    hardcore: bool
    address: str
    name: str | None = None


class Report(Struct, frozen=True):
    """The first line: what the bridge found when it checked itself."""

    edition: str
    busy: bool
    """Another JevPlayer is connected."""
    text: tuple[str, ...]
    missing: int
    can_move: bool
    single_player: bool
    minecraft: str
    username: str
    world: WorldInfo


class Thing(Struct, frozen=True, gc=False):
    """An entity, as Minescript describes it."""

    id: int
    uuid: str
    type: str
    name: str
    position: Point
    velocity: Point
    yaw: float
    pitch: float
    health: float | None = None


class Marks(Struct, frozen=True, array_like=True):
    """The answer to `inspect`."""

    id: int = 0
    item: str = ""
    is_kept: bool = False
    is_baby: bool = False
    is_aggressive: bool = False
    is_using: bool = False
    is_screaming: bool = False


class Item(Struct, frozen=True, array_like=True):
    id: str
    count: int
    uses: int | None = None
    enchantments: dict[str, int] = {}

    @property
    def name(self) -> str:
        return bare(self.id)


class Window(Struct, frozen=True, array_like=True):
    id: int
    """0 for the inventory."""
    slots: tuple[Item | None, ...]
    cursor: Item | None


class Frame(Tagged, frozen=True, gc=False):
    """One tick. The parts that may be None do not come with every frame."""

    done: int
    """The number of the last line of commands that was carried out."""
    going: bool
    """Baritone has a goal. It has none after a failure, just as after arriving."""
    me: Thing
    food: int
    air: int
    burning: bool
    on_ground: bool
    sleeping: bool
    blocked: bool
    using: bool
    """A shield is up, a bow is drawn or a meal is under way."""
    target: Cell | None = None
    """The block under the crosshair."""
    hurt_by: str | None = None
    near: tuple[Thing, ...] | None = None
    far: tuple[Thing, ...] | None = None
    marks: tuple[Marks, ...] = ()
    window: Window | None = None
    world: WorldInfo | None = None
    dimension: str | None = None
    light: int | None = None


class Region(Tagged, frozen=True):
    """A box of blocks: x runs fastest, then z, then y. With no palette, it was not loaded."""

    low: Cell = (0, 0, 0)
    high: Cell = (0, 0, 0)
    palette: tuple[str, ...] = ()
    cells: bytes = b""


class Near(Region, frozen=True):
    """Those around the player, ahead of each frame."""


class Section(Region, frozen=True):
    index: Cell = (0, 0, 0)


class Idle(Tagged, frozen=True):
    """Sent in place of frames while the game does not tick, or has not heard from JevPlayer."""

    paused: bool


class Halt(Tagged, frozen=True):
    cause: HaltCause


class Heard(Tagged, frozen=True):
    """A line of chat."""

    text: str


class Words(Tagged, frozen=True):
    """What the person typed after `\\jevplayer`."""

    text: str


News: TypeAlias = Frame | Near | Section | Idle | Halt | Heard | Words


def bare(name: str) -> str:
    return name.removeprefix("minecraft:")
