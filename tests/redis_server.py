"""A Redis of the tests' own: `redis-server` on a free loopback port, or else the stand-in."""

import shutil
import subprocess
import tempfile
from contextlib import ExitStack

import pytest

from jevplayer_fsm.service.stand_in import stand_in
from tests.support import free_port, is_listening, wait_for

PROGRAM = shutil.which("redis-server")

needs_real_redis = pytest.mark.skipif(not PROGRAM, reason="redis-server is not installed")


class RedisServer:
    """Runs within a `with` block. After `stop()`, `start()` brings it back, empty, on its port."""

    def __init__(self, password=None):
        self.port = free_port()
        self.url = f"redis://{f':{password}@' if password else ''}127.0.0.1:{self.port}"
        self._password = password
        self._running = ExitStack()

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.stop()

    def start(self):
        if not PROGRAM:
            self._running.enter_context(stand_in(self.port))
            return
        folder = self._running.enter_context(tempfile.TemporaryDirectory())
        command = [PROGRAM, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        command += ["--unixsocket", f"{folder}/socket"]
        self.socket_url = f"unix://{folder}/socket"
        command += ["--requirepass", self._password] if self._password else []
        self.process = subprocess.Popen(command, cwd=folder, stdout=subprocess.DEVNULL)
        self._running.enter_context(self.process)
        self._running.callback(self.process.kill)
        wait_for(lambda: self.process.poll() is not None or is_listening(self.port))
        assert self.process.poll() is None, "redis-server did not start"

    def stop(self):
        self._running.close()


@pytest.fixture
def redis_server():
    with RedisServer() as server:
        yield server


@pytest.fixture
def redis_url(redis_server):
    return redis_server.url
