from jevplayer_fsm.worlds.minecraft.skills.gathering import collect
from tests.worlds.minecraft.fakes import bot_with, creature, show


def test_a_drop_that_vanishes_is_waited_for_in_the_inventory():
    bot = bot_with(drops=(creature("oak_log", 2),))
    skill = collect(bot)
    for _ in range(10):
        next(skill)
    for _ in range(4):
        show(bot)
        assert next(skill, None) is not None
    show(bot, {"oak_log": 1})
    assert list(skill) == []
