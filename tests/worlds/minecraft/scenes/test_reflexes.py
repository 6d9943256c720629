"""Each danger is sprung on a bot that is busy, and must have the controls within two ticks."""

import math

import pytest

from tests.worlds.minecraft.scenes.server import START


@pytest.fixture
def spring(server, bot):
    async def spring(reflex, danger):
        await bot.begin("hold")
        await bot.until(lambda: bot.player.machines.state == "performing_action")
        assert not bot.events("danger")
        danger()
        sprung = await bot.tick_now()
        [seized, *_] = await bot.until(lambda: bot.events("danger"))
        assert seized.details["reflex"] in reflex.split(" or ")
        assert seized.tick - sprung <= 2
        await bot.until(lambda: bot.events("danger_passed"))

    return spring


async def test_the_bot_leaves_lava_and_puts_itself_out(server, bot, spring):
    server.fill("water", (-4, 63, -1), (-3, 63, 1))
    await bot.join()
    await spring("lava", lambda: server.fill("lava", (0, 64, 0), (1, 64, 1)))
    await bot.until(lambda: server.body().fireTicks == 0)
    assert server.journal("hurt", cause="lava")
    assert server.journal("died") == []


@pytest.mark.slow
async def test_lava_at_the_head_alone_is_felt(server, bot, spring):
    server.fill("water", (-3, 63, -3), (3, 63, 3))  # or it might burn to death afterwards
    server.fill("stone", (-1, 63, -1), (1, 63, 1))
    # Without armour, a second's lag on a busy machine would be its death.
    server.equip(torso="diamond_chestplate", legs="diamond_leggings", feet="diamond_boots")
    await bot.join()
    await spring("lava", lambda: server.fill("lava", (0, 65, 0)))
    await bot.until(lambda: max(abs(axis - 0.5) for axis in server.body().position[::2]) > 0.8)
    assert server.journal("died") == []


async def test_a_drowning_bot_swims_out_from_under_a_roof(server, bot, spring):
    server.fill("water", (-1, 60, -1), (3, 62, 1))
    server.fill("water", (3, 63, -1), (3, 63, 1))
    await bot.join()
    server.become(position=(0.5, 60, 0.5))  # only now, since joining may take longer than a breath
    await spring("drowning", lambda: server.become(air=59))
    await bot.until(lambda: server.body().air > 100)
    assert server.journal("dig_started", "died") == []


async def test_a_burning_bot_runs_to_water(server, bot, spring):
    server.fill("water", (3, 63, -1), (4, 63, 1))
    await bot.join()
    await spring("burning", lambda: server.become(fireTicks=300))
    assert server.body().fireTicks == 0
    assert len(server.journal("hurt")) < 8


async def test_a_zombie_at_arms_length_is_struck_down(server, bot, spring):
    server.carry(stone_sword=1)
    await bot.join()
    await spring("hostile", lambda: server.mob("zombie", (2.5, 64, 0.5)))
    await bot.until(lambda: server.journal("killed", mob="zombie"))
    assert server.journal("died") == []


async def test_a_bot_eats_at_two_food_and_not_at_three(server, bot, spring):
    server.become(food=3, foodSaturation=0)
    server.carry(bread=1)
    await bot.join()
    await spring("starving", lambda: server.become(food=2))
    assert server.body().food == 7


@pytest.mark.slow
async def test_a_bot_under_fallen_gravel_digs_itself_free(server, bot, spring):
    await bot.join()
    await spring("buried", lambda: server.fill("gravel", (0, 64, 0), (0, 65, 0)))
    x, y, z = server.body().position
    assert server.blocks((x, y + 1.62, z)) == ["air"]
    assert server.journal("died") == []


@pytest.mark.slow
async def test_a_burning_bot_steps_out_of_a_fire(server, bot, spring):
    await bot.join()
    server.become(fireTicks=160)
    await bot.until(lambda: server.journal("hurt"))
    await spring("burning", lambda: server.fill("fire", (0, 64, 0), (1, 64, 1)))
    assert math.dist(server.body().position, START) > 0.8
    assert server.blocks(server.body().position) == ["air"]
    assert server.journal("died") == []


@pytest.mark.slow
async def test_a_fire_at_the_feet_is_left_or_beaten_out(server, bot, spring):
    """Which it is depends on whether the bot hears first of the fire, or that it burns."""
    await bot.join()
    await spring("burning or snared", lambda: server.fill("fire", (0, 64, 0), (1, 64, 1)))
    assert server.blocks(server.body().position) == ["air"]
    assert server.journal("died") == []


@pytest.mark.slow
async def test_a_bot_gets_out_of_powder_snow_before_it_freezes(server, bot, spring):
    server.fill("air", (-1, 63, -1), (1, 63, 1))
    server.become(position=(0.5, 63, 0.5))
    await bot.join()
    await spring("snared", lambda: server.fill("powder_snow", (-1, 63, -1), (1, 63, 1)))
    assert server.blocks(server.body().position) == ["air"]
    assert server.journal("hurt") == []
