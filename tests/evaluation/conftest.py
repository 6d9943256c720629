import json
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.support import JEVPLAYER

USD_PER_CALL = 1000 * 0.042 / 1e6


class Jev(BaseHTTPRequestHandler):
    """Answers with even probabilities, and bills 1,000 tokens."""

    def do_POST(self):
        server = self.server
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.requests.append(request)
        number = len(server.requests)
        if number > server.stall_after:
            server.released.wait()
        server.keys.add(self.headers.get("Authorization"))
        server.times.append(time.monotonic())
        names = request["questions"]["action"]["criteria"]
        answers = {"action": {"probabilities": dict.fromkeys(names, 1 / len(names))}}
        with suppress(OSError):
            self.send_response(server.status(number))
            self.send_header("Retry-After", server.retry_after)
            self.end_headers()
            reply = {"answers": answers, "model": "jev-1", "usage": {"input_tokens": 1000}}
            self.wfile.write(json.dumps(reply).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def jev(monkeypatch):
    """The model that the commands of this test will call."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Jev) as server:
        server.requests, server.status = [], lambda number: 200
        server.stall_after, server.released = float("inf"), threading.Event()
        server.keys, server.times, server.retry_after = set(), [], "0"
        server.billed_usd = lambda: len(server.requests) * USD_PER_CALL
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("JEVPLAYER_ENDPOINT", f"http://127.0.0.1:{server.server_port}/")
        monkeypatch.setenv("JEVPLAYER_REQUEST_TIMEOUT_MS", "100000")
        yield server
        server.released.set()
        server.shutdown()


@pytest.fixture
def start():
    """Starts a command in the background, and kills it after the test."""
    processes = []

    def start(*arguments):
        command = [*JEVPLAYER, *map(str, arguments)]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()
        process.stdout.close()
