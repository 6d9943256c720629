import math

import pytest

from jevplayer_fsm.matches.survival import watchdogs
from tests.worlds.minecraft.scenes.server import START


@pytest.mark.parametrize("seconds", [2, pytest.param(45, marks=pytest.mark.slow)])
async def test_a_bot_that_gets_nowhere_steps_aside_and_decides_again(
    server, bot, monkeypatch, seconds
):
    monkeypatch.setattr(watchdogs, "STUCK_SECONDS", seconds)
    server.rules(pinned=True)
    await bot.join()
    while not bot.events("stuck"):
        await bot.begin("explore")
        await bot.until(lambda: bot.player.machines.state == "waiting_for_turn")
    server.rules(pinned=False)
    assert bot.events("stuck")[0].tick >= seconds * 20
    await bot.until(lambda: bot.events("danger_passed", reflex="unstick"))
    assert math.dist(server.body().position, START) >= 1.5
    assert bot.match.ticker.routine is None


async def test_an_action_that_the_server_refuses_three_times_is_rested(server, bot):
    server.rules(protected=True)
    server.carry(crafting_table=1, oak_planks=3, stick=2)
    await bot.join(until="wooden_pickaxe", autonomous=True)
    await bot.until(lambda: bot.events("loop_detected", action="craft_essentials"))
    assert len(bot.events("skill_failed", action="craft_essentials", machine="modes")) == 3
    assert not bot.events("skill_succeeded")
    await bot.until(lambda: math.dist(server.body().position, START) > 5)
    assert server.inventory()["wooden_pickaxe"] == 0


@pytest.mark.slow
async def test_a_block_that_the_server_puts_back_does_not_count_as_dug(server, bot):
    server.rules(protected=True)
    server.trunk("oak_log", (2, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    assert await bot.attempt("gather_wood")
    assert server.journal("refused", what="dig")


async def test_after_death_the_plan_starts_from_wood_and_skips_what_is_carried(server, bot):
    server.become(position=(20.5, 64, 0.5))
    server.carry(oak_log=4, crafting_table=1, stone_pickaxe=1)
    await bot.join()
    await bot.until(lambda: bot.player.status().milestone == "iron")

    server.order("hurt", damage=20)
    await bot.until(lambda: bot.events("body_returned"))
    assert bot.events("death", milestone="iron")
    assert (server.body().health, server.inventory()) == (20, {})
    await bot.until(lambda: bot.player.status().milestone == "wood")

    server.trunk("oak_log", (2, 64, 0))
    server.carry(oak_log=3, crafting_table=1, diamond_axe=1)
    await bot.perform("gather_wood")
    await bot.until(lambda: bot.player.status().milestone == "wooden_tools")


@pytest.mark.slow
async def test_a_bot_goes_back_for_what_it_dropped_in_dying(server, bot):
    server.become(position=(14.5, 64, 0.5))
    server.carry(iron_pickaxe=1, oak_log=5, bread=3)
    await bot.join()
    server.order("hurt", damage=20)
    await bot.until(lambda: bot.events("body_returned"))
    await bot.perform("recover_items")
    assert server.inventory() == {"iron_pickaxe": 1, "oak_log": 5, "bread": 3}


@pytest.mark.slow
async def test_effort_that_leads_nowhere_new_makes_the_bot_move_on(server, bot, monkeypatch):
    monkeypatch.setattr(watchdogs, "PACING_SECONDS", 2)
    server.rules(protected=True)
    server.trunk("oak_log", (2, 64, 0), (2, 66, 0))
    await bot.join(autonomous=True)
    await bot.until(lambda: bot.events("stuck", reason="it was going in circles"))
    monkeypatch.undo()
    await bot.until(lambda: math.dist(server.body().position, START) > 8)


@pytest.mark.slow
async def test_digging_that_yields_nothing_is_given_up(server, bot):
    server.rules(barren=True)
    server.fill("coal_ore", (2, 64, -3), (5, 65, 3))
    server.carry(diamond_pickaxe=1)
    await bot.join()
    assert await bot.attempt("mine_ore_coal")
    assert len(server.journal("dug")) < 20
