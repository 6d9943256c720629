"""`players`, `send`, `kill`, `resume` and `say`, against players served in this process."""

import asyncio
import json
import re
from pathlib import Path
from uuid import uuid4

import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.cli import main
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.server import serving
from tests.meadow import Farm
from tests.packages import ROOT
from tests.support import PATIENCE, eventually


@pytest.fixture
def jevplayer(redis_url, capsys, monkeypatch):
    monkeypatch.setenv("JEVPLAYER_REDIS_URL", redis_url)

    async def run(*arguments):
        capsys.readouterr()
        return await asyncio.to_thread(main, arguments), *capsys.readouterr()

    return run


@pytest.fixture
async def pair(remote, player, client, redis_url):
    other = Player(Settings(), uuid=f"{player.uuid[:8]}{str(uuid4())[8:]}", name="other\x1b[2J")
    async with serving(other, redis_url), asyncio.timeout(PATIENCE):
        while len(await client.players()) < 2:
            await asyncio.sleep(0.005)
        yield player, other


async def test_players_lists_each_with_its_state(jevplayer, pair, remote):
    session = await remote.begin("meadow")
    status, out, _ = await jevplayer("players")
    assert status == 0
    assert [line.split() for line in out.splitlines()] == [
        ["UUID", "NAME", "STATE", "MODE", "WORLD", "STEPS", "SPEND_USD"],
        [pair[0].uuid, "jevplayer", "waiting_for_turn", "goal", "meadow", "0", "0.0"],
        [pair[1].uuid, "other", "[2J", "idle", "goal", "-", "0", "0.0"],
    ]
    listed = json.loads((await jevplayer("players", "--json"))[1])["players"]
    assert [each["session_id"] for each in listed] == [session, None]


async def test_kill_and_resume_reach_every_player_or_the_one_named(jevplayer, pair):
    status, out, _ = await jevplayer("kill")
    assert (status, out.count("killed")) == (0, 2)
    assert [each.machines.mode for each in pair] == ["DISABLED", "DISABLED"]
    assert (await jevplayer("resume", pair[1].uuid[:20].upper()))[0] == 0
    assert [each.machines.mode for each in pair] == ["DISABLED", "goal"]


@pytest.mark.slow
async def test_fire_sends_an_event_that_the_players_chart_declares(jevplayer, client, redis_url):
    player = Player(Settings(statecharts=ROOT / "examples/pause/modes.yaml"))
    async with serving(player, redis_url):
        said = await jevplayer("fire", "pause", "--to", player.uuid)
        assert said[:2] == (0, f"{player.uuid} is in idle, paused\n")
        status, _, error = await jevplayer("fire", "pause", "--to", player.uuid)
        assert (status, "pause is not allowed" in error) == (1, True)
        status, _, error = await jevplayer("fire", "danger", "--to", player.uuid)
        assert (status, "The charts declare pause, unpause." in error) == (2, True)
        await client.player(player.uuid).fire("unpause")
    assert player.machines.mode == "goal"


async def test_kill_fails_loudly_for_a_missing_player_and_still_stops_the_rest(
    jevplayer, pair, redis
):
    gone = str(uuid4())
    beat = await redis.hgetall(f"heartbeat:jevplayer:{pair[0].uuid}")
    await redis.hset(f"heartbeat:jevplayer:{gone}", mapping={**beat, b"uuid": gone})
    status, _, err = await jevplayer("kill")
    assert status == 1
    assert "1 of 3 players did NOT acknowledge kill" in err
    assert gone in err
    assert [each.machines.mode for each in pair] == ["DISABLED", "DISABLED"]


async def test_kill_fails_with_no_player_or_no_redis(jevplayer, redis_server):
    status, _, err = await jevplayer("kill")
    assert (status, err) == (1, f"jevplayer: No player is on {redis_server.url}.\n")
    redis_server.stop()
    status, _, err = await jevplayer("kill")
    assert (status, f"Cannot use Redis at {redis_server.url}" in err) == (1, True)


async def test_an_id_that_fits_several_players_or_none_is_refused(jevplayer, pair):
    status, _, err = await jevplayer("kill", pair[0].uuid[:8])
    assert (status, "fits 2 players" in err) == (2, True)
    assert (await jevplayer("kill", "zz"))[0] == (await jevplayer("kill", ""))[0] == 1
    assert [each.machines.mode for each in pair] == ["goal", "goal"]


async def test_send_prints_the_reply_or_the_error(jevplayer, remote):
    assert await jevplayer("send", remote.uuid, "get_state") == (0, "0\n", "")
    assert await jevplayer("send", remote.uuid, "send_feedback", '{"message": "é"}') == (
        0,
        "true\n",
        "",
    )
    status, _, err = await jevplayer("send", remote.uuid, "forward_pass")
    assert (status, "not allowed in state idle" in err) == (1, True)
    status, _, err = await jevplayer("send", remote.uuid, "stop", "{oops")
    assert (status, "not a JSON object" in err) == (2, True)


async def test_say_reaches_the_players_that_are_in_a_match(jevplayer, pair, remote, player):
    status, _, err = await jevplayer("say", "dig")
    assert (status, "Nobody heard" in err) == (1, True)
    await remote.begin("meadow")
    assert await jevplayer("say", "dig") == (0, "Heard in 1 match.\n", "")
    await eventually(lambda: list(player.match.inbox.messages) == ["dig"])
    assert (await jevplayer("say", "dig", "--to", pair[1].uuid))[0] == 1


async def test_the_documented_client_plays_a_match(remote, player, client, redis_url, monkeypatch):
    page = (Path(__file__).parents[2] / "docs" / "redis.md").read_text()
    example = re.search(r"(?s)```python\n(.*?)```", page)[1].replace('"crafter"', '"meadow"')
    monkeypatch.setenv("JEVPLAYER_REDIS_URL", redis_url)
    while not await client.players():
        await asyncio.sleep(0.005)
    await asyncio.to_thread(exec, example, {})
    await player.finished()
    assert (player.last_run["valid"], player.last_run["steps"]) == (True, 30)


async def test_do_gives_an_order_and_can_wait_for_its_result(jevplayer, pair, remote, stage):
    stage.world = Farm()
    await remote.begin("meadow", autonomous=True, speed=20)
    uuid = pair[0].uuid
    status, out, _ = await jevplayer("do", "gather", "--wait")
    assert (status, out) == (0, f"{uuid} At once.\n{uuid} Two berries.\n")
    status, _, error = await jevplayer("do", "fly", "--wait")
    assert status == 1 and "no wings" in error
    status, _, error = await jevplayer("do", "go", "to", "-25,", "64,", "-25")
    assert status == 2 and "no order that I know" in error
    assert (await remote.send("order", {"text": "Stop!"}))["reply"].startswith("Stopped.")
    assert (await remote.get_status()).states["orders"] == "stopped"

    await jevplayer("do", "Kill!")
    assert [each.machines.mode for each in pair] == ["DISABLED"] * 2
