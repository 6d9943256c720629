"""Writes a run folder. Callers only queue lines; a thread of its own puts them on disk."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec
from loguru import logger

from jevplayer_fsm.errors import RecordError
from jevplayer_fsm.records.disk import sync, write_whole, writing
from jevplayer_fsm.records.formats import EVENTS_FILE, FOOTER_FILE, STEPS_FILE, Entry, Footer, Step

FLUSH_SECONDS = 0.25

_encode = msgspec.json.Encoder(enc_hook=str).encode


class Recorder:
    def __init__(
        self, folder: Path, *, redact: Callable[[str], str], steps_copy: Path | None = None
    ) -> None:
        """`steps_copy` is a further file to which the decision log is appended."""
        self.folder = folder
        self.fault: str | None = None
        """Why the record is not whole."""
        self._redact = redact
        self._steps_copy = steps_copy
        self._events: deque[bytes] = deque()
        self._steps: deque[bytes] = deque()
        self._events_written = 0
        self._footer: Footer | None = None
        self._logs: list[tuple[deque[bytes], list[BinaryIO]]] = []
        self._files = ExitStack()
        self._writing = threading.Lock()
        self._closed = threading.Event()

    def add_entry(self, entry: Entry) -> None:
        self._events.append(_line(entry))

    def add_step(self, step: Step) -> None:
        self._steps.append(_line(step))

    def open(self) -> None:
        """Make the folder, and begin to write what has been queued."""
        with writing(self.folder):
            names = (EVENTS_FILE, STEPS_FILE, FOOTER_FILE)
            if any((self.folder / name).exists() for name in names):
                raise RecordError(f"{self.folder} already holds a run. Name another folder.")
            self.folder.mkdir(parents=True, exist_ok=True)
            copies = [self._open(self._steps_copy, "ab")] if self._steps_copy else []
            self._logs = [
                (self._events, [self._open(self.folder / EVENTS_FILE, "xb")]),
                (self._steps, [self._open(self.folder / STEPS_FILE, "xb"), *copies]),
            ]
        self.flush()
        threading.Thread(target=self._keep_flushing, name="recorder", daemon=True).start()

    @property
    def is_open(self) -> bool:
        return bool(self._logs)

    def flush(self) -> None:
        """Blocks on the disk. After a fault, play goes on and lines are dropped."""
        with self._writing:
            for lines, files in self._logs:
                batch = b"".join([lines.popleft() for _ in range(len(lines))])
                if batch and not self.fault:
                    self._write(self._redacted(batch), files)
                    if lines is self._events:
                        self._events_written += batch.count(b"\n")

    def write_footer(self, footer: Footer) -> None:
        """Blocks on the disk. A footer vouches for the logs, so a broken record gets none."""
        self.flush()
        if self.fault:
            raise RecordError(self.fault)
        with self._writing, writing(self.folder):
            for _, (log, *_) in self._logs:
                sync(log)
            footer = msgspec.structs.replace(footer, recorded_events=self._events_written)
        text = self._redacted(msgspec.json.format(_line(footer)) + b"\n")
        write_whole(self.folder / FOOTER_FILE, text)
        self._footer = footer

    def close(self) -> None:
        """Blocks on the disk."""
        self._closed.set()
        self.flush()
        if self._footer and self._footer.recorded_events != self._events_written:
            # The last events of a match follow its footer. If they cannot be counted in, it stands.
            with suppress(RecordError):
                self.write_footer(self._footer)
        with self._writing:
            self._logs = []
            try:
                self._files.close()
            except OSError as error:
                self._give_up(error)

    def _open(self, path: Path, mode: str) -> BinaryIO:
        return self._files.enter_context(path.open(mode))  # type: ignore[return-value]

    def _write(self, batch: bytes, files: list[BinaryIO]) -> None:
        try:
            for file in files:
                file.write(batch)
                file.flush()
        except OSError as error:
            self._give_up(error)

    def _give_up(self, error: OSError) -> None:
        if not self.fault:
            self.fault = f"Cannot write to {self.folder}: {error.strerror}."
            logger.error("{} Play goes on, but the record is invalid.", self.fault)

    def _redacted(self, data: bytes) -> bytes:
        return self._redact(data.decode()).encode()

    def _keep_flushing(self) -> None:
        while not self._closed.wait(FLUSH_SECONDS):
            self.flush()


def _line(record: msgspec.Struct) -> bytes:
    return _encode(record) + b"\n"
