"""Gives the player time to write its footer when its console window closes, on Windows."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager

WINDOW_CLOSED = "window_closed"

_CLOSE, _LOGOFF, _SHUTDOWN = 2, 5, 6


def closing_handler(tell: Callable[[str], None], done: threading.Event) -> Callable[[int], bool]:
    """Windows calls it on a new thread, and ends the process when it returns, or after 5 s."""

    def handle(event: int) -> bool:
        if event not in (_CLOSE, _LOGOFF, _SHUTDOWN):
            return False  # Ctrl-C and Ctrl-Break go on to become signals
        tell(WINDOW_CLOSED)
        done.wait()
        return True

    return handle


@contextmanager
def on_window_closed(tell: Callable[[str], None]) -> Iterator[None]:
    """Python's own SIGBREAK comes too late: the process is gone before its handler has run."""
    if sys.platform == "win32":
        done = threading.Event()
        handler = ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)(closing_handler(tell, done))
        ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, True)
        try:
            yield
        finally:
            done.set()
            ctypes.windll.kernel32.SetConsoleCtrlHandler(handler, False)
    else:
        yield
