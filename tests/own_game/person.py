"""Starts the stand-in for the user's game, and sits at its keyboard."""

import asyncio
import json
import os
import subprocess
import sys
import zipfile
from pathlib import Path
from types import SimpleNamespace

from msgspec.structs import replace

from jevplayer_fsm.worlds.minecraft.body.baritone import install
from jevplayer_fsm.worlds.minecraft.body.baritone.body import BaritoneBody
from jevplayer_fsm.worlds.minecraft.body.mineflayer.install import installed_packages

F8, F9, W, E = 297, 298, 87, 69
ROOT = Path(__file__).parents[2]
MODS = {"minescript": "5.0b11", "baritone": "1.18.0", "fabric-api": "0.146.0+26.1.2"}


def add_mod(folder, name, version, files=("baritone/api/BaritoneAPI.class",)):
    (folder / "mods").mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(folder / "mods" / f"{name}.jar", "w") as jar:
        jar.writestr("fabric.mod.json", json.dumps({"id": name, "version": version}))
        for file in files:
            jar.writestr(file, "")


class OwnGameBody(BaritoneBody):
    """The real body. The person enters the world just as it is about to connect."""

    def __init__(self, settings, person, server):
        super().__init__(replace(settings, game_folder=person.folder))
        self._enter = lambda: person.arrive(server)

    async def connect(self):
        await self._enter()
        return await super().connect()


class Person:
    """Has the mods and the bridge in the game's folder, and is in no world until `enter`."""

    module = "tests.own_game.game"

    def __init__(self, folder):
        self.folder = folder
        self._game = None
        for name, version in MODS.items():
            add_mod(folder, name, version)
        install.install(folder)

    @property
    def is_in_world(self):
        assert not (self._game and self._game.poll()), "the stand-in has failed"
        return bool(self._game) and self._address.exists()

    @property
    def _address(self):
        return self.folder / install.OURS / "address.json"

    def enter(self, server, *options):
        """Wait for `is_in_world` afterwards."""
        if self._game:
            return
        self._address.unlink(missing_ok=True)
        port = server.address.rpartition(":")[2]
        options = self.folder, f"--port={port}", f"--version={server.version}", *options
        self._game = subprocess.Popen(
            [sys.executable, "-m", self.module, *options],
            cwd=ROOT,
            env=os.environ | {"NODE_PATH": str(installed_packages())},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )

    async def arrive(self, server, *options):
        self.enter(server, *options)
        async with asyncio.timeout(120):
            while not self.is_in_world:
                await asyncio.sleep(0.02)

    def leave(self):
        game, self._game = self._game, None
        if game:
            game.communicate()

    def do(self, *action):
        print(json.dumps(action), file=self._game.stdin, flush=True)
        return json.loads(self._game.stdout.readline())

    def press(self, key):
        self.do("key", key, True)
        self.do("key", key, False)

    def type(self, text):
        self.do("type", text)

    def sees(self):
        return SimpleNamespace(**self.do("look"))
