"""A short life on each other version. Before 1.13 blocks have names that the server lacks."""

import pytest

from tests.worlds.minecraft.scenes.server import Server

OUTSIDE_THE_HOTBAR = 20
VERSIONS = [
    *("1.13.2", "1.14.4", "1.15.2", "1.16.5", "1.17.1", "1.18.2", "1.19.2", "1.19.4"),
    *("1.20.1", "1.20.2", "1.20.4", "1.20.6", "1.21.1", "1.21.3"),
    *("1.21.5", "1.21.8", "1.21.10", "1.21.11", "26.1"),
]
IN_CI = ("1.13.2", "1.18.2", "1.21.5", "26.1")


@pytest.fixture(
    params=[it if it in IN_CI else pytest.param(it, marks=pytest.mark.extra) for it in VERSIONS]
)
def running_server(node, request):
    with Server(request.param) as server:
        yield server


@pytest.mark.slow
async def test_the_bot_joins_gathers_crafts_smelts_eats_fights_and_respawns(server, bot):
    server.rules(cookTicks=20)
    server.trunk("birch_log", (3, 64, 0), (3, 65, 0))
    server.fill("iron_ore", (-3, 64, 0), (-3, 64, 2))
    server.carry(iron_sword=1, diamond_axe=1, furnace=1, bread=1, coal=1)
    server.become(slots={OUTSIDE_THE_HOTBAR: {"name": "stone_pickaxe", "damage": 5}})
    await bot.join(until="iron_pickaxe", minecraft_version=None)
    for action in ("gather_wood", "mine_ore_iron"):
        await bot.perform(action)
    while not server.inventory()["iron_pickaxe"]:
        await bot.attempt(bot.best())  # a late pick-up can outdate the step that was on the menu
    assert not server.journal("crafted", item="stone_pickaxe"), "it took its pickaxe for worn out"

    server.nightfall()
    await bot.until(lambda: "night" in str(bot.match.world.describe()))
    server.become(food=2)
    await bot.until(lambda: server.journal("ate"))
    x, y, z = server.body().position
    server.mob("zombie", (x + 2, y, z))
    await bot.until(lambda: server.journal("killed"))
    server.order("hurt", damage=20)
    await bot.until(lambda: bot.events("body_returned"))
    assert bot.match.world.measurements()["reconnects"] == 0
    assert server.body().health == 20
