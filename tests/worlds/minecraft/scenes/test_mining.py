"""How the bot works a mine: its tools, its light, caves, and furnaces."""

import pytest

from tests.worlds.minecraft.scenes.server import MINING_KIT

pytestmark = pytest.mark.slow

LEVEL = 16  # that of iron


def start_in_the_rock(server):
    server.fill("air", (0, LEVEL, 0), (0, LEVEL + 1, 0))
    server.become(position=(0.5, LEVEL, 0.5))


async def test_a_tunnel_is_dug_with_the_best_pickaxe_and_is_lit(server, bot):
    start_in_the_rock(server)
    server.carry(*MINING_KIT, diamond_pickaxe=1, torch=8)
    await bot.join(until="raw_iron")
    await bot.begin("branch_mine")
    await bot.until(lambda: server.journal("placed", block="torch"))
    assert {dug.tool for dug in server.journal("dug")} == {"diamond_pickaxe"}


async def test_a_spy_hole_finds_ore_that_the_tunnel_would_pass(server, bot):
    start_in_the_rock(server)
    server.fill("iron_ore", (4, LEVEL + 2, 4))
    server.carry(*MINING_KIT, diamond_pickaxe=1)
    await bot.join(until="raw_iron", autonomous=True)
    await bot.until(lambda: server.inventory()["raw_iron"])
    assert max(dug.position[0] for dug in server.journal("dug")) < 8


async def test_a_cave_in_sight_is_followed_to_the_ore_round_its_bend(server, bot):
    start_in_the_rock(server)
    server.fill("air", (-18, LEVEL, -1), (0, LEVEL + 2, 1))
    server.fill("air", (-18, LEVEL, 1), (-16, LEVEL + 2, 12))
    server.fill("iron_ore", (-17, LEVEL + 1, 13))
    server.carry(*MINING_KIT)
    await bot.join(until="raw_iron")
    assert "mine_ore_iron" not in bot.menu()
    await bot.idle(60)  # for a look around
    bot.let_loose()
    await bot.until(lambda: server.inventory()["raw_iron"])
    assert server.journal("dug", block="stone") == []


async def test_it_mines_while_two_furnaces_burn_and_then_takes_them_along(server, bot):
    server.rules(cookTicks=20)
    server.fill("coal_ore", (5, 64, 0), (5, 65, 0))
    server.carry(*MINING_KIT, raw_iron=8, coal=2, cobblestone=16)
    await bot.join(until="iron_chestplate", autonomous=True)
    await bot.until(lambda: server.journal("crafted", item="iron_chestplate"), seconds=120)
    await bot.until(lambda: server.inventory()["furnace"] == 2)
    placed = server.journal("placed", block="furnace")
    [crafted] = server.journal("crafted", item="iron_chestplate")
    mined = server.journal("dug", block="coal_ore")
    assert len(placed) == len(mined) == 2
    assert placed[-1].index < mined[0].index < crafted.index


async def test_old_armour_is_thrown_into_the_wall_of_a_tunnel_and_stays_there(server, bot):
    start_in_the_rock(server)
    server.fill("air", (-6, LEVEL, 0), (0, LEVEL + 1, 0))
    server.carry(diamond_pickaxe=1, diamond_boots=1, iron_boots=1, redstone=5)
    await bot.join()
    await bot.perform("wear_armour")
    await bot.perform("make_room")
    assert [tossed.item for tossed in server.journal("tossed")] == ["iron_boots"]
    assert {dug.position[1] for dug in server.journal("dug")} == {LEVEL + 1}
    assert "iron_boots" not in server.inventory()
