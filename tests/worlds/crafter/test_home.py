"""A home is built on a shore, and keeps the bot alive by itself."""

from jevplayer_fsm.protocols.world import Condition
from jevplayer_fsm.worlds.crafter import home
from tests.worlds.crafter.arena import arena, level

SHORE = """
    ...........
    ...........
    ...........
    .....@.....
    ...........
    ~~~~~~~~~~~
    ~~~~~~~~~~~
"""


def run(world, keys):
    for _ in world._perform(lambda: keys):
        world.advance()
        assert world.sense().condition is Condition.ALIVE


async def test_the_bot_builds_a_home_and_lives_in_it_for_days():
    world = await arena(SHORE, wood_pickaxe=1, stone=9, sapling=3)
    bot = world._bot
    plot = home.best_plot(bot)

    run(world, home.build(bot, plot))
    while bot.steps < 1500:
        run(world, home.live(bot, plot))

    assert home.is_built(bot, plot) and not home.gaps(bot, plot.walls)
    assert {"eat_plant", "wake_up"} <= bot.achieved and level(world, "health") == 9


async def test_with_no_water_in_sight_there_is_no_plot():
    world = await arena(fill=".", wood_pickaxe=1, stone=9)
    assert home.best_plot(world._bot) is None
