"""What the bot remembers of a world, over visits with a body that says what it is told."""

import json
from contextlib import asynccontextmanager

import msgspec
import pytest
from msgspec.structs import replace
from platformdirs import user_data_path

from jevplayer_fsm import InputError
from jevplayer_fsm.protocols.orders import Order
from jevplayer_fsm.worlds.minecraft import keeper
from jevplayer_fsm.worlds.minecraft.body import link
from jevplayer_fsm.worlds.minecraft.body.messages import Carried, Joined, Left, Senses, Stack
from jevplayer_fsm.worlds.minecraft.body.requests import Protect, Tell
from jevplayer_fsm.worlds.minecraft.memory.saved import SavedDimension
from jevplayer_fsm.worlds.minecraft.memory.sightings import Memory
from jevplayer_fsm.worlds.minecraft.memory.site import Site
from tests.support import eventually
from tests.worlds.minecraft.body.test_link import opened, sent
from tests.worlds.minecraft.fakes import FakeConnection, catalogue, context

HOUR = 72_000
HOME = "Going home, to 5 70 5."


class Visit(FakeConnection):
    def __init__(self, world="seed 1", age=HOUR, name="JevPlayer", **senses):
        super().__init__(Joined(name, catalogue(), world))
        self.senses = Senses(age=age, feet=(5, 70, 5), **senses)

    async def receive(self):
        message = await super().receive()
        return self.senses if isinstance(message, Senses) else message


@asynccontextmanager
async def visiting(*visits, recall="saved", until=None):
    world_context = replace(context(owners=("Ada",)), recall=recall, until=until)
    async with opened(world_context, *(visits or [Visit()])) as world:
        yield world


def order(world, text):
    task = world.servant().read(Order(text, "web"))
    task.begin()
    return task.reply


def has_home(world):
    try:
        return order(world, "go home") == HOME
    except InputError as error:
        assert "no home" in str(error)
        return False


def files(pattern="*"):
    return sorted((user_data_path("jevplayer", appauthor=False) / "worlds").glob(pattern))


@pytest.fixture
async def settled():
    """A first visit, in which the bot was given a home. Returns the file."""
    async with visiting() as world:
        order(world, "set home")
    [file] = files()
    return file


async def test_places_milestones_and_the_order_in_hand_outlast_a_visit():
    pickaxe = Carried((Stack("iron_pickaxe", 1),))
    first = Visit(
        inventory=pickaxe, seen=(("nether_portal", 9, 70, 9),), placed=(("dirt", 1, 2, 3),)
    )
    async with visiting(first) as world:
        world.sense()
        for text in ("set home", "protect 4", "get 32 iron"):
            order(world, text)

    second = Visit(age=2 * HOUR)
    async with visiting(second) as world:
        assert "iron_tools" in world.sense().milestones
        assert world.sense().milestone != "iron_sword", "it plans from what it holds"
        assert world.servant().unfinished() == Order("get 32 iron ingot", "web")
        assert "cross_portal" in [option.name for option in world.menu(None)]
        assert has_home(world)
        await eventually(lambda: sent(second, Protect)[-1].boxes)
    assert sent(second, Protect)[-1].boxes == (((1, 38, 1), (9, 102, 9)),)
    assert sent(second, Protect)[-1].own == (("dirt", 1, 2, 3),)

    async with visiting(Visit(age=3 * HOUR), until="iron_tools") as world:
        assert "iron_tools" not in world.sense().milestones


async def test_with_an_iron_pickaxe_in_hand_it_does_not_go_back_for_iron():
    async with visiting(Visit(inventory=Carried((Stack("iron_pickaxe", 1),)))) as world:
        assert world.sense().milestone not in ("wood", "stone_tools", "iron", "iron_tools")


@pytest.mark.parametrize(
    ("visit", "is_known"),
    [
        ({"age": HOUR - 5000}, True),  # the server crashed, and lost some minutes
        ({"age": 100}, False),  # made anew from the same seed
        ({"world": "seed 2"}, False),
        ({"name": "Other"}, False),
    ],
)
async def test_memory_belongs_to_one_world_and_one_player(settled, visit, is_known):
    async with visiting(Visit(**visit)) as world:
        assert has_home(world) == is_known
    async with visiting(Visit(age=HOUR + 1)) as world:
        assert has_home(world)


