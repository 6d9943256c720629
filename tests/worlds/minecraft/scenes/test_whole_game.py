"""One game from nothing, as a user would start it. GAME_SEED=1 plays it on generated land."""

import json
import os
import subprocess

import pytest

from tests.support import JEVPLAYER, jevplayer, wait_for


def lay_out(server):
    """By default all is near and no monster comes, so that the game is short and is never lost."""
    if seed := os.environ.get("GAME_SEED"):
        return server.reset("hills", seed=int(seed))
    server.rules(cookTicks=20)
    for x, z in ((4, 0), (4, 6), (-2, 7), (-8, 5)):
        server.tree((x, 64, z), height=5)
    server.fill("stone", (-6, 64, -10), (6, 66, -6))
    server.fill("iron_ore", (-3, 65, -7), (0, 65, -6))
    return server.fill("coal_ore", (3, 65, -7), (4, 65, -6))


@pytest.mark.slow
@pytest.mark.timeout(1500)
def test_the_baritone_body_gets_from_nothing_to_an_iron_pickaxe(server, person, tmp_path, folder):
    lay_out(server)
    person.enter(server)
    wait_for(lambda: person.is_in_world)
    assert jevplayer("install-bridge", person.folder).returncode == 0
    options = "--body", "baritone", "--until", "iron_pickaxe", "--out", folder, "--json"
    command = [*JEVPLAYER, "play", "--world", "minecraft", *options]
    summary = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert (summary["valid"], summary["ended_by"]) == (True, "until")
    assert server.inventory()["iron_pickaxe"] == 1
