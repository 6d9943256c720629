"""A stream whose writer never waits for its reader."""

import io
import threading
import time
from collections import deque
from typing import Any

BACKLOG_BYTES = 2**20
FAREWELL_SECONDS = 1.0
"""At the end, a reader that takes nothing for this long loses the rest."""
_PIECE_BYTES = 4096


class Spool(io.RawIOBase):
    """Takes bytes at once. A thread of its own passes them on, and waits if it must."""

    def __init__(self, target: Any) -> None:
        self.backlog = 0
        self._target = target
        self._chunks: deque[bytes] = deque()
        self._dropped = 0
        self._changed = threading.Condition()
        threading.Thread(target=self._keep_writing, name="output", daemon=True).start()

    def writable(self) -> bool:
        return True

    def isatty(self) -> bool:
        return bool(self._target.isatty())

    def fileno(self) -> int:
        return int(self._target.fileno())

    def write(self, data: Any) -> int:
        chunk = bytes(data)
        with self._changed:
            if self._dropped or self.backlog > BACKLOG_BYTES:
                self._dropped += len(chunk)
            else:
                self._add(chunk)
        return len(chunk)

    def drain(self) -> None:
        with self._changed:
            while self.backlog and self._changed.wait(FAREWELL_SECONDS):
                pass

    def close(self) -> None:
        with self._changed:
            super().close()
            self._changed.notify_all()

    def _add(self, chunk: bytes) -> None:
        self._chunks.append(chunk)
        self.backlog += len(chunk)
        self._changed.notify_all()

    def _keep_writing(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._chunks or self.closed)
                if not self._chunks:
                    return
                rest = memoryview(self._chunks.popleft())
            while rest:
                count = self._pass_on(rest[:_PIECE_BYTES])
                rest = rest[count:]
                self._count_out(count)

    def _pass_on(self, piece: memoryview) -> int:
        try:
            while (count := self._target.write(piece)) is None:  # it is set not to block
                time.sleep(0.01)
        except (OSError, ValueError):  # the reader has gone
            return len(piece)
        return int(count)

    def _count_out(self, count: int) -> None:
        with self._changed:
            self.backlog -= count
            if self._dropped and not self.backlog:
                self._add(f"\n[{self._dropped} bytes of output were dropped unread]\n".encode())
                self._dropped = 0
            self._changed.notify_all()
