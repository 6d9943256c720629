import asyncio
import base64
import os
import socket
import subprocess
import time

import aiohttp
import httpx
import pytest

from jevplayer_fsm import Run, Settings
from jevplayer_fsm.errors import SettingsError
from jevplayer_fsm.hud.web import feed, server, web_hud
from jevplayer_fsm.hud.web.fleet import fleet_hud
from jevplayer_fsm.player.player import Player
from jevplayer_fsm.service.server import serving
from jevplayer_fsm.settings import Secret
from tests.hud.web.stage import ANY_PORT, playing, watched
from tests.meadow import Meadow
from tests.support import JEVPLAYER, PATIENCE, eventually, is_listening


@pytest.fixture
def player():
    return Player(ANY_PORT)


@pytest.fixture
async def http(player):
    async with (
        web_hud(player) as address,
        httpx.AsyncClient(base_url=address, verify=False) as http,
    ):
        yield http


@pytest.fixture
async def session():
    async with aiohttp.ClientSession() as session:
        yield session


async def ask(page):
    await page.send_str("next")
    return await page.receive_json()


@pytest.mark.parametrize("host", ["localhost:8765", "LOCALHOST", "127.0.0.1:18765", "[::1]:80"])
async def test_an_address_or_localhost_is_served_on_whatever_port_it_was_published(http, host):
    reply = await http.post("kill", headers={"Host": host, "Origin": f"http://{host}"})
    assert reply.status_code == 204


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example", "127.0.0.1.other.example:8765", "[", ":1"]
)
async def test_a_name_that_another_site_could_own_is_refused(http, player, host):
    for method, path in (("GET", ""), ("GET", "feed"), ("POST", "kill")):
        reply = await http.request(method, path, headers={"Host": host, "Origin": f"http://{host}"})
        assert reply.status_code == 403
    assert player.machines.mode == "goal"


@pytest.mark.parametrize("origin", ["http://other.example", "null", "http://127.0.0.1:1", ""])
async def test_another_origin_can_neither_command_nor_read(http, session, player, origin):
    player.kill(by="test")
    assert (await http.post("resume", headers={"Origin": origin})).status_code == 403
    assert player.machines.mode == "DISABLED"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        await session.ws_connect(f"{http.base_url}feed", headers={"Origin": origin})


async def test_a_link_cannot_give_a_command(http, player):
    assert (await http.get("kill")).status_code == 405
    assert player.machines.mode == "goal"


@pytest.mark.parametrize("path", ["", "overlay", "static/live.js", "nowhere"])
async def test_every_reply_forbids_framing_and_outside_assets(http, path):
    policy = (await http.get(path)).headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy


@pytest.mark.parametrize(
    ("body", "code", "reason"),
    [
        (b"find water", 400, "must be JSON"),
        (b'{"text": "\xff"}', 400, "must be JSON"),
        (b'{"text": 7}', 400, "Expected `str`"),
        (b'{"text": " "}', 400, "empty"),
        (b'{"text": "%b"}' % (b"x" * 20_000), 400, "the limit is 16000"),
        (b"x" * 70_000, 413, "65536"),
    ],
    ids=["not JSON", "not UTF-8", "not text", "blank", "long", "huge"],
)
async def test_bad_advice_is_refused_with_its_cause(http, player, folder, body, code, reason):
    async with playing(player, folder):
        reply = await http.post("advice", content=body)
    assert (reply.status_code, reason in reply.text) == (code, True)


async def test_advice_between_matches_is_refused_rather_than_lost(http):
    reply = await http.post("advice", json={"text": "run"})
    assert (reply.status_code, "No match" in reply.text) == (409, True)


async def test_a_busy_port_gives_way_to_the_next_and_says_so(log):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        async with web_hud(Player(Settings(web_port=port))) as address:
            chosen = httpx.URL(address).port
            assert chosen > port and is_listening(chosen)
    assert not is_listening(chosen)
    assert f"Port {port} is in use, so the web HUD takes {chosen}." in log
    assert address in log[-1]


async def test_with_no_free_port_the_error_names_the_setting(monkeypatch):
    monkeypatch.setattr(server, "PORTS_TRIED", 1)
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(SettingsError) as raised:
        async with web_hud(Player(Settings(web_port=taken.getsockname()[1]))):
            pass
    assert "webPort" in str(raised.value)


