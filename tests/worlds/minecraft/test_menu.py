import json

import pytest

from jevplayer_fsm.protocols.world import Need
from jevplayer_fsm.worlds.minecraft import view
from jevplayer_fsm.worlds.minecraft.body.messages import Entity, Stack
from jevplayer_fsm.worlds.minecraft.body.requests import Away
from jevplayer_fsm.worlds.minecraft.goals.agenda import Agenda
from jevplayer_fsm.worlds.minecraft.memory.sightings import Grave
from jevplayer_fsm.worlds.minecraft.offers.danger import with_peril
from jevplayer_fsm.worlds.minecraft.offers.menu import Menu
from jevplayer_fsm.worlds.minecraft.reflexes import Reflexes
from jevplayer_fsm.worlds.minecraft.skills.pack import junk
from jevplayer_fsm.worlds.minecraft.terrain import Terrain
from tests.worlds.minecraft.fakes import FEET, bot_with, creature, ground, show

KIT = {"stone_pickaxe": 2, "stone_sword": 1, "crafting_table": 1, "oak_log": 9, "cobblestone": 20}
IRON = [("iron_ore", 3, 64, 0)]
NIGHT = 15_000


def menu_of(bot, until=None):
    agenda = Agenda(bot, until)
    agenda.update()
    return Menu(agenda.offers)


def offered(bot, until=None):
    return {option.name: option for option in menu_of(bot, until).options(None)}


def choice(bot, until=None):
    return max(offered(bot, until).values(), key=lambda option: option.rating).name


def test_with_nothing_in_hand_or_in_sight_little_is_offered():
    assert set(offered(bot_with())) == {"explore", "hold", "build_shelter"}


def test_wood_is_offered_once_a_log_has_been_seen():
    assert choice(bot_with()) == "explore"
    assert choice(bot_with(seen=[("cherry_log", 9, 64, 0)])) == "gather_wood"


def test_iron_is_offered_only_with_a_pickaxe_that_can_take_it():
    assert "mine_ore_iron" not in offered(bot_with({"wooden_pickaxe": 1}, seen=IRON), "raw_iron")
    assert choice(bot_with(KIT, seen=IRON), "raw_iron") == "mine_ore_iron"


def test_ore_that_was_not_seen_or_has_just_failed_is_tunnelled_for():
    assert choice(bot_with(KIT), "raw_iron") == "branch_mine"
    bot = bot_with(KIT, seen=IRON)
    bot.memory.rest((3, 64, 0), bot.tick)
    assert choice(bot, "raw_iron") == "branch_mine"


def test_nobody_eats_or_builds_with_a_monster_in_reach():
    options = offered(bot_with(KIT | {"bread": 3}, food=5, monsters=[creature("zombie", 2)]))
    assert not {"eat", "build_shelter"} & set(options)
    assert options["fight"].need is Need.DANGER


@pytest.mark.parametrize(
    ("senses", "expected"),
    [
        ({"monsters": [creature("zombie", 5)]}, "fight"),
        ({"monsters": [creature("zombie", 7)], "health": 5}, "build_shelter"),
        ({"monsters": [creature("enderman", 5)]}, "branch_mine"),
        ({"food": 10}, "eat"),
        ({"free": 1}, "make_room"),
    ],
)
def test_the_heuristic_sees_to_the_most_pressing_thing(senses, expected):
    assert choice(bot_with(KIT | {"bread": 3, "clay_ball": 9}, **senses), "raw_iron") == expected


def test_by_night_a_bot_with_a_pickaxe_mines_and_one_with_a_bed_sleeps():
    assert choice(bot_with(KIT, time=NIGHT), "beef") == "branch_mine"
    assert choice(bot_with(KIT | {"white_bed": 1}, time=NIGHT), "beef") == "sleep"


def test_by_night_a_bot_with_no_pickaxe_stays_in_its_shelter():
    walls = dict.fromkeys(Terrain(ground()).gaps(FEET), "#")
    sheltered = {"terrain": ground(walls), "seen": [("oak_log", 9, 64, 0)]}
    assert choice(bot_with(time=NIGHT, **sheltered)) == "hold"
    assert choice(bot_with(**sheltered)) == "gather_wood"


def test_the_last_uses_of_a_pickaxe_are_kept_for_the_climb_even_by_night():
    worn = {"stone_pickaxe": Stack("stone_pickaxe", 1, 90), "cobblestone": 9}
    assert choice(bot_with(worn, time=NIGHT, cover=10)) == "branch_mine"
    assert choice(bot_with(worn, time=NIGHT, cover=40)) == "climb_out"


def test_a_bot_that_is_shot_from_a_ledge_gets_away():
    archer = Entity(1, "skeleton", (12.5, 72, 0.5), 14.4, visible=True)
    bot = bot_with(KIT, monsters=[archer])
    assert choice(bot, "raw_iron") == "branch_mine"
    assert choice(show(bot, KIT, monsters=[archer], health=18), "raw_iron") == "flee"


@pytest.mark.parametrize("name", ["enderman", "polar_bear", "wolf", "bee", "goat", "iron_golem"])
def test_a_neutral_creature_is_a_threat_only_once_it_is_angry(name):
    bot = bot_with(monsters=[creature(name, 2)])
    assert not show(bot, monsters=[creature(name, 2)], health=13).threats
    assert show(bot, monsters=[creature(name, 2, angry=True)]).threats


@pytest.mark.parametrize("name", ["strider", "end_crystal", "skeleton_horse"])
def test_what_the_data_wrongly_files_as_a_monster_is_no_threat(name):
    assert not bot_with(monsters=[creature(name, 2, angry=True)]).threats


