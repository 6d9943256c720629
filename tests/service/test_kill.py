"""A kill reaches everyone, or says whom it missed."""

import asyncio
import json
import time
from contextlib import AsyncExitStack

import httpx
import pytest

from jevplayer_fsm import Settings
from jevplayer_fsm.hud.web.fleet import fleet_hud
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service import Client, NoAnswer, RemoteError, killing, subscription, tickets
from jevplayer_fsm.service import client as client_module
from jevplayer_fsm.service.envelope import pack, unpack
from jevplayer_fsm.service.server import serving
from tests.redis_server import RedisServer, needs_real_redis
from tests.relay import Relay
from tests.support import PATIENCE, eventually, until

pytestmark = needs_real_redis


@pytest.fixture(autouse=True)
def quick_clocks(monkeypatch):
    for name, seconds in {"PING": 0.05, "SILENCE": 0.5, "RETRY": 0.02}.items():
        monkeypatch.setattr(subscription, f"{name}_SECONDS", seconds)
    monkeypatch.setattr(killing, "RETURN_SECONDS", 0.3)
    monkeypatch.setattr(client_module, "QUICK_SECONDS", 1.5)


@pytest.fixture
async def relay(redis_server):
    async with Relay(redis_server.port) as relay:
        yield relay


@pytest.fixture
async def serve(redis_url, client):
    """Serves a new player, and waits until it is listed."""
    async with AsyncExitStack() as stack:

        async def serve(url=redis_url, *, name="jevplayer", uuid=None, **settings):
            player = Player(Settings(**settings), uuid=uuid, name=name)
            await stack.enter_async_context(serving(player, url))
            await until(client.players, lambda all: player.uuid in [each.uuid for each in all])
            return player

        yield serve


def is_killed(player):
    return player.machines.mode == "DISABLED"


async def test_a_subscription_that_died_in_silence_is_restored(relay, serve, client):
    player = await serve(relay.url)
    relay.drop()
    await until(lambda: answers(client, player))
    await client.player(player.uuid).kill()
    assert is_killed(player)


async def answers(client, player):
    try:
        return await client.player(player.uuid).send("get_status", timeout=0.2)
    except NoAnswer:
        return None


async def test_a_player_that_cannot_hear_is_not_ready_and_obeys_a_stored_kill(serve, client, redis):
    player = await serve()
    await redis.execute_command("ACL", "SETUSER", "default", "-subscribe", "-psubscribe")
    await redis.client_kill_filter(_type="pubsub")
    key = f"heartbeat:jevplayer:{player.uuid}"
    await until(lambda: redis.hget(key, "ready_state"), b"not_ready".__eq__)
    assert [each.uuid for each in (await client.kill_all()).missed] == [player.uuid]
    await eventually(lambda: is_killed(player))


@pytest.mark.parametrize("its_heartbeat", ["lives", "has expired"])
async def test_a_player_that_is_cut_off_is_named_and_obeys_on_its_return(
    relay, serve, redis, redis_url, its_heartbeat
):
    near, far = await serve(), await serve(relay.url, name="far")
    relay.drop()
    relay.cut()
    if its_heartbeat == "has expired":
        await redis.delete(f"heartbeat:far:{far.uuid}")
    async with Client(redis_url) as stranger:
        report = await stranger.kill_all()
    assert (report.killed, [each.uuid for each in report.missed]) == ([near.uuid], [far.uuid])
    assert f"{far.uuid} (far)" in report.problem(redis_url)
    assert (is_killed(near), is_killed(far)) == (True, False)
    relay.mend()
    await eventually(lambda: is_killed(far))


async def test_kill_all_on_the_page_names_whom_it_missed(relay, serve, redis_url):
    far = await serve(relay.url)
    relay.cut()
    async with (
        fleet_hud(redis_url, Settings(web_port=0)) as page,
        httpx.AsyncClient(trust_env=False) as browser,
    ):
        reply = await browser.post(f"{page}kill", timeout=PATIENCE)
    relay.mend()
    assert reply.is_error and far.uuid in reply.text


async def test_a_player_that_starts_after_a_kill_is_not_affected(serve, client):
    earlier = await serve()
    await client.kill_all()
    assert (is_killed(earlier), is_killed(await serve())) == (True, False)


async def test_a_player_that_has_never_reached_redis_obeys_a_kill_since_its_start(
    player, relay, client
):
    relay.cut()
    async with serving(player, relay.url):
        await client.kill_all()
        relay.mend()
        await eventually(lambda: is_killed(player))


