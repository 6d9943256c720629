"""The real Crafter on a map drawn for one test, and a driver that stands in for the player."""

import textwrap
from unittest import mock

from crafter import objects, worldgen

from jevplayer_fsm import Settings
from jevplayer_fsm.meter import Meter
from jevplayer_fsm.protocols.world import Condition, WorldContext
from jevplayer_fsm.worlds.crafter import CrafterWorld
from jevplayer_fsm.worlds.crafter.looks import LEGEND

MINER = {"wood_pickaxe": 1, "stone_pickaxe": 1, "wood_sword": 1, "stone_sword": 1}
NIGHT = 200


def context(seed=0, until=None):
    return WorldContext(settings=Settings(), seed=seed, until=until, meter=Meter(), owner=None)


async def arena(drawing="@", *, fill=":", step=0, **inventory):
    """The drawing uses the view's letters. Around it lies sand, on which nothing spawns."""
    rows = textwrap.dedent(drawing).strip("\n").splitlines()
    letters = {(x, y): letter for y, row in enumerate(rows) for x, letter in enumerate(row)}
    left, top = next(place for place, letter in letters.items() if letter == "@")

    def generate(world, player):
        player.inventory.update(inventory)
        player._last_health = player.health
        world._mat_map[:] = world._mat_ids[LEGEND[fill].name]
        for (x, y), letter in letters.items():
            place = x - left + 32, y - top + 32
            world[place] = "sand" if letter in "@CZS{" else LEGEND[letter].name
            if letter == "C":
                world.add(objects.Cow(world, place))
            elif letter == "{":
                world.add(objects.Arrow(world, place, (-1, 0)))
            elif letter in "ZS":
                hostile = objects.Zombie if letter == "Z" else objects.Skeleton
                world.add(hostile(world, place, player))

    world = CrafterWorld(context())
    with mock.patch.object(worldgen, "generate_world", generate):
        await world.open()
    world._game.env._step = world._bot.steps = step
    world._bot._take_in(world._game.look(), moved=False)
    return world


def menu(world):
    return {option.name: option for option in world.menu(None)}


def favourite(world):
    return max(world.menu(None), key=lambda option: option.rating)


def follow(world, routine):
    """Run an option or a reflex to its end, within its own time limit."""
    for steps, _ in enumerate(routine.skill()):
        assert steps < routine.limit_seconds * world.traits.ticks_per_second
        world.advance()
        if world.sense().condition is not Condition.ALIVE:
            return


def do(world, *names):
    for name in names:
        follow(world, menu(world)[name])


def press(world, *keys):
    for key in keys:
        world._key = key
        world.advance()
        world.sense()


def level(world, vital):
    return world.view().gauges[vital][0]
