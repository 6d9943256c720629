"""Reads a run folder, finished or not."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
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
MAX_LINE_BYTES = 2**26
"""Of a line in a log, and of a file that is read whole. The longest line holds a manual's text."""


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
        """True if the run was stopped in good order and both of its logs are whole."""
        footer = self.footer()
        if footer is None or footer.is_hard_crash:
            return False
        try:
            steps = sum(1 for _ in _ended_lines(self.folder / STEPS_FILE, Step))
            if steps != footer.recorded_steps:
                return False
            if footer.recorded_events is None:
                return is_closed(self)
            events = sum(1 for _ in _ended_lines(self.folder / EVENTS_FILE, Entry))
            return events >= footer.recorded_events
        except RecordError:
            return False


def is_closed(run: Run) -> bool:
    """True if the event log goes on past the footer, to the player's return to `idle`."""
    events = _ended_lines(run.folder / EVENTS_FILE, Entry)
    # The second search takes up where the first left off.
    return any(entry.type == "engine_stopped" for entry in events) and any(
        entry.details.get("dest") == "idle" for entry in events
    )


def read_picture(folder: Path, name: str | None) -> bytes | None:
    """A crash may have lost it. Runs get passed around, so no path leads out of the folder."""
    with suppress(OSError, ValueError, RuntimeError):
        path = (folder / (name or "")).resolve()
        if path.is_relative_to(folder.resolve()) and path.is_file():
            with path.open("rb") as file:
                return file.read(MAX_PICTURE_BYTES)
    return None


def read_stored(path: Path, kind: type[_Stored]) -> _Stored:
    with path.open("rb") as file:
        data = file.read(MAX_LINE_BYTES + 1)
    _check_size(data, str(path))
    return _decode(data, kind, str(path))


def read_lines(path: Path, kind: type[_Stored]) -> Iterator[_Stored]:
    for line, place in _lines(path):
        try:
            yield _decode(line, kind, place)
        except RecordError:
            if line.endswith(b"\n"):
                raise


def _ended_lines(path: Path, kind: type[_Stored]) -> Iterator[_Stored]:
    return (_decode(line, kind, place) for line, place in _lines(path) if line.endswith(b"\n"))


def _lines(path: Path) -> Iterator[tuple[bytes, str]]:
    """Each line that is not blank, with its place for a message."""
    if not path.exists():
        return
    with path.open("rb") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_BYTES + 1), b""), 1):
            place = f"{path}, line {number}"
            _check_size(line, place)
            if not line.isspace():
                yield line, place


def _check_size(data: bytes, place: str) -> None:
    if len(data) > MAX_LINE_BYTES:
        raise RecordError(f"{place} is longer than the limit of {MAX_LINE_BYTES >> 20} MiB.")


def _decode(data: bytes, kind: type[_Stored], place: str) -> _Stored:
    try:
        stored = msgspec.json.decode(data.decode("utf-8-sig"), type=kind)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RecordError(f"{place}: {error}.") from None
    if stored.format_version > FORMAT_VERSION:
        raise RecordError(f"{place}: format {stored.format_version} needs a newer JevPlayer.")
    return stored
