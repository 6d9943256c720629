"""The pages in real Chromium. They share one browser, and so one event loop."""

import io
from contextlib import AsyncExitStack

import pytest
from aiohttp import web
from PIL import Image
from playwright.async_api import expect

from jevplayer_fsm import Condition, Settings
from jevplayer_fsm.hud.web import feed, web_hud
from jevplayer_fsm.hud.web.fleet import fleet_hud
from jevplayer_fsm.hud.web.server import serving
from jevplayer_fsm.hud.web.viewer import run_viewer
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import server as service
from tests.hud.web.stage import ANY_PORT, CHROMIUM, playing, record_eventful_run, watched
from tests.matches.bomb.conftest import Table
from tests.matches.bomb.models import say
from tests.meadow import Farm, Meadow
from tests.support import eventually

MARKUP = '<img src=x onerror="document.title=1"><b>bold</b>'

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH"),
    pytest.mark.asyncio(loop_scope="module"),
]


def lit(page, chart):
    return page.locator(f"#chart-{chart} .lit text")


def centre_pixel(page):
    return page.evaluate(
        """() => { const c = document.querySelector("#screen");
        return [...c.getContext("2d").getImageData(c.width / 2, c.height / 2, 1, 1).data]; }"""
    )


class Pictured(Meadow):
    def picture(self):
        png = io.BytesIO()
        Image.new("RGB", (64, 48), (1, 2, 3)).save(png, "PNG")
        return png.getvalue()


async def test_the_dashboard_shows_the_game_and_its_buttons_kill_and_resume(page, folder):
    async with watched(folder) as (player, address):
        await page.goto(address)
        await expect(page.locator(".option")).to_have_text(["pick90%", "walk10%"])
        await expect(page.locator(".milestones .met").first).to_have_text("berry")
        await expect(lit(page, "modes")).to_have_text("goal")
        await expect(page.locator("#key li").first).to_be_visible()
        assert await centre_pixel(page) != [0, 0, 0, 0]

        await page.dblclick("#kill")
        await expect(page.locator("#notice-title")).to_have_text("Killed")
        await expect(lit(page, "modes")).to_have_text("DISABLED")
        await expect(lit(page, "lifecycle")).to_have_text("waiting_for_turn")
        assert player.machines.mode == "DISABLED"

        await page.set_viewport_size({"width": 360, "height": 640})
        assert await page.evaluate("document.documentElement.scrollWidth") == 360
        await page.click("#resume")
        await expect(page.locator("#notice")).to_be_hidden()
        assert player.machines.mode == "goal"


async def test_a_held_f9_never_resumes_and_a_fresh_press_does(page, folder):
    async with watched(folder) as (player, address):
        await page.clock.install()
        await page.goto(address)
        await expect(page.locator("#mode")).to_have_text("goal")
        await page.keyboard.down("F9")
        await expect(page.locator("#mode")).to_have_text("DISABLED")
        for _ in range(3):
            await page.clock.fast_forward(1000)
            await page.keyboard.down("F9")
        await page.keyboard.up("F9")
        await page.keyboard.press("F8")  # once this shows, a resume would have too
        await expect(page.locator(".decision")).to_be_hidden()
        assert "resume" not in [entry.type for entry in player.news]

        await page.clock.fast_forward(1000)
        await page.keyboard.press("F9")
        await eventually(lambda: player.machines.mode == "goal")


async def test_advice_reaches_the_model_and_markup_in_it_stays_text(page, folder):
    async with watched(folder) as (player, address):
        await page.goto(address)
        await page.fill("#advice-text", MARKUP)
        await page.keyboard.press("Enter")
        await eventually(lambda: player.status().advice == [MARKUP])
        player.kill(by="test")
        player.advise(MARKUP)
        await expect(page.locator("#news .message").first).to_contain_text(MARKUP)
        await expect(page.locator("#news img, #news b")).to_have_count(0)


async def test_an_order_gets_its_reply_and_then_its_result(page, folder):
    async with watched(folder, Farm()) as (player, address):
        await page.goto(address)
        for text, reply in ((MARKUP, "no order that I know"), ("gather", "Two berries.")):
            await page.fill("#order-text", text)
            await page.keyboard.press("Enter")
            await expect(page.locator("#order-reply")).to_contain_text(reply)
        await expect(page.locator("#order-fate")).to_have_text("gather: done")
        await expect(page.locator("#news")).to_contain_text("Order from web: gather")
        assert player.state_of("orders") == "waiting"


async def test_the_defuser_shows_its_frame_and_the_expert_its_dialogue(page, redis_url, tmp_path):
    async with AsyncExitStack() as stack:
        defuser, expert = seats = [Table(redis_url, tmp_path / name, stack) for name in "de"]
        for seat in seats:
            await seat.lay()
            await seat.serve(web_port=0)
        await defuser.sit("defuser")
        await expert.sit("expert", defuser.session_id)
        await defuser.play(say(MARKUP))
        await expert.play(say("Cut it."))

        await page.goto(await stack.enter_async_context(web_hud(defuser.player)))
        await expect(page.locator("#screen")).to_be_visible()
        frame = Image.open(io.BytesIO(defuser.player.match.picture())).convert("RGBA")
        assert await centre_pixel(page) == list(frame.getpixel((160, 120)))
        await page.goto(await stack.enter_async_context(web_hud(expert.player)))
        await expect(page.locator("#dialogue .heard")).to_have_text(MARKUP)
        await expect(page.locator("#dialogue .said")).to_have_text("Cut it.")


