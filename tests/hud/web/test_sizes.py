"""The pages on a phone, a laptop and a desktop."""

from contextlib import AsyncExitStack
from itertools import product

import msgspec
import pytest
import pytest_asyncio
from playwright.async_api import expect

from jevplayer_fsm import Settings
from jevplayer_fsm.evaluation.analysis import build_report
from jevplayer_fsm.evaluation.episode import Rules
from jevplayer_fsm.evaluation.ledger import open_ledger
from jevplayer_fsm.hud.web.fleet import fleet_hud
from jevplayer_fsm.hud.web.viewer import run_viewer
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import server as service
from tests.evaluation.test_report import episode, page_of
from tests.hud.web.stage import ANY_PORT, CHROMIUM, Charted, playing, record_eventful_run, watched
from tests.meadow import Scripted, option

SIZES = {"phone": (390, 844), "laptop": (1366, 768), "desktop": (1920, 1080)}

pytestmark = [
    pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH"),
    pytest.mark.slow,
    pytest.mark.asyncio(loop_scope="module"),
]


@pytest_asyncio.fixture(params=SIZES, loop_scope="module")
async def page(page, request):
    width, height = SIZES[request.param]
    await page.set_viewport_size({"width": width, "height": height})
    return page


async def fits_the_width(page):
    return await page.evaluate("document.documentElement.scrollWidth <= innerWidth")


async def are_in_separate_columns(page, within="body"):
    """Then no change in the height of anything can bring Resume under a finger on Kill."""
    kill, resume = [
        await page.locator(f"{within} .{it}").bounding_box() for it in ("kill", "resume")
    ]
    return resume["x"] + resume["width"] < kill["x"]


async def test_kill_stays_where_it_is_and_resume_keeps_the_focus(page, folder):
    async with watched(folder) as (player, address):
        await page.goto(address)
        for is_collapsed in (False, True):
            await expect(page.locator("#mode")).to_have_text("goal")
            await expect(page.locator(".decision")).to_be_visible(visible=not is_collapsed)
            place = await page.locator("#kill").bounding_box()
            await page.click("#kill")
            await expect(page.locator("#resume")).to_be_enabled()
            assert await page.locator("#kill").bounding_box() == place
            assert await are_in_separate_columns(page) and await fits_the_width(page)
            assert player.machines.mode == "DISABLED"

            await page.press("#resume", "Enter")
            await expect(page.locator("#resume")).to_be_disabled()
            await expect(page.locator("#resume")).to_be_focused()
            await page.keyboard.press("F8")


async def test_the_whole_menu_the_plan_and_the_charts_can_be_read(page, folder):
    world = Charted()
    world.offers += [option(f"a_long_name_for_spare_option_{n}", world.walk) for n in range(12)]
    async with watched(folder, world, provider=Scripted({"walk": 0.6, "pick": 0.4})) as (
        _,
        address,
    ):
        await page.goto(address)
        await expect(page.locator("#options li")).to_have_count(14)
        await expect(page.locator("#options li").first).to_contain_text("sparesomething · 1 s")
        await expect(page.locator("#reason")).to_contain_text("The model wanted walk (60%)")
        await expect(page.locator("#sureness")).to_be_hidden()
        await page.click("#told-title")
        await expect(page.locator("#told dt").first).to_have_text("berries")
        for fact in ("120, 64, -35", "the nether · 18:30", "go to 900 70 -800", "a boat"):
            await expect(page.locator("#aims")).to_contain_text(fact)
        await expect(page.locator("#chart-lifecycle .lit")).to_have_count(1)
        sizes = await page.locator(".chart .state text").evaluate_all(
            "all => all.map(it => parseFloat(getComputedStyle(it).fontSize) * it.getScreenCTM().a)"
        )
        assert min(sizes) >= 11 and await fits_the_width(page)
        await page.locator(".lifecycle").scroll_into_view_if_needed()
        await expect(page.locator("#kill")).to_be_in_viewport(ratio=1)


