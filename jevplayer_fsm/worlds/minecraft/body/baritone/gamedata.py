"""What is known about the game's version. The sidecar works it out once, and it is then cached.

So both bodies have one catalogue, and one idea of what is natural, solid or someone's.
"""

import asyncio
import hashlib
import os
import shutil
from asyncio.subprocess import PIPE
from pathlib import Path
from typing import Literal

import msgspec
from loguru import logger
from msgspec import Struct
from platformdirs import user_cache_path

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.worlds.minecraft.body.messages import Catalogue
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import (
    SIDECAR,
    ensure_packages,
    node_problem,
)

VERSION = "26.1"


class Form(Struct, frozen=True):
    """What a block is like in one of its states."""

    kind: str
    """A letter of the protocol."""
    is_wet: bool = False
    opacity: float = 1
    """The share of a view that it takes away."""
    origin: Literal["natural", "leaves", "log", "made"] = "made"
    bars: tuple[int, ...] = ()
    """For a door: the axes along which it is in the way."""


class BlockData(Struct, frozen=True):
    by: tuple[str, ...]
    """The properties whose values, joined by commas, are the keys of `forms`."""
    forms: dict[str, Form]
    hardness: float = 1
    speeds: dict[str, float] = {}
    """Of the tools that are quicker than a hand."""
    traits: frozenset[str] = frozenset()


class EntityData(Struct, frozen=True):
    group: Literal["monsters", "animals", "drops"] | None = None
    is_creature: bool = False
    is_never_prey: bool = False
    width: float = 0.6
    height: float = 1.8


class GameData(Struct, frozen=True):
    catalogue: Catalogue
    blocks: dict[str, BlockData]
    entities: dict[str, EntityData]
    stack_sizes: dict[str, int]


def problem() -> str | None:
    lack = None if _cache().exists() else node_problem()
    return lack and f"{lack} This body needs it only once, to fetch the game's recipes."


async def load() -> GameData:
    path = await asyncio.to_thread(_cache)
    try:
        return await asyncio.to_thread(lambda: _decode(path.read_bytes()))
    except (OSError, msgspec.DecodeError):
        text = await _export()
    draft = path.with_suffix(f".{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_bytes(text)
        draft.replace(path)
    except OSError as error:
        logger.warning("The game's data cannot be kept for the next time: {}", error)
    return _decode(text)


def _decode(text: bytes) -> GameData:
    return msgspec.json.decode(text, type=GameData)


def _cache() -> Path:
    sources = sorted([*SIDECAR.glob("*.js"), SIDECAR / "package-lock.json"])
    digest = hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
    return user_cache_path("jevplayer") / f"minecraft-{VERSION}-{digest[:12]}.json"


async def _export() -> bytes:
    packages = await ensure_packages()
    environment = {name: text for name, text in os.environ.items() if "API_KEY" not in name}
    node = await asyncio.create_subprocess_exec(
        shutil.which("node") or "node",
        *(SIDECAR / "gamedata.js", VERSION),
        stdout=PIPE,
        stderr=PIPE,
        env=environment | {"NODE_PATH": str(packages)},
    )
    text, errors = await node.communicate()
    if node.returncode:
        detail = errors.decode(errors="replace")[:600].strip()
        raise WorldError(f"The data of Minecraft {VERSION} could not be worked out: {detail}")
    return text
