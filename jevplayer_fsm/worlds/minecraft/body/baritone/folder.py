"""Finds the game's folder."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.records.disk import write_whole, writing

_SIGNS = ("mods", "minescript", "saves", "versions", "options.txt")


def usual_folders() -> list[Path]:
    """Those of Mojang's launcher on this system."""
    home = Path.home()
    by_system = {
        "win32": [Path(os.environ.get("APPDATA") or home / "AppData" / "Roaming", ".minecraft")],
        "darwin": [home / "Library" / "Application Support" / "minecraft"],
    }
    flatpak = home / ".var" / "app" / "com.mojang.Minecraft" / ".minecraft"
    return by_system.get(sys.platform, [home / ".minecraft", flatpak])


def game_folder(given: Path | None) -> Path:
    """The one given, or else the one that the bridge was last installed in, or the usual one."""
    if given:
        if not _is_game_folder(given):
            raise InputError(
                f"{given} is not a Minecraft folder: it holds none of {', '.join(_SIGNS)}."
            )
        return given.resolve()
    usual = usual_folders()
    if found := next(filter(_is_game_folder, [*_remembered(), *usual]), None):
        return found
    raise InputError(
        f"There is no Minecraft folder at {usual[0]}. Name the one that holds the game's mods "
        "folder: jevplayer install-bridge GAME_FOLDER"
    )


def remember(folder: Path) -> None:
    with writing(_note()):
        _note().parent.mkdir(parents=True, exist_ok=True)
    write_whole(_note(), os.fsencode(folder))


def _remembered() -> list[Path]:
    with suppress(OSError):
        return [Path(os.fsdecode(_note().read_bytes()))]
    return []


def _note() -> Path:
    return user_data_path("jevplayer") / "game-folder.txt"


def _is_game_folder(folder: Path) -> bool:
    return any(os.path.exists(folder / sign) for sign in _SIGNS)  # noqa: PTH110 - it never raises
