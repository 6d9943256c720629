"""Helpers for tests that wait on other tasks and processes."""

import asyncio
import socket
import subprocess
import sys
import time

JEVPLAYER = [sys.executable, "-m", "jevplayer_fsm"]
PATIENCE = 60


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def wait_for(condition):
    """Poll until the condition is truthy, and return its value."""
    deadline = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


async def eventually(condition):
    """`wait_for`, on the event loop."""
    async with asyncio.timeout(PATIENCE):
        while not (value := condition()):
            await asyncio.sleep(0.002)
    return value


async def until(fetch, wanted=bool):
    """Poll until the result of an async call is as wanted, and return it."""
    async with asyncio.timeout(PATIENCE):
        while not wanted(value := await fetch()):
            await asyncio.sleep(0.005)
    return value


def jevplayer(*arguments, **options):
    """Run the command to its end."""
    command = [*JEVPLAYER, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, timeout=150, **options)


def play_match(match):
    return match.player.play(match)