async def test_the_page_says_how_the_game_ended_and_keeps_saying_so_after_exit(page, folder):
    world = Pictured()
    async with watched(folder, world) as (player, address):
        await page.goto(address)
        await expect(page.locator("#screen")).to_be_visible()
        world.condition, world.cause = Condition.DEAD, "bear"
        await player.finished()
    await page.wait_for_event("websocket")  # it has noticed, and is trying again
    await expect(page.locator("#notice")).to_contain_text("The bot died.")
    await expect(page.locator("#news")).to_contain_text("Died: bear")
    assert await centre_pixel(page) == [1, 2, 3, 255]


async def test_a_lost_connection_is_shown_as_is_a_kill_that_failed_and_it_mends(
    page, player, monkeypatch
):
    async def vanish(subscription):
        await subscription._socket.close()

    monkeypatch.setattr(feed._Subscription, "close", vanish)
    async with web_hud(Player(ANY_PORT)) as address:
        await page.goto(address)
        await expect(page.locator("#notice-title")).to_have_text("Idle")
    await expect(page.locator("#notice-title")).to_have_text("Connection lost")
    await page.click("#kill")
    await expect(page.locator("#control-fault")).to_contain_text("The kill was not confirmed")
    async with web_hud(Player(Settings(web_port=int(address.split(":")[2][:-1])))):
        await expect(page.locator("#notice-title")).to_have_text("Idle")


async def test_the_overlay_is_a_see_through_card_on_a_clear_page_that_f8_hides(page, folder):
    async with watched(folder) as (_, address):
        await page.goto(f"{address}overlay?scale=1.5")
        for text in ("Next: basket", "pick", "80%", " ms", "Watchdog", "$0.0000"):
            await expect(page.locator("#card")).to_contain_text(text)
        assert (await page.locator("#card").bounding_box())["width"] == 576
        shot = Image.open(io.BytesIO(await page.screenshot(omit_background=True)))
        assert shot.getpixel((900, 500))[3] == 0
        assert 128 < shot.getpixel((300, 33))[3] < 255
        await page.request.post(f"{address}toggle")
        await expect(page.locator("#card")).to_be_hidden()


async def test_a_page_of_another_site_can_neither_read_nor_command_nor_frame(page, folder):
    async def blank(_):
        return web.Response(text="<!doctype html><body>", content_type="text/html")

    elsewhere = web.Application()
    elsewhere.router.add_get("/", blank)
    async with watched(folder) as (player, address), serving(elsewhere, ANY_PORT) as other:
        await page.goto(other)
        outcome = await page.evaluate(
            """async (hud) => {
                await fetch(hud + "kill", { method: "POST", mode: "no-cors" }).catch(() => {});
                const frame = Object.assign(document.createElement("iframe"), { src: hud });
                await new Promise((done) => (document.body.appendChild(frame).onload = done));
                const socket = new WebSocket(hud.replace("http", "ws") + "feed?part=status");
                return new Promise((done) => socket.onopen = socket.onerror = (e) => done(e.type));
            }""",
            address,
        )
        assert (outcome, player.machines.mode) == ("error", "goal")
        assert await page.frames[1].locator("#kill").count() == 0


async def test_the_viewer_jumps_to_each_gated_decision_reflex_and_death(page, folder):
    await record_eventful_run(folder)
    async with run_viewer(Run(folder), ANY_PORT) as address:
        await page.goto(address)
        await page.get_by_label("Next gated").click()
        await expect(page.locator("#decider")).to_contain_text("gated")
        await expect(lit(page, "modes")).to_have_text("fallback")
        await expect(page.get_by_label("Next gated")).to_be_disabled()
        for reflex in ("wasp", "bear"):
            await page.get_by_label("Next reflex").click()
            await expect(page.locator("#action")).to_have_text(reflex)
        await page.click("#marks .death")
        await expect(page.locator("#news li").first).to_contain_text("Died: bear")
        await page.click("#play")
        await expect(page.locator("#notice")).to_contain_text("The bot died.")
        await page.locator("#scrub").fill("0")
        await expect(page.locator("#news li")).to_have_text(["0:00Match started"])
        await expect(page.locator("#kill")).to_be_hidden()


async def test_the_list_has_every_player_with_its_own_kill_button_and_dashboard(
    page, redis_url, tmp_path
):
    ada, bob = Player(Settings(), name="ada"), Player(Settings(), name=MARKUP)
    async with AsyncExitStack() as stack:
        await page.goto(await stack.enter_async_context(fleet_hud(redis_url, ANY_PORT)))
        await expect(page.locator("#notice")).to_contain_text("No players yet")
        for player in (ada, bob):
            await stack.enter_async_context(service.serving(player, redis_url, runs=tmp_path))
        await stack.enter_async_context(playing(ada, tmp_path / "run", Pictured()))

        await page.locator(".player", has_text=MARKUP).get_by_text("Kill", exact=True).click()
        await expect(page.locator("[data-mode=DISABLED] .name")).to_have_text(MARKUP)
        assert (ada.machines.mode, bob.machines.mode) == ("goal", "DISABLED")
        await page.keyboard.press("F9")
        await eventually(lambda: ada.machines.mode == "DISABLED")

        await page.get_by_text("ada", exact=True).click()
        await expect(lit(page, "modes")).to_have_text("DISABLED")
        await expect(page.locator("#screen")).to_be_visible()
        assert await centre_pixel(page) == [1, 2, 3, 255]
        await page.click("#resume")
        await eventually(lambda: ada.machines.mode == "goal")
