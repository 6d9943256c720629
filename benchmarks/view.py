"""The 3D view at 1280 x 720 in Chromium's software renderer, while the bot plays the test server.

The same game is played with nobody watching, with a page that draws every pixel, and with a page
that may draw fewer to stay smooth.
"""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import TemporaryDirectory
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks import Figure
from benchmarks.web import CHROMIUM
from tests.support import JEVPLAYER, free_port, is_listening, wait_for
from tests.worlds.minecraft.scenes.server import Server

SECONDS = 40
SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]

_WATCH = """async (seconds) => {
  performance.setResourceTimingBufferSize(10000);
  const canvas = document.querySelector("#scene canvas");
  const [began, bytes] = [performance.now(), Array(seconds + 1).fill(0)];
  let [frames, rows] = [0, 0];
  for (; performance.now() - began < 1000 * seconds; frames++, rows += canvas.height) {
    await new Promise(requestAnimationFrame);
  }
  for (const { startTime, transferSize } of performance.getEntriesByType("resource")) {
    if (startTime > began) bytes[Math.floor((startTime - began) / 1000)] += transferSize;
  }
  const kb = Math.max(...bytes.slice(0, seconds)) / 1000;
  return { fps: frames / seconds, rows: rows / frames, kb };
}"""


def measure() -> Iterator[Figure]:
    if CHROMIUM is None:
        raise SystemExit("This benchmark needs Chromium on PATH.")
    with _game() as (_, summary):
        pass
    yield from _costs("nobody watching", summary)
    for case, query in (("every pixel", "?sharp"), ("as it comes", "")):
        with _game() as (address, summary):
            seen = _watch(f"{address}view{query}")
        yield Figure(f"{case}: frames a second", seen["fps"], at_least=30)
        yield Figure(f"{case}: rows drawn, mean", seen["rows"])
        yield Figure(f"{case}: traffic in the busiest second", seen["kb"], "kB", at_most=200)
        yield from _costs(case, summary)


def _watch(address: str) -> dict[str, float]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=SOFTWARE)
        page = browser.new_page(viewport={"width": 1280, "height": 720})
        page.goto(address)
        page.wait_for_selector("#scene.showing")
        return dict(page.evaluate(_WATCH, SECONDS))


def _costs(case: str, summary: dict[str, Any]) -> Iterator[Figure]:
    yield Figure(f"{case}: tick overhead, mean", summary["tick_ms"]["mean"], "ms", at_most=0.2)
    stall = summary["measurements"]["sidecar_stall_p99_ms"]
    yield Figure(f"{case}: sidecar stalls, p99", stall, "ms", at_most=50)


@contextmanager
def _game() -> Iterator[tuple[str, dict[str, Any]]]:
    """Yields the dashboard's address, and a summary that is filled in at the end."""
    with Server(view=4) as server, TemporaryDirectory() as folder:
        server.reset("hills", 1)
        port, summary = free_port(), dict[str, Any]()
        command = [*JEVPLAYER, "play", "--world=minecraft", f"--server={server.address}", "--fresh"]
        command += ["--provider=heuristic", f"--minutes={(SECONDS + 8) / 60}", "--web", "--json"]
        environment = os.environ | {"JEVPLAYER_WEB_PORT": str(port), "XDG_DATA_HOME": folder}
        streams: dict[str, Any] = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        with subprocess.Popen(command, cwd=folder, env=environment, **streams) as player:
            wait_for(lambda: is_listening(port))
            yield f"http://127.0.0.1:{port}/", summary
            summary |= json.loads(player.communicate()[0])
