"""Judgement in the Nether: where to search, what to fight, and what to do after a death."""

import pytest
from msgspec.structs import replace

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.body.messages import Stack
from jevplayer_fsm.worlds.minecraft.body.requests import Dash, Guard, Near
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.memory.sightings import Grave
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu, Purpose
from jevplayer_fsm.worlds.minecraft.offers.steps import hunting
from jevplayer_fsm.worlds.minecraft.skills import fighting, footing, patrolling, roaming
from jevplayer_fsm.worlds.minecraft.world import _cause_of_death
from tests.worlds.minecraft.fakes import FEET, bot_with, creature, ground, show

WORN = ("iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots", "shield")
KIT = {
    **dict.fromkeys(("iron_sword", "crafting_table", "flint_and_steel"), 1),
    "iron_pickaxe": Stack("iron_pickaxe", 1, 250),
    **{"cooked_beef": 4, "cobblestone": 64, "stick": 8},
}


def abroad(more=(), **senses):
    return bot_with(
        KIT | dict(more), **{"worn": WORN, "dimension": game.NETHER, "cover": 40} | senses
    )


def best(bot):
    agenda = Agenda(bot, "blaze_rods")
    agenda.recall(goal.name for goal in agenda.milestones)
    if bot.senses.dimension == game.NETHER:
        agenda.put_first(next(goal for goal in agenda.milestones if goal.name == "blaze_rods"))
    return max(Menu(agenda.offers).options(None), key=lambda option: option.rating).name


def first_primitive(bot, skill):
    next(skill)
    return bot.send.call_args.args[0].primitive


@pytest.mark.parametrize(("distance", "action"), [(30, "hunt"), (100, "explore")])
def test_a_blaze_that_was_seen_lately_is_tracked_unless_it_is_far(distance, action):
    bot = abroad()
    bot.memory.note_animals([creature("blaze", distance)], bot.tick)
    assert best(bot) == action


def test_a_burning_bot_finishes_the_blaze_that_set_it_alight():
    assert best(abroad(monsters=[creature("blaze", 6)], health=15, burning=True)) == "fight"


def test_a_rod_waits_until_the_bot_has_healed_in_its_shelter():
    walls = dict.fromkeys(abroad().terrain.gaps(FEET), "#")
    scene = {"terrain": ground(walls), "drops": [creature("blaze_rod", 4)]}
    assert best(abroad(health=10, **scene)) == "hold"
    assert best(abroad(health=14, **scene)) == "take_loot"


@pytest.mark.parametrize(
    ("haunt", "length", "action"),
    [((-40, 64, 0), 320, "patrol"), (None, 320, "explore"), ((-40, 64, 0), 80, "explore")],
    ids=["blazes met", "none met", "too short for any to spawn afresh"],
)
def test_the_trail_is_patrolled_once_it_has_shown_blazes(haunt, length, action):
    bot = abroad()
    bot.memory.haunt = haunt
    bot.memory.trail.marks = [(x, 64, 0) for x in range(-length, 1, 8)]
    assert best(bot) == action


def test_a_patrol_turns_short_of_a_far_portal_and_ends_where_it_began():
    bot = abroad()
    bot.memory.trail.marks = [(x, 64, 0) for x in range(-320, 1, 8)]
    marks = patrolling.next_round(bot)
    assert (marks[0], min(marks), marks[-1]) == (FEET, (-176, 64, 0), FEET)


def test_it_does_not_turn_back_for_more_of_a_fortress_that_showed_no_blazes():
    bot = abroad(seen=(("nether_bricks", -20, 64, 0), ("nether_bricks", -40, 64, 0)))
    assert roaming.fortress_in_sight(bot) == (-20, 64, 0)
    bot.memory.visits[-2, 0] = 1
    assert roaming.fortress_in_sight(bot) is None


def test_a_worn_pickaxe_is_replaced_from_the_pack():
    assert best(abroad({"iron_pickaxe": Stack("iron_pickaxe", 1, 30)})) == "craft_essentials"


def test_the_search_tunnels_on_rather_than_turning_back_in_a_small_cave():
    bot = abroad(seen=(("cave_floor", -14, 64, 0),))
    assert first_primitive(bot, roaming.roam(bot, bool)).to.cell[0] > 0


def test_a_part_of_a_fortress_that_was_searched_is_not_made_for_again():
    bot = abroad(seen=(("nether_bricks", 20, 64, 0), ("nether_bricks", 40, 64, 0)))
    bot.memory.visits[1, 0] = 1
    assert roaming.fortress_in_sight(bot) == (40, 64, 0)


@pytest.mark.parametrize(("failures", "answer"), [(0, Guard), (2, Dash)])
def test_a_fireball_is_dodged_once_the_shield_has_failed(failures, answer):
    bot = abroad(monsters=[creature("blaze", 12, firing=True)])
    bot.shield_failures = failures
    assert isinstance(first_primitive(bot, fighting.evade(bot)), answer)
    assert bot.armour_pieces == 4


