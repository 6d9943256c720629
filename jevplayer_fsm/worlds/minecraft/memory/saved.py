"""The file that holds what the bot knows of one world. docs/minecraft-memory.md has its format."""

import hashlib
import json
import math
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from platformdirs import user_data_path

from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.records.disk import write_whole, writing
from jevplayer_fsm.worlds.minecraft.body.messages import Cell, Sighting
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import Memory
from jevplayer_fsm.worlds.minecraft.memory.site import Site

FORMAT_VERSION = 1
MAX_BYTES = 8 * 2**20

_AUTOSAVE_TICKS = 6000  # a server that crashes loses no more than this
_UNSAVED_WALK = 64  # blocks


class SavedDimension(Struct, frozen=True):
    home: Cell | None = None
    shelter: Cell | None = None
    protected: tuple[tuple[Cell, Cell], ...] = ()
    landmarks: tuple[Sighting, ...] = ()
    stations: tuple[Sighting, ...] = ()
    own: tuple[Sighting, ...] = ()
    site: Site | None = None
    portal: Cell | None = None
    trail: tuple[Cell, ...] = ()
    spares: tuple[str, ...] = ()
    trophies: dict[str, Annotated[int, Meta(ge=0)]] = {}

    @classmethod
    def of(cls, memory: Memory) -> "SavedDimension":
        return cls(
            home=memory.home,
            shelter=memory.shelter,
            protected=tuple(memory.protected),
            landmarks=tuple(each for each in memory.landmarks() if each[0] not in game.STONE),
            stations=tuple((name, *cell) for cell, name in memory.stations.items()),
            own=tuple((name, *cell) for cell, name in memory.own.items()),
            site=memory.site,
            portal=memory.portal,
            trail=tuple(memory.trail.marks),
            spares=memory.spares,
            trophies=dict(memory.trophies),
        )

    def restore(self, memory: Memory) -> None:
        memory.home, memory.shelter = self.home, self.shelter
        memory.site, memory.portal, memory.trail.marks = self.site, self.portal, list(self.trail)
        memory.spares, memory.trophies = self.spares, Counter(self.trophies)
        memory.protected = list(self.protected)
        memory.note(self.landmarks, ())
        memory.note_placed(self.own)
        memory.stations.update({(x, y, z): name for name, x, y, z in self.stations})


class _Versioned(Struct, frozen=True):
    format_version: Annotated[int, Meta(ge=1)]


class SavedWorld(_Versioned, frozen=True):
    age: int
    """That of the world when this was saved, in ticks."""
    username: str = ""
    milestones: tuple[str, ...] = ()
    order: Order | None = None
    dimensions: dict[str, SavedDimension] = {}


def could_have_aged(saved_age: int, age: int) -> bool:
    """A world that is much younger than it was is another one, made from the same seed."""
    return age >= saved_age - min(_AUTOSAVE_TICKS, saved_age // 3)


class Shelf(Struct, frozen=True):
    """The files of one player in all the worlds of one seed. Every method waits for the disk."""

    world: str
    username: str

    @property
    def _folder(self) -> Path:
        return user_data_path("jevplayer", appauthor=False) / "worlds"

    @property
    def _stem(self) -> str:
        return hashlib.sha256(f"{self.username} {self.world}".encode()).hexdigest()[:16]

    def find(self, age: int, complain: Callable[[str], None]) -> tuple[Path, SavedWorld] | None:
        """The file that was saved nearest to this age of the world."""
        files = (
            (path, _read(path, complain)) for path in self._folder.glob(f"{self._stem}-*.json")
        )
        fitting = [(path, it) for path, it in files if it and could_have_aged(it.age, age)]
        return min(fitting, key=lambda file: abs(file[1].age - age), default=None)

    def find_by_trail(self, age: int, feet: Cell) -> tuple[Path, SavedWorld] | None:
        """The file whose trail in the Nether ends where the bot stands.

        Some servers give the Nether a spawn point of its own, so that it looks like another world.
        """
        for path in sorted(self._folder.glob("*.json")) if self.world.startswith("spawn") else ():
            with suppress(OSError, ValueError, RecursionError):  # it may be of any other world
                world = _parse(path)
                if world and world.username == self.username and could_have_aged(world.age, age):
                    trail = world.dimensions.get(game.NETHER, SavedDimension()).trail
                    if trail and math.dist(trail[-1], feet) <= _UNSAVED_WALK:
                        return path, world
        return None

    def unused_path(self) -> Path:
        paths = (self._folder / f"{self._stem}-{number}.json" for number in count(1))
        return next(path for path in paths if not path.exists())


def write(path: Path, world: SavedWorld) -> None:
    """Raises `RecordError`."""
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, msgspec.json.encode(world))


def _parse(path: Path) -> SavedWorld | None:
    """None if it is of a newer format."""
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than {MAX_BYTES // 2**20} MiB")
    document = json.loads(path.read_bytes())
    is_known = msgspec.convert(document, _Versioned).format_version <= FORMAT_VERSION
    return msgspec.convert(document, SavedWorld) if is_known else None


def _read(path: Path, complain: Callable[[str], None]) -> SavedWorld | None:
    try:
        if world := _parse(path):
            return world
        complain(f"{path} was saved by a newer JevPlayer, and is left as it is.")
    except OSError as error:
        complain(f"{path} cannot be read: {error.strerror}.")
    except (ValueError, RecursionError) as error:
        aside = path.with_suffix(f".damaged-{time.strftime('%Y%m%d-%H%M%S')}")
        with suppress(OSError):  # then it stays, and is never written over
            path = path.replace(aside)
        complain(f"A saved world is damaged ({error}), and is set aside as {path}.")
    return None