async def test_a_player_that_signed_off_is_not_missed(player, serve, client, redis, redis_url):
    staying = await serve()
    async with serving(player, redis_url):
        await until(client.players, lambda all: len(all) == 2)
    await redis.delete(f"tombstone:jevplayer:{player.uuid}")  # it lasts only two minutes
    report = await client.kill_all()
    assert (report.killed, report.missed) == ([staying.uuid], [])


async def test_a_kill_right_after_redis_restarts_is_obeyed(serve, client, redis_server):
    player = await serve()
    redis_server.stop()
    redis_server.start()
    report = await client.kill_all()
    assert player.uuid in report.killed + [each.uuid for each in report.missed]
    await eventually(lambda: is_killed(player))


@pytest.mark.parametrize(
    "refusal",
    [
        ("CONFIG", "SET", "maxmemory", 1),
        ("CONFIG", "SET", "min-replicas-to-write", 1),
        ("ACL", "SETUSER", "default", "-@write"),
    ],
    ids=["full", "no replica", "read only"],
)
async def test_kill_works_when_redis_refuses_writes(serve, redis, redis_url, refusal, log):
    player = await serve()
    async with redis.pipeline() as at_once:  # as if the heartbeat had expired since
        await at_once.flushall().execute_command(*refusal).execute()
    async with Client(redis_url) as stranger:
        report = await stranger.kill_all()
        assert (report.killed, report.problem(redis_url)) == ([player.uuid], None)
        assert is_killed(player) and report.not_stored
        await stranger.player(player.uuid).resume()
        await stranger.player(player.uuid).stop()  # which makes it beat
    assert not is_killed(player)
    assert any("Redis refuses this player's heartbeat" in line for line in log)


async def test_a_kill_that_could_not_be_stored_says_so(relay, serve, client, redis):
    far = await serve(relay.url)
    relay.cut()
    await redis.config_set("maxmemory", 1)
    with pytest.raises(NoAnswer, match="could NOT be stored, so send it again"):
        await client.player(far.uuid).kill()
    relay.mend()


async def test_a_kill_stays_within_its_database(serve, redis_url):
    player = await serve()
    async with Client(f"{redis_url}/3") as elsewhere:
        assert (await elsewhere.kill_all()).killed == []
    assert not is_killed(player)


@pytest.mark.parametrize("kept_by", ["Redis", "the marker"])
async def test_a_kill_outlives_a_restart_and_a_resume_ends_it(
    player, client, redis, redis_url, tmp_path, kept_by
):
    marker = tmp_path / "killed" if kept_by == "the marker" else None
    remote, modes = client.player(player.uuid), []
    for order in (remote.kill, remote.get_state, remote.resume, remote.get_state):
        again = Player(Settings(), uuid=player.uuid)
        async with serving(again, redis_url, kill_marker=marker):
            modes.append(again.machines.mode)
            await order()
        if marker:
            await redis.flushall()
    assert modes == ["goal", "DISABLED", "DISABLED", "goal"]


async def test_a_resume_after_a_stored_kill_is_not_undone(relay, serve, client, redis):
    player = await serve(relay.url)
    await client.kill_all()
    await client.player(player.uuid).resume()
    relay.drop()
    await until(lambda: answers(client, player))
    await until(lambda: redis.exists(f"kill:{player.uuid}"), lambda count: not count)
    assert not is_killed(player)


async def test_a_resume_that_was_reported_as_failed_never_takes_effect(relay, serve, client):
    player = await serve(relay.url)
    remote = client.player(player.uuid)
    await remote.kill()
    relay.cut()
    with pytest.raises(NoAnswer):
        await remote.send("resume", timeout=0.1)
    relay.mend()
    assert (await until(lambda: answers(client, player)))["mode"] == "DISABLED"


async def test_a_resume_whose_reply_is_lost_is_taken_back(relay, serve, client):
    player = await serve(relay.url)
    remote = client.player(player.uuid)
    await remote.kill()
    player.machines.listeners.append(lambda record: record.event.name == "resume" and relay.cut())
    with pytest.raises(NoAnswer, match="a kill was sent after it"):
        await remote.send("resume", timeout=1)
    relay.mend()
    await eventually(lambda: is_killed(player))


