"""The heuristic's own choices, with a monster about."""

import math

import pytest


def met_or_fled(server):
    """The monster is dead, or far enough away to have lost interest."""
    here = server.body().position
    mobs = [each for each in server.order("entities") if each["name"] != "item"]
    return all(math.dist(here, mob["position"]) > 16 for mob in mobs)


@pytest.mark.slow
async def test_a_starving_bot_strikes_first_and_eats_after(server, bot):
    server.carry(diamond_sword=1, bread=1)
    await bot.join()
    server.mob("zombie", (2, 64, 0.5), still=True)
    await bot.until(lambda: bot.mode == "reflex")
    server.become(food=1)
    await bot.until(lambda: server.journal("ate"))
    assert server.journal("killed", "eat_started")[0].type == "killed"


async def test_a_creeper_is_struck_and_backed_away_from(server, bot):
    server.carry(stone_sword=1)
    await bot.join()
    server.mob("creeper", (3.4, 64, 0.5))
    bot.let_loose()
    await bot.until(lambda: met_or_fled(server))
    assert sum(wound.damage for wound in server.journal("hurt")) < 8


@pytest.mark.slow
async def test_an_armed_bot_runs_down_a_skeleton_that_backs_away(server, bot):
    server.carry(stone_sword=1)
    await bot.join()
    server.mob("skeleton", (10.5, 64, 0.5))
    bot.let_loose()
    await bot.until(lambda: server.journal("killed", "died"))
    assert server.journal("died") == []


@pytest.mark.slow
async def test_a_bot_that_is_shot_from_a_ledge_stops_work_and_gets_away(server, bot):
    server.fill("oak_log", (0, 64, 2), (0, 67, 2))
    server.fill("bedrock", (9, 64, 0), (9, 69, 0))
    await bot.join(autonomous=True)
    server.mob("skeleton", (9.3, 70, 0.5), still=True)
    await bot.until(lambda: met_or_fled(server))
    assert len(server.journal("hurt")) <= 3


@pytest.mark.slow
async def test_a_weak_bot_walls_itself_in_from_zombies(server, bot):
    server.nightfall()
    server.become(health=6, food=17)
    server.carry(cobblestone=16)
    await bot.join()
    for x in (-14.5, 15.5):
        server.mob("zombie", (x, 64, 0.5))
    bot.let_loose()
    await bot.until(lambda: bot.events("skill_succeeded", action="build_shelter"))
    await bot.idle(100)
    assert server.journal("hurt") == []


@pytest.mark.slow
async def test_a_neutral_monster_is_left_alone_until_it_strikes(server, bot):
    server.carry(diamond_sword=1)
    await bot.join()
    server.mob("zombified_piglin", (1.7, 64, 0.5), still=True)
    await bot.idle(15)
    assert server.journal("attacked") == []

    server.order("enrage")
    await bot.until(lambda: server.journal("killed", "died"))
    assert server.journal("died") == []


@pytest.mark.slow
async def test_a_wound_is_blamed_on_a_creature_only_if_it_dealt_it(server, bot):
    server.carry(diamond_sword=1)
    await bot.join()
    server.mob("zombified_piglin", (0.5, 64, 2.9), still=True)
    server.mob("polar_bear", (2.3, 64, 0.5), still=True)
    server.order("hurt", damage=2)
    await bot.idle(30)
    assert not bot.events("danger")

    server.order("enrage")  # only the bear is near enough to strike
    [blow, *_] = await bot.until(lambda: server.journal("attacked"))
    assert blow.mob == "polar_bear"
