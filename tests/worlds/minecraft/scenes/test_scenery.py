"""What a viewer of the 3D view is sent, and what a browser makes of it."""

import base64
import io

import pytest
from PIL import Image
from playwright.async_api import async_playwright, expect

from jevplayer_fsm.hud.web import web_hud
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from tests.hud.web.stage import CHROMIUM

pytestmark = pytest.mark.slow

SOFTWARE = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader"]


@pytest.fixture
def make_body():
    """The other body has the game's own picture."""
    return MineflayerBody


class Viewer:
    def __init__(self, bot):
        self._bot, self._epoch, self._since, self._patches = bot, None, 0, {}
        self.frame = None

    def blocks(self):
        """Ask once, and return all that is shown: the name at each cell."""
        if frame := self._bot.match.show("scene", self._since):
            if frame.epoch != self._epoch:
                self._epoch, self._since, self._patches = frame.epoch, 0, {}
                return self.blocks()
            self.frame, self._since = frame, frame.version
            self._patches |= {patch.corner: dict(unpack(patch)) for patch in frame.patches}
        return {cell: name for patch in self._patches.values() for cell, name in patch.items()}


def unpack(patch):
    data, (x, y, z) = base64.b64decode(patch.blocks), patch.corner
    for start in range(0, len(data), 3):
        place, look = int.from_bytes(data[start : start + 2]) >> 7, data[start + 2]
        yield (x + place % 8, y + place // 64, z + place // 8 % 8), patch.looks[look].name


async def test_it_shows_what_the_bot_has_seen_and_nothing_behind_a_wall(server, bot):
    server.fill("stone", (4, 64, -3), (10, 68, 3))
    server.fill("air", (5, 64, -2), (9, 67, 2))
    server.fill("diamond_ore", (9, 65, 0))
    server.fill("gold_ore", (-3, 64, 0))
    server.mob("pig", (7.5, 64, 0.5), still=True)
    server.mob("cow", (-2.5, 64, 3.5), still=True)
    await bot.join()
    viewer = Viewer(bot)
    await bot.until(lambda: len(viewer.blocks()) > 1500 and (-3, 64, 0) in viewer.blocks())
    assert "diamond_ore" not in viewer.blocks().values()
    assert min(y for _, y, _ in viewer.blocks()) == 63
    assert [each.name for each in viewer.frame.creatures] == ["cow"]

    server.fill("air", (4, 64, -1), (4, 66, 1))
    await bot.until(lambda: viewer.blocks().get((9, 65, 0)) == "diamond_ore")
    await bot.until(lambda: (4, 65, 0) not in viewer.blocks() and len(viewer.frame.creatures) == 2)


async def test_it_shows_the_route_the_target_and_the_dig(server, bot):
    server.trunk("oak_log", (12, 64, 0))
    await bot.join()
    viewer = Viewer(bot)
    await bot.until(viewer.blocks)
    await bot.begin("gather_wood")
    await bot.until(lambda: viewer.blocks() and viewer.frame.route)
    await bot.until(lambda: viewer.blocks() and viewer.frame.dug > 0)
    assert viewer.frame.digging == viewer.frame.target == (12, 64, 0)
    await bot.until(lambda: (12, 64, 0) not in viewer.blocks())


async def test_it_shows_the_depths_and_the_nether_and_stops_when_nobody_asks(server, bot):
    server.fill("deepslate", (-2, -58, -2), (2, -54, 2))
    server.fill("air", (-1, -57, -1), (1, -55, 1))
    server.become(position=(0.5, -57, 0.5))
    await bot.join()
    viewer = Viewer(bot)
    await bot.until(lambda: viewer.blocks().get((0, -58, 0)) == "deepslate")
    server.become(dimension="the_nether", position=(0.5, 64, 0.5))
    await bot.until(lambda: "netherrack" in viewer.blocks().values())
    assert "deepslate" not in viewer.blocks().values()

    await bot.idle(150)
    assert bot.match.show("scene", 0) is None


async def test_the_journey_has_the_trail_the_home_and_each_death(server, bot):
    await bot.join(protected_boxes=((9, 0, 9, 5, 90, 5),), autonomous=True)
    await bot.player.order("set home", "test")
    await bot.player.order("go to 20 64 0", "test")
    await bot.until(lambda: bot.player.state_of("orders") == "waiting")
    server.order("hurt", damage=20)
    await bot.until(lambda: bot.events("death"))
    journey = bot.match.show("journey", 0)
    assert max(cell[0] for _, cell, *_ in journey["steps"]) > 12
    assert [cell[0] > 17 for cell, _ in journey["deaths"]] == [True]
    assert journey["home"] and journey["protected"] == [((5, 0, 5), (9, 90, 9))]


@pytest.mark.skipif(CHROMIUM is None, reason="Chromium is not on PATH")
@pytest.mark.parametrize("flags", [SOFTWARE, ["--disable-3d-apis"]], ids=["webgl", "none"])
async def test_a_browser_draws_grass_under_a_sky_or_else_the_map(server, bot, flags):
    await bot.join(web_port=0)
    async with web_hud(bot.player) as address, async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=CHROMIUM, args=flags)
        page, faults = await browser.new_page(viewport={"width": 320, "height": 180}), []
        page.on("pageerror", faults.append)
        page.on("request", lambda it: it.url.startswith(address) or faults.append(it.url))
        await page.goto(f"{address}view")
        if flags != SOFTWARE:
            await expect(page.locator("#scene")).to_be_hidden()
            await expect(page.locator("#map.showing canvas")).to_be_visible()
        else:
            await expect(page.locator("#map")).to_be_hidden()
            for _ in range(100):
                picture = Image.open(io.BytesIO(await page.screenshot())).convert("RGB")
                ground, sky = picture.getpixel((60, 165)), picture.getpixel((60, 4))
                if is_drawn := ground[1] > 140 > ground[2] and sky[2] > 200:
                    break
                await bot.idle(10)
            assert is_drawn, (ground, sky)
        await browser.close()
    assert not faults
