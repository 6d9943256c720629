"""What only the user's own game has: the person at its keyboard, and the bridge inside it."""

import asyncio
import json
import math
import signal
import socket
import stat
import subprocess
from functools import partial

import psutil
import pytest

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.settings import Secret
from jevplayer_fsm.worlds.minecraft.body.baritone.install import OURS
from tests.own_game.classes import DEFAULT_SETTINGS
from tests.own_game.person import F8, F9, E, OwnGameBody, W
from tests.support import JEVPLAYER, jevplayer, wait_for
from tests.worlds.minecraft.scenes.server import START
from tests.worlds.minecraft.scenes.test_owner import driven_ticks

pytestmark = pytest.mark.slow

KEY = "sk-live_0123456789abcdefghij"


@pytest.fixture
def make_body(person, server):
    return partial(OwnGameBody, person=person, server=server)


@pytest.fixture
def config(person, tmp_path):
    path = tmp_path / "jevplayer.json"
    path.write_text(json.dumps({"gameFolder": str(person.folder), "minDecisionIntervalMs": 0}))
    return path


def play(config, folder, *options):
    body = "--world", "minecraft", "--body", "baritone"
    return "play", *body, "--config", config, "--out", folder, "--headless", *options


def walks(server):
    return (body := server.body()) and math.dist(body.position, START) > 2


def pass_ticks(person, ticks):
    end = person.sees().ticks + ticks
    wait_for(lambda: person.sees().ticks >= end)


async def reply_to(person, bot, words):
    seen = len(person.sees().chat)
    person.type(f"\\jevplayer {words}")
    [reply, *_] = await bot.until(lambda: person.sees().chat[seen:])
    return reply.removeprefix("[JevPlayer] ")


async def test_baritones_settings_are_ours_in_play_and_the_users_afterwards(server, bot, person):
    await person.arrive(server)
    person.do("set", "allowParkour", True)
    theirs = DEFAULT_SETTINGS | {"allowparkour": True}
    await bot.join(allow_sprint=False, autonomous=True)
    await bot.until(lambda: walks(server))
    ours = {"legitmine": True, "smoothlook": True, "allowsprint": False, "allowbreak": False}
    assert ours.items() <= person.sees().settings.items()

    person.press(F9)
    assert person.sees().settings == theirs
    await bot.until(lambda: bot.mode == "DISABLED")
    bot.player.resume("test")
    await bot.until(lambda: not person.sees().settings["allowparkour"])
    await bot.leave()
    wait_for(lambda: person.sees().settings == theirs and not person.sees().card["lines"])


async def test_f9_ends_a_dig_and_a_meal_and_only_start_undoes_it(server, bot, person):
    server.trunk("oak_log", (2, 64, 0))
    server.carry(bread=1)
    await bot.join()
    await bot.begin("gather_wood")
    await bot.until(lambda: server.body().digging)
    person.press(F9)
    await bot.until(lambda: server.journal("dig_cancelled"))
    await bot.until(lambda: bot.events("kill", by="F9 in the game"))
    server.become(food=1)
    await bot.idle(20)
    assert server.journal("dug", "eat_started") == []

    assert await reply_to(person, bot, "start") == "Going on."
    await bot.until(lambda: server.journal("eat_started"))
    person.press(F9)
    await bot.idle(50)
    assert (server.journal("ate"), person.sees().keys_down) == ([], [])


