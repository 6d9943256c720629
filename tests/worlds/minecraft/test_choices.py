"""The menu holds the real alternatives, and a pick among them lasts."""

import json
from unittest.mock import Mock

import pytest

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import view
from jevplayer_fsm.worlds.minecraft.body.requests import Near, Tunnel
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.manners import Manners
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from tests.worlds.minecraft.fakes import bot_with, creature, mine_with, show
from tests.worlds.minecraft.planning import agenda_of, choice, offered, ranked

KIT = {"stone_sword": 1, "stone_axe": 1, "stone_shovel": 1, "crafting_table": 1, "furnace": 1}
KIT |= {"oak_log": 12, "oak_planks": 8, "stick": 8, "torch": 8}
GEAR = KIT | {"iron_pickaxe": 1, "bread": 10, "red_bed": 1}
ARMED = GEAR | {"iron_sword": 1, "shield": 1, "water_bucket": 1, "flint_and_steel": 1}
ARMOUR = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")
CAVE = [("cave_floor", 12, 16, 0)]
PORTAL = [("nether_portal", 6, 64, 0)]
NIGHT = 15_000
MINUTE = 1200


def progress(agenda, running=None):
    options = Menu(agenda.offers).options(running)
    return {each.name: each for each in options if each.need is Need.MILESTONE}


def pick(agenda, name):
    next(progress(agenda)[name].skill())
    agenda.update()


def test_the_steps_of_a_plan_that_need_no_other_are_offered_side_by_side():
    seen = [("iron_ore", 20, 16, 0), ("coal_ore", 0, 16, 20)]
    bot = mine_with(KIT | {"stone_pickaxe": 1, "oak_log": 2}, seen=seen)
    options = progress(agenda_of(bot, "iron_ingot", 32))
    assert set(options) == {"mine_ore_iron", "mine_ore_coal", "branch_mine"}
    assert choice(bot, "iron_ingot", 32).name == "mine_ore_iron"


def test_no_search_is_called_progress_when_enough_is_in_sight():
    bot = mine_with(KIT | {"stone_pickaxe": 1}, seen=[("iron_ore", 20, 16, 0)])
    assert set(progress(agenda_of(bot, "raw_iron", 3))) == {"mine_ore_iron"}


def test_a_search_is_not_ended_by_the_ore_that_it_was_preferred_to():
    bot = mine_with(GEAR, seen=[("iron_ore", 6, 16, 0)])
    search = progress(agenda_of(bot, "raw_iron", 32))["branch_mine"].skill()
    for _ in range(30):
        next(search)
        bot.tick += 1
    show(bot, GEAR, feet=(0, 16, 0), cover=48, seen=[("iron_ore", 2, 16, 0)])
    for _ in zip(range(30), search, strict=False):
        bot.tick += 1
    assert search.gi_frame is None


@pytest.mark.parametrize(("name", "to"), [("follow_cave", Near), ("branch_mine", Tunnel)])
def test_a_cave_and_a_tunnel_are_both_offered_and_each_does_as_it_says(name, to):
    bot = mine_with(GEAR, seen=CAVE)
    option = progress(agenda_of(bot, "raw_iron", 9))[name]
    assert ("health" in option.cost) is (name == "follow_cave")
    next(option.skill())
    assert isinstance(bot.send.call_args.args[0].primitive.to, to)
    assert choice(bot, "raw_iron", 9).name == "follow_cave"


def test_the_same_ingots_are_offered_for_each_goal_that_they_would_meet():
    agenda = Agenda(mine_with(GEAR | {"iron_ingot": 3}), None)
    options = progress(agenda)
    assert options["craft_essentials"].gain == "1 iron sword, ready for an iron sword"
    assert options["craft_shield"].gain == "1 shield, ready for a shield"
    assert max(options.values(), key=lambda each: each.rating).name == "craft_essentials"


def test_a_ban_on_an_action_covers_its_other_forms():
    bot = mine_with(GEAR | {"iron_ingot": 3}, seen=CAVE)
    settings = Settings(banned_actions=("craft_essentials", "branch_mine"))
    allowed = {each.name for each in Manners(bot, settings, Mock()).allowed(ranked(bot))}
    assert {"craft_shield", "follow_cave"} <= offered(bot) - allowed


