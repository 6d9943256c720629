"""Inventory clicks, which are numbered until 1.17 and checked by a state id since."""

import pytest

from tests.worlds.minecraft.scenes.server import USUAL_VERSION, Server


@pytest.fixture(params=["1.16.5", USUAL_VERSION])
def running_server(node, request):
    with Server(request.param) as server:
        yield server


@pytest.mark.slow
async def test_items_picked_up_between_two_clicks_leave_no_phantom_tool(server, bot):
    server.rules(litter=["wheat_seeds", "poppy"])  # a third failure would rest the action
    server.carry(oak_log=4, diamond_axe=1)
    await bot.join(until="wooden_pickaxe", autonomous=True)
    await bot.until(lambda: bot.events("milestone_reached", milestone="wooden_pickaxe"))
    assert server.journal("crafted", item="wooden_pickaxe")
    bot.player.kill("test")
    await bot.until(lambda: bot.player.status().inventory == server.inventory())
    assert {"wooden_pickaxe", "wheat_seeds", "poppy"} <= server.inventory().keys()