@pytest.mark.parametrize(("recall", "count"), [("fresh", 2), ("none", 1)])
async def test_fresh_ignores_what_was_saved_and_loses_none_of_it(settled, recall, count):
    before = settled.read_bytes()
    async with visiting(Visit(age=2 * HOUR), recall=recall) as world:
        assert not has_home(world)
    assert (settled.read_bytes(), len(files())) == (before, count)


async def test_it_is_saved_while_it_plays(monkeypatch):
    monkeypatch.setattr(keeper, "SAVE_SECONDS", 0.02)
    async with visiting(visit := Visit()):
        visit.senses = replace(visit.senses, seen=(("nether_portal", 9, 70, 9),))
        await eventually(lambda: any(b"nether_portal" in it.read_bytes() for it in files("*.json")))


async def test_a_reconnect_into_another_world_leaves_the_last_ones_memory(settled, monkeypatch):
    monkeypatch.setattr(link, "_RETRY_SECONDS", [0])
    visits = Visit(), Visit("seed 2"), Visit()
    async with visiting(*visits) as world:
        visits[0].script.append(Left("lost", ""))
        await eventually(lambda: len(files("*.json")) == 2)
        assert not has_home(world)
        visits[1].script.append(Left("lost", ""))
        await eventually(lambda: has_home(world))


@pytest.mark.parametrize(
    "damage",
    [
        b"",
        b'{"format_version": 1, "ag',
        b"\0" * 99,
        b"[" * 10**5,
        b'{"format_version": 1}',
        b"\xff",
    ],
    ids=range(6),
)
async def test_a_damaged_file_is_set_aside_and_the_owner_is_told(settled, log, damage):
    settled.write_bytes(damage)
    async with visiting(visit := Visit()) as world:
        assert not has_home(world)
        await eventually(lambda: sent(visit, Tell))
    [aside] = files("*.damaged-*")
    assert aside.read_bytes() == damage
    assert any("damaged" in line and str(aside) in line for line in log)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
async def test_a_file_that_an_editor_has_saved_is_read(settled, encoding):
    settled.write_text(
        json.dumps(json.loads(settled.read_text()), indent=2), encoding, newline="\r\n"
    )
    async with visiting() as world:
        assert has_home(world)


async def test_a_file_of_a_newer_format_is_left_alone(settled, log):
    settled.write_text(newer := '{"format_version": 2, "age": "older than the hills"}')
    async with visiting():
        pass
    assert settled.read_text() == newer
    assert any("newer JevPlayer" in line for line in log)


async def test_a_folder_that_cannot_be_written_costs_only_the_memory(monkeypatch, tmp_path, log):
    (tmp_path / "jevplayer").write_text("in the way")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    async with visiting() as world:
        order(world, "set home")
        assert has_home(world)
    assert sum("will not remember" in line for line in log) == 1


def test_the_portal_and_the_way_back_to_it_are_saved():
    memory, restored = Memory(), Memory()
    memory.site, memory.portal, memory.spares = Site((1, 2, 3), (0, 1)), (1, 2, 5), ("coal",)
    memory.trail.extend((9, 2, 5))
    text = msgspec.json.encode(SavedDimension.of(memory))
    msgspec.json.decode(text, type=SavedDimension).restore(restored)
    assert (restored.site, restored.portal) == (memory.site, memory.portal)
    assert (restored.spares, restored.trail.marks) == (("coal",), [(9, 2, 5)])


@pytest.mark.parametrize(
    ("name", "trail_end", "is_same"),
    [
        ("JevPlayer", [9, 70, 5], True),
        ("JevPlayer", [500, 70, 5], False),
        ("Other", [9, 70, 5], False),
    ],
)
async def test_a_nether_with_its_own_spawn_point_is_known_by_the_trail(name, trail_end, is_same):
    async with visiting(Visit("spawn 1,64,1")):
        pass
    [file] = files()
    saved = json.loads(file.read_text())
    saved["dimensions"]["the_nether"] = {"trail": [[0, 70, 0], trail_end]}
    file.write_text(json.dumps(saved))
    async with visiting(Visit("spawn 0,90,0", name=name, dimension="the_nether")):
        pass
    assert (files() == [file]) == is_same
