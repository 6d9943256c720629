"""Digging as the game has it: with the right tool, and done only when the server says so."""

import pytest

from tests.worlds.minecraft.scenes.server import MINING_KIT

pytestmark = pytest.mark.slow


def enchanted(name, **levels):
    return {"name": name, "enchantments": levels}


@pytest.mark.parametrize("running_server", ["1.20.4", "1.20.6", "26.1"], indirect=True)
async def test_an_enchanted_pickaxe_digs_and_is_chosen_for_its_speed(server, bot):
    server.fill("coal_ore", (2, 64, 0))
    quick = enchanted("wooden_pickaxe", unbreaking=3, efficiency=5)
    helmet = enchanted("iron_helmet", protection=2)
    server.become(slots={36: {"name": "stone_pickaxe"}, 20: quick, 5: helmet})
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert server.inventory()["coal"] == 1
    assert [dig.tool for dig in server.journal("dug")] == ["wooden_pickaxe"]


async def test_silk_touch_is_not_used_where_it_would_change_the_drop(server, bot):
    server.fill("coal_ore", (2, 64, 0))
    silky = enchanted("diamond_pickaxe", silk_touch=1, efficiency=5)
    server.become(slots={36: silky, 37: {"name": "wooden_pickaxe"}})
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert server.inventory()["coal"] == 1


async def test_a_cobweb_is_cut_with_the_sword(server, bot):
    server.carry(stone_pickaxe=1, stone_sword=1)
    await bot.join()
    server.fill("cobweb", (0, 64, 0))
    [cut] = await bot.until(lambda: server.journal("dug", block="cobweb"), seconds=30)
    assert cut.tool == "stone_sword"
    assert cut.tick - server.journal("dig_started")[0].tick < 60  # by hand it takes 400


async def test_with_no_sword_a_cobweb_is_waded_out_of(server, bot):
    await bot.join()
    server.fill("cobweb", (0, 64, 0))
    await bot.until(lambda: bot.events("danger_passed", reflex="snared"))
    assert max(abs(axis - 0.5) for axis in server.body().position[::2]) > 0.7


async def test_a_dig_that_the_server_loses_is_dug_again(server, bot):
    server.carry(*MINING_KIT)
    await bot.join(until="raw_iron")
    server.rules(lostDigs=1)
    bot.let_loose()
    await bot.until(lambda: server.body().position[1] < 61, seconds=40)
    [lost] = server.journal("dig_lost")
    assert server.journal("dug")[0].position == lost.position
    assert server.journal("pushed_back") == []


def explanations(server):
    return [each.text for each in server.journal("said") if "spawn" in each.text]


@pytest.mark.parametrize(
    ("running_server", "radius"), [("1.21.4", 16), ("1.16.5", 24)], indirect=["running_server"]
)
async def test_spawn_protection_is_explained_and_left_for_trees_beyond_it(server, bot, log, radius):
    server.rules(spawnProtection=radius)
    for x, z in ((3, 0), (0, 5), (-6, 2), (8, 8), (20, 0), (35, 0)):
        server.trunk("oak_log", (x, 64, z), (x, 66, z))
    server.carry(diamond_axe=1)
    await bot.join(autonomous=True, owners=("Ada",))
    await bot.until(lambda: server.inventory()["oak_log"], seconds=120)
    assert len(server.journal("refused")) <= 3
    assert server.journal("pushed_back") == []
    assert any("spawn protection" in line for line in log)
    assert 1 <= len(explanations(server)) <= 2


async def test_a_bot_that_may_not_set_up_its_table_by_the_spawn_does_so_further_off(server, bot):
    server.rules(spawnProtection=16)
    server.carry(crafting_table=1, oak_planks=3, stick=2)
    await bot.join(until="wooden_pickaxe", autonomous=True, owners=("Ada",))
    await bot.until(lambda: server.inventory()["wooden_pickaxe"])
    assert len(explanations(server)) == 1


async def test_a_refusal_far_from_the_spawn_is_not_blamed_on_it(server, bot, log):
    server.rules(protected=True)
    server.fill("coal_ore", (102, 64, -1), (102, 64, 1))
    server.carry(diamond_pickaxe=1)
    await bot.join()
    server.become(position=(100.5, 64, 0.5))
    assert await bot.attempt("mine_ore_coal")
    assert any("does not let me dig" in line for line in log)
    assert not any("spawn protection" in line for line in log)
