import os
import shutil

import pytest
from loguru import logger

from jevplayer_fsm.errors import WorldError
from jevplayer_fsm.worlds.minecraft.body.mineflayer import install

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the stand-ins are shell scripts")


@pytest.fixture
def program(tmp_path, monkeypatch):
    """Writes stand-ins for node and npm, on a machine where nothing is installed yet."""
    shutil.copytree(install.SIDECAR, tmp_path / "sidecar", ignore=lambda *_: ["node_modules"])
    monkeypatch.setattr(install, "SIDECAR", tmp_path / "sidecar")
    monkeypatch.setattr(install, "user_cache_path", lambda _: tmp_path / "cache")
    monkeypatch.setattr(install, "_PROGRESS_SECONDS", 0.02)
    monkeypatch.setenv("PATH", f"{tmp_path}:/bin:/usr/bin")

    def write(name, script):
        (tmp_path / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / name).chmod(0o755)

    write("node", "echo v22.1.0")
    return write


async def test_the_packages_are_installed_once_with_progress_shown(program, tmp_path):
    seen = tmp_path / "seen"
    program(
        "npm",
        f"""mkdir -p node_modules/vec3; touch node_modules/vec3/package.json
        until [ -e {seen} ]; do sleep 0.02; done""",
    )
    sink = logger.add(lambda _: seen.touch(), filter=lambda record: ": 1 of " in record["message"])
    try:
        packages = await install.ensure_packages()
    finally:
        logger.remove(sink)
    assert (packages / "vec3").is_dir()
    program("npm", "exit 1")
    assert await install.ensure_packages() == packages


async def test_a_failed_install_says_why_and_is_not_taken_for_whole(program):
    program("npm", "mkdir node_modules; echo no network >&2; exit 1")
    with pytest.raises(WorldError, match=r"reach its registry.*no network"):
        await install.ensure_packages()
    assert install.installed_packages() is None


def test_an_old_node_is_named(program):
    program("npm", "")
    program("node", "echo v18.19.0")
    assert "v18.19.0 cannot run" in install.node_problem()
