"""Puts the bridge into the game's `minescript` folder, and overwrites nothing of the user's."""

import hashlib
import re
import shutil
import sys
from pathlib import Path

import msgspec
from msgspec import Struct

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.records.disk import write_whole, writing

BRIDGE = Path(__file__).parent / "bridge"
OURS = Path("minescript", "jevplayer_bridge")
"""Within the game's folder."""

_AUTORUN = "autorun[*]=jevplayer"
_HAS_AUTORUN = re.compile(r"^[#\s]*autorun\[.*\]\s*=\s*\"?\\?jevplayer\b", re.MULTILINE)
_PYTHON = re.compile(r"^\s*python\s*=\s*\"?([^\"\r\n]+)", re.MULTILINE)


class _Manifest(Struct):
    edition: str = ""
    files: dict[str, str] = {}
    """The digest of each as it was installed, which tells an old one from one that was edited."""


def edition() -> str:
    """It changes with any change of the bridge, so that both sides are always of one release."""
    return _digest(b"".join(_sources().values()))


def install(game: Path) -> list[str]:
    """Returns what it did. Raises `InputError`, having written nothing, if a file is the user's."""
    folder, sources, known = game / "minescript", _sources(), _manifest(game).files
    with writing(folder):
        present = {
            name: (folder / name).read_bytes() for name in sources if (folder / name).exists()
        }
        theirs = [
            str(folder / name)
            for name, text in present.items()
            if text != sources[name] and _digest(text) != known.get(name)
        ]
        if theirs:
            raise InputError(
                f"Nothing was installed, as that would overwrite your own {', '.join(theirs)}. "
                "Move it away, and try again."
            )
        for name, text in sources.items():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            write_whole(folder / name, text)
        manifest = _Manifest(edition(), {name: _digest(text) for name, text in sources.items()})
        write_whole(game / OURS / "installed.json", msgspec.json.encode(manifest))
        return [f"The bridge is in {folder}.", *_configure(folder / "config.txt")]


def problems(game: Path) -> list[str]:
    installed = _manifest(game).edition
    if installed != edition():
        state = "is from another release" if installed else "is not installed"
        return [f"The bridge {state} in {game}. Run: jevplayer install-bridge"]
    config = game / "minescript" / "config.txt"
    pythons = _PYTHON.findall(_read(config))
    # Minescript itself fills in a Windows variable such as %userprofile%.
    if pythons and "%" not in pythons[-1] and not shutil.which(pythons[-1].strip()):
        return [f"Minescript's Python, {pythons[-1]}, is not there. In {config}, set {_python()}"]
    return []


def _configure(config: Path) -> list[str]:
    """A line is added at the end. One that the user has turned into a comment stays so."""
    if _HAS_AUTORUN.search(_read(config)):
        return []
    lines = [_AUTORUN] if config.exists() else [_python(), _AUTORUN]
    with config.open("a", encoding="utf-8") as file:
        file.write("\n\n# Lets JevPlayer connect. The bot moves only while JevPlayer runs.\n")
        file.writelines(f"{line}\n" for line in lines)
    return [f"Added to {config}: {line}" for line in lines]


def _python() -> str:
    """The one behind any virtual environment, which may be deleted."""
    return f'python="{Path(getattr(sys, "_base_executable", sys.executable))}"'


def _sources() -> dict[str, bytes]:
    paths = sorted(BRIDGE.rglob("*.py"))
    return {path.relative_to(BRIDGE).as_posix(): path.read_bytes() for path in paths}


def _manifest(game: Path) -> _Manifest:
    try:
        return msgspec.json.decode(_read(game / OURS / "installed.json"), type=_Manifest)
    except msgspec.DecodeError:
        return _Manifest()


def _read(path: Path) -> str:
    try:
        return path.read_text("utf-8", errors="replace")
    except OSError:
        return ""


def _digest(text: bytes) -> str:
    return hashlib.sha256(text).hexdigest()[:16]