def test_f9_and_silence_stop_the_player_while_every_python_hangs(server, person, config, folder):
    person.enter(server)
    wait_for(lambda: person.is_in_world)
    with subprocess.Popen([*JEVPLAYER, *play(config, folder)]) as python:
        pythons = [psutil.Process(python.pid), psutil.Process(person.sees().relay)]

        def signal_all(number):
            for each in pythons:
                each.send_signal(number)

        def kills():
            events = Run(folder).events()
            return {it.details["by"] for it in events if it.type == "kill"}

        try:
            wait_for(lambda: walks(server))
            signal_all(signal.SIGSTOP)
            person.press(F9)
            pass_ticks(person, 4)
            pressed = server.journal()[-1]
            pass_ticks(person, 20)
            assert driven_ticks(server, pressed) <= 2
            signal_all(signal.SIGCONT)
            wait_for(lambda: kills() == {"F9 in the game"})

            resting = server.body().position
            person.type("\\jevplayer start")
            wait_for(lambda: math.dist(server.body().position, resting) > 2)
            signal_all(signal.SIGSTOP)
            wait_for(lambda: "fallen silent" in person.sees().chat[-1])
            assert person.sees().settings == DEFAULT_SETTINGS
            signal_all(signal.SIGCONT)
            wait_for(lambda: "three seconds of silence" in kills())
        finally:
            signal_all(signal.SIGCONT)
            python.kill()


async def test_a_movement_key_takes_the_controls_back_and_another_key_does_not(server, bot, person):
    server.fill("water", (-9, 56, -9), (9, 63, 9))
    await bot.join(autonomous=True)
    person.press(E)
    await bot.idle(10)
    assert bot.mode != "DISABLED"

    person.do("key", W, True)
    await bot.until(lambda: bot.mode == "DISABLED")
    assert bot.events("controls_taken", by="a movement key", machine="modes", taken=True)
    await bot.until(lambda: server.body().position[1] < 61)  # not even the jump key is held


