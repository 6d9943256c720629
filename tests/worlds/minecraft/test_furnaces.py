import pytest

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.memory.sightings import Batch
from jevplayer_fsm.worlds.minecraft.skills.making import clear_spot
from jevplayer_fsm.worlds.minecraft.skills.prospecting import cave_in_sight
from jevplayer_fsm.worlds.minecraft.skills.smelting import charges
from jevplayer_fsm.worlds.minecraft.terrain import beside
from tests.worlds.minecraft.fakes import FEET, bot_with, ground, mine_with, show
from tests.worlds.minecraft.planning import agenda_of, choice, offered

KIT = {"stone_pickaxe": 1, "stone_sword": 1, "crafting_table": 1, "stick": 8, "torch": 8}
FURNACE = (1, 64, 0)


def burning(bot, amount, product="iron_ingot"):
    x, y, z = bot.feet
    bot.memory.stations[x + 1, y, z] = "furnace"
    bot.memory.batches[x + 1, y, z] = Batch(product, amount, bot.tick + 200 * amount)
    return bot


@pytest.mark.parametrize(
    ("carrying", "expected"),
    [
        ({"furnace": 1, "coal": 9}, [(7, "coal", 1)]),
        ({"furnace": 3, "coal": 9}, [(3, "coal", 1), (2, "coal", 1), (2, "coal", 1)]),
        ({"furnace": 3, "coal": 1}, [(7, "coal", 1)]),
        ({"furnace": 2, "coal": 1, "oak_planks": 9}, [(4, "coal", 1), (3, "oak_planks", 2)]),
        ({"furnace": 2, "coal": 1, "oak_planks": 2}, [(7, "coal", 1)]),
        ({"furnace": 2}, []),
        ({"coal": 9}, []),
    ],
)
def test_the_work_is_shared_among_as_many_furnaces_as_there_is_fuel_to_spare_for(
    carrying, expected
):
    assert charges(bot_with(carrying | {"raw_iron": 7}), "raw_iron", 7) == expected


@pytest.mark.parametrize(("stone", "furnaces"), [(8, 1), (17, 2), (64, 3)])
def test_more_furnaces_are_made_from_stone_in_the_pack_but_none_is_mined_for(stone, furnaces):
    bot = bot_with(KIT | {"raw_iron": 3, "coal": 3, "cobblestone": stone})
    steps = agenda_of(bot, "iron_ingot", 3).steps()
    assert [(min(step.items), step.amount) for step in steps] == [
        ("furnace", furnaces),
        ("iron_ingot", 3),
    ]


def test_what_is_in_a_furnace_is_waited_for_and_not_mined_again():
    bot = burning(bot_with(KIT), 3)
    assert choice(bot, "iron_pickaxe").name == "smelt"
    assert not {"craft_essentials", "pick_up"} & offered(bot, "iron_pickaxe")


def test_ore_nearby_is_mined_until_the_furnace_is_done():
    bot = burning(bot_with(KIT, seen=[("coal_ore", 4, 64, 0)]), 3)
    assert choice(bot, "iron_pickaxe").name == "mine_ore_coal"
    bot.tick += 600
    assert choice(bot, "iron_pickaxe").gain.startswith("3 iron ingot from the furnace")


def test_a_burning_furnace_is_not_left_for_a_long_trip():
    bot = bot_with(KIT | {"iron_pickaxe": 1})
    assert choice(bot, "diamond").name == "branch_mine"
    assert choice(burning(bot, 8), "diamond").name == "smelt"


def test_no_fourth_furnace_is_made_while_three_burn():
    bot = bot_with(KIT | {"raw_iron": 40, "coal": 9, "cobblestone": 64})
    for x in (1, 2, 3):
        bot.memory.batches[x, 64, 0] = Batch("iron_ingot", 8, ready_at=1600)
    assert choice(bot, "iron_ingot", 64).gain.startswith("waits for 24 iron ingot from the")


def test_nothing_is_put_down_on_top_of_a_furnace():
    bot = bot_with(terrain=ground(dict.fromkeys(beside(FEET), "#")))
    bot.memory.stations[FURNACE] = "furnace"

    def spot():
        yield ("at", (yield from clear_spot(bot)))

    assert list(spot())[-1] == ("at", (0, 65, 1))


def test_a_furnace_that_is_gone_is_not_counted_on():
    bot = burning(bot_with(KIT), 3)
    assert bot.stock()["iron_ingot"] == 3
    assert show(bot, KIT, gone=[("furnace", *FURNACE)]).stock()["iron_ingot"] == 0


def test_a_furnace_down_the_mine_is_not_counted_on_without_a_pickaxe():
    bot = burning(mine_with(KIT), 3)
    assert show(bot, KIT).stock()["iron_ingot"] == 3
    assert show(bot).stock()["iron_ingot"] == 0


def test_the_coal_for_a_large_order_is_taken_when_it_shows():
    coal = choice(mine_with(KIT | {"furnace": 1}, seen=[("coal_ore", 3, 16, 0)]), "iron_ingot", 32)
    assert (coal.name, coal.need) == ("mine_ore_coal", Need.MILESTONE)


def test_a_large_order_is_smelted_as_it_is_mined_unless_it_is_wanted_raw():
    carrying = KIT | {"raw_iron": 8, "coal": 5, "furnace": 1}
    smelt = choice(mine_with(carrying), "iron_ingot", 32)
    assert (smelt.name, smelt.need) == ("smelt", Need.MILESTONE)
    assert "smelt" not in offered(mine_with(carrying), "raw_iron", 32)
    bot = burning(mine_with(KIT | {"coal": 4}), 8)
    assert "looks for 24 raw iron" in choice(bot, "iron_ingot", 32).gain


def test_spare_ore_goes_in_with_what_is_needed_but_does_not_delay_the_iron_pickaxe():
    carrying = KIT | {"raw_iron": 7, "coal": 1, "furnace": 1}
    assert choice(bot_with(carrying), "iron_pickaxe").cost == "about 33 s"
    assert choice(bot_with(carrying | {"iron_pickaxe": 1}), "iron_sword").cost == "about 73 s"


def test_a_cave_is_not_followed_far_from_a_burning_furnace():
    bot = mine_with(KIT, seen=[("cave_floor", 10, 16, 0), ("cave_floor", 28, 16, 0)])
    seam = game.seam("iron_ore", deep_world=True)
    assert cave_in_sight(bot, seam) == (28, 16, 0)
    assert cave_in_sight(burning(bot, 8), seam) == (10, 16, 0)


def test_a_hungry_bot_waits_for_the_meat_that_it_is_cooking():
    bot = bot_with(KIT, food=10)
    assert choice(bot, "diamond").name == "explore"
    assert choice(burning(bot, 2, "cooked_beef"), "diamond").name == "smelt"


@pytest.mark.parametrize(("time", "expected"), [(1000, "smelt"), (15_000, "branch_mine")])
def test_by_night_it_does_not_cross_the_surface_to_a_furnace(time, expected):
    bot = bot_with(KIT | {"stone_axe": 1, "stone_shovel": 1}, time=time)
    bot.memory.stations[40, 52, 0] = "furnace"
    bot.memory.batches[40, 52, 0] = Batch("iron_ingot", 3, bot.tick)
    assert choice(bot, "iron_pickaxe").name == expected