@pytest.mark.parametrize(("seconds", "cause"), [(-1, "too late"), (2, "a kill came")])
async def test_a_resume_that_is_late_or_overtaken_is_refused(serve, client, seconds, cause):
    player = await serve()
    remote = client.player(player.uuid)
    await remote.kill()
    ticket = (await remote.send("prepare_resume", {"seconds": seconds}))["ticket"]
    if seconds > 0:
        await remote.kill()
    with pytest.raises(RemoteError, match=cause):
        await remote._call("resume", {"ticket": ticket}, PATIENCE)
    assert is_killed(player)


async def test_a_bare_resume_works_unless_it_lay_unread_through_a_freeze(
    serve, client, redis, monkeypatch, log
):
    player = await serve()
    channel, remote = f"player:{player.uuid}:commands:resume", client.player(player.uuid)
    await remote.kill()
    await redis.publish(channel, "{}")
    assert (await remote.get_status()).mode == "goal"

    await remote.kill()
    monkeypatch.setattr(tickets, "LONGEST_SECONDS", 0.5)
    publisher = await redis.connection_pool.get_connection()
    await publisher.send_command("PUBLISH", channel, "{}")
    time.sleep(0.6)  # this is the freeze
    await eventually(lambda: any("came too late" in line for line in log))
    assert is_killed(player)


async def test_a_player_stands_down_without_redis_only_if_it_is_set_to(relay, serve, client):
    careful, usual = await serve(relay.url, stand_down_seconds=1), await serve(relay.url)
    began = time.monotonic()
    relay.cut()
    await eventually(lambda: is_killed(careful))
    assert time.monotonic() - began > 0.9
    relay.mend()
    assert (await until(lambda: answers(client, careful)))["mode"] == "DISABLED"
    await client.player(careful.uuid).resume()
    assert (is_killed(careful), is_killed(usual)) == (False, False)


async def test_a_player_of_the_first_release_is_killed_and_resumed(client, redis):
    """It knows neither the channel for everyone nor tickets."""

    async def answer(requests):
        async for message in requests.listen():
            command, headers = message["channel"].split(b":")[-1], unpack(message["data"]).headers
            unknown = {"__exception__": True, "status_code": 404}
            reply = {b"kill": {"mode": "DISABLED"}, b"resume": {"mode": "goal"}}.get(
                command, unknown
            )
            correlation_id = headers["correlation_id"]
            await redis.publish(headers["reply_to"], pack(reply, correlation_id=correlation_id))

    beat = {"uuid": "old", "service_name": "old", "ready_state": "ready", "state": 0}
    await redis.hset("heartbeat:old:old", mapping=beat | {"capabilities": json.dumps({})})
    async with redis.pubsub(ignore_subscribe_messages=True) as requests:
        await requests.psubscribe("player:old:commands:*")
        answering = asyncio.create_task(answer(requests))
        assert (await client.kill_all()).killed == ["old"]
        assert await client.player("old").send("resume") == {"mode": "goal"}
        answering.cancel()


# Other ways to set Redis up


async def test_an_acl_that_names_only_our_channels_and_keys_is_enough(
    player, stage, redis, redis_url, tmp_path
):
    keys = [f"~{kind}:*" for kind in ("heartbeat", "tombstone", "seen", "kill")]
    channels = [f"&{kind}:*" for kind in ("player", "session", "reply")]
    rules = ["on", ">secret", "+@all", "-@dangerous", *keys, *channels]
    await redis.execute_command("ACL", "SETUSER", "bot", *rules)
    url = redis_url.replace("//", "//bot:secret@")
    async with serving(player, url, runs=tmp_path), Client(url) as client:
        remote = client.player(player.uuid)
        assert await client.say(await remote.begin("meadow"), "hello")
        assert (await client.kill_all()).killed == [player.uuid]
        await remote.resume()
        await remote.reset()


async def test_a_unix_socket_works(player):
    with RedisServer() as server:
        async with serving(player, server.socket_url), Client(server.socket_url) as client:
            assert (await client.kill_all()).killed == [player.uuid]


async def test_a_reply_past_the_buffer_limit_names_that_limit(remote, stage, redis):
    await remote.begin("meadow")
    stage.world.picture = lambda: bytes(2**22)
    await redis.config_set("client-output-buffer-limit", "pubsub 1mb 1mb 0")
    with pytest.raises(NoAnswer, match="client-output-buffer-limit"):
        await remote.get_picture()
