import math

from tests.worlds.minecraft.scenes.server import MINING_KIT, START

BURIED_ORE = (4, 59, 0)


async def test_gather_wood_fells_any_species_by_hand_and_picks_it_up(server, bot):
    server.fill("spruce_log", (5, 64, 0))
    server.trunk("acacia_log", (5, 65, 0))
    await bot.join()
    await bot.perform("gather_wood")
    assert server.inventory() == {"spruce_log": 1, "acacia_log": 1}
    assert server.journal("refused") == []


async def test_mine_stone_digs_down_through_soil(server, bot):
    server.carry(stone_pickaxe=1, iron_shovel=1, stick=2, crafting_table=1)
    await bot.join(until="stone_axe")
    await bot.perform("mine_stone")
    assert server.inventory()["cobblestone"] >= 3
    assert {dug.tool for dug in server.journal("dug", block="stone")} == {"stone_pickaxe"}


async def test_each_ore_is_mined_only_with_a_pickaxe_that_yields_it(server, bot):
    server.fill("coal_ore", (4, 64, 0), (4, 65, 0))
    server.fill("iron_ore", (4, 64, 3), (4, 65, 3))
    server.carry(wooden_pickaxe=1)
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert server.inventory()["coal"] == 2
    assert "mine_ore_iron" not in bot.menu()

    server.become(slots={9: {"name": "stone_pickaxe"}})
    await bot.perform("mine_ore_iron")
    assert server.inventory()["raw_iron"] == 2
    started, dug = server.journal("dig_started", "dug", block="iron_ore")[:2]
    assert dug.ms - started.ms < 4000, "the data's 4.55 s for iron ore is wrong"


async def test_fair_mode_finds_an_ore_only_once_it_is_laid_bare(server, bot):
    server.fill("iron_ore", BURIED_ORE)
    server.carry(*MINING_KIT)
    await bot.join(until="raw_iron")
    await bot.idle(130)  # longer than a whole sweep takes with fair mode off
    assert "mine_ore_iron" not in bot.menu()

    server.fill("air", (1, 60, -1), (5, 63, 1))
    await bot.until(lambda: "mine_ore_iron" in bot.menu())


async def test_without_fair_mode_the_same_ore_is_dug_up(server, bot):
    server.fill("iron_ore", BURIED_ORE)
    server.carry(*MINING_KIT)
    await bot.join(until="raw_iron", fair_mode=False)
    await bot.perform("mine_ore_iron")
    assert server.inventory()["raw_iron"] == 1


async def test_branch_mining_tunnels_until_it_lays_ore_bare(server, bot):
    server.fill("iron_ore", (-5, 16, -5), (5, 17, 5))
    server.fill("stone", (-4, 16, -4), (4, 17, 4))
    server.fill("air", (0, 16, 0), (0, 17, 0))
    server.become(position=(0.5, 16, 0.5))
    server.carry(diamond_pickaxe=1)
    await bot.join()
    assert "mine_ore_iron" not in bot.menu()
    await bot.perform("branch_mine")
    assert len(server.journal("dug", block="stone")) >= 4
    assert "mine_ore_iron" in bot.menu()


async def test_climb_out_reaches_the_sky_from_a_closed_cave(server, bot):
    server.fill("air", (0, 55, 0), (0, 56, 0))
    server.become(position=(0.5, 55, 0.5))
    server.carry(diamond_pickaxe=1, diamond_shovel=1, cobblestone=16)
    await bot.join()
    await bot.perform("climb_out")
    x, y, z = server.body().position
    assert set(server.blocks((x, y + 1, z), (x, 70, z))) == {"air"}


async def test_explore_goes_on_until_a_tree_comes_into_sight(server, bot):
    server.fill("stone", (-3, 64, -3), (3, 65, 3))
    server.fill("air", (-2, 64, -2), (2, 65, 2))
    server.fill("air", (3, 64, 0), (3, 65, 1))
    for x, z in ((12, 9), (12, -9), (-12, 9), (-12, -9)):
        server.trunk("birch_log", (x, 64, z))
    await bot.join()
    assert "gather_wood" not in bot.menu()
    await bot.perform("explore")
    assert math.dist(server.body().position, START) > 2
    assert "gather_wood" in bot.menu()


async def test_hunt_kills_an_animal_and_takes_its_meat(server, bot):
    server.mob("pig", (7.5, 64, 2.5))
    server.carry(stone_sword=1)
    await bot.join()
    await bot.perform("hunt")
    assert server.inventory()["porkchop"] >= 1
    assert {blow.weapon for blow in server.journal("attacked")} == {"stone_sword"}
