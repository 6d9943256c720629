"""The hunt for pearls: what the bot does at each hour, and where it looks."""

import math

import pytest

from jevplayer_fsm.worlds.minecraft.body.messages import Map
from jevplayer_fsm.worlds.minecraft.body.requests import Walk
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.memory.sightings import Grave
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from jevplayer_fsm.worlds.minecraft.skills import fighting, gathering
from jevplayer_fsm.worlds.minecraft.skills.prowling import best_heading
from tests.worlds.minecraft.fakes import bot_with, creature, show
from tests.worlds.minecraft.test_portal import BUCKETS, best, equipped

NOON, EVENING, NIGHT = 6000, 10_500, 15_000
EAST = 0.0


def choice(until="eyes_of_ender", carried=(), stand=None, stored=(), **senses):
    """The goal and the action of a bot that is home with its rods."""
    bot = equipped({"blaze_rod": 6, **BUCKETS, **dict(carried)}, **senses)
    bot.memory.portal, bot.memory.site = (30, 12, 0), stand and Site(stand, (0, 1))
    bot.memory.trophies.update(stored)
    agenda = Agenda(bot, until)
    agenda.recall(["nether", "nether_return"])
    options = Menu(agenda.offers).options(None)
    return agenda.current.name, max(options, key=lambda option: option.rating).name


@pytest.mark.parametrize("until", [None, "ender_pearls", "eyes_of_ender"])
def test_by_day_it_mines_for_diamonds(until):
    assert choice(until, time=NOON) == ("diamond_pickaxe", "branch_mine")


def test_by_day_food_for_the_night_comes_first():
    senses = {"time": NOON, "animals": [creature("cow", 30)]}
    assert choice(carried={"cooked_beef": 4}, **senses) == ("ender_pearls", "hunt")


def test_an_enderman_is_hunted_at_any_hour():
    assert choice(time=NOON, monsters=[creature("enderman", 20)]) == ("ender_pearls", "hunt")


def test_in_the_evening_it_climbs_and_then_stays_up():
    assert choice(time=EVENING, cover=110, light=12) == ("ender_pearls", "climb_out")
    assert choice(time=EVENING) == ("ender_pearls", "explore")


@pytest.mark.parametrize(("blocks", "action"), [(64, "explore"), (3, "mine_stone")])
def test_it_does_not_sleep_through_a_night_of_hunting(blocks, action):
    assert choice(carried={"cobblestone": blocks}, time=NIGHT) == ("ender_pearls", action)


def test_nor_does_it_sleep_while_it_replaces_what_it_has_lost():
    goal, action = choice(carried={"torch": 0}, time=NIGHT)
    assert goal == "coal_torches"
    assert action != "sleep"


def test_the_eyes_are_made_at_once():
    assert choice(carried={"ender_pearl": 12}, time=NOON) == ("eyes_of_ender", "craft_essentials")


@pytest.mark.parametrize(
    ("stand", "time", "action"),
    [
        ((2, 64, 0), NIGHT, "keep_trophies"),
        ((90, 64, 0), NOON, "keep_trophies"),
        ((90, 64, 0), NIGHT, "explore"),
    ],
    ids=["in passing", "by day", "not in the hours of the hunt"],
)
def test_rods_and_pearls_are_left_in_the_chest(stand, time, action):
    assert choice(stand=stand, time=time)[1] == action


def test_it_does_not_set_off_for_the_chest_without_a_pickaxe():
    bare = {"iron_pickaxe": 0, "stone_pickaxe": 0, "oak_log": 0}
    assert choice(stand=(0, 20, 0), time=NOON, carried=bare)[1] != "keep_trophies"


def test_it_stays_in_its_mine_on_a_night_when_it_could_not_heal():
    below = {"time": NIGHT, "cover": 30, "light": 12, "food": 15}
    assert choice(**below)[1] == "climb_out"
    assert choice(carried={"cooked_beef": 0}, **below)[1] == "branch_mine"


@pytest.mark.parametrize(("pearls", "action"), [(4, "explore"), (5, "fetch_trophies")])
def test_the_chest_is_emptied_once_the_pearls_add_up(pearls, action):
    home = {"stand": (90, 64, 0), "stored": {"blaze_rod": 6, "ender_pearl": 7}, "time": NIGHT}
    assert choice(carried={"blaze_rod": 0, "ender_pearl": pearls}, **home) == (
        "ender_pearls",
        action,
    )