async def test_minecraft_has_places_for_the_3d_view_and_the_journey(page, folder):
    async with watched(folder, Charted()) as (player, address):
        await page.goto(address)
        await expect(page.locator("#screen")).to_be_visible()
        await expect(page.locator("#journey")).to_be_hidden()
        match = player.current
        match.assignment = msgspec.structs.replace(match.assignment, world="minecraft")
        await expect(page.locator("#view-link")).to_be_visible()
        scene, journey = [await page.locator(it).bounding_box() for it in ("#scene", "#journey")]
        assert scene["width"] > 1.5 * journey["width"] > 200 and journey["height"] > 150
        await expect(page.locator("#scene canvas")).to_be_hidden()  # so the flat map shows
        assert await fits_the_width(page)


async def test_the_viewer_opens_with_the_flaw_and_puts_the_cause_on_the_picture(page, folder):
    await record_eventful_run(folder)
    (folder / "footer.json").unlink()
    async with run_viewer(Run(folder), ANY_PORT) as address:
        await page.goto(address)
        await expect(page.locator("#flaw")).to_contain_text("This run is incomplete")
        await expect(page.locator("#flaw")).to_be_in_viewport()
        death = page.locator("#marks .death")
        await expect(death).to_have_attribute("title", "0:08 Death, probably by bear")
        boxes = [await mark.bounding_box() for mark in await page.locator("#marks *").all()]
        for number, box in enumerate(boxes):
            gaps = (max(abs(box[axis] - it[axis]) for axis in "xy") for it in boxes[:number])
            assert box["width"] >= 10 and all(gap > box["width"] - 1 for gap in gaps)
        await death.click()
        await expect(page.locator(".screen")).to_contain_text("Probable cause: bear")
        await expect(page.locator("[data-gauge=health] b")).to_have_text("0")
        assert await fits_the_width(page)


async def test_the_list_keeps_the_card_of_a_player_that_has_exited(page, redis_url, tmp_path):
    twin, other = Player(Settings()), Player(Settings())
    card = f".player:has(a[href*='{twin.uuid}'])"
    async with AsyncExitStack() as stack:
        await page.goto(await stack.enter_async_context(fleet_hud(redis_url, ANY_PORT)))
        await expect(page.locator("#start")).to_contain_text(f"serve --redis {redis_url} --play")
        await stack.enter_async_context(service.serving(other, redis_url, runs=tmp_path))
        async with service.serving(twin, redis_url), playing(twin, tmp_path / "run", Charted()):
            await expect(page.locator(card)).to_contain_text("120, 64, -35")
            await expect(page.locator("[data-phase=idle] .id")).to_have_text(other.uuid[:8])
            assert await are_in_separate_columns(page, card)
        await expect(page.locator(f"{card} .mode")).to_have_text("exited")
        for fact in ("Exited at", f"jevplayer view {tmp_path / 'run'}"):
            await expect(page.locator(card)).to_contain_text(fact)
        await expect(page.locator(f"{card} .kill")).to_be_disabled()
        assert await fits_the_width(page)


async def test_the_report_keeps_each_figure_on_its_row_and_the_verdict_in_view(page, tmp_path):
    arms = {"a-provider-with-a-long-name": "abc", "heuristic": "a"}
    with open_ledger(tmp_path, Rules(world="meadow")) as ledger:
        for (provider, met), seed in product(arms.items(), range(6)):
            ledger.write(episode(provider, seed, met))
    await page.set_content(page_of(build_report(ledger, list(arms), range(6), 1.0)))
    bars = page.locator("#success .bar", has_text="100")
    assert await bars.count()
    assert await bars.evaluate_all(
        "all => all.every(it => it.scrollWidth <= it.clientWidth && it.scrollHeight < 18)"
    )
    await expect(page.locator("#differences td").nth(1)).to_be_in_viewport(ratio=0.99)
    assert await fits_the_width(page)
