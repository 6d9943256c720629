"""Writes to the disk so that a power cut leaves the old file or the new, and names a fault."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from jevplayer_fsm.errors import RecordError


@contextmanager
def writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RecordError(f"Cannot write to {error.filename or path}: {error.strerror}.") from None


def write_whole(path: Path, data: bytes) -> None:
    draft = path.with_name(f"{path.name}.tmp")
    with writing(path):
        with draft.open("wb") as file:
            file.write(data)
            sync(file)
        draft.replace(path)


def sync(file: BinaryIO) -> None:
    file.flush()
    os.fsync(file.fileno())