@pytest.mark.parametrize("name", ["warden", "creaking", "ravager", "piglin_brute", "from_a_mod"])
def test_what_is_too_strong_or_unknown_is_fled_and_never_fought(name):
    bot = bot_with(KIT, monsters=[creature(name, 7)])
    assert (choice(bot), "fight" in offered(bot)) == ("flee", False)

    [reflex] = Reflexes(show(bot, KIT, monsters=[creature(name, 3)])).due()
    next(reflex.skill())
    assert isinstance(bot.send.call_args.args[0].primitive.to, Away)


@pytest.mark.parametrize("name", ["skeleton", "parched", "guardian"])
def test_a_shooter_is_a_danger_from_afar(name):
    assert offered(bot_with(KIT, monsters=[creature(name, 14)]))["flee"].need is Need.DANGER


def test_what_is_kept_in_a_full_pack_follows_from_the_goals_ahead():
    def thrown(until):
        carrying = {"sand": 9, "poppy": 1, "redstone": 7, "iron_boots": 1, "diamond_boots": 1}
        bot = bot_with(KIT | carrying, worn=("diamond_boots",))
        return set(junk(bot, Agenda(bot, until).outlook().needed(bot.knowledge)))

    assert thrown(None) == {"sand", "poppy", "iron_boots"}
    assert thrown("glass_bottle") == {"poppy", "iron_boots"}


def test_an_animal_is_forgotten_soon_after_it_was_last_seen():
    bot = bot_with(KIT)
    bot.memory.note_animals([creature("cow", 20)], bot.tick)
    assert "hunt" in offered(bot)
    bot.tick += 2000
    assert "hunt" not in offered(bot)


def test_smelting_stays_on_offer_while_the_furnace_is_being_loaded():
    bot = bot_with(KIT | {"furnace": 1, "raw_iron": 3, "coal": 1})
    menu = menu_of(bot, "iron_ingot")
    assert "smelt" in {option.name for option in menu.options(None)}
    show(bot, KIT)
    assert max(menu.options("smelt"), key=lambda option: option.rating).name == "smelt"


def test_a_furnace_in_use_is_not_offered_for_picking_up():
    bot = bot_with(KIT)
    bot.memory.stations[1, 64, 0] = "furnace"
    assert "pick_up" in offered(bot)
    assert "pick_up" not in {option.name for option in menu_of(bot).options("smelt")}


def test_ore_that_the_goal_needs_is_not_passed_off_as_spare():
    ore = offered(bot_with(KIT, seen=IRON), "raw_iron")["mine_ore_iron"]
    assert (ore.need, ore.gain) == (Need.MILESTONE, "1 raw iron, 25 s of the work for raw iron")


def test_work_beside_a_monster_costs_health():
    bot = bot_with(KIT, seen=IRON, monsters=[creature("zombie", 6)])
    costs = {option.name: option.cost for option in with_peril(bot, offered(bot).values())}
    assert costs["mine_ore_iron"].endswith("6 health to the zombie near")
    assert costs["fight"].endswith(" 3 health")


def test_torches_wait_for_coal_until_the_iron_pickaxe_and_are_then_made_of_charcoal():
    carrying = KIT | {"furnace": 1, "bread": 3, "oak_planks": 1}
    assert choice(bot_with(carrying)) == "branch_mine"
    assert offered(bot_with(carrying | {"iron_pickaxe": 1}))["smelt"].gain.startswith("1 charcoal")


def test_three_wool_of_a_colour_are_made_into_a_bed():
    def plan_with(wool):
        return [min(step.items) for step in Agenda(bot_with(KIT | wool), None).steps()]

    assert "black_bed" in plan_with({"black_wool": 3})
    assert not any("bed" in item for item in plan_with({"black_wool": 2, "white_wool": 1}))


def test_dropped_things_are_gone_back_for_while_they_last_and_can_be_reached():
    bot = bot_with()
    bot.memory.grave = Grave((30, 64, 0), is_buried=False, gone_at=6000)
    assert choice(bot) == "recover_items"
    bot.tick = 5900
    assert "recover_items" not in offered(bot)
    bot.memory.grave = Grave((3, 40, 0), is_buried=True, gone_at=12_000)
    assert "recover_items" not in offered(bot)
    assert choice(show(bot, {"wooden_pickaxe": 1})) == "recover_items"


def test_the_model_is_told_of_danger_in_few_words():
    carrying = KIT | {"furnace": 1, "beef": 3, "coal": 3, "torch": 9, "white_bed": 1}
    bot = bot_with(carrying, seen=IRON, food=9, time=NIGHT, monsters=[creature("skeleton", 7)])
    state = view.describe(bot, Agenda(bot, None))
    assert state["danger"] == ["skeleton near"]
    menu = [(option.name, option.gain, option.cost) for option in offered(bot).values()]
    assert len(json.dumps([state, menu])) / 4 < 500


@pytest.mark.parametrize(
    ("senses", "due"),
    [
        ({}, []),
        ({"touching": "l..."}, ["lava"]),
        ({"head": "w", "air": 3.9}, ["drowning"]),
        ({"head": "w", "air": 4}, []),
        ({"head": ".", "air": 0}, []),
        ({"head": "s"}, ["buried"]),
        ({"burning": True, "terrain": ground({(3, 63, 0): "w"})}, ["burning"]),
        ({"monsters": [creature("zombie", 3)]}, ["hostile"]),
        ({"monsters": [creature("zombie", 2, visible=False)]}, []),
        ({"food": 2}, ["starving"]),
        ({"food": 3}, []),
        ({"food": 2, "monsters": [creature("zombie", 3)]}, ["hostile", "starving"]),
    ],
)
def test_reflexes_are_due_at_their_thresholds_the_most_urgent_first(senses, due):
    reflexes = Reflexes(bot_with({"bread": 1}, **senses)).due()
    assert [reflex.name for reflex in reflexes] == due
