"""`jevplayer serve` and `play --redis` as processes."""

import asyncio
import re
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid1, uuid4

import httpx
import pytest

from jevplayer_fsm.cli import main, serve
from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import Client
from tests.meadow import meadow_match
from tests.support import JEVPLAYER, PATIENCE, eventually, is_listening


@contextmanager
def started(*arguments, **options):
    with subprocess.Popen([*JEVPLAYER, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            process.kill()


async def only_player(client):
    async with asyncio.timeout(PATIENCE):
        while not (present := await client.players()):
            await asyncio.sleep(0.02)
    return client.player(present[0].uuid)


async def test_sigterm_finishes_the_record_and_leaves_a_tombstone(
    orchard, client, redis, redis_url, tmp_path
):
    uuid = str(uuid4())
    options = ["--redis", redis_url, "--uuid", uuid.upper(), "--name", "ada", "--out", tmp_path]
    with started("serve", *options) as process:
        remote = await only_player(client)
        await remote.begin("orchard", seed=7)
        assert (await remote.forward_pass()).success
        process.terminate()
        assert process.wait(PATIENCE) == 0
    [run] = map(Run, tmp_path.iterdir())
    assert run.is_valid()
    assert (run.footer().final_state["ended_by"], run.footer().recorded_steps) == ("SIGTERM", 1)
    assert await redis.exists(f"tombstone:ada:{uuid}")


async def test_after_sigkill_the_steps_are_on_disk_and_the_stand_in_is_gone(orchard, tmp_path):
    with started("serve", "--out", tmp_path, stdout=subprocess.PIPE) as process:
        url = process.stdout.readline().split()[-1]
        assert urlsplit(url).hostname == "127.0.0.1"
        async with Client(url) as client:
            remote = await only_player(client)
            await remote.begin("orchard", seed=7)
            await remote.forward_pass()
            await remote.forward_pass()
            run = Run((await remote.get_status()).run_folder)
        await eventually(lambda: len(list(run.steps())) == 2)
    assert not run.is_valid()
    await eventually(lambda: not is_listening(urlsplit(url).port))


@pytest.mark.skipif(not Path("/proc/self/maps").exists(), reason="reads a Linux process's map")
async def test_an_idle_player_has_loaded_no_library_of_the_games(client, redis_url):
    with started("serve", "--redis", redis_url) as process:
        await (await only_player(client)).get_status()
        loaded = Path(f"/proc/{process.pid}/maps").read_text()
    assert [name for name in ("msgspec", "numpy", "PIL", "pyarrow") if f"/{name}/" in loaded] == [
        "msgspec"
    ]


async def test_a_local_game_is_controlled_in_the_same_way(client, redis_url, folder, monkeypatch):
    monkeypatch.setenv("JEVPLAYER_REDIS_URL", redis_url)
    with started("play", "--redis", "--speed", 1, "--out", folder) as process:
        remote = await only_player(client)
        async with asyncio.timeout(PATIENCE):
            while not (status := await remote.get_status()).steps:
                await asyncio.sleep(0.02)
        assert await client.say(status.session_id, "Find water.")
        await remote.kill()
        await remote.stop()
        assert process.wait(PATIENCE) == 0
    assert Run(folder).is_valid()
    assert {"message", "kill"} <= {entry.type for entry in Run(folder).events()}


async def test_the_dashboard_and_redis_control_one_player(client, redis_url, monkeypatch):
    monkeypatch.setenv("JEVPLAYER_WEB_PORT", "0")
    with started("serve", "--redis", redis_url, "--web", stderr=subprocess.PIPE) as process:
        address = re.search(r"Dashboard: (\S+)", process.stderr.readline())[1]
        remote = await only_player(client)
        httpx.post(f"{address}kill", trust_env=False, timeout=PATIENCE).raise_for_status()
        assert (await remote.get_status()).mode == "DISABLED"


async def test_shutdown_does_not_wait_long_for_a_reflection(player, folder, monkeypatch):
    monkeypatch.setattr(serve, "REFLECTION_GRACE_SECONDS", 0.01)
    match = meadow_match(player, folder, autonomous=False)
    match.reflect = lambda message: asyncio.Event().wait()
    await player.complete("configure_for_experiment", match)
    player.request("reflection")
    await serve._finish_match(player, "SIGTERM")
    assert Run(folder).is_valid()


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--uuid", "one", "version 4"),
        ("--uuid", str(uuid1(1)), "version 4"),
        ("--name", "a:b", "colon"),
        ("--out", "runs\udcff", "not valid"),
    ],
    ids=["word", "version 1", "colon", "not text"],
)
def test_an_option_that_would_break_a_heartbeat_or_a_reply_is_refused(option, value, cause, capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["serve", option, value])
    assert cause in capsys.readouterr().err
