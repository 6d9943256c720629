"""No terminal, pipe or log holds up the tick, a command or the footer."""

import asyncio
import io
import os
import pty
import signal
import subprocess
import termios
import threading
from contextlib import contextmanager, suppress
from uuid import uuid4

import pytest

from jevplayer_fsm import Run, spool
from jevplayer_fsm.hud.windows import WINDOW_CLOSED, closing_handler
from jevplayer_fsm.service import Client
from tests.hud.test_terminal import F9
from tests.support import JEVPLAYER, PATIENCE, eventually, until, wait_for


class Terminal:
    def __init__(self):
        self.ours, self.theirs = pty.openpty()
        self._shown = b""
        os.set_blocking(self.ours, False)

    def shows(self, text):
        with suppress(BlockingIOError):
            self._shown += os.read(self.ours, 2**16)
        return text in self._shown

    @contextmanager
    def running(self, *arguments, **streams):
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.theirs) | streams
        environment = os.environ | {"TERM": "xterm-256color"}
        command = [*JEVPLAYER, *map(str, arguments)]
        with subprocess.Popen(command, env=environment, **streams) as process:
            try:
                yield process
            finally:
                process.kill()


@pytest.fixture
def terminal():
    terminal = Terminal()
    yield terminal
    os.close(terminal.ours)
    os.close(terminal.theirs)


@pytest.fixture
def play(orchard, folder):
    return "play", "--world", "orchard", "--speed", 0.2, "--minutes", 0, "--out", folder


def has_event(folder, name):
    return (folder / "episode_events.json").exists() and any(
        entry.type == name for entry in Run(folder).events()
    )


def test_a_spool_drops_what_its_reader_has_no_room_for_and_says_so(monkeypatch):
    class Stalled(io.BytesIO):
        def write(self, data):
            reading.wait()
            return super().write(data)

    monkeypatch.setattr(spool, "BACKLOG_BYTES", 10)
    reading, reader = threading.Event(), Stalled()
    stream = spool.Spool(reader)
    for line in (b"first line\n", b"second\n", b"third\n"):
        stream.write(line)
    reading.set()
    wait_for(lambda: not stream.backlog)
    stream.write(b"last\n")
    wait_for(lambda: not stream.backlog)
    stream.close()
    assert reader.getvalue() == b"first line\n\n[13 bytes of output were dropped unread]\nlast\n"


@pytest.mark.parametrize("stalled", ["terminal", "pipe"])
async def test_a_served_player_works_on_while_nobody_reads_it(
    terminal, stalled, orchard, redis_url, tmp_path
):
    uuid = str(uuid4())
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} if stalled == "pipe" else {}
    termios.tcflow(terminal.theirs, termios.TCOOFF)  # as Ctrl-S does
    options = "--redis", redis_url, "--uuid", uuid, "--out", tmp_path / "runs"
    with terminal.running("serve", *options, **streams) as process:
        async with Client(redis_url) as client:
            await until(client.players)
            remote = client.player(uuid)
            await remote.begin("orchard")
            for _ in range(1000):  # each is logged, and together they fill a pipe
                await client._link.publish(f"player:{uuid}:commands:{'x' * 99}", b"{}")
            assert (await remote.forward_pass()).success
            await remote.kill()
        process.terminate()
        assert await asyncio.to_thread(process.wait, PATIENCE) == 0
    assert [Run(folder).is_valid() for folder in (tmp_path / "runs").iterdir()] == [True]


def test_f9_and_sigquit_work_in_a_stalled_terminal_and_leave_it_as_it_was(terminal, play, folder):
    before = termios.tcgetattr(terminal.theirs)
    with terminal.running(*play) as process:
        wait_for(lambda: terminal.shows(b"F9 kill"))
        termios.tcflow(terminal.theirs, termios.TCOOFF)
        os.write(terminal.ours, F9)
        wait_for(lambda: has_event(folder, "kill"))
        process.send_signal(signal.SIGQUIT)
        assert process.wait(PATIENCE) == 0
    assert Run(folder).is_valid()
    assert termios.tcgetattr(terminal.theirs) == before


def test_the_hud_says_that_f9_cannot_be_heard(terminal, play):
    with terminal.running(*play, stdin=subprocess.DEVNULL):
        wait_for(lambda: terminal.shows(b"F9 cannot be heard here"))
    assert not terminal.shows(b"F9 kill")


def test_f9_works_when_the_log_goes_to_a_file(terminal, play, folder, tmp_path):
    log = tmp_path / "log"
    with log.open("wb") as file, terminal.running(*play, stderr=file):
        wait_for(lambda: has_event(folder, "configured"))
        os.write(terminal.ours, F9)
        wait_for(lambda: b"The bot is killed." in log.read_bytes())


def test_a_game_is_played_with_every_stream_closed(orchard, folder):
    play = "play", "--world", "orchard", "--max-steps", "5", "--json", "--out", folder
    closed = ["sh", "-c", '"$@" <&- >&- 2>&-', "sh"]
    assert subprocess.run([*closed, *JEVPLAYER, *play], timeout=PATIENCE).returncode == 0
    assert Run(folder).is_valid()


async def test_a_closing_window_is_held_open_until_the_footer_is_written():
    told, done = [], threading.Event()
    handle = closing_handler(told.append, done)
    assert (handle(0), handle(1), told) == (False, False, [])  # Ctrl-C and Ctrl-Break
    closing = asyncio.create_task(asyncio.to_thread(handle, 2))
    await eventually(lambda: told == [WINDOW_CLOSED])
    assert not closing.done()
    done.set()
    assert await closing
