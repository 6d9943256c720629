"""The bot as a guest. `scripts/homesteads` plays many more generated ones."""

import math
import os

import pytest

from jevplayer_fsm.worlds.minecraft.body.requests import Near
from jevplayer_fsm.worlds.minecraft.bot import must
from jevplayer_fsm.worlds.minecraft.skills import travel
from tests.worlds.minecraft.scenes.homestead import FLOOR, Homestead, Plot
from tests.worlds.minecraft.scenes.test_owner import OWNER, said

SEEDS = range(int(os.environ.get("HOMESTEADS", "2")))


@pytest.fixture
def homestead(server):
    return Homestead(server)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
async def test_it_gets_a_stone_pickaxe_and_harms_nothing(server, bot, seed):
    homestead = Homestead(server, seed).generate()
    await bot.join(until="stone_pickaxe", autonomous=True)
    await bot.until(lambda: server.journal("crafted", item="stone_pickaxe"), 200)
    assert homestead.damage() == []


@pytest.mark.parametrize("enclosure", ["cabin", pytest.param("pen", marks=pytest.mark.slow)])
async def test_it_leaves_by_the_door_and_shuts_it(server, bot, homestead, enclosure):
    getattr(homestead, enclosure)(Plot(-3, -3, 3, 3), side="west")
    server.tree((16, FLOOR, 0))
    homestead.finish()
    await bot.join(autonomous=True)
    await bot.until(lambda: server.journal("shut"))
    assert server.body().position[0] < -3 and homestead.damage() == []


async def test_shut_in_it_tells_its_owner_and_waits(server, bot, homestead):
    homestead.house(Plot(-3, -3, 3, 3), "dirt", door="iron_door", side="west")
    homestead.finish()
    await bot.join(owners=(OWNER,), autonomous=True)
    [plea] = await bot.until(lambda: said(server))
    assert "I am shut in at" in plea and bot.menu() == ["hold"]
    assert homestead.damage() == []


async def test_only_wild_grown_animals_are_prey(server, bot, homestead):
    homestead.pen(Plot(3, 3, 9, 9), ["cow"])
    for x, mark in enumerate(("young", "named", "leashed")):
        server.mob("pig", (-6.5, FLOOR, -2.5 - x), marks=[mark], still=True)
    server.carry(stone_sword=1)
    await bot.join()
    await bot.idle(30)
    assert "hunt" not in bot.menu()

    server.mob("chicken", (-5.5, FLOOR, -3.5), still=True)
    await bot.perform("hunt")
    assert {entry.mob for entry in server.journal("attacked", "swept")} == {"chicken"}


async def test_boxes_and_bans_from_the_settings_hold(server, bot):
    server.tree((5, FLOOR, 0))
    server.tree((-5, FLOOR, 0), "birch")
    server.trunk("spruce_log", (0, FLOOR, 7))
    rules = {"banned_blocks": ("birch_log",), "banned_actions": ("explore",)}
    await bot.join(protected_boxes=((9, 80, 4, 2, 60, -4),), **rules)
    await bot.perform("gather_wood")
    assert {each.block for each in server.journal("dug")} - {"oak_leaves"} == {"spruce_log"}
    assert "explore" not in bot.menu()


async def test_to_save_its_life_it_breaks_a_block_and_says_so(server, bot):
    await bot.join(owners=(OWNER,))
    server.fill("white_wool", (0, FLOOR + 1, 0))
    [apology] = await bot.until(lambda: said(server))
    assert f"I broke the white wool at 0 {FLOOR + 1} 0" in apology


@pytest.mark.slow
async def test_it_takes_down_its_pillar(server, bot, homestead):
    server.trunk("oak_log", (5, FLOOR + 7, 0))
    server.carry(dirt=8)
    homestead.finish()
    await bot.join()
    await bot.attempt("gather_wood")
    assert server.journal("placed", block="dirt")
    await bot.begin("explore")
    await bot.until(lambda: math.dist(server.body().position[::2], (5, 0)) > 8)
    assert homestead.damage() == []


@pytest.mark.slow
async def test_it_takes_down_a_step_that_it_built_out_from_a_pillar(
    server, bot, homestead, monkeypatch
):
    def climb_and_leave(body):
        for cell in (0, FLOOR + 2, 0), (1, FLOOR + 2, 0), (12, FLOOR, 0):
            yield from must(body.walk(Near(cell, 0), 20))

    monkeypatch.setattr(travel, "explore", lambda body, *_: climb_and_leave(body))
    server.carry(dirt=8)
    homestead.finish()
    await bot.join()
    await bot.perform("explore")
    assert server.journal("placed", position=[1, FLOOR + 1, 0])
    assert homestead.damage() == []
