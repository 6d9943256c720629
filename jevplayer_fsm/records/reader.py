"""Reads a run folder, finished or not."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Protocol, TypeVar

import msgspec

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.records.formats import (
    EVENTS_FILE,
    FOOTER_FILE,
    FORMAT_VERSION,
    STEPS_FILE,
    Entry,
    Footer,
    Step,
)

MAX_PICTURE_BYTES = 2**26


class _Versioned(Protocol):
    @property
    def format_version(self) -> int: ...


_Stored = TypeVar("_Stored", bound=_Versioned)


class Run:
    """A run folder. A last line that a crash cut short is left out."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        if not (self.folder / EVENTS_FILE).is_file():
            raise RecordError(f"{folder} is not a run folder: it has no {EVENTS_FILE}.")

    def events(self) -> Iterator[Entry]:
        return read_lines(self.folder / EVENTS_FILE, Entry)

    def steps(self) -> Iterator[Step]:
        return read_lines(self.folder / STEPS_FILE, Step)

    def footer(self) -> Footer | None:
        path = self.folder / FOOTER_FILE
        return read_stored(path, Footer) if path.exists() else None

    def is_valid(self) -> bool:
        """True if the run was stopped in good order and its decision log is whole."""
        footer = self.footer()
        if footer is None or footer.is_hard_crash:
            return False
        return footer.recorded_steps == sum(1 for _ in self.steps())


def read_picture(folder: Path, name: str | None) -> bytes | None:
    """A crash may have lost it. Runs get passed around, so no path leads out of the folder."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (folder / (name or "")).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_PICTURE_BYTES)
    return None


def read_stored(path: Path, kind: type[_Stored]) -> _Stored:
    return _decode(path.read_bytes(), kind, str(path))


def read_lines(path: Path, kind: type[_Stored]) -> Iterator[_Stored]:
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if not line.isspace():
                    yield _decode(line, kind, f"{path}, line {number}")
            except RecordError:
                if line.endswith(b"\n"):
                    raise


def _decode(data: bytes, kind: type[_Stored], place: str) -> _Stored:
    try:
        stored = msgspec.json.decode(data.decode("utf-8-sig"), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RecordError(f"{place}: {error}.") from None
    if stored.format_version > FORMAT_VERSION:
        raise RecordError(f"{place}: format {stored.format_version} needs a newer JevPlayer.")
    return stored
