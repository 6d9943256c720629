"""Runs a command until its own standard input closes, and then ends it and all that it started.

The pipe closes however the evaluation ends, so not even a SIGKILL leaves a server running.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress

from jevplayer_fsm.processes import APART

GRACE_SECONDS = 10


def main(command: list[str]) -> int:
    is_over = threading.Event()
    for each in (signal.SIGINT, signal.SIGTERM):  # a worker ignores them, and a child inherits that
        signal.signal(each, lambda *_: is_over.set())
    # A server may stop when its console closes, so it gets one that stays open.
    server = subprocess.Popen(command, stdin=subprocess.PIPE, **APART)

    def await_hang_up() -> None:
        while os.read(0, 1):
            pass
        is_over.set()

    threading.Thread(target=await_hang_up, daemon=True).start()
    while server.poll() is None and not is_over.wait(0.1):
        pass
    _end(server)
    return server.wait()


def _end(server: "subprocess.Popen[bytes]") -> None:
    if sys.platform == "win32":
        subprocess.run(["taskkill", "/F", "/T", "/PID", str(server.pid)], check=False)
        return
    with suppress(ProcessLookupError, PermissionError):  # its whole group is gone
        os.killpg(server.pid, signal.SIGTERM)
        deadline = time.monotonic() + GRACE_SECONDS
        while time.monotonic() < deadline:
            server.poll()  # or it would linger in the group
            os.killpg(server.pid, 0)
            time.sleep(0.05)
        os.killpg(server.pid, signal.SIGKILL)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