async def test_updates_are_200_ms_apart_however_fast_a_page_asks(session, folder):
    async with watched(folder) as (_, address), session.ws_connect(f"{address}feed") as page:
        began = time.monotonic()
        for _ in range(4):
            await ask(page)
        assert time.monotonic() - began >= 0.6


async def test_a_part_is_sent_only_when_asked_for_and_changed(http, session):
    async with session.ws_connect(f"{http.base_url}feed?part=charts&part=status") as page:
        assert set(await ask(page)) == {"charts", "status", "error", "closed"}
        assert set(await ask(page)) == {"error", "closed"}


class Painted(Meadow):
    pictures = 0

    def picture(self):
        self.pictures += 1
        return b"%d" % self.pictures * 4_000_000  # more than a socket holds


async def test_a_frozen_page_is_drawn_nothing_more_and_holds_up_neither_ticks_nor_exit(
    session, folder
):
    world = Painted()
    async with asyncio.timeout(30), watched(folder, world) as (_, address):
        page = await session.ws_connect(f"{address}feed?part=picture", max_msg_size=0)
        page._conn.transport.pause_reading()
        await page.send_str("next")
        await eventually(lambda: world.pictures)
        ticks = world.ticks
        await eventually(lambda: world.ticks > ticks + 12)
        assert world.pictures == 1


async def test_many_pages_share_one_reading():
    readings = []

    async def read():
        readings.append(None)

    part = feed.Part(read, ANY_PORT, seconds=60)
    await asyncio.gather(*(part.json() for _ in range(10)))
    assert len(readings) == 1


async def test_the_picture_is_read_more_often_only_while_it_moves(monkeypatch):
    async def read():
        return "the same picture"

    part = feed.Part(read, ANY_PORT, haste=4)
    monkeypatch.setattr(feed, "MOVING_SECONDS", PATIENCE)
    assert part.interval == 0.2
    await part.json()
    assert part.interval == 0.05
    monkeypatch.setattr(feed, "MOVING_SECONDS", 0)
    assert part.interval == 0.2


async def test_past_the_limit_of_pages_the_kill_still_works(http, session, player, monkeypatch):
    monkeypatch.setattr(feed, "MAX_PAGES", 1)
    async with session.ws_connect(f"{http.base_url}feed"):
        with pytest.raises(aiohttp.WSServerHandshakeError, match="503"):
            await session.ws_connect(f"{http.base_url}feed")
        await http.post("kill")
    assert player.machines.mode == "DISABLED"


class Broken(Meadow):
    def picture(self):
        raise ValueError("no paint")


async def test_a_picture_that_fails_over_redis_is_no_lost_connection(
    session, player, folder, redis_url
):
    async with (
        serving(player, redis_url),
        playing(player, folder, Broken()),
        fleet_hud(redis_url, ANY_PORT) as address,
        session.ws_connect(f"{address}players/{player.uuid}/feed?part=picture") as page,
    ):
        assert await ask(page) == {"error": None, "closed": False, "picture": None}


async def test_a_picture_that_fails_leaves_the_rest_of_the_page_working(session, folder, log):
    async with (
        watched(folder, Broken()) as (_, address),
        session.ws_connect(f"{address}feed?part=picture&part=status") as page,
    ):
        first, second = await ask(page), await ask(page)
    assert (first["picture"], second["error"]) == (None, None)
    assert sum("no paint" in line for line in log) == 1


async def test_play_serves_crafters_picture_and_takes_a_kill(session, folder):
    command = [*JEVPLAYER, "play", "--web", "--out", str(folder)]
    environment = os.environ | {"JEVPLAYER_WEB_PORT": "0"}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        try:
            address = next(line for line in process.stderr if "Dashboard" in line).split()[3]
            async with session.ws_connect(f"{address}feed?part=picture") as page:
                while not (picture := (await ask(page)).get("picture")):
                    pass
            await session.post(f"{address}kill")
        finally:
            process.terminate()
    assert base64.b64decode(picture).startswith(b"\x89PNG")
    assert (process.returncode, Run(folder).footer().final_state["mode"]) == (0, "DISABLED")


async def test_an_api_key_never_reaches_a_page(session, folder):
    key = "sk-test-0123456789abcdefghij"
    settings = Settings(web_port=0, api_key=Secret(key))
    async with (
        watched(folder, settings=settings) as (player, address),
        session.ws_connect(f"{address}feed?part=status&part=hud") as page,
    ):
        player.fire("send_feedback", text=f"my key is {key}")
        message = str(await ask(page))
    assert "my key is" in message and key not in message
