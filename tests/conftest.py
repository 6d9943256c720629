import os
from pathlib import Path
from uuid import uuid4

import pytest
from loguru import logger

from jevplayer_fsm import Settings
from jevplayer_fsm.player import vocabulary
from jevplayer_fsm.player.player import Player

pytest_plugins = ["tests.packages", "tests.playing", "tests.redis_server"]


def pytest_addoption(parser):
    parser.addoption("--charts", type=Path, help="run the player with these, unchecked")


def pytest_configure(config):
    if path := config.getoption("--charts"):
        charts = vocabulary.load_charts(path)
        vocabulary.shipped_charts = lambda: charts


@pytest.fixture(autouse=True)
def no_keys_of_the_developer(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("TYPESAFE_", "JEVPLAYER_", "OPENROUTER_")):
            monkeypatch.delenv(name)


@pytest.fixture(autouse=True)
def no_kill_outlives_a_test(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path_factory.getbasetemp() / "state"))


@pytest.fixture(autouse=True)
def no_memory_outlives_a_test(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / f"data-{uuid4()}"))


@pytest.fixture
def log():
    """The messages logged during the test."""
    messages = []
    sink = logger.add(lambda line: messages.append(line.record["message"]), diagnose=False)
    yield messages
    logger.remove(sink)


@pytest.fixture
def player():
    return Player(Settings())


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "run"
