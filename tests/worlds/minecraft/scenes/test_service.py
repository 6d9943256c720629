"""The same world under `jevplayer serve`, driven through Redis."""

import json
import math

from jevplayer_fsm.records.reader import Run
from jevplayer_fsm.service import Client
from tests.service.test_serve import only_player, started
from tests.support import eventually
from tests.worlds.minecraft.scenes.server import START


async def test_a_caller_drives_a_pass_and_kills_the_bot_over_redis(server, redis_url, tmp_path):
    server.trunk("oak_log", (3, 64, 0))
    server.carry(diamond_axe=1)
    config, runs = tmp_path / "jevplayer.json", tmp_path / "runs"
    config.write_text(json.dumps({"server": server.address}))
    with started("serve", "--redis", redis_url, "--config", config, "--out", runs) as process:
        async with Client(redis_url) as client:
            remote = await only_player(client)
            await remote.begin("minecraft")
            assert math.dist(server.body().position, START) < 0.01
            assert (await remote.forward_pass()).success
            await eventually(lambda: server.inventory()["oak_log"])
            await remote.kill()
            assert (await remote.get_status()).mode == "DISABLED"
        process.terminate()
        await eventually(lambda: process.poll() is not None and server.body() is None)
    [run] = map(Run, runs.iterdir())
    assert run.is_valid()
