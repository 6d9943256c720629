"""Getting about in the Nether, and getting home."""

import math

import pytest

from tests.worlds.minecraft.scenes.kits import EXPEDITION
from tests.worlds.minecraft.scenes.server import NETHER

pytestmark = pytest.mark.slow


async def test_a_fortress_is_reached_over_lava_by_a_crouching_bot(server, bot):
    server.fill("air", (-16, 60, -16), (24, 63, 16), dimension=NETHER)
    server.fill("lava", (-16, 59, -16), (24, 59, 16), dimension=NETHER)
    server.fill("netherrack", (-1, 60, -1), (1, 63, 1), dimension=NETHER)
    server.fill("nether_bricks", (12, 60, -3), (16, 66, 3), dimension=NETHER)
    server.become(dimension=NETHER)
    server.carry(*EXPEDITION)
    await bot.join(until="fortress")
    await bot.perform("reach_fortress")
    await bot.until(lambda: bot.events("milestone_reached", milestone="fortress"))
    assert server.body().position[0] > 4, "it did not leave its island"
    assert server.journal("moved", sneaking=True)
    assert server.journal("hurt") == []


async def test_a_portal_that_was_put_out_is_found_and_lit_again(server, bot):
    server.order("portal", at=(0, 64, 3))
    server.carry(*EXPEDITION, flint_and_steel=1)
    await bot.join(until="blaze_rods")
    await bot.perform("cross_portal")
    arrival = server.body().position
    while math.dist(server.body().position, arrival) < 26:
        await bot.perform("explore")
    server.fill("air", (0, 64, 0), (1, 66, 0), dimension=NETHER)
    await bot.perform("cross_portal")
    assert server.body().dimension == "overworld"


async def test_dying_in_the_nether_is_no_way_home(server, bot):
    server.become(dimension=NETHER)
    await bot.join(until="nether_return")
    await bot.until(lambda: bot.events("milestone_reached", milestone="nether"))
    server.order("hurt", damage=100)
    await bot.until(lambda: bot.events("body_returned"))
    await bot.idle(20)
    assert server.body().dimension == "overworld"
    assert not bot.events("milestone_reached", milestone="nether_return")
