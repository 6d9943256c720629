"""Digging as the game has it: with the right tool, and done only when the server says so."""

import pytest

pytestmark = pytest.mark.slow


def enchanted(name, **levels):
    return {"name": name, "enchantments": levels}


@pytest.mark.parametrize("running_server", ["1.20.4", "1.20.6", "1.21.4", "26.1"], indirect=True)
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
