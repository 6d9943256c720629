"""What the pages say when a player, a model or a server goes away, and what comes of advice."""

from contextlib import AsyncExitStack

import httpx
import pytest
from playwright.async_api import expect

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import SpendCapReached
from jevplayer_fsm.hud.web import feed, web_hud
from jevplayer_fsm.hud.web.fleet import fleet_hud
from jevplayer_fsm.hud.web.viewer import run_viewer
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import heartbeat
from jevplayer_fsm.service.server import serving
from tests.hud.web.stage import ANY_PORT, CHROMIUM, Charted, playing, record_eventful_run, watched
from tests.meadow import Scripted, meadow_match
from tests.support import eventually

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH"),
    pytest.mark.slow,
    pytest.mark.asyncio(loop_scope="module"),
]


def same_port(address):
    return Settings(web_port=httpx.URL(address).port)


async def test_a_list_server_that_stops_does_not_say_that_the_bot_has(
    page, player, folder, redis_url
):
    async with serving(player, redis_url), playing(player, folder):
        async with fleet_hud(redis_url, ANY_PORT) as address:
            await page.goto(f"{address}players/{player.uuid}/")
            await expect(page.locator("#mode")).to_have_text("goal")
        await expect(page.locator("#notice")).to_contain_text("The bot may still be playing")
        await expect(page.locator("#kill")).to_be_enabled()


@pytest.mark.parametrize(
    ("signs_off", "words"),
    [(True, "has exited"), (False, "The player does not answer. The bot may still be playing.")],
)
async def test_a_player_that_exits_is_told_from_one_that_is_lost(
    page, player, redis_url, monkeypatch, signs_off, words
):
    async def vanish(_):
        pass

    if not signs_off:
        monkeypatch.setattr(heartbeat.Heartbeat, "sign_off", vanish)
    async with fleet_hud(redis_url, ANY_PORT) as address:
        async with serving(player, redis_url):
            await page.goto(f"{address}players/{player.uuid}/")
            await expect(page.locator("#mode")).to_have_text("idle")
        await expect(page.locator("#notice")).to_contain_text(words)
        await expect(page.locator("#kill")).to_be_enabled(enabled=not signs_off)
        if not signs_off:
            await page.click("#kill")
            fault = page.locator("#control-fault")
            await expect(fault).to_contain_text("The player does not answer. The kill is stored")
        await page.goto(address)
        await expect(page.locator(".mode")).to_have_text("exited" if signs_off else "lost")
        await expect(page.locator(".note")).to_contain_text(
            "Exited at" if signs_off else "heard at"
        )


async def test_an_ending_gives_the_run_and_leaves_the_controls_dead(page, folder):
    async with watched(folder) as (_, address):
        await page.goto(address)
        await expect(page.locator("#mode")).to_have_text("goal")
    await expect(page.locator("#mode")).to_have_text("exited")
    await expect(page.locator("#notice-text")).to_have_text("The game was stopped by a command.")
    await expect(page.locator("#view-command")).to_have_text(f"jevplayer view {folder}")
    for control in ("#kill", "#resume", "#advice-text"):
        await expect(page.locator(control)).to_be_disabled()


async def test_a_kill_that_failed_is_forgotten_with_the_next_game(page, folder, monkeypatch):
    async def vanish(subscription):
        await subscription._socket.close()

    monkeypatch.setattr(feed._Subscription, "close", vanish)
    async with web_hud(Player(ANY_PORT)) as address:
        await page.goto(address)
        await expect(page.locator("#mode")).to_have_text("idle")
    await expect(page.locator("#mode")).to_have_text("lost")
    await page.click("#kill")
    await expect(page.locator("#control-fault")).to_contain_text("not confirmed")
    async with watched(folder, settings=same_port(address)):
        await expect(page.locator("#control-fault")).to_be_hidden()


async def test_an_error_of_redis_is_plain_and_clears_when_it_is_back(page, redis_server):
    async with fleet_hud(redis_server.url, ANY_PORT) as address:
        await page.goto(address)
        redis_server.stop()
        await expect(page.locator("#notice")).to_contain_text("nothing is listening there")
        await page.click("#kill-all")
        await expect(page.locator("#control-fault")).to_contain_text("Cannot use Redis")
        redis_server.start()
        await expect(page.locator("#control-fault")).to_be_hidden()


async def test_advice_and_an_order_show_their_fate_and_can_be_cancelled(page, folder):
    async with watched(folder, provider=HeuristicProvider, speed=1) as (player, address):
        heard = []
        player.readers.append(lambda it: it.type == "message" and heard.append(it.details["text"]))
        await page.goto(address)
        await expect(page.locator("#orders")).to_be_visible()
        await page.fill("#advice-text", "x" * 401)
        await page.keyboard.press("Enter")
        await expect(page.locator("#advice-reply")).to_contain_text("the limit is 400")
        await page.fill("#advice-text", "walk")
        for _ in range(2):
            await page.keyboard.press("Enter")
        await expect(page.locator("#advice-fates")).to_contain_text("leftbeing followed")
        await page.click("#advice-cancel")
        await expect(page.locator("#advice-fates li")).to_have_count(0)
        assert heard == ["walk", "never mind"]

        await player.order("stop", by="test")
        await expect(page.locator("#action")).to_have_text("Holding still")
        await page.click("#order-cancel")
        await eventually(lambda: player.state_of("orders") == "free")


@pytest.mark.parametrize("has_coordinates", [True, False])
async def test_the_overlay_names_the_trouble_and_can_hide_the_place(page, folder, has_coordinates):
    settings = Settings(web_port=0, spend_cap_usd=0.0003, overlay_coordinates=has_coordinates)
    model = Scripted(SpendCapReached("The cap is reached."))
    async with watched(folder, Charted(), settings, model) as (player, address):
        player.current.ticker.watchdog_state = lambda: "resting " + "a_long_name 59 s, " * 9
        await page.set_viewport_size({"width": 416, "height": 256})
        await page.goto(f"{address}overlay")
        card = page.locator("#card")
        for fact in ("Spend cap reached", "no calls", "the nether · 18:30", "resting"):
            await expect(card).to_contain_text(fact)
        text = await card.inner_text()
        assert ("120, 64, -35" in text, "900" in text) == (has_coordinates, has_coordinates)
        await expect(card).to_be_in_viewport(ratio=1)
        assert await card.evaluate("card => card.scrollWidth <= card.clientWidth")

        await page.goto(address)
        await expect(page.locator("#spending")).to_contain_text("of $0.0003 Cap reached")


async def test_a_viewer_that_is_left_open_turns_to_the_next_run(page, player, tmp_path):
    await record_eventful_run(tmp_path / "long")
    await player.play(meadow_match(player, tmp_path / "short", max_steps=2, seed=77))
    async with AsyncExitStack() as stack:
        async with run_viewer(Run(tmp_path / "long"), ANY_PORT) as address:
            await page.goto(address)
            await page.click("#marks .death")
            await expect(page.locator("#notice-title")).to_have_text("Died")
        await stack.enter_async_context(run_viewer(Run(tmp_path / "short"), same_port(address)))
        await expect(page.locator("#jumps .death b")).to_have_text("0")
        await expect(page.locator("#action")).to_have_text("pick")
