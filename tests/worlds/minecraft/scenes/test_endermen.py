"""Pearls and eyes."""

import pytest

from tests.worlds.minecraft.scenes.kits import EXPEDITION, there_and_back

pytestmark = pytest.mark.slow


async def come_home(server, bot, **more):
    """From the Nether, with its rods."""
    server.order("portal", at=(0, 64, -6))
    server.carry(*EXPEDITION, ("bucket", 1), blaze_rod=6, **more)
    await bot.join(until="eyes_of_ender")
    await there_and_back(server, bot)


@pytest.mark.parametrize("distance", [7, 18], ids=["near", "far"])
async def test_an_enderman_is_killed_from_under_a_low_roof(server, bot, distance):
    server.rules(chances={"ender_pearl": 1})
    await come_home(server, bot)
    server.mob("enderman", (distance + 0.5, 64, 0.5))
    await bot.until(lambda: "hunt" in bot.menu())
    bot.let_loose()
    await bot.until(lambda: server.inventory()["ender_pearl"])
    [angered] = server.journal("angered", by="stare")
    assert sum(each.index < angered.index for each in server.journal("placed")) == 11
    assert server.journal("hurt") == []


async def test_an_enderman_in_the_way_is_not_looked_in_the_eyes(server, bot):
    """One has its eyes level with the bot's, and the other where a walker's gaze falls."""
    server.fill("stone", (-1, 64, -1), (12, 66, 1))
    server.fill("stone", (22, 64, 0), (22, 65, 0))
    server.order("drop", at=(11.5, 67, 0.5), item="ender_pearl", count=1)
    server.become(position=(0.5, 67, 0.5))
    await bot.join()
    server.mob("enderman", (22.5, 66, 0.5), still=True)
    server.mob("enderman", (18.5, 64, 0.5), still=True)
    await bot.perform("take_loot")
    assert server.journal("angered") == []


async def test_eyes_are_made_of_rods_and_pearls(server, bot):
    await come_home(server, bot, ender_pearl=12)
    await bot.perform("craft_essentials")
    await bot.until(lambda: bot.events("milestone_reached", milestone="eyes_of_ender"))
    carried = server.inventory()
    assert (carried["ender_eye"], carried["ender_pearl"], carried["blaze_rod"]) == (12, 0, 0)
