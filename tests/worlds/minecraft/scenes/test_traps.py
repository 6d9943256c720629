"""Water and loose ground that are not what they seem."""

import math
import signal
import subprocess

import pytest

from tests.support import JEVPLAYER, wait_for
from tests.worlds.minecraft.scenes.server import MINING_KIT

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("growth", ["glow_lichen", "hanging_roots"])
async def test_a_waterlogged_block_is_not_taken_for_air(server, bot, growth):
    server.fill("water", (-1, 56, -1), (7, 58, 1))
    server.fill(growth, (-1, 58, -1), (2, 58, 1), properties={"waterlogged": True})
    server.fill("air", (7, 59, -1), (7, 60, 1))
    server.become(position=(0.5, 56, 0.5), air=70)
    await bot.join()
    await bot.until(lambda: server.body().air > 200 or server.journal("died"), seconds=30)
    assert server.journal("died") == []
    assert server.body().position[0] > 6


async def test_an_ore_beside_a_waterlogged_block_is_left_alone(server, bot):
    server.fill("coal_ore", (2, 64, 0))
    server.fill("mangrove_roots", (3, 64, 0), properties={"waterlogged": True})
    server.fill("coal_ore", (-4, 64, 0))
    server.carry(diamond_pickaxe=1)
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert [dig.position for dig in server.journal("dug")] == [[-4, 64, 0]]


@pytest.mark.parametrize(("loose", "start", "layers"), [("gravel", 53, 1), ("red_sand", 55, 2)])
async def test_a_shaft_goes_round_loose_ground_that_hangs_over_lava(
    server, bot, loose, start, layers
):
    server.fill(loose, (-4, 51, -4), (4, 50 + layers, 4))
    server.fill("air", (-4, 49, -4), (4, 50, 4))
    server.fill("lava", (-4, 46, -4), (4, 48, 4))
    server.fill("air", (0, start, 0), (0, start + 1, 0))
    server.become(position=(0.5, start, 0.5))
    server.carry(*MINING_KIT, diamond_pickaxe=1)
    await bot.join(until="raw_iron", autonomous=True)
    await bot.until(lambda: server.body().position[1] < 48 or server.journal("hurt"), seconds=120)
    assert server.journal("hurt") == []


async def test_a_route_does_not_lead_over_big_dripleaf(server, bot):
    server.fill("air", (2, 56, -2), (4, 63, 2))
    server.fill("big_dripleaf", (2, 63, -2), (4, 63, 2))
    server.trunk("oak_log", (10, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    await bot.perform("gather_wood")
    steps = [move.position for move in server.journal("moved")]
    assert not [(x, z) for x, _, z in steps if 2.3 < x < 4.7 and -1.7 < z < 2.7]


@pytest.mark.parametrize(("radius", "depth"), [(1, 1), (0, 1), (1, 3)])
async def test_a_bot_builds_its_way_out_of_a_flooded_well(server, bot, radius, depth):
    server.fill("obsidian", (-3, 56, -3), (3, 63, 3))
    server.fill("air", (-radius, 60, -radius), (radius, 63, radius))
    server.fill("water", (-radius, 61 - depth, -radius), (radius, 60, radius))
    server.tree((8, 64, 0), height=6)
    server.become(position=(0.5, 60, 0.5))
    server.carry(dirt=16)
    await bot.join(autonomous=True)
    await bot.until(lambda: server.body().position[1] >= 64, seconds=40)
    assert server.journal("dig_started", block="obsidian") == []


async def test_in_shallow_water_the_bot_stands_to_dig(server, bot):
    server.fill("water", (-5, 63, -5), (5, 63, 5))
    server.fill("coal_ore", (2, 65, 0))
    server.become(position=(0.5, 63, 0.5))
    server.carry(wooden_pickaxe=1)
    await bot.join()
    await bot.begin("mine_ore_coal")
    [dug] = await bot.until(lambda: server.journal("dug"))
    assert dug.tick - server.journal("dig_started")[0].tick < 135  # 45 standing, and 225 afloat


def test_the_bot_stays_afloat_while_python_is_stalled(server, folder):
    server.fill("water", (-24, 56, -24), (24, 63, 24))
    for x in range(-4, 4):  # so that unread snapshots soon fill the pipe
        server.mob("cow", (x + 0.5, 63.5, 6.5), still=True)
    command = ["play", "--world", "minecraft", "--server", server.address, "--headless"]
    with subprocess.Popen([*JEVPLAYER, *command, "--out", folder]) as python:
        try:
            wait_for(lambda: (body := server.body()) and abs(body.position[0] - 0.5) > 1)
            python.send_signal(signal.SIGSTOP)
            end = server.order("clock")["tick"] + 340  # longer than the link waits for a word
            wait_for(lambda: server.order("clock")["tick"] > end)
            assert server.body().air > 250

            x, _, z = server.body().position
            python.send_signal(signal.SIGCONT)
            wait_for(lambda: (body := server.body()) and math.dist(body.position[::2], (x, z)) > 3)
            assert len(server.journal("joined")) == 1
        finally:
            python.kill()


async def test_a_bot_that_stands_on_hanging_gravel_walks_off_before_it_digs(server, bot):
    server.fill("gravel", (-3, 63, -3), (3, 63, 3))
    server.fill("air", (-3, 61, -3), (3, 62, 3))
    server.fill("lava", (-3, 58, -3), (3, 60, 3))
    server.carry(*MINING_KIT, diamond_pickaxe=1)
    await bot.join(until="raw_iron", autonomous=True)
    await bot.until(lambda: server.body().position[1] < 57 or server.journal("hurt"), seconds=120)
    assert server.journal("hurt") == []
