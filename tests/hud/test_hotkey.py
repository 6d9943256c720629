"""The global hotkeys, with real key presses on a virtual X screen."""

import os
import shutil
import subprocess
import sys
import time
from importlib.util import find_spec

import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.hud import hotkey
from jevplayer_fsm.hud.keys import REPEAT_SECONDS, KillKey
from tests.support import wait_for

# A process of its own, since pynput binds to one display when it is imported.
LISTENER = """
import asyncio, sys
from jevplayer_fsm import Settings
from jevplayer_fsm.hud.hotkey import global_hotkeys
from jevplayer_fsm.hud.keys import HudKey, KillKey
from jevplayer_fsm.player.player import Player

class ToldKillKey(KillKey):
    def press(self, *, held=False):
        super().press(held=held)
        print("held" if held else "pressed", player.machines.mode, flush=True)

class ToldHudKey(HudKey):
    def press(self):
        super().press()
        print("shown" if self.shown else "hidden", flush=True)

async def main():
    async with global_hotkeys(player.settings, ToldKillKey(player), ToldHudKey(True)):
        print("listening", flush=True)
        await asyncio.to_thread(sys.stdin.read)

player = Player(Settings())
asyncio.run(main())
"""

needs_pynput = pytest.mark.skipif(find_spec("pynput") is None, reason="needs the hotkey extra")
needs_x = pytest.mark.skipif(
    not (shutil.which("Xvfb") and shutil.which("xdotool")), reason="needs Xvfb and xdotool"
)


@pytest.fixture
def desktop():
    """Its keys begin to repeat later than `KillKey` allows for by itself."""
    delay = str(int(REPEAT_SECONDS * 1000) + 150)
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-ardelay", delay]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield os.environ | {"DISPLAY": f":{server.stdout.readline().strip()}"}
        finally:
            server.terminate()


@needs_pynput
@needs_x
def test_f9_kills_from_any_window_and_resumes_only_when_pressed_anew(desktop):
    def xdotool(*arguments):
        subprocess.run(["xdotool", *arguments], env=desktop, check=True)

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", LISTENER], env=desktop, **pipes) as listener:
        lines = map(str.strip, listener.stdout)
        assert next(lines) == "listening"
        xdotool("key", "F7", "keydown", "F9")
        assert [next(lines) for _ in range(4)] == ["pressed DISABLED", *["held DISABLED"] * 3]

        xdotool("keyup", "F9", "key", "F8")
        assert set(iter(lines.__next__, "hidden")) <= {"held DISABLED"}

        let_go = time.monotonic()
        wait_for(lambda: time.monotonic() - let_go > REPEAT_SECONDS)
        xdotool("keydown", "shift", "key", "F9", "keyup", "shift")  # sneaking, in Minecraft
        assert next(lines) == "pressed goal"
    assert listener.returncode == 0


@needs_pynput
@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can be without a desktop")
def test_without_a_desktop_it_refuses_to_start():
    bare = {name: value for name, value in os.environ.items() if name != "DISPLAY"}
    result = subprocess.run([sys.executable, "-c", LISTENER], env=bare, capture_output=True)
    assert b"SettingsError: globalHotkeys is on, but there is no desktop" in result.stderr


def test_a_press_that_a_page_saw_first_counts_once(player):
    now = 0.0
    key = KillKey(player, lambda: now)
    for command, mode in ((player.kill, "DISABLED"), (player.resume, "goal")):
        now += 5
        command(by="web")
        now += 0.02
        key.press()
        assert player.machines.mode == mode
    now += 0.3
    key.press()
    assert player.machines.mode == "DISABLED"


async def test_without_the_extra_it_says_how_to_get_it(monkeypatch):
    monkeypatch.setattr(hotkey, "find_spec", lambda name: None)
    with pytest.raises(SettingsError, match=r"jevplayer-fsm\[hotkey\]"):
        async with hotkey.global_hotkeys(Settings(), None, None):
            pass
