import asyncio
import io
import json
import os
import subprocess
import sys
import threading

import crafter
import numpy as np
import pytest
from PIL import Image
from rich.cells import cell_len

from jevplayer_fsm import Settings
from jevplayer_fsm.errors import InputError
from jevplayer_fsm.matches.build import survival_match
from jevplayer_fsm.matches.survival.plan import Plan
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.protocols.world import Condition
from jevplayer_fsm.providers.heuristic import HeuristicProvider
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.worlds.crafter import CrafterWorld, rules
from jevplayer_fsm.worlds.crafter.game import Game
from jevplayer_fsm.worlds.crafter.looks import LEGEND
from tests.support import eventually, jevplayer, play_match
from tests.worlds.crafter.arena import arena, context, press

SEED, STEPS = 1002, 450  # a day, a night, and the next day


def story(folder):
    return [(step.chosen_action, step.state, step.details) for step in Run(folder).steps()]


async def play(folder, provider="heuristic", max_steps=STEPS, **pace):
    plan = Plan(seed=SEED, max_steps=max_steps, **pace)
    player = Player(Settings())
    return await play_match(
        survival_match(player, plan, world="crafter", provider=provider, folder=folder)
    )


@pytest.fixture(scope="module")
def headless(tmp_path_factory):
    """A game played by the command, in a process of its own."""
    folder = tmp_path_factory.mktemp("crafter") / "run"
    flags = "--headless", "--json", "--provider", "heuristic", "--max-steps", STEPS
    environment = {**os.environ, "PYTHONHASHSEED": "random"}
    done = jevplayer("play", *flags, "--seed", SEED, "--out", folder, env=environment)
    return json.loads(done.stdout), story(folder)


def test_the_heuristic_lives_through_a_night_and_makes_progress(headless):
    summary, _ = headless
    assert summary["ended_by"] == "max_steps"
    assert {"make_stone_pickaxe", "collect_drink", "wake_up"} < set(summary["milestones"])


async def test_a_watched_game_is_the_same_as_a_headless_one(headless, folder, monkeypatch):
    step = Game.step

    def watched(game, key):
        step(game, key)
        if game.env._step % 7 == 0:
            game.picture()

    monkeypatch.setattr(Game, "step", watched)
    await play(folder)
    assert story(folder) == headless[1]


async def test_scrambling_all_that_is_out_of_view_changes_nothing(headless, folder, monkeypatch):
    """The true map is in place only while Crafter takes its step."""
    step, dice, truth = Game.step, np.random.default_rng(0), {}

    def scrambled(game, key):
        world = game.env._world
        vars(world).update(truth)
        step(game, key)
        x, y = game.env._player.pos
        view = np.s_[max(x - 4, 0) : x + 5, max(y - 3, 0) : y + 4]
        for layer, most in (("_mat_map", 12), ("_obj_map", len(world._objects) - 1)):
            truth[layer] = real = getattr(world, layer)
            fake = dice.integers(1, most, real.shape, real.dtype, endpoint=True)
            fake[view] = real[view]
            setattr(world, layer, fake)

    monkeypatch.setattr(Game, "step", scrambled)
    await play(folder)
    assert story(folder) == headless[1]


async def test_under_random_picks_no_skill_breaks_and_the_bot_knows_its_place(
    folder, monkeypatch, log
):
    sense, lost = CrafterWorld.sense, []

    def checked(world):
        snapshot = sense(world)
        if list(snapshot.position) != world._game.env._player.pos.tolist():
            lost.append(snapshot)
        return snapshot

    monkeypatch.setattr(CrafterWorld, "sense", checked)
    summary = await play(folder, "random")
    assert summary["steps"] > 100
    assert not lost
    assert "A skill raised an unexpected error" not in log