async def test_pausing_the_game_pauses_game_time_and_the_skill_goes_on(server, bot, person):
    server.trunk("oak_log", (12, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    await bot.begin("gather_wood")
    await bot.until(lambda: walks(server))
    person.do("pause", True)
    await bot.until(lambda: bot.player.state_of("body") == "paused")
    ticks = bot.match.ticks
    await asyncio.sleep(4)  # longer than the silence that would kill the bot
    assert bot.match.ticks <= ticks + 1
    assert "Watchdog: paused: in the game" in person.sees().card["lines"]

    person.do("pause", False)
    await bot.until(lambda: bot.events("skill_succeeded", action="gather_wood"))
    assert bot.events("body_unpaused") and not bot.events("kill", "body_returned")


async def test_a_game_that_is_paused_at_the_start_is_waited_for(server, bot, person, log):
    await person.arrive(server)
    person.do("pause", True)
    joining = asyncio.create_task(bot.join())
    while not any("The game is paused" in line for line in log):
        assert not joining.done()
        await asyncio.sleep(0.02)
    person.do("pause", False)
    await joining
    assert bot.player.state_of("body") == "alive"


async def test_f8_toggles_the_card_and_no_key_reaches_the_game(server, bot, person):
    await bot.join(autonomous=True, api_key=Secret(KEY))
    await bot.until(lambda: "Confidence: 100%" in person.sees().card["lines"])
    card = person.sees().card
    titles = [line.partition(":")[0] for line in card["lines"]]
    assert titles[1:] == ["Milestone", "Action", "Confidence", "Latency", "Watchdog", "Spend"]
    [(*_, colour)] = card["boxes"]
    assert 0 < (colour >> 24) & 0xFF < 0xFF, "it is not semi-transparent"
    person.press(F8)
    assert person.sees().card["lines"] == []
    person.press(F8)
    assert person.sees().card["lines"]

    files = [path for path in person.folder.rglob("*") if path.is_file()]
    assert not [path for path in files if KEY.encode() in path.read_bytes()]
    assert KEY not in str(person.sees())


async def test_with_no_way_to_draw_the_action_bar_shows_the_card(server, bot, person, log):
    await person.arrive(server, "--without", "HudElementRegistry")
    began = asyncio.get_running_loop().time()
    await bot.join()
    await bot.until(lambda: len(person.sees().action_bar) > 10)
    shown = person.sees().action_bar
    assert "Milestone: wood | Action" in shown[-1]
    assert len(shown) <= 1 + (asyncio.get_running_loop().time() - began) / 0.2
    assert any("missing, for card: net.fabricmc" in line for line in log)


async def test_without_an_essential_name_it_reports_that_and_will_not_move(
    server, bot, person, config
):
    await person.arrive(server, "--without", "windowClick")
    missing = "missing, for moving: baritone.api.utils.IPlayerController windowClick("
    with pytest.raises(WorldError, match=r"Minecraft 26\.1\.2, Fabric, Minescript") as refusal:
        await bot.join(autonomous=True)
    assert missing in str(refusal.value)
    assert missing in jevplayer("doctor", "--config", config).stdout
    assert any(line.startswith(missing) for line in person.sees().chat)
    assert not walks(server)


async def test_the_person_gives_orders_in_the_chat(server, bot, person):
    server.carry(oak_log=2)
    await bot.join(owners=("JevPlayer",))
    assert (await reply_to(person, bot, "status")).startswith("At 0 64 0 ")
    assert await reply_to(person, bot, "set home") == "Home is at 0 64 0."
    for order in ("come", "follow me", "give me 1 log"):
        assert (await reply_to(person, bot, order)).startswith("I am playing as you")
    assert await reply_to(person, bot, "get 4 sticks") == "Getting 4 stick."
    bot.let_loose()
    await bot.until(lambda: person.sees().chat[-1].startswith("[JevPlayer] I have 4 stick."))
    await reply_to(person, bot, "stop")
    assert (bot.mode, server.journal("said")) == ("DISABLED", [])


async def test_a_goal_that_baritone_drops_is_not_taken_for_reached(server, bot, person):
    server.trunk("oak_log", (12, 64, 0))
    server.carry(diamond_axe=1)
    await bot.join()
    person.do("fail_paths", 2)
    await bot.perform("gather_wood")
    assert server.inventory()["oak_log"] == 1


async def test_a_block_that_the_game_shows_gone_and_puts_back_is_dug_again(server, bot):
    server.fill("coal_ore", (2, 64, 0))
    server.carry(stone_pickaxe=1)
    await bot.join()
    server.rules(lostDigs=1)
    await bot.perform("mine_ore_coal")
    assert [entry.type for entry in server.journal("dig_lost", "dug")] == ["dig_lost", "dug"]


async def test_on_a_server_it_stays_disabled_unless_that_is_allowed(
    server, bot, person, config, folder
):
    await person.arrive(server, "--address", "play.example.org")
    finished = jevplayer(*play(config, folder.with_name("refused")))
    assert finished.returncode == 2
    assert "play.example.org" in finished.stderr and "allowMultiplayer" in finished.stderr
    assert not walks(server) and person.sees().settings == DEFAULT_SETTINGS

    await bot.join(allow_multiplayer=True, autonomous=True)
    await bot.until(lambda: walks(server))


async def test_entering_a_world_again_does_not_hand_it_to_the_bot(server, bot, person):
    await bot.join(autonomous=True)
    person.leave()
    await bot.until(lambda: bot.events("body_returned"))
    assert bot.mode == "DISABLED"

    person.leave()
    person.enter(server, "--address", "play.example.org")
    await bot.player.finished()
    assert bot.events("kill", by="settings")


async def test_the_bridge_answers_one_player_on_loopback_and_only_to_the_token(
    server, bot, person, config, folder
):
    await bot.join()
    path = person.folder / OURS / "address.json"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    relay = psutil.Process(person.sees().relay)
    [listener] = [it.laddr for it in relay.net_connections() if it.status == psutil.CONN_LISTEN]
    assert listener == ("127.0.0.1", json.loads(path.read_text())["port"])
    for greeting in (b'{"token": "0", "role": "chat", "text": "kill"}\n', b"[1]\n", b"\xff\n"):
        with socket.create_connection(listener) as caller:
            caller.sendall(greeting)
            assert caller.recv(100) == b""

    second = await asyncio.to_thread(jevplayer, *play(config, folder.with_name("second")))
    assert "Another JevPlayer is playing" in second.stderr
    assert bot.mode != "DISABLED"
