"""Real Chromium. The tests of one module share a browser, and so an event loop."""

import pytest_asyncio
from playwright.async_api import async_playwright, expect

from tests.hud.web.stage import CHROMIUM
from tests.support import PATIENCE

QUIET = ["--disable-gpu", "--disable-quic", "--disable-sync"]

expect.set_options(timeout=PATIENCE * 1000)


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    async with async_playwright() as playwright:
        yield await playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """A script's error fails the test, and so does anything that the page's own policy blocks."""
    page, faults = await browser.new_page(), []
    page.set_default_timeout(PATIENCE * 1000)
    page.on("pageerror", faults.append)
    page.on("console", lambda line: "-src" in line.text and faults.append(line.text))
    yield page
    await page.close()
    assert not faults
