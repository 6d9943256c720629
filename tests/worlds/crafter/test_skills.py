import pytest

from jevplayer_fsm.protocols.world import WAITING, Condition
from tests.worlds.crafter.arena import MINER, NIGHT, arena, do, follow, level, menu, press

LAWN = "\n".join(["......."] * 2 + ["...@..."] + ["......."] * 2)
ROCK = """
    ::####
    @:####
    ::####
"""


@pytest.mark.parametrize(
    ("item", "letter", "tool"),
    [
        ("wood", "T", "sapling"),
        ("stone", "#", "wood_pickaxe"),
        ("coal", "c", "wood_pickaxe"),
        ("iron", "i", "stone_pickaxe"),
        ("diamond", "d", "iron_pickaxe"),
    ],
)
async def test_a_material_is_collected(item, letter, tool):
    world = await arena(f"{letter}::@", **{tool: 1})
    do(world, f"collect_{item}")
    assert world.sense().inventory[item] == 1
    assert world.sense().milestones == {f"collect_{item}"}


async def test_every_tool_is_made_at_one_table_and_one_furnace():
    world = await arena(wood=8, stone=6, coal=2, iron=2)
    tools = [f"{m}_{tool}" for m in ("iron", "stone", "wood") for tool in ("pickaxe", "sword")]
    do(world, *(f"make_{tool}" for tool in tools))
    assert world.sense().inventory == dict.fromkeys(tools, 1)
    assert {"place_table", "place_furnace"} < world.sense().milestones


async def test_room_for_a_table_is_dug_in_solid_rock():
    world = await arena(fill="#", wood=3, stone=1, wood_pickaxe=1)
    do(world, "make_stone_sword")
    assert "make_stone_sword" in world.sense().milestones


async def test_water_is_bridged_with_a_single_stone():
    world = await arena("@~~~c", fill="~", stone=1, **MINER)
    do(world, "collect_coal")
    assert world.sense().inventory.items() >= {"coal": 1, "stone": 1}.items()


async def test_a_route_goes_around_lava():
    world = await arena(":!:\n@!T\n:!:")
    do(world, "collect_wood")
    assert world.sense().condition is Condition.ALIVE
    assert world.sense().inventory == {"wood": 1}


async def test_drinking_goes_on_until_the_bot_is_full():
    world = await arena("@::~", drink=2)
    do(world, "drink")
    assert level(world, "drink") == 9


@pytest.mark.parametrize(
    ("letter", "task"), [("C", "eat_cow"), ("Z", "defeat_zombie"), ("S", "defeat_skeleton")]
)
async def test_a_creature_is_hunted_down(letter, task):
    world = await arena(f":::::\n@::{letter}:\n:::::", fill="~", food=3, **MINER)
    do(world, task)
    assert task in world.sense().milestones


async def test_a_plant_is_walled_in_ripens_and_is_eaten():
    world = await arena(LAWN, stone=9, **MINER)
    do(world, "collect_sapling", "place_plant")
    assert world.sense().inventory["stone"] == 5
    while "eat_plant" not in menu(world):
        world._game.env._player.inventory.update(food=9, drink=9, energy=9)
        press(world, *["noop"] * 50)
    do(world, "eat_plant")
    assert "eat_plant" in world.sense().milestones
    assert "wall_in_plant" not in menu(world)


async def test_exploring_ends_when_what_was_lacking_comes_into_view():
    world = await arena("::::::::::\n@::::::::T\n::::::::::", fill="!")
    assert "collect_wood" not in menu(world)
    do(world, "explore_land")
    assert "collect_wood" in menu(world)


@pytest.mark.parametrize(
    ("drawing", "stone"),
    [
        (ROCK, 0),
        (ROCK.replace("#", "~"), 4),
        (ROCK.replace("#", "~"), 1),
        ("@", 8),
        ("@:T\n::T", 6),
    ],
    ids=["rock", "lake", "lake with one stone", "open ground", "by trees"],
)
async def test_the_bot_sleeps_walled_in(drawing, stone):
    world = await arena(drawing, energy=3, stone=stone, **MINER)
    do(world, "shelter")
    assert world.describe()["place"] == "safe in a shelter"
    assert {"place_stone", "wake_up"} <= world.sense().milestones


async def test_water_in_a_wall_is_drunk_from_inside():
    world = await arena("####\n#@:#\n##~#", energy=3, drink=4, stone=4, **MINER)
    do(world, "shelter")
    assert level(world, "drink") == 9
    assert world.describe()["place"] == "safe in a shelter"


async def test_water_in_a_wall_is_filled_when_a_skeleton_can_shoot_over_it():
    world = await arena("@:~~S", fill="#", energy=3, stone=4, **MINER)
    assert world.describe()["place"] == "in the open"
    do(world, "shelter")
    assert "#" in world.view().rows[3].partition("@")[2].partition("S")[0]
    assert level(world, "health") == 9


async def test_an_arrow_from_out_of_view_gives_its_archer_away():
    world = await arena("::::::\n@::::{", **MINER)
    assert "track_skeleton" not in menu(world)
    press(world, "noop")
    assert "track_skeleton" in menu(world)


async def test_a_cow_that_has_gone_is_tracked_and_never_reported_as_eaten():
    world = await arena("C:@", food=3)
    press(world, *["move_right"] * 9)
    game = world._game.env._world
    game.remove(game.objects[1])
    assert "eat_cow" not in menu(world)
    do(world, "track_cow")
    assert not {"eat_cow", "track_cow"} & set(menu(world))


async def test_a_night_in_shelter_is_a_wait_that_ends_at_dawn_unhurt():
    world = await arena(ROCK, step=NIGHT, **MINER)
    yields = []
    for yielded in menu(world)["shelter"].skill():
        yields.append(yielded)
        world.advance()
        world.sense()
    assert yields.count(WAITING) > 80
    assert world.describe()["time"] == "day"


async def test_unsticking_steps_aside():
    world = await arena()
    for _ in world.unstick():
        world.advance()
        x, y = world.sense().position
    assert abs(x - 32) + abs(y - 32) > 1.5


async def test_a_zombie_in_reach_is_struck_until_it_falls():
    world = await arena("@Z", **MINER)
    (reflex,) = world.reflexes()
    follow(world, reflex)
    assert "defeat_zombie" in world.sense().milestones
    assert level(world, "health") == 7


async def test_an_arrow_is_dodged():
    world = await arena("@:{")
    (reflex,) = world.reflexes()
    follow(world, reflex)
    press(world, "noop", "noop")
    assert level(world, "health") == 9


async def test_an_arrow_behind_a_wall_is_no_danger():
    assert not (await arena("@#{")).reflexes()


async def test_the_bot_runs_only_from_a_blow_that_would_kill():
    assert not (await arena("@:Z", health=3)).reflexes()
    world = await arena("@:Z", health=2)
    (reflex,) = world.reflexes()
    follow(world, reflex)
    assert world.sense().position != (32, 32)
    assert level(world, "health") == 2
