"""The menu holds the real alternatives, and a pick among them lasts."""

import re
from unittest.mock import Mock

import pytest

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft import view
from jevplayer_fsm.worlds.minecraft.body.messages import Stack
from jevplayer_fsm.worlds.minecraft.body.requests import Near, Tunnel
from jevplayer_fsm.worlds.minecraft.facts.game import NETHER
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.manners import Manners
from jevplayer_fsm.worlds.minecraft.memory.sightings import Batch
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu, action_of
from tests.worlds.minecraft.fakes import bot_with, creature, mine_with, show
from tests.worlds.minecraft.planning import agenda_of, choice, offered, ranked

KIT = {"stone_sword": 1, "stone_axe": 1, "stone_shovel": 1, "crafting_table": 1, "furnace": 1}
KIT |= {"oak_log": 12, "oak_planks": 8, "stick": 8, "torch": 8}
GEAR = KIT | {"iron_pickaxe": 1, "bread": 10, "red_bed": 1}
ARMED = GEAR | {"iron_sword": 1, "shield": 1, "water_bucket": 1, "flint_and_steel": 1}
STOCKED = ARMED | {"cobblestone": 64, "iron_pickaxe": Stack("iron_pickaxe", 1, 250)}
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
    sword, shield = options["craft_essentials"], options["craft_shield"]
    assert sword.gain == "1 iron sword, 6 s of the work for an iron sword"
    assert shield.gain == "1 shield, 6 s of the work for a shield"
    assert (sword.cost, shield.cost) == ("about 6 s, 2 iron ingot", "about 6 s, 1 iron ingot")
    assert max(options.values(), key=lambda each: each.rating).name == "craft_essentials"


def test_a_run_of_crafts_names_all_that_is_left_of_it():
    bot = bot_with({"wooden_pickaxe": 1, "crafting_table": 1, "cobblestone": 8, "oak_log": 3})
    gain = progress(Agenda(bot, None))["craft_essentials"].gain
    assert gain.startswith("1 stone sword, 1 stone axe and 1 stone pickaxe, ")


def test_a_craft_promises_nothing_that_is_still_in_the_furnace():
    bot = mine_with({"stone_pickaxe": 1, "crafting_table": 1, "oak_planks": 2})
    bot.batches = lambda: {(1, 16, 0): Batch("iron_ingot", 3, 600)}
    options = progress(agenda_of(bot, "iron_pickaxe"))
    assert options["craft_essentials"].gain.startswith("4 stick, 2 s ")
    assert options["smelt"].cost == "about 32 s"
    assert options["smelt"].gain.endswith(", 32 s of the work for iron_pickaxe")


def test_work_for_a_later_goal_names_it_and_is_worth_only_what_is_missing():
    carrying = {"stone_pickaxe": 1, "stone_sword": 1, "stone_axe": 1, "crafting_table": 1}
    bot = mine_with(carrying | {"cobblestone": 6, "oak_log": 9}, seen=[("stone", 1, 16, 0)])
    gain = progress(Agenda(bot, "iron_tools"))["mine_stone"].gain
    assert gain == "4 more cobblestone, 4 s of the work for a furnace and a store of food"


def test_planks_and_sticks_ahead_of_time_are_no_alternative():
    bot = bot_with({"wooden_pickaxe": 1, "crafting_table": 1, "oak_log": 9})
    agenda = Agenda(bot, "stone_tools")
    assert any(step.items <= bot.knowledge.planks for step in agenda.steps())
    assert set(progress(agenda)) == {"mine_stone"}


def test_the_portal_does_not_go_without_the_bucket_that_it_needs():
    carrying = {item: count for item, count in STOCKED.items() if item != "water_bucket"}
    cost = progress(Agenda(mine_with(carrying), None))["branch_mine_for_portal"].cost
    assert cost.endswith(", going without iron armour")


def test_the_work_left_for_a_goal_counts_the_climb_that_it_calls_for():
    def seconds(bot, item):
        agenda = agenda_of(bot, item, 20)
        return agenda.seconds_left(agenda.current)

    assert seconds(mine_with(GEAR), "oak_log") > seconds(bot_with(GEAR), "oak_log") + 60
    assert seconds(mine_with(GEAR), "coal") == seconds(bot_with(GEAR), "coal")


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
    bot = bot_with(STOCKED | {"golden_boots": 1}, seen=PORTAL)
    agenda = Agenda(bot, None)
    assert {"branch_mine", "cross_portal"} <= set(progress(agenda))
    assert agenda.current.name == "iron_armour"
    assert progress(agenda)["cross_portal"].cost.endswith(", going without iron armour")
    pick(agenda, "cross_portal")
    show(bot, ARMED, dimension=NETHER, seen=PORTAL)
    bot.tick += 30 * MINUTE
    agenda.update()
    assert agenda.current.dimension == NETHER


