import pytest
from loguru import logger

from jevplayer_fsm.worlds.minecraft.body.mineflayer import install
from jevplayer_fsm.worlds.minecraft.body.mineflayer.body import MineflayerBody
from tests.worlds.minecraft.scenes.bot import Bot
from tests.worlds.minecraft.scenes.server import Server

BODIES = {"mineflayer": MineflayerBody}
"""Each makes a `Body` from the settings. Every scene runs with each; choose one with `-k NAME`."""

CHATTER = {"moved", "start_sprinting", "stop_sprinting"}


def pytest_itemcollected(item):
    # The first scene waits for a gigabyte of packages, which is no part of its time.
    item.add_marker(pytest.mark.timeout(240, func_only=True))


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


@pytest.fixture(params=BODIES)
def make_body(request):
    return BODIES[request.param]


@pytest.fixture
async def bot(server, folder, make_body):
    sink = logger.add(print, level="TRACE", format="{time:ss.SSS} {message}", diagnose=False)
    bot = Bot(server, folder, make_body)
    yield bot
    await bot.leave()
    logger.remove(sink)
