"""Says which of the mods that the bridge needs are not in the game's folder."""

import json
import re
import tomllib
import zipfile
import zlib
from pathlib import Path
from typing import NamedTuple

from jevplayer_fsm.text import printable

_MINESCRIPT = "Minescript 5.0b11 for Minecraft 26.1, from https://modrinth.com/mod/minescript"
_BARITONE = (
    "Baritone 1.18.0 for Minecraft 26.1, as baritone-api-{loader}-1.18.0.jar, from "
    "https://github.com/cabaletta/baritone/releases"
)
_FABRIC_API = (
    "Fabric API 0.146.0 or newer for Minecraft 26.1, from https://modrinth.com/mod/fabric-api"
)
_API_CLASS = "baritone/api/BaritoneAPI.class"
_OLDEST = {"minescript": (5, 0), "baritone": (1, 18)}


class _Mod(NamedTuple):
    file: str
    version: str
    loader: str
    has_api: bool


def missing_mods(game: Path | None) -> list[str]:
    """With no folder, that is all of them."""
    jars = sorted((game / "mods").glob("*.jar")) if game else []
    mods = dict(filter(None, map(_read, jars)))
    loader = mods["minescript"].loader if "minescript" in mods else "fabric"
    needed = {"minescript": _MINESCRIPT, "baritone": _BARITONE.format(loader=loader)}
    if loader == "fabric":
        needed["fabric-api"] = _FABRIC_API
    return [
        f"Missing from the mods folder: {wanted}{fault}"
        for name, wanted in needed.items()
        if (fault := _fault(name, mods.get(name))) is not None
    ]


def _fault(name: str, mod: _Mod | None) -> str | None:
    """None if the mod will do, or else what to add about the one that is there."""
    if mod is None:
        return ""
    numbers = tuple(map(int, re.findall(r"\d{1,6}", mod.version)[:2]))
    if numbers and numbers < _OLDEST.get(name, ()):
        return f" ({mod.file} is version {printable(mod.version, 40)}, which is too old)"
    if name == "baritone" and not mod.has_api:
        return f" ({mod.file} is the standalone jar, which hides the API)"
    return None


def _read(jar: Path) -> tuple[str, _Mod] | None:
    """A mod's id, by its own account. A file that cannot be read is no mod of ours."""
    try:
        with zipfile.ZipFile(jar) as archive:
            files = archive.namelist()
            if "fabric.mod.json" in files:
                facts = json.loads(archive.read("fabric.mod.json"), strict=False)
                name, loader = facts["id"], "fabric"
            else:
                facts = tomllib.loads(archive.read("META-INF/neoforge.mods.toml").decode())["mods"][
                    0
                ]
                name, loader = facts["modId"], "neoforge"
            mod = _Mod(jar.name, str(facts.get("version", "")), loader, _API_CLASS in files)
    except (
        OSError,
        ValueError,
        LookupError,
        TypeError,
        RuntimeError,
        zipfile.BadZipFile,
        zlib.error,
    ):
        return None
    # Its id is baritoe on NeoForge, and has a suffix in some builds.
    return ("baritone" if str(name).startswith("barito") else str(name)), mod
