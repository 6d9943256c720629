"""The shield, the bow, cover and retreat, against what shoots and what lives in the Nether."""

import pytest

from tests.worlds.minecraft.scenes.kits import EXPEDITION
from tests.worlds.minecraft.scenes.server import NETHER

pytestmark = pytest.mark.slow

IRON = {"head": "iron_helmet", "torso": "iron_chestplate", "legs": "iron_leggings"}


@pytest.fixture(autouse=True)
def _no_luck(server):
    server.rules(scatter=0, chances={"blaze_rod": 1})


async def test_the_shield_is_raised_against_an_arrow(server, bot):
    server.equip(off_hand="shield")
    await bot.join()
    server.mob("skeleton", (-11.5, 64, 0.5), still=True)
    await bot.until(lambda: server.journal("blocked", "hurt"))
    assert bot.events("danger", reflex="shot_at")
    assert server.journal("hurt") == []


async def test_a_bot_without_a_shield_steps_out_of_a_fireballs_way(server, bot):
    await bot.join()
    server.mob("ghast", (20.5, 68, 0.5), still=True)
    await bot.until(lambda: server.journal("struck"))
    assert bot.events("danger", reflex="shot_at")
    assert server.journal("struck", target="player") == []


async def test_a_ghast_is_shot_down(server, bot):
    server.carry(bow=1, arrow=8)
    await bot.join()
    server.mob("ghast", (16.5, 72, 0.5), still=True)
    bot.let_loose()
    await bot.until(lambda: server.journal("killed", mob="ghast"))


@pytest.mark.parametrize("shooter", ["skeleton", "blaze"])
async def test_a_few_blocks_give_cover(server, bot, shooter):
    server.carry(cobblestone=16)
    await bot.join()
    server.mob(shooter, (12.5, 64, 0.5), still=True)
    await bot.until(lambda: "take_cover" in bot.menu())
    while "take_cover" in bot.menu():  # a hit may throw the bot clear of its first block
        await bot.attempt("take_cover")
    x, y, z = server.body().position
    assert server.blocks((x + 1, y, z), (x + 1, y + 1, z)) == ["cobblestone"] * 2


async def test_a_blaze_is_hunted_for_its_rod(server, bot):
    server.become(dimension=NETHER)
    server.carry(*EXPEDITION)
    server.equip(**IRON, feet="golden_boots", off_hand="shield")
    await bot.join(until="blaze_rods")
    server.mob("blaze", (14.5, 64, 0.5), dimension=NETHER)
    bot.let_loose()
    await bot.until(lambda: server.inventory()["blaze_rod"])
    assert server.body().health > 10


async def test_a_hurt_bot_walls_itself_in_from_blazes(server, bot):
    server.become(dimension=NETHER, health=9)
    server.carry(iron_sword=1, cobblestone=16, cooked_beef=4)
    server.equip(**IRON, off_hand="shield")
    await bot.join()
    for z in (-5.5, 6.5):
        server.mob("blaze", (14.5, 64, z), dimension=NETHER, still=True)
    await bot.until(lambda: "take_cover" in bot.menu())
    bot.let_loose()
    await bot.until(lambda: bot.events("skill_succeeded", action="build_shelter"))
    assert server.journal("attacked", "died") == []


async def test_a_piglin_is_left_alone_only_while_gold_is_worn(server, bot):
    server.carry(diamond_sword=1)
    server.equip(**IRON, feet="golden_boots")
    await bot.join()
    server.mob("piglin", (2.5, 64, 0.5), still=True)
    await bot.idle(30)
    assert server.journal("attacked", "hurt") == []

    server.equip(feet="iron_boots")
    await bot.until(lambda: server.journal("attacked", mob="piglin"))
