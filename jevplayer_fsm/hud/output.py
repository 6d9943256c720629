"""Output that cannot hold up a player: a paused terminal or an unread pipe costs only lines."""

import io
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, cast

from jevplayer_fsm.spool import Spool


def is_behind(stream: object) -> bool:
    """Whether its reader has yet to take what was written."""
    spool = getattr(stream, "buffer", None)
    return isinstance(spool, Spool) and spool.backlog > 0


@contextmanager
def never_blocking() -> Iterator[None]:
    """Within the block, no write to standard output or standard error waits or fails."""
    with _spooled("stdout"), _spooled("stderr"):
        yield


@contextmanager
def _spooled(name: str) -> Iterator[None]:
    stream = getattr(sys, name)
    if not isinstance(stream, io.TextIOWrapper):  # one in memory, which never waits
        yield
        return
    # Past the buffer, whose lock Python needs at exit, when the thread may still be waiting.
    spool = Spool(getattr(stream.buffer, "raw", stream.buffer))
    spooled = io.TextIOWrapper(
        cast(BinaryIO, spool), stream.encoding, "backslashreplace", write_through=True
    )
    setattr(sys, name, spooled)
    try:
        yield
    finally:
        setattr(sys, name, stream)
        spool.drain()  # it closes once nothing refers to the stream
