import asyncio
import io
import os
import pty
import select
import subprocess
import time

import pytest
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from rich.console import Console
from rich.live import Live

from jevplayer_fsm import Run
from jevplayer_fsm.hud import panel
from jevplayer_fsm.hud.keys import REPEAT_SECONDS, HudKey, KillKey
from jevplayer_fsm.hud.prompt import Prompt
from jevplayer_fsm.hud.summary import print_summary
from jevplayer_fsm.hud.terminal import TerminalHud
from tests.hud.web.stage import Charted
from tests.meadow import Scripted, meadow_match
from tests.support import JEVPLAYER, PATIENCE, eventually, wait_for

F8, F9, CTRL_C = b"\x1b[19~", b"\x1b[20~", b"\x03"


def test_holding_the_kill_key_does_not_resume(player):
    times = [0.0, *(0.6 + n / 30 for n in range(90)), 9.0, 9.3]
    key = KillKey(player, iter(times).__next__)
    modes = []
    for _ in times:
        key.press()
        modes.append(player.machines.mode)
    assert modes == ["DISABLED"] * 91 + ["goal", "DISABLED"]


@pytest.mark.parametrize("width", [60, 80, 140])
async def test_the_panel_shows_the_figures_and_keeps_advice_as_text(player, folder, width):
    provider = Scripted({"pick": 0.9, "walk": 0.1})
    match = meadow_match(player, folder, provider=provider, autonomous=False)
    await player.complete("configure_for_experiment", match)
    player.advise("[red]hi[/]\x1b[2J")
    await player.complete("forward_pass")

    console = Console(width=width, height=24, color_system=None)
    with console.capture() as screen:
        console.print(panel.full(player.status(), player.settings, console.size))
    shown = screen.get()
    for fact in (
        "goal",
        "berry (0/2 met)",
        "pick (scripted)",
        "80%",
        "p50",
        "ok",
        "$0.0000",
        "@@",
        "[red]hi",
    ):
        assert fact in shown
    assert "\x1b" not in shown and len(shown.splitlines()) <= 24


async def test_the_panel_shows_the_place_the_plan_and_all_that_is_carried(player, folder):
    match = meadow_match(player, folder, Charted(), autonomous=False)
    await player.complete("configure_for_experiment", match)
    status = player.status()
    status.inventory = {f"block_{number}": 64 for number in range(20)}

    console = Console(width=80, height=24, color_system=None)
    with console.capture() as screen:
        console.print(panel.full(status, player.settings, console.size, typed=""))
    shown = screen.get()
    assert all(f"{name} 64" in shown for name in status.inventory)
    assert "120 64 -35, the nether, 18:30" in shown and "3 logs, a boat" in shown
    assert len(shown.splitlines()) <= 24


@pytest.mark.parametrize(
    ("lines", "advice", "orders"),
    [
        (["walk"], ["walk"], "free"),
        (["wait"], [], "stopped"),
        (["say wait"], ["wait"], "free"),
        (["walk", "Never mind."], [], "free"),
    ],
)
async def test_a_typed_line_that_is_no_order_is_advice(player, folder, log, lines, advice, orders):
    match = meadow_match(player, folder, autonomous=False)
    await player.complete("configure_for_experiment", match)
    prompt = Prompt(player)
    for line in lines:
        for key in (*line, Keys.Enter):
            prompt.press(KeyPress(key, "\r" if key is Keys.Enter else key))
    await eventually(lambda: len(log) >= len(lines))
    assert [each.text for each in player.status().advice_fates] == advice
    assert player.state_of("orders") == orders


async def test_the_summary_says_how_it_ended_and_how_to_view_it(play, folder, capsys):
    print_summary({**(await play(max_steps=3)).summary, "ended_by": "SIGINT"})
    shown = capsys.readouterr().out
    assert "stopped with Ctrl-C" in shown and f"jevplayer view {folder}" in shown


async def test_a_terminal_without_unicode_gets_no_escapes(player, folder):
    await player.complete(
        "configure_for_experiment", meadow_match(player, folder, autonomous=False)
    )
    screen = io.BytesIO()
    terminal = io.TextIOWrapper(screen, "ascii", "backslashreplace")
    with Live(console=Console(file=terminal, force_terminal=True), auto_refresh=False) as live:
        drawing = asyncio.create_task(TerminalHud(player, live, HudKey(True)).keep_drawing())
        await eventually(lambda: b"F9 kill" in screen.getvalue())
        drawing.cancel()
    assert b"======" in screen.getvalue() and b"\\" not in screen.getvalue()


def test_orders_f9_and_f8_work_in_a_real_terminal(folder):
    ours, theirs = pty.openpty()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    command = [*JEVPLAYER, "play", "--seed", "1", "--out", folder]

    def frame_after(keys, wanted):
        """The first frame that shows what is wanted."""

        def read():
            if select.select([ours], [], [], 0.05)[0]:
                output.extend(os.read(ours, 1 << 16))
            return next((f for f in bytes(output).split(b"\x1b[2K") if wanted(f)), None)

        output = bytearray()
        os.write(ours, keys)
        return wait_for(read)

    game = subprocess.Popen(command, env={**os.environ, "TERM": "xterm-256color"}, **streams)
    try:
        frame_after(b"", lambda frame: b"(heuristic)" in frame and b"F9 kill" in frame)
        frame_after(b"Stpo\x7f\x7fop!", lambda frame: b"> Stop!_" in frame)
        frame_after(b"\r", lambda frame: b"stop (in hand)" in frame)
        frame_after(b"dance\r", lambda frame: b"no order that I know" in frame)
        assert b"watchdog" in frame_after(F9, lambda frame: b"F9 resume" in frame)
        frame_after(F8, lambda frame: b"DISABLED" in frame[:40] and b"F9 resume" in frame[:80])
        time.sleep(REPEAT_SECONDS)
        assert b"watchdog" not in frame_after(F9, lambda frame: b"F9 kill" in frame)
        last = frame_after(CTRL_C, lambda frame: b"Run folder" in frame)
        assert b" ended " in last and b"F9" not in last
        assert game.wait(PATIENCE) == 0
    finally:
        game.kill()
        os.close(ours)
        os.close(theirs)
    assert Run(folder).is_valid()
