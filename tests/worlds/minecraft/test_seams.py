"""Where the bot goes for what lies only deep down, or only in mountains."""

import pytest

from jevplayer_fsm.worlds.minecraft.body.requests import Below, Column
from jevplayer_fsm.worlds.minecraft.skills.highlands import is_in_mountains, seek_mountain
from tests.worlds.minecraft.fakes import bot_with
from tests.worlds.minecraft.test_menu import KIT, choice, offered


def first_destination(bot, skill):
    next(skill)
    return bot.send.call_args.args[0].primitive.to


@pytest.mark.parametrize("level", [46, 10, 0])
def test_the_search_for_tuff_goes_on_down_to_below_zero(level):
    bot = bot_with(KIT, feet=(0, level, 0), cover=64 - level)
    to = first_destination(bot, offered(bot, "tuff")["branch_mine"].skill())
    assert isinstance(to, Below)
    assert to.level < level


@pytest.mark.parametrize(
    ("level", "cover", "expected"), [(64, 0, False), (40, 30, False), (95, 0, True), (20, 80, True)]
)
def test_mountains_are_known_by_the_height_of_the_ground(level, cover, expected):
    assert is_in_mountains(bot_with(feet=(0, level, 0), cover=cover)) is expected


def test_a_mountain_in_sight_is_made_for_and_a_hill_is_not():
    mountain, hill = (-60, 110, 5), (-60, 75, 5)
    bot = bot_with(peak=mountain)
    assert first_destination(bot, seek_mountain(bot, bool)) == Column(mountain, 1)
    bot = bot_with(peak=hill)
    assert first_destination(bot, seek_mountain(bot, bool)).cell != hill


def test_emerald_is_tunnelled_for_only_in_a_mountain():
    kit = KIT | {"iron_pickaxe": 2}
    assert choice(bot_with(kit), "emerald") == "explore"
    assert offered(bot_with(kit), "emerald")["explore"].gain.startswith("looks for a mountain")
    assert choice(bot_with(kit, feet=(0, 100, 0)), "emerald") == "branch_mine"
    assert choice(bot_with(kit, feet=(0, 85, 0), peak=(9, 99, 0)), "emerald") == "branch_mine"
