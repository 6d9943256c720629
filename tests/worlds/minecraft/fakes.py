"""A body that says what a test tells it to, and the real game data to go with it."""

import asyncio
import os
import subprocess
from functools import cache
from typing import get_args
from unittest.mock import AsyncMock, Mock

import msgspec
import pytest

from jevplayer_fsm.meter import Meter
from jevplayer_fsm.protocols.world import WorldContext
from jevplayer_fsm.settings import Settings
from jevplayer_fsm.worlds.minecraft.body import Body
from jevplayer_fsm.worlds.minecraft.body.messages import (
    PROTOCOL,
    Capability,
    Carried,
    Catalogue,
    Cube,
    Entity,
    Hello,
    Joined,
    Senses,
    Stack,
)
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import SIDECAR, installed_packages
from jevplayer_fsm.worlds.minecraft.bot import Bot
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Knowledge

FEET = (0, 64, 0)
NO_DATA = Catalogue("1.21.4", frozenset(), {}, (), {}, {})


def node(*arguments):
    """What Node prints, run among the sidecar's files."""
    if not (packages := installed_packages()):
        pytest.skip("the Minecraft sidecar's packages are not installed")
    environment = os.environ | {"NODE_PATH": str(packages)}
    return subprocess.check_output(["node", *arguments], cwd=SIDECAR, env=environment)


@cache
def catalogue(version="1.21.4"):
    return msgspec.json.decode(node("catalogue.js", version), type=Catalogue)


@cache
def knowledge(version="1.21.4"):
    return Knowledge(catalogue(version))


def ground(changes=()):
    """Flat ground under FEET, with some cells changed."""
    span, changes = range(-4, 5), dict(changes)
    cells = ((x, 64 + y, z) for y in span for z in span for x in span)
    return Cube(FEET, 4, "".join(changes.get(at, "#" if at[1] < 64 else ".") for at in cells))


def creature(name, distance, visible=True, **more):
    return Entity(round(distance * 10), name, (0.5 + distance, 64, 0.5), distance, visible, **more)


def show(bot, carrying=None, *, free=20, worn=(), **senses):
    """Give the bot a snapshot. A count in `carrying` may be a `Stack`, to say more."""
    stacks = tuple(
        count if isinstance(count, Stack) else Stack(name, count)
        for name, count in (carrying or {}).items()
    )
    standing = {"position": (0.5, 64, 0.5), "feet": FEET, "terrain": ground()}
    bot.perceive(Senses(**standing | senses, inventory=Carried(stacks, worn, free)))
    return bot


def bot_with(carrying=None, **senses):
    return show(Bot(knowledge(), Mock(), sprint=True), carrying, **senses)


def mine_with(carrying=None, **senses):
    """A bot deep down, at the level of iron."""
    deep = {"position": (0.5, 16, 0.5), "feet": (0, 16, 0), "cover": 48, "light": 12}
    return bot_with(carrying, **deep | senses)


def context(**settings):
    owner = Mock(order=AsyncMock(return_value="Mining."))
    return WorldContext(
        settings=Settings(**settings), seed=0, until=None, meter=Meter(), owner=owner
    )


HELLO = Hello(PROTOCOL, "fake", frozenset(get_args(Capability)))


class FakeConnection:
    """Says its script, and after that what it is given; a quiet moment is a tick."""

    def __init__(self, *script, hello=HELLO):
        self.script = [hello, *(script or [Joined("JevPlayer", NO_DATA)])]
        self.sent = []
        self.closed = False

    def send(self, request):
        self.sent.append(request)

    async def receive(self):
        await asyncio.sleep(0.001)
        return self.script.pop(0) if self.script else Senses()

    async def close(self):
        self.closed = True


class FakeBody(Body):
    """Hands out these connections, one for each time that it joins."""

    def __init__(self, *connections):
        self._waiting = list(connections)

    async def connect(self):
        return self._waiting.pop(0)

    def explain(self, left):
        return left.detail
