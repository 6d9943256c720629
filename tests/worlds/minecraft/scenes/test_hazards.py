"""Ground that kills or traps a careless bot."""

import pytest

from tests.worlds.minecraft.scenes.server import MINING_KIT


async def test_an_ore_that_holds_back_lava_is_left_alone(server, bot):
    server.fill("stone", (2, 64, -1), (4, 65, 1))
    server.fill("coal_ore", (2, 64, 0))
    server.fill("lava", (3, 64, 0))
    server.fill("coal_ore", (-3, 64, 0))
    server.carry(diamond_pickaxe=1)
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert server.blocks((2, 64, 0)) == ["coal_ore"]
    assert server.inventory()["coal"] == 1


@pytest.mark.slow
async def test_digging_down_stops_short_of_a_deep_cave(server, bot):
    server.fill("air", (-1, 45, -1), (1, 61, 1))
    server.carry(stone_pickaxe=1, iron_shovel=1, stick=2, crafting_table=1, cobblestone=2)
    await bot.join(until="stone_axe")
    await bot.perform("mine_stone")
    assert server.inventory()["cobblestone"] >= 3
    assert server.journal("hurt") == []


@pytest.mark.slow
async def test_a_tunnel_under_gravel_buries_nobody(server, bot):
    server.fill("air", (0, 40, 0), (0, 41, 0))
    server.fill("gravel", (1, 42, -3), (2, 44, 3))
    server.fill("iron_ore", (4, 40, 0))
    server.become(position=(0.5, 40, 0.5))
    server.carry(*MINING_KIT, diamond_pickaxe=1)
    await bot.join(until="raw_iron", fair_mode=False)
    await bot.perform("mine_ore_iron")
    assert server.inventory()["raw_iron"] == 1
    assert server.journal("hurt") == []


async def test_a_disabled_bot_keeps_afloat(server, bot):
    server.fill("water", (-3, 56, -3), (3, 63, 3))
    await bot.join()
    bot.player.kill("test")
    await bot.idle(60)
    assert server.body().position[1] > 62
    assert server.body().air > 280


@pytest.mark.slow
async def test_a_table_finds_room_in_a_shaft_and_among_snow(server, bot):
    server.fill("snow", (-4, 64, -4), (4, 64, 4))
    server.fill("air", (0, 63, 0), (0, 64, 0))
    server.become(position=(0.5, 63, 0.5))
    server.carry(crafting_table=1, oak_planks=3, stick=2, diamond_axe=1)
    await bot.join(until="wooden_pickaxe")
    await bot.perform("craft_essentials")
    assert server.inventory()["wooden_pickaxe"] == 1
    assert server.journal("refused") == []


@pytest.mark.slow
async def test_a_bot_on_a_high_canopy_gets_down_unhurt(server, bot):
    server.tree((0, 64, 0), height=9)
    server.mob("pig", (9.5, 64, 0.5), still=True)
    server.become(position=(0.5, 74, 0.5))
    server.carry(diamond_axe=1, diamond_sword=1)
    await bot.join(until="porkchop", autonomous=True)
    await bot.until(lambda: server.body().position[1] < 65)
    await bot.idle(10)
    assert server.journal("hurt") == []


@pytest.mark.slow
async def test_a_bot_on_a_bare_island_swims_for_wood_and_climbs_the_bank(server, bot):
    server.fill("water", (-7, 58, -7), (7, 62, 7))
    server.fill("air", (-7, 63, -7), (7, 63, 7))
    server.fill("sand", (0, 58, 0), (0, 63, 0))
    server.trunk("oak_log", (12, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    await bot.perform("gather_wood")
    assert server.inventory()["oak_log"] == 1
    assert server.journal("hurt") == []


@pytest.mark.slow
async def test_a_bot_that_starts_underground_with_nothing_digs_its_way_to_wood(server, bot):
    server.fill("air", (0, 58, 0), (1, 59, 0))
    for x, z in ((6, 6), (-6, -6)):
        server.tree((x, 64, z))
    server.become(position=(0.5, 58, 0.5))
    await bot.join(autonomous=True)
    await bot.until(lambda: server.inventory()["oak_log"], seconds=140)
    assert server.journal("died") == []


@pytest.mark.slow
async def test_an_ore_under_water_is_no_target(server, bot):
    server.fill("water", (2, 63, -1), (4, 63, 1))
    server.fill("coal_ore", (2, 62, -1), (4, 62, 1))
    server.carry(stone_pickaxe=1)
    await bot.join()
    await bot.idle(20)
    assert "mine_ore_coal" not in bot.menu()

    server.fill("air", (2, 63, -1), (4, 63, 1))
    await bot.until(lambda: "mine_ore_coal" in bot.menu())
