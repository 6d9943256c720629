import asyncio
import json
import socket
from datetime import UTC, datetime
from uuid import uuid4

import pytest
from faststream.redis import RedisBroker
from freezegun import freeze_time

from jevplayer_fsm.errors import InputError
from jevplayer_fsm.player.match import StopRequest
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import Client, NoAnswer, heartbeat, subscription
from jevplayer_fsm.service.envelope import unpack
from jevplayer_fsm.service.server import serving
from tests.meadow import meadow_match
from tests.redis_server import RedisServer, needs_real_redis
from tests.support import PATIENCE, eventually, until


@pytest.fixture(autouse=True)
def quick_retries(monkeypatch):
    monkeypatch.setattr(subscription, "RETRY_SECONDS", 0.02)


async def stored(redis, kind, player):
    fields = await redis.hgetall(f"{kind}:{player.name}:{player.uuid}")
    return {name.decode(): value.decode() for name, value in fields.items()}


# Other people's clients


async def test_faststream_drives_a_match(remote, player, stage, redis_url):
    session = str(uuid4())
    instance = {"session_id": session, "world": "meadow", "provider": "scripted"}

    async with RedisBroker(redis_url) as broker:

        async def call(command, **body):
            channel = f"player:{player.uuid}:commands:{command}"
            reply = await broker.request(body, channel, correlation_id="c1", timeout=PATIENCE)
            assert reply.correlation_id == "c1"
            return await reply.decode()

        error = await call("forward_pass")
        assert error == {
            "__exception__": True,
            "type": "HTTPStatusError",
            "message": "forward_pass is not allowed in state idle (mode goal).",
            "status_code": 503,
            "response_text": "forward_pass is not allowed in state idle (mode goal).",
            "request_url": "http://service/rpc",
            "headers": None,
        }
        request = {"protocol": {"role": "defuser"}, "experiment_instance": instance}
        assert await call("configure_for_experiment", **request) is True
        await broker.publish("Pick → now", f"session:{session}:player:defuser:messages")
        assert await call("forward_pass") == {"success": True, "state": "waiting_for_turn"}
        assert await call("get_state") == 2
        assert await call("reset") == b""
    assert stage.model.questions[0].state["advice"] == ["Pick → now"]


async def test_the_bus_calls_a_faststream_game(remote, player, redis_url):
    broker = RedisBroker(redis_url, logger=None)

    @broker.subscriber("game:g:commands:send_action")
    async def send_action(body: dict) -> dict:
        return {"did": body["action"]}

    async def call():
        try:
            return await player.bus.call(
                "game:g:commands:send_action", {"action": "flip"}, timeout=30
            )
        except NoAnswer:
            return None  # it has not subscribed yet

    await broker.start()
    try:
        assert json.loads(bytes(await until(call))) == {"did": "flip"}
    finally:
        await broker.stop()


@pytest.mark.parametrize("body", [b"{}", b"", b"not JSON", b"\x89BIN\r\n\x1a\n\x00\x01\xff"])
async def test_a_bare_kill_works_whatever_its_body(remote, player, redis, body):
    assert await redis.publish(f"player:{player.uuid}:commands:kill", body) == 1
    assert (await remote.get_status()).mode == "DISABLED"


async def test_a_bad_request_with_nowhere_to_reply_is_logged(remote, player, redis, log):
    await redis.publish(f"player:{player.uuid}:commands:send_feedback", b"\xff")
    await remote.get_state()
    assert any("send_feedback: The request is not a JSON object" in line for line in log)


async def test_the_older_envelope_is_answered(remote, player, redis):
    async with redis.pubsub() as replies:
        await replies.subscribe("back")
        await replies.get_message(timeout=PATIENCE)
        request = json.dumps({"data": "{}", "headers": {"reply_to": "back"}})
        await redis.publish(f"player:{player.uuid}:commands:get_state", request)
        assert unpack((await replies.get_message(timeout=PATIENCE))["data"]).body == b"0"


async def test_a_burst_of_requests_is_answered_to_the_last(remote):
    assert await asyncio.gather(*(remote.get_state() for _ in range(150))) == ["idle"] * 150


# Heartbeats


async def test_the_heartbeat_has_the_fields_that_gptnts_manager_reads(remote, player, redis):
    beat = await until(lambda: stored(redis, "heartbeat", player))
    assert 0 < await redis.ttl(f"heartbeat:jevplayer:{player.uuid}") <= 10
    assert abs(datetime.now(UTC) - datetime.fromisoformat(beat.pop("timestamp"))).seconds < PATIENCE
    assert json.loads(beat.pop("capabilities"))["player_name"] == "jevplayer"
    assert int(beat.pop("heartbeat_seq")) > 0 < int(beat.pop("pid"))
    assert float(beat.pop("uptime_seconds")) >= 0
    assert beat == {
        "uuid": player.uuid,
        "service_name": "jevplayer",
        "event": "heartbeat",
        "ready_state": "ready",
        "state": "0",
        "hostname": socket.gethostname(),
    }


async def test_beats_go_on_through_a_slow_pass(remote, player, stage, redis, monkeypatch):
    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 0.02)
    stage.stall_model()
    await remote.begin("meadow", provider="scripted")
    passing = asyncio.create_task(remote.forward_pass())
    await until(lambda: stored(redis, "heartbeat", player), lambda beat: beat.get("state") == "7")
    await remote.kill()
    await passing


