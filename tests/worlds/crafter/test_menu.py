import pytest

from jevplayer_fsm.protocols.world import Need
from tests.worlds.crafter.arena import MINER, NIGHT, arena, favourite, menu, press

CAMP = """
    T:::####
    ~::@####
    C:::####
"""


@pytest.mark.parametrize(
    ("drawing", "inventory", "absent"),
    [
        ("@:#", {}, "collect_stone"),
        ("@:i", {"wood_pickaxe": 1}, "collect_iron"),
        (":!!!\n@!!T", {}, "collect_wood"),
        ("@:~", {}, "drink"),
        ("@", {"wood": 2}, "make_wood_pickaxe"),
        ("@t", {"wood": 1, "coal": 1, "iron": 1, "stone": 3}, "make_iron_pickaxe"),
        ("@", {"stone": 5, **MINER}, "shelter"),
        ("@", {}, "sleep_in_the_open"),
    ],
)
async def test_what_cannot_be_done_is_not_offered(drawing, inventory, absent):
    world = await arena(drawing, fill="!" if "!" in drawing else ":", **inventory)
    assert absent not in menu(world)


@pytest.mark.parametrize(
    ("state", "name", "need"),
    [
        ({"drink": 1}, "drink", Need.FOOD),
        ({"food": 1}, "eat_cow", Need.FOOD),
        ({"energy": 1}, "shelter", Need.SHELTER),
        ({"health": 3}, "shelter", Need.HEALTH),
        ({"step": NIGHT}, "shelter", Need.SHELTER),
    ],
)
async def test_the_heuristic_and_the_gate_agree_on_a_pressing_need(state, name, need):
    world = await arena(CAMP, **MINER, **state)
    assert favourite(world).name == name
    assert menu(world)[name].need is need is min(option.need for option in world.menu(None))


async def test_the_arithmetic_is_done_for_the_model():
    options = menu(await arena(CAMP, wood=2, drink=3, **MINER))
    assert options["collect_wood"].gain.startswith("wood; 2 more needed for tools")
    assert options["drink"].gain.startswith("+6 drink, for a player who is thirsty")


async def test_a_zombie_is_named_in_the_state_and_the_night_in_each_cost():
    world = await arena(CAMP.replace("C", "Z"), step=NIGHT, **MINER)
    assert world.describe()["danger"] == ["a zombie in sight"]
    safe = [name for name, option in menu(world).items() if "zombie" not in option.cost]
    assert safe == ["shelter"]


async def test_a_sleeper_can_only_sleep_on():
    world = await arena(CAMP, energy=3)
    press(world, "sleep")
    assert [option.name for option in world.menu("shelter")] == ["shelter"]


async def test_walking_is_no_news_but_thirst_is():
    world = await arena(drink=4)
    calm = world.sense().situation
    press(world, *["move_left"] * 15)
    assert world.sense().situation == calm
    press(world, *["noop"] * 10)
    thirsty = world.sense().situation
    assert thirsty != calm
    press(world, *["noop"] * 25)
    assert world.sense().situation == thirsty


async def test_what_gains_next_to_nothing_is_not_offered():
    world = await arena("c:@:#\nC::::", coal=2, stone=9, food=8, energy=8, health=8, **MINER)
    pointless = {"collect_coal", "collect_stone", "eat_cow", "shelter", "sleep_in_the_open"}
    assert not pointless & set(menu(world))


async def test_a_tool_says_what_it_is_for_and_what_it_takes():
    option = menu(await arena(wood=3, stone=1))["make_stone_pickaxe"]
    assert option.gain.startswith("mines iron")
    assert option.cost == "about 1 s; uses 3 wood, 1 stone"


async def test_dangers_are_counted_and_walls_are_noticed():
    assert (await arena("S:::@:S")).describe()["danger"] == ["2 skeletons very close"]
    assert (await arena("@:#Z", fill="#")).describe()["danger"] == ["a zombie walled out"]


async def test_the_search_for_iron_comes_before_chores():
    world = await arena("T:.@:::#\n::.::::#", wood=4, stone=5, coal=2, **MINER)
    assert favourite(world).name == "explore_mountain"
