"""Fixtures that play the meadow."""

import pytest

from jevplayer_fsm import Run
from tests.meadow import Meadow, meadow_match
from tests.support import play_match


class Played:
    def __init__(self, summary, folder):
        self.summary = summary
        self.run = Run(folder)
        self.steps = [step for step in self.run.steps() if not step.is_reflection]

    def events(self, kind, machine="modes"):
        entries = (entry for entry in self.run.events() if entry.type == kind)
        return [entry for entry in entries if entry.details.get("machine", machine) == machine]


@pytest.fixture
def world():
    return Meadow()


@pytest.fixture
def play(player, folder, world):
    """Plays the meadow to the end, and returns what was recorded."""

    async def play(provider=None, player=player, **plan):
        summary = await play_match(meadow_match(player, folder, world, provider, **plan))
        return Played(summary, folder)

    return play
