import pytest

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.worlds.minecraft.body.messages import Stack
from jevplayer_fsm.worlds.minecraft.facts.amounts import read_amount
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.goals.goal import item_goal
from tests.worlds.minecraft.fakes import bot_with, creature, show

ARMOUR = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots")


def agenda_of(bot, until=None):
    agenda = Agenda(bot, until)
    agenda.update()
    return agenda


@pytest.mark.parametrize(
    ("milestone", "enough", "not_enough"),
    [
        ("wood", {"oak_log": 2, "birch_log": 2}, {"oak_log": 3, "oak_planks": 64}),
        ("crafting_table", {"crafting_table": 1}, {"oak_planks": 64}),
        ("wooden_tools", {"wooden_pickaxe": 1}, {"wooden_sword": 1}),
        ("stone_tools", {"stone_pickaxe": 1}, {"wooden_pickaxe": 1, "cobblestone": 64}),
        ("furnace_food", {"furnace": 1, "beef": 3}, {"cobblestone": 64, "beef": 3}),
        ("furnace_food", {"furnace": 1, "bread": 3}, {"furnace": 1, "rotten_flesh": 9}),
        ("coal_torches", {"torch": 4}, {"coal": 64}),
        ("shelter_bed", {"red_bed": 1}, {"cobblestone": 64, "dirt": 64}),
        ("iron", {"raw_iron": 2, "iron_ingot": 1}, {"raw_iron": 2}),
        ("iron_tools", {"iron_pickaxe": 1}, {"iron_ingot": 64, "iron_sword": 1}),
        ("iron_sword", {"iron_sword": 1}, {"stone_sword": 1}),
        ("iron_armour", dict.fromkeys(ARMOUR, 1), dict.fromkeys(ARMOUR[:3], 1)),
        ("diamond_pickaxe", {"diamond_pickaxe": 1}, {"diamond": 64}),
    ],
)
def test_a_milestone_is_met_only_by_the_thing_it_names(milestone, enough, not_enough):
    assert milestone in agenda_of(bot_with(enough)).met
    assert milestone not in agenda_of(bot_with(not_enough)).met


def test_worn_armour_counts():
    assert "iron_armour" in agenda_of(bot_with(worn=ARMOUR)).met


def test_after_death_the_plan_starts_from_wood_and_the_record_stays():
    bot = bot_with({"oak_log": 4, "crafting_table": 1, "stone_pickaxe": 1})
    agenda = agenda_of(bot)
    assert agenda.current.name == "iron"

    show(bot, {"oak_log": 4})
    agenda.restart()
    assert agenda.current.name == "crafting_table"
    show(bot, {})
    agenda.restart()
    assert agenda.current.name == "wood"
    assert "stone_tools" in agenda.met


def test_a_land_without_animals_does_not_hold_up_the_ladder():
    bot = bot_with({"iron_pickaxe": 1})
    agenda = agenda_of(bot)
    for seconds, milestone in [(89, "furnace_food"), (1, "coal_torches")]:
        bot.tick += seconds * 20
        agenda.update()
        assert agenda.current.name == milestone


def test_the_plan_follows_from_what_is_held():
    gear = {"iron_pickaxe": 1, "iron_sword": 1, "furnace": 1, "bread": 3, "torch": 4, "red_bed": 1}
    assert agenda_of(bot_with(gear)).current.name == "shield"


def test_food_is_taken_on_the_way_to_iron_if_it_is_at_hand():
    kit = {"stone_pickaxe": 1, "stone_sword": 1}
    assert agenda_of(bot_with(kit, animals=[creature("cow", 40)])).current.name == "iron"
    assert agenda_of(bot_with(kit, animals=[creature("cow", 9)])).current.name == "furnace_food"


def test_a_goal_that_is_put_first_is_worked_on_until_it_is_met():
    bot = bot_with({"oak_planks": 12})
    agenda = agenda_of(bot)
    agenda.put_first(item_goal(bot.knowledge, "sticks", read_amount(bot.knowledge, "24 sticks")))
    assert [(min(step.items), step.amount) for step in agenda.steps()] == [("stick", 24)]
    show(bot, {"stick": 24})
    agenda.update()
    assert agenda.current.name == "wood"


def test_a_worn_out_pickaxe_is_replaced_before_a_mining_trip():
    kit = {"stone_sword": 1, "crafting_table": 1, "stick": 9, "cobblestone": 9}
    bot = bot_with(kit | {"stone_pickaxe": Stack("stone_pickaxe", 1, uses=3)})
    assert agenda_of(bot, "coal").steps()[0].items == {"stone_pickaxe"}


def test_until_may_name_an_item():
    bot = bot_with()
    agenda = agenda_of(bot, "ladder")
    assert agenda.current.name == "ladder"
    show(bot, {"ladder": 3})
    agenda.update()
    assert "ladder" in agenda.met


@pytest.mark.parametrize(
    ("until", "message"),
    [("iron_pikaxe", "nearest is 'iron_pickaxe'"), ("bedrock", "cannot yield")],
)
def test_an_until_that_cannot_be_met_is_refused(until, message):
    with pytest.raises(InputError, match=message):
        Agenda(bot_with(), until)


def test_each_dimension_has_its_own_memory_and_the_trip_is_two_milestones():
    bot = bot_with(seen=[("oak_log", 3, 64, 0)])
    agenda = agenda_of(bot)
    for dimension, has_log, met in [
        ("the_nether", False, {"nether"}),
        ("overworld", True, {"nether", "nether_return"}),
    ]:
        show(bot, dimension=dimension)
        agenda.update()
        assert bool(bot.nearest(["oak_log"], 50)) is has_log
        assert agenda.met == met
