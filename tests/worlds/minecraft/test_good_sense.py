"""What a viewer would expect of a player: the right tools, caves, and no pointless trips."""

import pytest

from jevplayer_fsm.worlds.minecraft.body.messages import Stack
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import stretch
from jevplayer_fsm.worlds.minecraft.skills import travel
from jevplayer_fsm.worlds.minecraft.skills.gathering import collect
from jevplayer_fsm.worlds.minecraft.skills.prospecting import cave_in_sight
from tests.worlds.minecraft.fakes import bot_with, creature, ground, mine_with, show
from tests.worlds.minecraft.planning import agenda_of, choice, offered, ranked

KIT = {"stone_sword": 1, "crafting_table": 1, "oak_log": 9, "cobblestone": 20}
GEAR = KIT | {"iron_pickaxe": 1, "furnace": 1, "bread": 3, "torch": 4, "red_bed": 1}
IRON = game.seam("iron_ore", deep_world=True)


def planned(bot, *order):
    return [max(step.items) for step in agenda_of(bot, *order).steps()]


def pickaxes(bot, *order):
    return [item for item in planned(bot, *order) if item.endswith("_pickaxe")]


def test_a_worn_pickaxe_is_replaced_by_the_best_that_the_pack_allows():
    worn = KIT | {"iron_pickaxe": Stack("iron_pickaxe", 1, uses=3)}
    assert pickaxes(bot_with(worn), "coal") == ["stone_pickaxe"]
    assert pickaxes(bot_with(worn | {"iron_ingot": 3}), "coal") == ["iron_pickaxe"]
    assert pickaxes(bot_with(worn | {"diamond_pickaxe": 1}), "coal") == []


@pytest.mark.parametrize(("item", "tool"), [("oak_log", "stone_axe"), ("sand", "stone_shovel")])
def test_an_axe_or_a_shovel_is_made_for_a_big_job_and_not_for_a_small_one(item, tool):
    carrying = {"crafting_table": 1, "stick": 4, "cobblestone": 3}
    assert planned(bot_with(carrying), item, 20) == [tool, item]
    assert planned(bot_with(carrying), item, 2) == [item]


def test_wood_for_torches_and_tools_is_fetched_before_it_runs_out():
    gear = {name: count for name, count in GEAR.items() if name != "oak_log"}
    assert choice(mine_with(gear | {"stick": 9})).name == "branch_mine"
    assert choice(mine_with(gear | {"stick": 4, "stone_axe": 1})).name == "climb_out"
    assert "iron" in choice(mine_with(gear | {"stick": 4}, time=15_000)).gain


def test_a_trip_to_the_surface_for_food_is_used_for_wood_too():
    gear = {name: count for name, count in GEAR.items() if name != "bread"}
    tree = [("oak_log", 9, 64, 0)]
    assert choice(bot_with(gear, seen=tree)).name == "explore"
    assert choice(bot_with(gear | {"oak_log": 2}, seen=tree)).name == "gather_wood"


def test_coal_in_sight_is_taken_by_a_bot_with_nothing_to_light_its_way():
    carrying, coal = KIT | {"stone_pickaxe": 1}, [("coal_ore", 3, 16, 0)]
    assert choice(mine_with(carrying, seen=coal), "raw_iron").name == "mine_ore_coal"
    assert choice(mine_with(carrying | {"torch": 4}, seen=coal), "raw_iron").name == "branch_mine"


def test_old_armour_goes_once_better_is_worn_unless_it_was_asked_for():
    def names(worn, *order):
        return offered(bot_with(GEAR | {"iron_boots": 1}, worn=worn), *order)

    assert "make_room" in names(("diamond_boots",))
    assert "make_room" not in names(("leather_boots",))
    assert "make_room" not in names(("diamond_boots",), "iron_boots", 2)


def test_a_fruitless_search_for_food_is_not_repeated_until_hunger_forces_it(monkeypatch):
    def explore(bot, found):
        bot.tick += 200
        yield None

    monkeypatch.setattr(travel, "explore", explore)
    carrying = {name: count for name, count in GEAR.items() if name != "bread"}
    bot = bot_with(carrying, food=11)
    search = choice(bot)
    assert search.gain.startswith("looks for food")
    list(search.skill())
    assert bot.tick < 45 * 20

    assert "food" not in choice(bot).gain
    assert choice(show(bot, carrying, food=11, animals=[creature("cow", 30)])).name == "hunt"
    assert choice(show(bot, carrying, food=6)).gain.startswith("looks for food")


@pytest.mark.parametrize("time", [0, 15_000])
def test_while_crafting_is_rested_the_next_best_thing_keeps_it_close(time):
    bot = bot_with(KIT | {"stone_pickaxe": 1}, time=time)
    craft, instead = ranked(bot, "chest")[:2]
    assert craft.name == "craft_essentials"
    next(instead.skill())
    assert bot.send.call_args.args[0].primitive.to.distance <= 8


def test_the_cave_to_follow_is_the_furthest_one_at_the_seam_that_is_new():
    near, far, low, remote = (8, 16, 0), (20, 16, 0), (0, -2, 9), (60, 16, 0)
    bot = mine_with(seen=[("cave_floor", *cell) for cell in (near, far, low, remote)])
    assert cave_in_sight(bot, IRON) == far
    bot.memory.tunnelled.add(stretch(far))
    assert cave_in_sight(bot, IRON) == near
    bot.memory.tunnelled.add(stretch(near))
    assert cave_in_sight(bot, IRON) is None


@pytest.mark.parametrize("senses", [{"health": 9}, {"monsters": [creature("zombie", 15)]}])
def test_caves_are_left_alone_when_hurt_or_when_a_monster_shows(senses):
    assert cave_in_sight(mine_with(seen=[("cave_floor", 9, 16, 0)], **senses), IRON) is None


@pytest.mark.parametrize(("item", "is_fetched"), [("cobblestone", False), ("diamond", True)])
def test_only_what_is_worth_it_is_dug_out_of_a_low_hole(item, is_fetched):
    bot = bot_with(drops=(creature(item, 3),), terrain=ground({(3, 65, 0): "#"}))
    for _ in zip(range(12), collect(bot), strict=False):
        pass
    assert bot.send.called is is_fetched
