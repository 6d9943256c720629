"""The way to the Nether and back: the site, the trail, and what the menu holds at each stage."""

import math
import random

import pytest

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.body.messages import Stack
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from jevplayer_fsm.worlds.minecraft.memory.trail import Trail
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from jevplayer_fsm.worlds.minecraft.terrain import SIDES, beside
from tests.worlds.minecraft.fakes import FEET, bot_with

WORN = ("iron_helmet", "iron_chestplate", "iron_leggings", "shield")
KIT = {
    **dict.fromkeys(("iron_sword", "stone_axe", "stone_shovel", "red_bed"), 1),
    **dict.fromkeys(("crafting_table", "furnace", "chest", "flint_and_steel"), 1),
    "iron_pickaxe": Stack("iron_pickaxe", 1, 250),
    "stone_pickaxe": Stack("stone_pickaxe", 1, 130),
    **{"cooked_beef": 16, "cobblestone": 64, "torch": 16, "oak_log": 12},
}
BUCKETS = {"bucket": 1, "water_bucket": 1}
POOL = tuple(("lava", x, 63, z) for x in range(6, 9) for z in range(3))
NETHER = {"dimension": "the_nether", "cover": 40}


def equipped(more=(), boots=("iron_boots", "golden_boots"), **senses):
    carried = {name: count for name, count in (KIT | dict(more)).items() if count}
    return bot_with(carried | {boots[1]: 1}, worn=(*WORN, boots[0]), **senses)


def menu_of(bot, until="blaze_rods"):
    return {option.name: option for option in Menu(Agenda(bot, until).offers).options(None)}


def best(bot, until="blaze_rods"):
    return max(menu_of(bot, until).values(), key=lambda option: option.rating).name


def with_frame(bot):
    bot.memory.site = site = Site((0, 64, 20), (0, 1))
    bot.memory.note_placed(("obsidian", *cell) for cell in site.frame())
    return site


@pytest.mark.parametrize("facing", SIDES)
def test_the_frame_closes_the_opening_and_each_block_has_its_water_beside_it(facing):
    site = Site(FEET, facing)
    frame, opening = site.frame(), site.opening()
    along = facing.index(0) * 2
    for x, y, z in opening:
        sides = [at for at in beside((x, y, z)) if at[along] != (x, y, z)[along]]
        assert {*sides, (x, y - 1, z), (x, y + 1, z)} <= {*frame, *opening}
    assert (len(frame), len(opening)) == (10, 6)
    assert all(math.dist(cell, water) == 1 for cell, water in frame.items())
    assert set(site.hollow()).isdisjoint(site.mould())


def test_a_trail_forgets_its_loops_and_never_has_a_long_gap():
    trail, luck, x, z = Trail(), random.Random(1), 0, 0
    for _ in range(300):
        dx, dz = luck.choice(SIDES)
        for _ in range(luck.randrange(20)):
            x, z = x + dx, z + dz
            trail.extend((x, 64, z))
    assert len(trail.marks) > 5
    assert max(map(math.dist, trail.marks, trail.marks[1:])) <= 9
    trail.extend(trail.marks[2])
    assert len(trail.marks) == 3


@pytest.mark.parametrize(
    ("carried", "seen", "action"),
    [
        ({"bucket": 2}, (("water", 5, 63, 0),), "fetch_water"),
        (BUCKETS | {"flint_and_steel": 0, "gravel": 1, "iron_ingot": 1}, (), "sift_gravel"),
        (BUCKETS, (), "seek_lava"),
        (BUCKETS, POOL, "cast_portal"),
        (BUCKETS | {"obsidian": 10}, POOL, "build_portal"),
    ],
)
def test_the_next_step_to_a_portal_follows_from_the_pack_and_the_land(carried, seen, action):
    assert best(equipped(carried, seen=seen)) == action


@pytest.mark.parametrize(
    ("buckets", "senses", "action"),
    [
        ({"bucket": 2}, {"cover": 12}, "climb_out"),
        ({"bucket": 2}, {"cover": 12, "time": 15000}, "seek_lava"),
        (BUCKETS, {"cover": 45}, "seek_lava"),
    ],
    ids=["by day", "by night", "far down"],
)
def test_it_goes_up_for_food_only_by_day_and_from_near_the_surface(buckets, senses, action):
    bot = equipped(buckets | {"cooked_beef": 4, "red_bed": 0}, light=15, **senses)
    bot.memory.shelter = FEET
    assert best(bot) == action