def test_a_goal_that_is_picked_has_no_rival_for_two_minutes_and_is_kept_after_them():
    bot = mine_with(GEAR | {"iron_ingot": 3})
    agenda = Agenda(bot, None)
    pick(agenda, "craft_shield")
    assert [goal.name for goal in agenda.on_offer()] == ["shield"]
    bot.tick += 2 * MINUTE
    agenda.update()
    assert [goal.name for goal in agenda.on_offer()][:2] == ["shield", "iron_sword"]


def test_a_goal_that_is_passed_over_waits_ten_minutes_or_until_a_death():
    bot = mine_with(GEAR | {"iron_ingot": 3})
    agenda = Agenda(bot, None)
    pick(agenda, "craft_shield")
    show(bot, GEAR | {"shield": 1})
    agenda.update()
    assert agenda.current.name == "bucket"
    bot.tick += 10 * MINUTE
    agenda.update()
    assert agenda.current.name == "iron_sword"

    show(bot, GEAR | {"shield": 1, "iron_ingot": 3})
    pick(agenda, "craft_bucket")
    agenda.restart()
    assert agenda.current.name == "iron_sword"


def test_the_nether_may_be_gone_to_without_armour_and_is_not_left_for_it():
    bot = bot_with(ARMED, seen=PORTAL)
    agenda = Agenda(bot, None)
    assert {"branch_mine", "cross_portal"} <= set(progress(agenda))
    assert agenda.current.name == "iron_armour"
    pick(agenda, "cross_portal")
    show(bot, ARMED, dimension=NETHER, seen=PORTAL)
    bot.tick += 30 * MINUTE
    agenda.update()
    assert agenda.current.dimension == NETHER


def test_nothing_competes_with_an_order_or_lies_beyond_the_end_of_the_match():
    bot = mine_with(GEAR | {"iron_ingot": 3})
    assert [goal.name for goal in agenda_of(bot, "coal").on_offer()] == ["coal"]
    assert set(progress(Agenda(bot, "iron_sword"))) == {"craft_essentials"}


def test_neither_the_state_nor_the_words_of_an_option_give_the_planners_pick_away():
    agenda = Agenda(mine_with(GEAR | {"iron_ingot": 3}, seen=CAVE), None)
    state = view.describe(mine_with(GEAR), agenda)
    assert list(state["goals_on_the_way"]) == sorted(goal.text for goal in agenda.on_offer())
    assert state["goal"] != agenda.current.text
    assert "step" not in json.dumps([state, [each.gain for each in progress(agenda).values()]])


@pytest.mark.parametrize(("worn", "expected"), [((), "branch_mine"), (ARMOUR, "gather_wood")])
def test_armour_lets_the_bot_work_in_the_open_by_night(worn, expected):
    carrying = KIT | {"iron_pickaxe": 1}
    bot = bot_with(carrying, worn=worn, time=NIGHT, seen=[("oak_log", 9, 64, 0)])
    assert choice(bot, "oak_log", 20).name == expected


@pytest.mark.parametrize("cover", [0, 60])
@pytest.mark.parametrize(
    "carrying", [{}, {"wooden_pickaxe": 1}, GEAR, ARMED | {"bread": 0, "oak_log": 0}]
)
def test_no_overworld_work_is_offered_in_the_nether(carrying, cover):
    seen = [*PORTAL, *CAVE, ("crimson_stem", 3, 64, 0), ("nether_gold_ore", 4, 64, 0)]
    senses = {"cover": cover, "time": NIGHT, "food": 9, "animals": [creature("chicken", 5)]}
    carrying = {item: count for item, count in carrying.items() if count}
    bot = bot_with(carrying, dimension=NETHER, seen=seen, **senses)
    overworld = {"gather_wood", "branch_mine", "follow_cave", "hunt", "climb_out", "sleep"}
    assert not overworld & offered(bot)
    assert not any("night" in each.gain for each in ranked(bot))
    assert not any(name.startswith("mine_") for name in offered(bot))
