"""A stand-in for Redis, on loopback, for when there is no server to hand."""

import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from jevplayer_fsm.errors import JevPlayerError
from jevplayer_fsm.processes import APART


@contextmanager
def stand_in(port: int = 0) -> Iterator[str]:
    """Yields its URL. It is a process of its own, so that its threads never slow the tick."""
    with subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, str(port)],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        **APART,  # Ctrl-C is for the player, which still has a tombstone to write
    ) as process:
        assert process.stdout
        if not (url := process.stdout.readline().strip()):
            raise JevPlayerError(
                "The stand-in for Redis did not start. Name a server with --redis."
            )
        yield url


def _run_until_stdin_closes(port: int) -> None:
    """So it ends with its parent, however that dies."""
    from fakeredis import TcpFakeServer

    server = TcpFakeServer(("127.0.0.1", port))
    server.daemon_threads = True
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(f"redis://127.0.0.1:{server.server_address[1]}", flush=True)
    sys.stdin.read()


if __name__ == "__main__":
    _run_until_stdin_closes(int(sys.argv[1]))
