"""Buckets, flint, the frame, and the chest of spares."""

import pytest

from tests.worlds.minecraft.scenes.kits import EXPEDITION, there_and_back

pytestmark = pytest.mark.slow

AROUND = (-12, 60, -12), (12, 70, 12)


def equip(server, **more):
    server.carry(*EXPEDITION, **more)


async def test_water_is_fetched_and_flint_is_sifted(server, bot):
    server.fill("water", (5, 63, 0), (6, 63, 1))
    server.fill("gravel", (-3, 64, 0))
    equip(server, bucket=2, iron_ingot=1)
    await bot.join(until="portal")
    await bot.perform("fetch_water")
    await bot.perform("gather")
    if not server.inventory()["flint"]:
        await bot.perform("sift_gravel")
    carried = server.inventory()
    assert (carried["water_bucket"], carried["bucket"], carried["flint"]) == (1, 1, 1)


@pytest.mark.timeout(400, func_only=True)
async def test_a_portal_is_cast_lit_and_crossed(server, bot):
    server.fill("stone", (2, 62, -3), (8, 63, 3))
    server.fill("lava", (3, 63, -2), (7, 63, 2))
    equip(server, bucket=1, water_bucket=1, flint_and_steel=1)
    await bot.join(until="nether", autonomous=True)
    await bot.until(lambda: bot.events("milestone_reached", milestone="nether"), seconds=360)
    assert bot.events("milestone_reached", milestone="portal")
    blocks = server.blocks(*AROUND)
    assert blocks.count("nether_portal") == 6
    assert "water" not in blocks
    assert server.journal("hurt") == []


async def test_obsidian_is_mined_laid_and_lit_and_spares_are_left(server, bot):
    server.fill("obsidian", (2, 64, 0))
    equip(server, diamond_pickaxe=1, obsidian=9, flint_and_steel=1, bucket=2, chest=1, iron_ingot=5)
    await bot.join(until="nether")
    for action in ("mine_obsidian", "build_portal", "light_portal", "keep_spares"):
        await bot.perform(action)
    assert server.blocks(*AROUND).count("nether_portal") == 6
    [chest] = [entry.position for entry in server.journal("placed", block="chest")]
    assert server.chest(chest) == {"iron_ingot": 5, "bucket": 2}

    server.become(slots=dict.fromkeys(range(5, 46)))
    server.carry(stone_pickaxe=1)
    await bot.perform("fetch_spares")
    assert server.inventory()["iron_ingot"] == 5


async def test_rods_and_pearls_wait_in_the_chest_until_there_are_enough(server, bot):
    equip(server, obsidian=10, flint_and_steel=1, bucket=2, chest=1, blaze_rod=6, ender_pearl=5)
    await bot.join(until="eyes_of_ender")
    for action in ("build_portal", "keep_trophies"):
        await bot.perform(action)
    [chest] = [entry.position for entry in server.journal("placed", block="chest")]
    assert server.chest(chest) == {"blaze_rod": 6, "ender_pearl": 5}

    server.order("portal", at=(0, 64, -9))
    await there_and_back(server, bot)
    server.become(slots={35: {"name": "ender_pearl", "count": 7}})
    await bot.perform("fetch_trophies")
    carried = server.inventory()
    assert (carried["blaze_rod"], carried["ender_pearl"]) == (6, 12)


async def test_lava_behind_rock_is_found_by_its_sound(server, bot):
    server.fill("stone", (-12, 64, -12), (12, 72, 12))
    server.fill("air", (0, 64, 0), (0, 65, 0))
    server.fill("lava", (-2, 63, -9), (3, 63, -5))
    server.fill("air", (-2, 64, -9), (3, 65, -5))
    equip(server, bucket=1, water_bucket=1, flint_and_steel=1, oak_log=8, chest=1)
    await bot.join(until="portal")
    assert "cast_portal" not in bot.menu(), "lava that is only heard is no target"
    await bot.until(lambda: any("heard" in each.gain for each in bot.match.world.menu(None)))
    await bot.perform("seek_lava")
    assert "cast_portal" in bot.menu()
    assert len(server.journal("dug")) < 20
    assert server.journal("hurt") == []


async def test_lava_is_quenched_for_obsidian_to_mine(server, bot):
    server.fill("stone", (2, 62, -2), (6, 63, 2))
    server.fill("lava", (3, 63, -1), (5, 63, 1))
    equip(server, diamond_pickaxe=1, bucket=1, water_bucket=1, flint_and_steel=1)
    await bot.join(until="portal")
    await bot.until(lambda: {"cast_portal", "quench_lava"} <= set(bot.menu()))
    await bot.perform("quench_lava")
    assert server.blocks((3, 63, -1), (5, 63, 1)) == ["obsidian"] * 9
    assert server.inventory()["water_bucket"] == 1
    assert "mine_obsidian" in bot.menu()