def test_rods_that_are_gone_from_the_chest_take_another_trip():
    bot = equipped(BUCKETS, time=NIGHT)
    bot.memory.portal = (30, 12, 0)
    bot.memory.trophies["blaze_rod"] = 6
    agenda = Agenda(bot, "eyes_of_ender")
    agenda.recall(["nether", "nether_return"])
    assert agenda.current.name == "ender_pearls"
    bot.memory.trophies.clear()
    agenda.update()
    assert agenda.current.dimension == "the_nether"


def test_rods_and_pearls_are_fetched_from_a_grave_even_by_night():
    bot = bot_with(time=NIGHT, monsters=[creature("creeper", 7)])
    bot.memory.grave = Grave((150, 64, 0), is_buried=False, gone_at=6000)
    assert best(bot) != "recover_items"
    bot.memory.grave = bot.memory.grave._replace(is_precious=True)
    assert best(bot) == "recover_items"


def test_the_search_keeps_straight_on_over_open_land():
    assert best_heading(bot_with()) == EAST


def test_the_search_keeps_out_of_water():
    shore = Map(("", "grass_block", "water"), ("1" * 18 + "2" * 15,) * 33)
    assert math.cos(best_heading(bot_with(map=shore))) < 0.1


def test_the_search_turns_back_far_from_the_portal():
    bot = bot_with()
    bot.memory.portal = (-220, 12, 0)
    assert math.cos(best_heading(bot)) < 0


def test_the_search_stays_where_an_enderman_was_lately_seen():
    bot = bot_with()
    bot.memory.note_animals([creature("enderman", -45)], bot.tick)
    assert math.cos(best_heading(bot)) < 0


def test_an_enderman_in_a_crowd_of_monsters_is_left():
    crowd = [creature("enderman", 15), creature("zombie", 18), *[creature("creeper", 20)] * 2]
    assert choice(time=NIGHT, monsters=crowd[:3]) == ("ender_pearls", "hunt")
    assert choice(time=NIGHT, monsters=crowd) == ("ender_pearls", "explore")
    assert math.cos(best_heading(bot_with(monsters=crowd))) < 0.1


def test_the_search_returns_to_land_where_it_has_hunted():
    bot = bot_with()
    bot.memory.haunt = (-120, 64, 0)
    assert math.cos(best_heading(bot)) < 0


def test_a_hunt_is_broken_off_at_the_sight_of_two_skeletons():
    enderman = creature("enderman", 30)
    bot = equipped(monsters=[enderman])
    hunt = gathering.hunt(bot, frozenset({"enderman"}), frozenset({"ender_pearl"}), 12)
    next(hunt)
    assert isinstance(bot.send.call_args.args[0].primitive, Walk)
    show(bot, monsters=[creature("skeleton", 20), creature("skeleton", 22), enderman])
    assert next(hunt, "over") == "over"
    assert not bot.is_busy


def shot(lost, distance=14):
    """A hunter in armour, just after a skeleton's arrow."""
    bot = equipped(BUCKETS, time=NIGHT, monsters=[creature("skeleton", distance)])
    carried = {stack.name: stack for stack in bot.carried.stacks}
    return show(bot, carried, worn=bot.carried.worn, time=NIGHT, health=20 - lost)


def test_a_fight_is_judged_by_the_wounds_that_arrows_have_really_made():
    far, close = creature("skeleton", 14), creature("skeleton", 3)
    assert shot(1).cost_of_beating(far, far) < 5
    assert shot(7).cost_of_beating(far, far) == 14
    assert shot(7).cost_of_beating(close) < 3
    assert shot(7, distance=3).worst_shot == 0


def test_two_such_arrows_from_death_it_heals_behind_walls():
    bot = shot(7)
    assert best(bot) == "build_shelter"
    bot.worst_shot = 2
    assert best(bot) != "build_shelter"


def test_it_does_not_stop_to_block_an_arrow_that_has_struck():
    archer = creature("skeleton", 14, firing=True)
    bot = equipped(monsters=[archer])
    assert fighting.shot_at(bot) == archer
    assert not fighting.shot_at(show(bot, worn=bot.carried.worn, health=15, monsters=[archer]))


def test_it_draws_no_bow_in_a_crowd():
    crowd = [creature("creeper", 7), creature("zombie", 10)]
    armed = {"carried": {"bow": 1, "arrow": 16}, "time": NIGHT}
    assert choice(monsters=crowd[:1], **armed)[1] == "shoot"
    assert choice(monsters=crowd, **armed)[1] != "shoot"
