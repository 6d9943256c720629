"""One game from nothing, on generated land, as a user would start it."""

import json
import subprocess

import pytest

from tests.support import JEVPLAYER, jevplayer, wait_for


@pytest.mark.slow
@pytest.mark.timeout(900)
def test_the_baritone_body_gets_from_nothing_to_an_iron_pickaxe(server, person, tmp_path, folder):
    server.reset("hills", seed=1)
    server.rules(cookTicks=20)
    person.enter(server)
    wait_for(lambda: person.is_in_world)
    assert jevplayer("install-bridge", person.folder).returncode == 0
    options = "--body", "baritone", "--until", "iron_pickaxe", "--out", folder, "--json"
    command = [*JEVPLAYER, "play", "--world", "minecraft", *options]
    summary = json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)
    assert (summary["valid"], summary["ended_by"]) == (True, "until")
    assert server.inventory()["iron_pickaxe"] == 1