def test_it_does_not_wait_out_a_night_for_the_wood_of_a_spare_pickaxe():
    pack = BUCKETS | {"oak_log": 0, "red_bed": 0, "stone_pickaxe": 0}
    bot = equipped(pack | {"iron_pickaxe": Stack("iron_pickaxe", 1, 200)}, cover=12, time=15000)
    bot.memory.shelter, bot.memory.torches = FEET, [FEET]
    assert best(bot) == "seek_lava"


def test_water_close_by_is_taken_while_the_armour_is_still_to_be_made():
    bot = bot_with(KIT | {"bucket": 1}, worn=("shield",), seen=(("water", 5, 63, 0),))
    agenda = Agenda(bot, "blaze_rods")
    assert best(bot) == "fetch_water"
    agenda.update()
    assert agenda.current.name == "iron_armour"


def test_water_that_was_left_in_the_mould_goes_before_a_nearer_pond():
    bot = equipped({"bucket": 2}, seen=(("water", 2, 63, 0),))
    bot.memory.site = site = Site((0, 64, 20), (0, 1))
    bot.memory.note([("water", *site.sill)], ())
    assert "mould" in menu_of(bot)["fetch_water"].gain


def test_a_full_pack_does_not_break_into_a_cast():
    bot = equipped(BUCKETS | {"andesite": 3}, seen=POOL, free=1)
    menu = Menu(Agenda(bot, "portal").offers)
    assert "make_room" in [option.name for option in menu.options(None)]
    assert "make_room" not in [option.name for option in menu.options("cast_portal")]


def test_with_a_diamond_pickaxe_casting_and_mining_are_both_progress():
    bot = equipped(BUCKETS | {"diamond_pickaxe": 1}, seen=(*POOL, ("obsidian", 3, 63, 3)))
    menu = menu_of(bot)
    ways = ("cast_portal", "quench_lava", "mine_obsidian")
    assert {menu[name].need for name in ways} == {Need.MILESTONE}


def test_a_frame_is_no_portal_until_it_is_lit():
    bot = equipped(BUCKETS)
    site = with_frame(bot)
    agenda = Agenda(bot, "portal")
    agenda.update()
    assert "portal" not in agenda.met
    assert best(bot) == "light_portal"
    bot.memory.portal = site.sill
    agenda.update()
    assert "portal" in agenda.met


def test_a_portal_that_was_found_is_used_but_is_not_the_milestone():
    bot = equipped(BUCKETS, seen=(("nether_portal", 9, 64, 0), *POOL))
    assert best(bot) == "cross_portal"
    assert best(bot, until="portal") == "cast_portal"


def test_it_does_not_go_through_without_blocks():
    bot = equipped(BUCKETS | {"cobblestone": 3}, seen=(("nether_portal", 9, 64, 0),))
    assert best(bot) == "mine_stone"


def in_nether(more=(), **senses):
    bot = equipped(more, ("golden_boots", "iron_boots"), **NETHER | senses)
    bot.memory.portal = (30, 64, 0)
    return bot


def test_a_fortress_in_sight_is_made_for():
    assert best(in_nether()) == "explore"
    assert best(in_nether(seen=(("nether_bricks", 60, 64, 0),))) == "reach_fortress"


@pytest.mark.parametrize(
    ("carried", "senses"),
    [({"blaze_rod": 6}, {}), ({"cooked_beef": 0}, {"food": 10})],
    ids=["with its rods", "out of food"],
)
def test_it_goes_home(carried, senses):
    assert best(in_nether(carried, **senses), until="eyes_of_ender") == "cross_portal"


def test_it_never_sleeps_in_the_nether():
    assert "sleep" in menu_of(equipped(time=15000))
    assert "sleep" not in menu_of(in_nether(time=15000))


def test_after_a_death_the_spares_come_before_a_new_mine():
    bot = bot_with({"stone_pickaxe": 1, "stone_sword": 1, "stone_axe": 1, "crafting_table": 1})
    with_frame(bot)
    bot.memory.spares = ("iron_ingot",)
    assert best(bot) == "fetch_spares"
