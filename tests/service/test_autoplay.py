import asyncio
from functools import partial

import pytest

from jevplayer_fsm.errors import InputError, WorldError
from jevplayer_fsm.service import autoplay
from jevplayer_fsm.service.experiment import match_for
from tests.support import eventually


@pytest.fixture
def matches(player, stage, tmp_path, monkeypatch):
    """Makes short games, each of which has spent 40 cents."""
    monkeypatch.setattr(autoplay, "PAUSE_SECONDS", 0.001)

    def make(request):
        request["experiment_instance"]["max_steps"] = 5
        match = match_for(player, request, runs=tmp_path, usual_speed=0)
        match.spend.usd = min(0.4, match.spend.cap_usd)
        make.caps.append(round(match.spend.cap_usd, 2))
        return match

    make.caps = []
    return make


@pytest.fixture
async def games(player, matches, remote):
    task = asyncio.create_task(autoplay.Autoplay(player, "meadow", matches).run())
    yield task
    task.cancel()


async def test_the_games_share_one_spend_cap(games, matches):
    await eventually(lambda: len(matches.caps) >= 6)
    assert matches.caps[1:6] == [1.0, 0.6, 0.2, 0, 0]


@pytest.mark.parametrize("command", ["stop", "reset"])
async def test_a_caller_takes_the_player_over(games, matches, remote, player, command):
    await eventually(lambda: len(matches.caps) >= 3)
    await remote.send(command)
    await eventually(games.done)
    await player.finished()
    await remote.begin("meadow")


async def test_no_game_begins_while_the_player_is_killed(player, matches):
    player.kill(by="test")
    games = asyncio.create_task(autoplay.Autoplay(player, "meadow", matches).run())
    for _ in range(20):
        await asyncio.sleep(0)
    assert player.machines.state == "idle"
    made = len(matches.caps)
    player.resume(by="test")
    await eventually(lambda: player.current or player.last_run)
    assert len(matches.caps) > made, "the time spent killed would count as part of the game"
    await eventually(lambda: player.last_run)
    games.cancel()
    await player.finished()


async def test_a_game_that_cannot_begin_is_tried_again(games, player, stage, log):
    async def refuse():
        del stage.world.open
        raise WorldError("The server is not up yet.")

    stage.world.open = refuse
    await eventually(lambda: "The game did not begin. The server is not up yet." in log)
    await eventually(lambda: player.last_run["valid"])


def test_an_unknown_world_is_refused_at_the_start(player, tmp_path):
    with pytest.raises(InputError, match="The nearest is 'crafter'"):
        autoplay.Autoplay(player, "craft", partial(match_for, player, runs=tmp_path, usual_speed=0))
