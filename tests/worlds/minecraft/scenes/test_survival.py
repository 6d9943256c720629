import math

import pytest

from tests.worlds.minecraft.scenes.server import START


def openings(server):
    """How many of the cells that should wall the bot in are air."""
    x, y, z = server.body().position
    walls = [
        (x + dx, y + dy, z + dz) for dx, dz in ((1, 0), (-1, 0), (0, 1), (0, -1)) for dy in (0, 1)
    ]
    return sum(server.blocks(cell) == ["air"] for cell in [*walls, (x, y + 2, z), (x, y - 1, z)])


async def test_eat_takes_good_food_before_rotten_flesh(server, bot):
    server.become(food=12)
    server.carry(rotten_flesh=4, cooked_porkchop=2)
    await bot.join()
    await bot.perform("eat")
    assert server.body().food == 20
    assert server.inventory() == {"rotten_flesh": 4, "cooked_porkchop": 1}


async def test_fight_kills_a_zombie_with_the_best_weapon(server, bot):
    server.carry(wooden_pickaxe=1, iron_sword=1)
    await bot.join()
    server.mob("zombie", (10.5, 64, 0.5), still=True)
    await bot.begin("fight")
    await bot.until(lambda: server.journal("killed", mob="zombie"))
    assert {blow.weapon for blow in server.journal("attacked")} == {"iron_sword"}
    assert server.journal("died") == []


async def test_flee_outruns_a_zombie_unhurt(server, bot):
    await bot.join()
    server.mob("zombie", (9.5, 64, 0.5))
    await bot.perform("flee")
    [zombie] = server.order("entities")
    assert math.dist(server.body().position, zombie["position"]) > 12
    assert server.journal("hurt") == []


async def test_place_torch_lights_a_dark_cave(server, bot):
    cave = (-2, 40, -2), (2, 41, 2)
    server.fill("air", *cave)
    server.become(position=(0.5, 40, 0.5))
    server.carry(torch=4)
    await bot.join()
    await bot.perform("place_torch")
    assert sum(block.endswith("torch") for block in server.blocks(*cave)) == 1
    assert server.inventory()["torch"] == 3


async def test_build_shelter_walls_the_bot_in_with_what_it_carries(server, bot):
    server.nightfall()
    server.carry(cobblestone=16)
    await bot.join()
    assert not bot.events("milestone_reached", milestone="shelter_bed")
    await bot.perform("build_shelter")
    assert openings(server) == 0
    await bot.until(lambda: bot.events("milestone_reached", milestone="shelter_bed"))


@pytest.mark.slow
async def test_build_shelter_digs_in_when_it_carries_nothing(server, bot):
    server.nightfall()
    await bot.join()
    await bot.perform("build_shelter")
    assert openings(server) == 0


async def test_sleep_passes_the_night_and_takes_the_bed_along(server, bot):
    server.nightfall()
    server.carry(white_bed=1)
    await bot.join()
    await bot.perform("sleep")
    assert server.journal("slept")
    assert server.inventory() == {"white_bed": 1}


async def test_hold_stands_still_until_health_is_back(server, bot):
    await bot.join()
    server.become(health=15, foodSaturation=20)
    await bot.perform("hold")
    assert server.body().health == 20
    assert math.dist(server.body().position, START) < 0.01


@pytest.mark.slow
async def test_a_shelter_is_sealed_though_the_bot_is_knocked_aside_while_building(server, bot):
    server.nightfall()
    server.carry(cobblestone=32)
    await bot.join()
    await bot.begin("build_shelter")
    [wall, *_] = await bot.until(lambda: server.journal("placed"))
    x, _, z = wall.position
    server.become(position=(0.5 - x, 64, 0.5 - z))
    [end, *_] = await bot.until(lambda: bot.events("skill_succeeded", "skill_failed"))
    assert (end.type, openings(server)) == ("skill_succeeded", 0)


@pytest.mark.slow
async def test_a_sheltered_bot_with_no_tools_waits_for_the_morning(server, bot):
    server.nightfall()
    server.fill("ice", (-1, 64, -1), (1, 66, 1))
    server.fill("air", (0, 64, 0), (0, 65, 0))
    server.trunk("oak_log", (4, 64, 0), (4, 65, 0))
    await bot.join(autonomous=True)
    await bot.idle(40)
    assert "gather_wood" in bot.menu()
    assert server.journal("dig_started") == []

    server.order("time", ticks=0)
    await bot.until(lambda: server.journal("dig_started"))
