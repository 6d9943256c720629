from functools import partial

import pytest
from loguru import logger

from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from tests.own_game.person import OwnGameBody, Person
from tests.worlds.minecraft.scenes.bot import Bot
from tests.worlds.minecraft.scenes.server import USUAL_VERSION, Server

BODIES = ["mineflayer", pytest.param("baritone", marks=pytest.mark.slow)]
"""Every scene runs with each; choose one with `-k NAME`."""

OWN_GAME_VERSIONS = (USUAL_VERSION, "26.1")
SIDECAR_ONLY = ("spawn_protection", "by_the_spawn", "far_from_the_spawn", "the_server_loses")
"""No single-player world has spawn protection. And the game itself shows a dig before the server
agrees, so its player drops into a hole that is not there, which the last of these forbids."""

IN_CI_ON_BOTH_BODIES = ("test_own_game", "test_whole_game", "test_nether")
"""Of the other slow scenes, CI has the time to play only those with the usual body."""

CHATTER = {"moved", "start_sprinting", "stop_sprinting"}


def pytest_itemcollected(item):
    # The first scene waits for a gigabyte of packages, which is no part of its time.
    item.add_marker(pytest.mark.timeout(240, func_only=True))  # one of its own comes first
    is_slow_twice = len([*item.iter_markers("slow")]) > 1  # by itself, and by its body
    if is_slow_twice and not item.path.name.startswith(IN_CI_ON_BOTH_BODIES):
        item.add_marker(pytest.mark.extra)


def pytest_collection_modifyitems(config, items):
    def is_beside_the_point(item):
        given = getattr(item, "callspec", None) and item.callspec.params
        return (given and given.get("make_body") == "baritone") and (
            given.get("running_server", USUAL_VERSION) not in OWN_GAME_VERSIONS
            or any(words in item.name for words in SIDECAR_ONLY)
        )

    config.hook.pytest_deselected(items=[*filter(is_beside_the_point, items)])
    items[:] = [item for item in items if not is_beside_the_point(item)]


@pytest.fixture(scope="session")
def node():
    if problem := install.node_problem():
        pytest.skip(problem)


@pytest.fixture(scope="session")
def usual_server(node):
    with Server() as server:
        yield server


@pytest.fixture
def running_server(node, request):
    """A scene that is parametrized with a version, indirectly, gets a server of its own."""
    if hasattr(request, "param"):
        with Server(request.param) as server:
            yield server
    else:
        yield request.getfixturevalue("usual_server")


@pytest.fixture
def server(running_server):
    """A flat, empty world in the morning. A failed scene prints what happened in it."""
    running_server.reset()
    yield running_server
    for entry in running_server.journal():
        if entry.type not in CHATTER:
            print("server:", *vars(entry).values())


@pytest.fixture
def person(server, tmp_path):
    """At the keyboard of the stand-in for the user's own game."""
    person = Person(tmp_path / "minecraft")
    yield person
    person.leave()


@pytest.fixture(params=BODIES)
def make_body(request, server):
    """Makes a `Body` from the settings."""
    if request.param == "mineflayer":
        return MineflayerBody
    return partial(OwnGameBody, person=request.getfixturevalue("person"), server=server)


@pytest.fixture
async def bot(server, folder, make_body):
    sink = logger.add(print, level="TRACE", format="{time:ss.SSS} {message}", diagnose=False)
    bot = Bot(server, folder, make_body)
    yield bot
    await bot.leave()
    logger.remove(sink)