def test_the_ingots_for_armour_may_go_into_the_portal_instead():
    agenda = Agenda(mine_with(STOCKED | {"iron_ingot": 8, "golden_boots": 1}), None)
    options = progress(agenda)
    assert options["craft_essentials"].gain.endswith("for iron armour")
    assert options["craft_portal"].cost.endswith(", 3 iron ingot, going without iron armour")
    pick(agenda, "craft_portal")
    assert agenda.current.name == "portal"


def test_a_tunnel_for_the_portal_is_offered_only_if_it_seeks_another_ore_than_the_armours():
    options = progress(Agenda(mine_with(STOCKED), None))
    assert "raw iron" in options["branch_mine"].gain
    assert "raw gold" in options["branch_mine_for_portal"].gain
    assert action_of("branch_mine_for_portal") == "branch_mine"
    options = progress(Agenda(mine_with(STOCKED | {"golden_boots": 1}), None))
    assert "branch_mine_for_portal" not in options


def test_the_way_home_from_the_nether_is_offered_with_what_it_saves_but_is_no_progress():
    bot = bot_with(GEAR | {"blaze_rod": 2}, dimension=NETHER, seen=PORTAL)
    first, *others = ranked(bot)
    (home,) = (each for each in others if each.name == "cross_portal")
    assert (first.need, home.need) == (Need.MILESTONE, Need.SPARE)
    assert "2 blaze rods" in home.gain
    assert "to come back" in home.cost


def test_the_way_up_from_a_mine_is_offered_once_the_food_runs_low():
    bot = mine_with(GEAR)
    agenda = Agenda(bot, None)
    assert "climb_out" not in {each.name for each in agenda.offers()}
    show(bot, GEAR | {"bread": 1}, feet=(0, 16, 0), cover=48, light=12)
    (climb,) = (each for each in agenda.offers() if each.name == "climb_out" and not each.goal)
    assert climb.gain == "climbs to the surface for the food running low"
    assert max(agenda.offers(), key=lambda each: each.rating).name == "branch_mine"


def test_nothing_competes_with_an_order_or_lies_beyond_the_end_of_the_match():
    bot = mine_with(GEAR | {"iron_ingot": 3})
    assert [goal.name for goal in agenda_of(bot, "coal").on_offer()] == ["coal"]
    assert set(progress(Agenda(bot, "iron_sword"))) == {"craft_essentials"}


def test_neither_the_state_nor_the_words_of_an_option_give_the_planners_pick_away():
    agenda = Agenda(mine_with(GEAR | {"iron_ingot": 3}, seen=CAVE), None)
    state = view.describe(mine_with(GEAR), agenda)
    assert list(state["goals_on_the_way"]) == sorted(goal.text for goal in agenda.on_offer())
    assert state["goal"] != agenda.current.text
    endings = {
        re.sub(r".*, \d+ s of the work for ", "", it.gain) for it in progress(agenda).values()
    }
    assert endings <= {goal.text for goal in agenda.milestones}
    assert len(endings) > 2


@pytest.mark.parametrize("worn", [(), ARMOUR])
def test_work_in_the_open_waits_for_the_morning_even_in_armour(worn):
    carrying = KIT | {"iron_pickaxe": 1}
    bot = bot_with(carrying, worn=worn, time=NIGHT, seen=[("oak_log", 9, 64, 0)])
    assert choice(bot, "oak_log", 20).name == "branch_mine"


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


def test_a_worn_pickaxe_that_sent_the_bot_up_by_night_does_not_send_it_down_again():
    carrying = KIT | {"stone_pickaxe": Stack("stone_pickaxe", 1, 45)}
    senses = {"time": NIGHT, "seen": [("oak_log", 9, 64, 0)], "light": 15}
    below, above = (bot_with(carrying, cover=cover, **senses) for cover in (12, 0))
    assert choice(below, "oak_log", 20).name == "climb_out"
    assert choice(above, "oak_log", 20).name == "gather_wood"
