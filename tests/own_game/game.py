"""Stands in for the user's game with Minescript and Baritone in it. See the README."""

import argparse
import json
import os
import queue
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace as Object

from tests.own_game.classes import DEFAULT_SETTINGS, KEY_CODES
from tests.own_game.pyjinn import Pyjinn

HERE = Path(__file__).parent
FRAME_SECONDS = 0.05
PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}


class Game:
    """All happens on one thread, as in the game. Other threads only queue up lines."""

    library = HERE / "library"

    def __init__(self, options):
        self.folder, self.address = options.folder.resolve(), options.address
        self.state, self.levels, self.hud = None, {}, {}
        self.settings = {name: Object(value=value) for name, value in DEFAULT_SETTINGS.items()}
        self.keys_down, self.chat, self.action_bar = set(), [], []
        self.is_paused = self._owes_tick = False
        self.ticks = 0
        self._lines = queue.SimpleQueue()
        self._jobs = []
        self._asker = None
        self._script_loop = ThreadPoolExecutor(1)
        """Writes to a job, so that one which has stopped reading does not hold up the game."""
        self.scripts = self.make_scripts(options)
        command = ["node", HERE / "client.js", str(options.port), options.version, options.username]
        self._client = subprocess.Popen(command, **PIPES)
        self.listen(self._client.stdout, self._on_client, ends_game=True)
        self.listen(sys.stdin.buffer, self._on_person, ends_game=True)

    def make_scripts(self, options):
        return Pyjinn(self, options.folder, options.without)

    def listen(self, stream, hear, ends_game=False):
        def read():
            for line in stream:
                self._lines.put(lambda line=line: hear(line))
            if ends_game:
                self._lines.put(None)

        threading.Thread(target=read, daemon=True).start()

    def run(self):
        try:
            while True:
                try:
                    if not (work := self._lines.get(timeout=FRAME_SECONDS)):
                        return
                    work()
                except queue.Empty:
                    if self.is_paused:
                        self.scripts.fire("render")
                self._client.stdin.flush()
        finally:
            for process in (self._client, *self._jobs):
                process.kill()

    # The client

    def client(self, *order):
        self._client.stdin.write(json.dumps(order).encode() + b"\n")

    def share_settings(self):
        self.client("baritone", "configure", {name: it.value for name, it in self.settings.items()})

    def _on_client(self, line):
        kind, _, text = line.partition(b" ")
        if kind == b"answer":
            self.answer(text)
        elif kind == b"tick":
            is_first, self.state, self._owes_tick = self.state is None, json.loads(text), True
            if is_first:
                self._autorun()
            self._tick()
        else:
            self.scripts.fire(kind.decode(), **json.loads(text))

    def _tick(self):
        if self._owes_tick and not self.is_paused:
            self._owes_tick = False
            self.ticks += 1
            self.scripts.fire("tick")
            self.client("done")

    # Minescript

    def _autorun(self):
        for line in (self.folder / "minescript" / "config.txt").read_text().splitlines():
            if line.startswith("autorun[*]="):
                self.type("\\" + line.partition("=")[2])

    def type(self, text):
        """A script is a child of the game, with none of its environment."""
        name, *arguments = text.removeprefix("\\").split()
        scripts = self.folder / "minescript"
        job = subprocess.Popen(
            [sys.executable, "-u", scripts / f"{name}.py", *arguments],
            env={"PYTHONPATH": os.pathsep.join(map(str, (self.library, scripts)))},
            cwd=self.folder,
            **PIPES,
        )
        self._jobs.append(job)
        self.listen(job.stdout, lambda line: self._on_job(job, line.decode()))

    def _on_job(self, job, line):
        if not line.startswith("?mnsc:"):
            return self.echo(line.rstrip())
        number, executor, function, text = line.removeprefix("?mnsc:").split(" ", 3)
        arguments = json.loads(text)
        if function in ("echo", "log"):
            return getattr(self, function)(*arguments)
        assert executor == "S" or not int(number), f"{function} would hold up the game's thread"
        if function in ("getblock", "get_block_region"):
            self._asker = job
            return self.client(function, int(number), *arguments)
        return self.call(job, int(number), function, arguments)

    def call(self, job, number, function, arguments):
        self._asker = job
        self.scripts.call(number, function, arguments)

    def answer(self, answer):
        line = answer if isinstance(answer, bytes) else json.dumps(answer).encode() + b"\n"
        self._script_loop.submit(_write, self._asker.stdin, line)

    def echo(self, text):
        self.chat.append(text)
        self.scripts.fire("chat", message=text)

    def log(self, *words):
        print("game log:", *words, file=sys.stderr)

    # The person

    def _on_person(self, line):
        action, *arguments = json.loads(line)
        print(json.dumps(getattr(self, action)(*arguments)), flush=True)

    def key(self, code, is_down):
        """Scripts hear of a key before the game has looked up what it is bound to."""
        self.scripts.fire("key", key=code, action=int(is_down), screen=None)
        (self.keys_down.add if is_down else self.keys_down.discard)(KEY_CODES.get(code, code))

    def pause(self, is_paused):
        self.is_paused = is_paused
        self._tick()

    def set(self, name, value):
        self.settings[name.lower()].value = value

    def fail_paths(self, times):
        self.client("baritone", "fail", times)

    def look(self):
        """What the person can see, and the ticks that have passed."""
        card = {"boxes": [], "lines": []}
        for element in self.hud.values():
            element(card, None)
        return {
            "ticks": self.ticks,
            "chat": self.chat,
            "card": card,
            "action_bar": self.action_bar,
            "keys_down": [*map(str, self.keys_down)],
            "settings": {name: it.value for name, it in self.settings.items()},
            "relay": self._jobs[0].pid if self._jobs else None,
        }


def _write(stream, line):
    try:
        stream.write(line)
        stream.flush()
    except BrokenPipeError:
        return


def parse_options():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the game folder, with the bridge installed")
    parser.add_argument("--port", type=int, default=25565, help="of the test server")
    parser.add_argument("--version", default="1.21.4", help="of the test server")
    parser.add_argument("--username", default="JevPlayer")
    parser.add_argument("--address", default="localhost", help="pretend to be on this server")
    parser.add_argument("--without", nargs="*", default=[], help="Java names to leave out")
    return parser.parse_args()


if __name__ == "__main__":
    try:
        Game(parse_options()).run()
    finally:
        sys.stderr.flush()
    os._exit(0)  # a thread is still reading standard input
