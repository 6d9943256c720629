"""JevPlayer as a wheel, and another package that adds to it."""

import json
import re
import subprocess
import sys

from tests.packages import ROOT, unpack_wheel
from tests.support import jevplayer


def test_the_wheel_plays_outside_the_checkout(tmp_path, monkeypatch, orchard, orchard_site):
    site = unpack_wheel(ROOT, tmp_path)
    monkeypatch.setenv("PYTHONPATH", f"{site}:{orchard_site}")
    where = [sys.executable, "-c", "import jevplayer_fsm; print(jevplayer_fsm.__file__)"]
    assert subprocess.check_output(where, text=True).startswith(str(site))
    result = jevplayer("eval", "--world", "orchard", "--seeds", "1-2", "--json")
    assert json.loads(result.stdout)["complete"], result.stderr

    shipped = {str(path.relative_to(site)) for path in site.rglob("*")}
    package = ROOT / "jevplayer_fsm"
    needed = [
        *package.glob("worlds/minecraft/body/mineflayer/sidecar/*.js*"),
        *package.glob("hud/web/*/*.*s"),
    ]
    assert {str(path.relative_to(ROOT)) for path in needed} <= shipped
    assert not any("node_modules" in name for name in shipped)


def test_the_commands_in_the_guide_to_extending_work(orchard):
    guide = (ROOT / "docs" / "extending.md").read_text()
    play, compare = (
        json.loads(jevplayer(*command.split(), "--json").stdout)
        for command in re.findall(r"^jevplayer (.*)$", guide, re.MULTILINE)
    )
    assert (play["valid"], play["world"], play["provider"]) == (True, "orchard", "dutiful")
    assert "basket" in play["milestones"]
    dutiful, random = compare["results"]
    assert dutiful["score_interval"][0] > random["score_interval"][1]