def test_a_fireball_that_comes_through_the_raised_shield_counts_against_it():
    scene = {
        "worn": WORN,
        "dimension": game.NETHER,
        "monsters": [creature("blaze", 12, firing=True)],
    }
    bot = abroad(**scene)
    skill = fighting.evade(bot)
    for tick in range(12):
        show(bot, KIT, burning=tick >= 10, **scene)
        next(skill)
    assert bot.shield_failures == 1


def test_no_sidestep_leads_off_a_bridge():
    span = range(-4, 5)
    gulf = {(x, y, z): "." for x in span for y in range(60, 64) for z in span if z}
    assert footing.sidestep(abroad(terrain=ground(gulf)), creature("blaze", 12)) is None


@pytest.mark.parametrize("dimension", [game.OVERWORLD, game.NETHER])
def test_gear_that_was_dropped_in_the_nether_is_fetched(dimension):
    bot = bot_with({"stone_pickaxe": 1}, dimension=dimension)
    for each in (game.OVERWORLD, game.NETHER):
        bot.memories[each].portal = (5, 64, 0)
    bot.memories[game.NETHER].grave = Grave((40, 64, 0), is_buried=True, gone_at=6000)
    options = Menu(Agenda(bot, "blaze_rods").offers).options(None)
    assert max(options, key=lambda option: option.rating).name == "recover_items"


def test_prey_that_is_remembered_is_tracked_and_not_searched_for_again():
    bot = abroad()
    bot.memory.note_animals([creature("blaze", 30)], bot.tick)
    purpose = Purpose(Need.MILESTONE, 50, "a rod")
    offers = hunting(bot, frozenset({"blaze"}), frozenset({"blaze_rod"}), 1, purpose)
    assert [offer.name for offer in offers] == ["hunt"]  # a search would end at once, for ever


def test_a_restart_does_not_send_it_home_for_a_worn_out_iron_pickaxe():
    bot = bot_with({"iron_sword": 1, "stone_pickaxe": 2}, worn=WORN, dimension=game.NETHER)
    agenda = Agenda(bot, "blaze_rods")
    names = [goal.name for goal in agenda.milestones]
    agenda.recall(names[: names.index("blaze_rods")])
    assert agenda.current.name == "blaze_rods"


def test_with_no_portal_known_it_looks_for_one():
    options = Menu(Agenda(bot_with(dimension=game.NETHER), None).offers).options(None)
    assert "portal" in max(options, key=lambda option: option.rating).gain


def test_it_does_not_stand_healing_in_the_sight_of_a_blaze():
    bot = abroad(health=16, monsters=[creature("blaze", 14)])
    bot.memory.rest(140, bot.tick)  # it could not be reached
    assert best(bot) == "take_cover"


@pytest.mark.parametrize(
    ("portal", "barren_until", "action"),
    [(5, 0, "cross_portal"), (200, 0, "explore"), (5, 9999, "explore")],
    ids=["at the portal", "far from it", "no animals at home"],
)
def test_it_does_not_set_out_with_two_meals(portal, barren_until, action):
    bot = abroad({"cooked_beef": 2})
    bot.memory.portal = (portal, 64, 0)
    bot.memories[game.OVERWORLD].barren_until = barren_until
    assert best(bot) == action


def test_the_last_meal_is_kept_for_the_way_home():
    bot = abroad({"cooked_beef": 1})
    bot.memory.portal = (200, 64, 0)
    assert best(bot) == "cross_portal"


@pytest.mark.parametrize(("distance", "action"), [(6, "fight"), (14, "explore")])
def test_a_ghast_is_walked_past_unless_it_is_nearly_within_reach(distance, action):
    assert best(abroad(monsters=[creature("ghast", distance)])) == action


@pytest.mark.parametrize(("stone", "is_used"), [(64, True), (20, False)])
def test_the_last_stone_is_kept_for_pickaxes(stone, is_used):
    bot = abroad({"cobblestone": stone})
    walk = first_primitive(bot, bot.walk(Near(FEET), 1))
    assert ("cobblestone" in walk.scaffold) == is_used


@pytest.mark.parametrize(("health", "on_rock"), [(16, "hold"), (9, "build_shelter")])
def test_it_does_not_stop_on_a_bridge_in_the_sight_of_a_ghast(health, on_rock):
    scene = {"health": health, "monsters": [creature("ghast", 30)]}
    span = range(-4, 5)
    gulf = {(x, y, z): "." for x in span for y in range(60, 63) for z in span}
    assert best(abroad(**scene)) == on_rock
    assert best(abroad(terrain=ground(gulf), **scene)) == "explore"


def test_a_blaze_that_has_sunk_in_the_sea_of_lava_is_left():
    blaze = creature("blaze", 8, visible=False)
    at_sea = {"position": (0.5, 33, 0.5), "feet": (0, 33, 0)}
    for level, action in ((33, "hunt"), (25, "explore")):
        assert best(abroad(monsters=[replace(blaze, position=(8, level, 0))], **at_sea)) == action


@pytest.mark.parametrize(("speed", "cause"), [(0, "fireball"), (1.5, "fall")])
def test_a_death_in_the_sight_of_a_ghast_is_told_from_a_fall(speed, cause):
    bot = abroad()
    for tick in range(6):
        show(bot, position=(0.5, 64 - speed * tick, 0.5), monsters=[creature("ghast", 20)])
    assert _cause_of_death(bot) == cause
