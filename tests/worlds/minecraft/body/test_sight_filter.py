"""Minescript sees through walls. The Baritone body must not tell what it could not have seen."""

import random

import numpy as np
import pytest

from jevplayer_fsm.worlds.minecraft.body.baritone import rays
from jevplayer_fsm.worlds.minecraft.body.baritone.blocks import Blocks
from jevplayer_fsm.worlds.minecraft.body.baritone.gamedata import BlockData, Form, GameData
from jevplayer_fsm.worlds.minecraft.body.baritone.grounds import Grounds
from jevplayer_fsm.worlds.minecraft.body.baritone.sight import Sight
from jevplayer_fsm.worlds.minecraft.body.baritone.terrain import FACES, Terrain
from jevplayer_fsm.worlds.minecraft.body.baritone.wire import Region

ROCK = BlockData((), {"": Form("#", origin="natural")})
AIR = BlockData((), {"": Form(".", opacity=0, origin="natural")})
DATA = GameData(None, {"air": AIR, "stone": ROCK, "iron_ore": ROCK}, {}, {})
EYE = (8.3, 8.62, 8.7)


def fill(blocks, name, low, high=None):
    high = high or low
    cells = bytes(2 * int(np.prod(np.subtract(high, low) + 1)))
    blocks.write(Region(low, high, (f"minecraft:{name}",), cells), loads=True)


@pytest.fixture
def blocks():
    """A small room in solid rock."""
    blocks = Blocks(DATA)
    blocks.centre_on((0, 0))
    fill(blocks, "stone", (0, 0, 0), (15, 15, 15))
    fill(blocks, "air", (6, 7, 6), (10, 9, 10))
    return blocks


def sightings(blocks, *, fair, ticks):
    terrain = Terrain(blocks)
    grounds = Grounds(terrain)
    sight = Sight(terrain, grounds, fair=fair)
    sight.watched = frozenset({"iron_ore"})
    seen = set()
    for _ in range(ticks):
        grounds.update()
        sight.look(EYE)
        seen |= {each[1:] for each in sight.take()[0]}
    return seen


@pytest.mark.parametrize(("fair", "expected"), [(True, 1), (False, 3)])
def test_ore_behind_a_wall_or_an_edge_is_told_of_only_without_fair_mode(blocks, fair, expected):
    ores = [(11, 8, 8), (4, 8, 8), (11, 8, 11)]
    for ore in ores:
        fill(blocks, "iron_ore", ore)
    assert sightings(blocks, fair=fair, ticks=130) == set(ores[:expected])


def test_no_ray_sees_a_block_that_has_no_open_face(blocks):
    dice = random.Random(1)
    for _ in range(1200):
        fill(blocks, "air", tuple(dice.randrange(1, 15) for _ in range(3)))
    hits = {(hit.x, hit.y, hit.z) for hit in rays.cast(blocks, EYE, rays.spread(0, 4000))}
    assert len(hits) > 100
    for x, y, z in hits:
        assert "air" in {blocks.at(x + dx, y + dy, z + dz).name for dx, dy, dz in FACES}


def test_the_copy_keeps_what_it_still_covers_as_the_player_moves(blocks):
    blocks.centre_on((2, -3))
    assert [blocks.at(*cell).name for cell in ((5, 8, 8), (6, 8, 8))] == ["stone", "air"]
    blocks.centre_on((4, 0))
    blocks.centre_on((0, 0))
    assert blocks.at(5, 8, 8).name == "unloaded"
