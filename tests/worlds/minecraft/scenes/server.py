"""Starts the survival test server, and speaks its control channel (see its README)."""

import asyncio
import fcntl
import json
import subprocess
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

from jevplayer_fsm.worlds.minecraft.body.mineflayer import install

SCRIPT = Path(__file__).parents[4] / "scripts" / "minecraft-server"
USUAL_VERSION = "1.21.4"

START = (0.5, 64, 0.5)
"""Where the bot joins the flat terrain: on grass, over three of dirt and then stone."""

NETHER = "the_nether"
"""For `dimension=`. It is netherrack to stand on at y = 64, under bedrock at y = 80."""

MINING_KIT = (
    *[("stone_pickaxe", 1)] * 2,
    *[(name, 1) for name in ("stone_sword", "iron_shovel", "crafting_table")],
    ("oak_log", 8),
)
"""All that the plan asks for before it goes for ore."""

_PACK = [*range(36, 45), *range(9, 36)]  # the hotbar fills first
_ARMOUR = range(5, 9)
_WORN = {"head": 5, "torso": 6, "legs": 7, "feet": 8, "off_hand": 45}


class Server:
    """Positions are (x, y, z)."""

    def __init__(self, version=USUAL_VERSION, view=2):
        self.version = version
        command = [SCRIPT, "--control", "--port=0", f"--version={version}", f"--view={view}"]
        with SCRIPT.open() as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # the first to start installs, and the others wait
            asyncio.run(install.ensure_packages())
            self.process = subprocess.Popen(
                command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
            )
            self.address = f"127.0.0.1:{self._answer()['port']}"
        self._journal = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.kill()
        self.process.communicate()

    def order(self, op, **arguments):
        print(json.dumps({"op": op, **arguments}), file=self.process.stdin, flush=True)
        return self._answer()

    def _answer(self):
        line = self.process.stdout.readline()
        assert line, "the test server stopped"
        answer = json.loads(line)
        assert "error" not in answer, answer["error"]
        return answer["result"]

    # Setting a scene

    def reset(self, terrain="flat", seed=1):
        self.order("reset", terrain=terrain, seed=seed)
        self._journal = []

    def fill(self, block, at, to=None, **arguments):
        """Liquids and gravel lie still until a neighbour changes, or with `stir=True` move now."""
        self.order("fill", block=block, at=at, to=to or at, **arguments)

    def tree(self, at, species="oak", height=4, **arguments):
        self.order("tree", at=at, species=species, height=height, **arguments)

    def frame(self, at, axis="x", width=2, height=3, **arguments):
        """An unlit obsidian frame without corners, whose lowest inner cell is `at`."""

        def cell(along, up):
            x, y, z = at
            return (x + along, y + up, z) if axis == "x" else (x, y + up, z + along)

        self.fill("obsidian", cell(-1, 0), cell(width, height - 1), **arguments)
        self.fill("obsidian", cell(0, -1), cell(width - 1, height), **arguments)
        self.fill("air", at, cell(width - 1, height - 1), **arguments)

    def stock(self, at, dimension="overworld", **counts):
        """A chest with one stack of each item."""
        self.fill("chest", at, dimension=dimension)
        for first, (item, count) in enumerate(counts.items()):
            stack = {"item": item, "count": count, "first": first, "slots": 1}
            self.order("stock", at=at, dimension=dimension, **stack)

    def trunk(self, log, at, to=None):
        """The least that counts as a tree. Its few leaves are on top, and on the far sides."""
        self.fill(log, at, to)
        x, y, z = to or at
        for leaves in (
            (x, y + 1, z),
            (x + (-1 if x < 0 else 1), y, z),
            (x, y, z + (-1 if z < 0 else 1)),
        ):
            self.fill("oak_leaves", leaves)

    def mob(self, kind, at, **arguments):
        """It may be `still` or `angry`, and have a `health`, `marks` or a magma cube's `size`."""
        self.order("mob", kind=kind, at=at, **arguments)

    def rules(self, **rules):
        self.order("rules", rules=rules)

    def nightfall(self):
        self.order("time", ticks=14_000)

    def become(self, **body):
        """Set the bot's position, dimension, vitals or slots, now or for when it joins."""
        self.order("become", body=body)

    def carry(self, *stacks, **counts):
        """Each stack is (name, count) or (name, count, damage); keywords are name=count."""
        stacks = [*stacks, *counts.items()]
        fields = (dict(zip(("name", "count", "damage"), stack, strict=False)) for stack in stacks)
        self.become(slots=dict(zip(_PACK, fields, strict=False)))

    def equip(self, **items):
        """Put on an item at each place named: head, torso, legs, feet or off_hand."""
        self.become(slots={_WORN[place]: {"name": item} for place, item in items.items()})

    def tell(self, sender, text, kind="whisper"):
        self.order("tell", sender=sender, text=text, kind=kind)

    def place_player(self, name, at):
        """Bring in another player, or move one who is here."""
        self.order("become", name=name, body={"position": at})
        if not self.body(name):
            self.order("invite", name=name)

    # The truth

    def body(self, name="JevPlayer"):
        """The bot as the server knows it, or None while it is not in the game."""
        body = self.order("player", name=name)
        return body and SimpleNamespace(**body)

    def stacks(self, slots=_PACK):
        return [stack for slot, stack in self.body().slots.items() if int(slot) in slots]

    def inventory(self):
        return sum((Counter({each["name"]: each["count"]}) for each in self.stacks()), Counter())

    def chest(self, at, **arguments):
        stacks = self.order("chest", at=at, **arguments)
        return sum((Counter({each["name"]: each["count"]}) for each in stacks), Counter())

    def worn(self):
        return [stack["name"] for stack in self.stacks(_ARMOUR)]

    def off_hand(self):
        """The stack that is there, or None."""
        return self.body().slots.get(str(_WORN["off_hand"]))

    def blocks(self, at, to=None, **arguments):
        return self.order("blocks", at=at, to=to or at, **arguments)

    def levels(self, at, to=None, **arguments):
        """Of each cell's liquid: 0 for a source, up to 7 as it thins, 8 as it falls, or None."""
        return self.order("levels", at=at, to=to or at, **arguments)

    def entities(self, name=None):
        found = (SimpleNamespace(**each) for each in self.order("entities"))
        return [entity for entity in found if name in (None, entity.name)]

    def projectiles(self):
        """Arrows and fireballs in flight, and arrows that are stuck in a block."""
        return [SimpleNamespace(**each) for each in self.order("projectiles")]

    def journal(self, *kinds, **fields):
        """What has happened, of these kinds and with these fields. Each entry has an `index`."""
        for entry in self.order("journal", since=len(self._journal)):
            self._journal.append(SimpleNamespace(index=len(self._journal), **entry))
        return [
            entry
            for entry in self._journal
            if (not kinds or entry.type in kinds) and fields.items() <= vars(entry).items()
        ]