async def test_the_changes_that_a_manager_waits_for_are_told_at_once(
    remote, player, stage, redis, monkeypatch
):
    async def shows(state):
        await until(lambda: stored(redis, "heartbeat", player), lambda b: b.get("state") == state)

    monkeypatch.setattr(heartbeat, "BEAT_SECONDS", 1000)
    closed = asyncio.Event()
    stage.world.close = closed.wait
    await remote.begin("meadow")
    await shows("2")
    await remote.stop()
    assert int((await stored(redis, "heartbeat", player))["state"]) >= 9
    closed.set()
    await shows("0")


async def test_leaving_writes_a_last_beat_and_a_tombstone(player, client, redis, redis_url):
    with freeze_time("2030-01-02 03:04:05", real_asyncio=True):
        async with serving(player, redis_url):
            [presence] = await until(client.players)
    assert (presence.uuid, presence.name, presence.state) == (player.uuid, "jevplayer", "idle")
    assert await client.players() == []
    beat = await stored(redis, "heartbeat", player)
    assert beat["ready_state"] == "not_ready"
    assert await stored(redis, "tombstone", player) == {
        "uuid": player.uuid,
        "service_name": "jevplayer",
        "event": "tombstone",
        "timestamp": "2030-01-02T03:04:05.000000Z",
        "final_ready_state": "not_ready",
        "reason": "graceful_shutdown",
        "heartbeats_sent": beat["heartbeat_seq"],
        "uptime_seconds": "0.0",
    }
    assert 10 < await redis.ttl(f"tombstone:jevplayer:{player.uuid}") <= 120


async def test_games_and_stray_keys_are_not_listed_as_players(client, redis):
    ready = {"uuid": "u", "service_name": "game", "ready_state": "ready"}
    await redis.hset("heartbeat:game:u", mapping={**ready, "state": "LightsOn"})
    await redis.hset("heartbeat:odd:u", mapping={**ready, "state": "99", "capabilities": "{}"})
    await redis.set("heartbeat:text", "x")
    assert await client.players() == []


# Redis comes and goes


async def test_a_match_begun_while_redis_is_down_is_reachable_when_it_comes(
    player, stage, client, redis_server, folder, log
):
    redis_server.stop()
    async with serving(player, redis_server.url):
        match = meadow_match(player, folder, stage.world, speed=100)
        await player.complete("configure_for_experiment", match)
        await eventually(lambda: stage.world.berries)
        redis_server.start()
        await until(client.players)
        await until(lambda: client.say("test", "hello"))
        await client.player(player.uuid).stop()
        await player.finished()
    assert Run(folder).is_valid()
    assert sum("Trying again" in line for line in log) == 1


async def test_play_goes_on_through_a_restart_and_everyone_subscribes_again(
    remote, player, stage, client, redis_server
):
    session = await remote.begin("meadow", autonomous=True, speed=100, minutes=0)
    redis_server.stop()
    berries = stage.world.berries
    await eventually(lambda: stage.world.berries > berries + 1)
    with pytest.raises(NoAnswer, match="Cannot use Redis"):
        await remote.get_state()

    redis_server.start()
    await until(client.players)
    await until(lambda: client.say(session, "welcome back"))
    await eventually(lambda: player.status().advice == ["welcome back"])
    await remote.kill()
    assert player.machines.mode == "DISABLED"


async def test_a_caller_learns_at_once_that_its_reply_is_lost(remote, stage, redis_server):
    stage.stall_model()
    await remote.begin("meadow", provider="scripted")
    passing = asyncio.create_task(remote.forward_pass())
    await eventually(lambda: stage.model.questions)
    redis_server.stop()
    with pytest.raises(NoAnswer, match="Cannot use Redis"):
        await passing


async def test_a_call_fails_if_nobody_listens_or_nobody_replies(client, redis):
    with pytest.raises(NoAnswer, match="Nobody is listening on player:p:commands:kill"):
        await client.player("p").kill()
    async with redis.pubsub() as silent:
        await silent.subscribe("player:p:commands:kill")
        await silent.get_message(timeout=PATIENCE)
        with pytest.raises(NoAnswer, match=r"No reply .* within 0\.05 s"):
            await client.player("p").send("kill", timeout=0.05)


async def test_a_pass_cut_short_by_shutdown_still_gets_its_reply(
    player, stage, client, redis_url, tmp_path
):
    stage.stall_model()
    remote = client.player(player.uuid)
    async with serving(player, redis_url, runs=tmp_path):
        await remote.begin("meadow", provider="scripted")
        passing = asyncio.create_task(remote.forward_pass())
        await eventually(lambda: stage.model.questions)
        player.stop(StopRequest())
    assert (await passing).ended_by == "stop"
    await player.finished()


# Passwords


@needs_real_redis
async def test_a_password_is_used_and_never_shown(player, log):
    with RedisServer(password="hunter2") as server:
        async with serving(player, server.url), Client(server.url) as client:
            assert await client.player(player.uuid).get_state() == "idle"
        wrong = server.url.replace("hunter2", "hunter3")
        async with serving(player, wrong), Client(wrong) as client:
            with pytest.raises(NoAnswer, match="invalid username-password") as caught:
                await client.players()
    assert f"redis://127.0.0.1:{server.port}" in str(caught.value)
    assert "hunter" not in "".join([*log, str(caught.value)])


@pytest.mark.parametrize(
    "url",
    [
        "127.0.0.1:1",
        "http://:hunter2@127.0.0.1:1",
        "redis://:hunter2@127.0.0.1:port",
        "redis://:hunter/2@127.0.0.1:1",
        "redis://:1/hunter@127.0.0.1:1",
        "redis://:1#hunter@127.0.0.1:1",
        "redis://127.0.0.1:1?hunter=2",
    ],
)
def test_a_malformed_url_is_refused_without_being_repeated(url):
    with pytest.raises(InputError, match="must look like") as caught:
        Client(url)
    assert "hunter" not in str(caught.value)
