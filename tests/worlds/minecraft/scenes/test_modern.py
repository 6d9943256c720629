"""Beds, blows and sprinting, where the game has changed or the libraries have it wrong."""

import math

import pytest

from tests.worlds.minecraft.scenes.server import MINING_KIT, START

pytestmark = pytest.mark.slow


def on(*versions):
    return pytest.mark.parametrize("running_server", versions, indirect=True)


async def test_a_sleeper_in_a_tunnel_is_not_buried_and_keeps_its_bed(server, bot):
    server.nightfall()
    server.fill("air", (0, 40, 0), (4, 41, 0))
    server.become(position=(0.5, 40, 0.5))
    server.carry(white_bed=1)
    await bot.join()
    await bot.begin("sleep")
    await bot.until(lambda: bot.events("danger", "skill_succeeded", "skill_failed"))
    assert not bot.events("danger")
    assert server.journal("slept")
    assert server.inventory() == {"white_bed": 1}


async def test_sleep_is_given_up_for_the_night_if_the_host_stays_awake(server, bot):
    server.nightfall()
    server.carry(white_bed=1)
    server.place_player("Ada", (-8.5, 64, 0.5))
    await bot.join()
    await bot.until(lambda: server.body("Ada"))
    assert "not everyone" in await bot.attempt("sleep")
    assert server.inventory() == {"white_bed": 1}
    await bot.idle(40)
    assert "sleep" not in bot.menu()


@on("26.1")
async def test_a_killed_bot_gets_out_of_bed(server, bot):
    server.nightfall()
    server.carry(white_bed=1)
    server.place_player("Ada", (-8.5, 64, 0.5))
    await bot.join()
    await bot.until(lambda: server.body("Ada"))
    await bot.begin("sleep")
    await bot.until(lambda: server.body().sleeping)
    bot.player.kill("test")
    await bot.until(lambda: not server.body().sleeping, seconds=15)


@on("1.21.6")
async def test_the_server_sees_a_sprint_begin_and_end(server, bot):
    server.trunk("oak_log", (14, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    await bot.perform("gather_wood")
    actions = {entry.type for entry in server.journal() if entry.type.startswith(("start", "stop"))}
    assert actions == {"start_sprinting", "stop_sprinting"}


@on("1.21.11")
async def test_a_blow_knocks_the_bot_back(server, bot):
    await bot.join()
    bot.player.kill("test")
    server.mob("zombie", (1.7, 64, 0.5), still=True)
    await bot.until(lambda: server.journal("hurt"))
    await bot.idle(30)
    assert 0.5 < math.dist(server.body().position, START) < 6


async def test_the_first_blow_with_a_sword_just_drawn_is_not_wasted(server, bot):
    server.carry(stone_pickaxe=1, iron_sword=1)
    await bot.join()
    server.mob("zombie", (2.5, 64, 0.5), still=True)
    [first, *_] = await bot.until(lambda: server.journal("attacked"))
    assert first.weapon == "iron_sword"
    assert first.charge > 0.5  # at once it is under 0.2, and a busy server may count few ticks


async def test_the_search_for_emerald_leads_up_the_mountain_in_sight(server, bot):
    for step in range(28):  # stairs up to the west, where exploring would not lead
        server.fill("stone", (-38, 64 + step, -10), (-5 - step, 64 + step, 10))
    server.carry(*MINING_KIT, ("iron_pickaxe", 1), ("iron_pickaxe", 1))
    await bot.join(until="emerald")
    await bot.idle(200)  # to look around
    bot.let_loose()
    await bot.until(lambda: server.body().position[1] > 84 or server.journal("dug"), seconds=120)
    assert server.journal("dug") == []