async def test_in_real_time_the_game_and_the_goal_go_on_during_a_decision(folder, monkeypatch):
    choose, step = HeuristicProvider.choose, Game.step
    keys, pressed_meanwhile = [], []

    async def slow(provider, question):
        asked = len(keys)
        await eventually(lambda: len(keys) >= asked + 3)
        pressed_meanwhile.extend(keys[asked:])
        return await choose(provider, question)

    monkeypatch.setattr(HeuristicProvider, "choose", slow)
    monkeypatch.setattr(Game, "step", lambda game, key: (keys.append(key), step(game, key)))
    summary = await play(folder, realtime=True, speed=60, max_steps=200)
    assert summary["valid"]
    assert "make_wood_pickaxe" in summary["milestones"]
    assert set(pressed_meanwhile) > {"noop"}


def test_the_rules_that_the_bot_knows_are_crafters():
    real = crafter.constants
    assert sorted(rules.ACHIEVEMENTS) == real.achievements
    assert list(rules.MATERIALS[1:-1]) == real.materials
    assert set(real.walkable) == rules.WALKABLE
    assert {name: (r["uses"], tuple(r["nearby"])) for name, r in real.make.items()} == rules.TOOLS
    for name, recipe in rules.STATIONS.items():
        assert recipe.uses == real.place[name]["uses"]
    for item, (material, tool) in rules.SOURCES.items():
        assert real.collect[material]["receive"] == {item: 1}
        assert real.collect[material]["require"] == ({tool: 1} if tool else {})


@pytest.mark.parametrize(
    ("cause", "drawing", "state", "key"),
    [
        ("lava", "@!", {}, "move_right"),
        ("zombie", "@Z", {"health": 2, "drink": 0}, "noop"),
        ("skeleton", "@::{", {"health": 2, "food": 0}, "noop"),
        ("thirst", "@", {"health": 1, "drink": 0}, "noop"),
        ("thirst", "@#Z#\n:###", {"health": 1, "drink": 0, "fill": "#"}, "noop"),
        ("hunger", "@", {"health": 1, "food": 0}, "noop"),
        ("fatigue", "@", {"health": 1, "energy": 0}, "noop"),
    ],
)
async def test_a_death_is_named(cause, drawing, state, key):
    world = await arena(drawing, **state)
    while world.sense().condition is Condition.ALIVE:
        press(world, key)
    assert (world.sense().condition, world.sense().cause) == (Condition.DEAD, cause)


async def test_the_game_is_over_after_ten_thousand_steps():
    world = await arena(step=9998)
    press(world, "noop")
    assert world.sense().condition is Condition.ALIVE
    press(world, "noop")
    assert world.sense().condition is Condition.OVER


async def test_the_view_shows_the_edge_of_the_map():
    world = await arena()
    press(world, *["move_left"] * 31, *["move_up"] * 33)
    assert world.sense().position == (1, 0)
    assert world.view().rows == [" " * 9] * 3 + ["   :@::::"] + ["   ::::::"] * 3


async def test_the_picture_is_crafters_own():
    world = await arena("T:@:C")
    picture = np.array(Image.open(io.BytesIO(world.picture())))
    assert (picture == world._game.env.render((144, 144))[:112]).all()


def test_every_tile_is_two_columns_wide():
    assert {cell_len(tile.symbol) for tile in LEGEND.values()} == {2}


def test_an_unknown_milestone_is_refused_with_the_nearest():
    with pytest.raises(InputError, match="collect_diamond"):
        CrafterWorld(context(until="collect_diamonds"))


async def test_the_event_loop_runs_while_the_world_is_generated(monkeypatch):
    loop, answered = asyncio.get_running_loop(), threading.Event()

    def generate(*_):
        loop.call_soon_threadsafe(answered.set)
        assert answered.wait(20)

    monkeypatch.setattr(crafter.worldgen, "generate_world", generate)
    await CrafterWorld(context()).open()
    assert answered.is_set()


def test_crafter_and_numpy_are_not_loaded_until_a_match_opens():
    code = (
        "import sys, jevplayer_fsm.worlds.crafter; print({'crafter', 'numpy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
