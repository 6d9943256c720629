"""The Baritone body's buckets, fire, footing and arms, asked for one primitive at a time."""

from functools import partial

import pytest

from jevplayer_fsm.worlds.minecraft.body.requests import (
    Cancel,
    Centre,
    Dig,
    Guard,
    Ignite,
    Near,
    Place,
    Pour,
    Protect,
    Scoop,
    Shoot,
    Strike,
    Take,
    Walk,
    Wear,
)
from tests.own_game.driver import Driver
from tests.own_game.person import F9, OwnGameBody
from tests.worlds.minecraft.scenes.server import NETHER

pytestmark = pytest.mark.slow


@pytest.fixture
async def body(server, person):
    driver = Driver(server, partial(OwnGameBody, person=person, server=server))
    yield driver
    await driver.link.close()


def walk(cell):
    return Walk(Near(cell), ("cobblestone",), (), sprint=True)


async def test_a_bucket_is_filled_and_emptied_once_and_refusals_are_named(server, body):
    server.fill("lava", (3, 63, 0))
    server.fill("water", (-2, 63, 0))
    server.carry(bucket=2)
    await body.join("water", "lava")
    await body.until(lambda: body.sightings == {("lava", 3, 63, 0), ("water", -2, 63, 0)})
    assert await body.run(Pour((0, 64, 2), "lava_bucket")) == "not_carried"
    assert await body.run(Scoop((9, 63, 0), "lava")) == "out_of_reach"
    assert await body.run(Scoop((2, 63, 1), "lava")) is None
    assert await body.run(Scoop((-2, 63, 0), "water")) is None
    assert server.inventory() == {"lava_bucket": 1, "water_bucket": 1}
    assert body.sightings == set()

    body.link.send(Protect("overworld", (((0, 60, -3), (0, 70, -2)),), (), ()))
    assert await body.run(Pour((0, 64, -2), "lava_bucket")) == "protected"
    assert await body.run(Pour((0, 67, 2), "lava_bucket")) == "out_of_reach"
    server.rules(protected=True)
    assert await body.run(Pour((-2, 63, 0), "water_bucket")) == "refused"
    server.rules(protected=False)
    assert await body.run(Pour((-2, 63, 0), "water_bucket")) is None
    await body.idle(10)
    assert server.inventory() == {"lava_bucket": 1, "bucket": 1}
    assert body.sightings == {("water", -2, 63, 0)}


async def test_a_lit_frame_is_kept_whole_and_guards_no_ground(server, body):
    server.frame((0, 64, 2))
    server.carry(flint_and_steel=1, diamond_pickaxe=1, dirt=1)
    await body.join()
    assert await body.run(Ignite((0, 64, 2))) is None
    assert server.blocks((0, 64, 2), (1, 66, 2)) == ["nether_portal"] * 6
    assert await body.run(Dig((-1, 65, 2))) == "protected"
    assert await body.run(Place((1, 64, 1), "dirt")) is None
    assert await body.run(Ignite((2, 66, 0))) == "refused"


async def test_only_what_is_named_is_taken_from_a_chest(server, body):
    server.stock((2, 64, 0), iron_ingot=5, dirt=3, bucket=2, flint=1)
    server.carry(*[("stick", 64)] * 34)
    await body.join()
    assert await body.run(Take((2, 64, 0), ("iron_ingot", "bucket"))) is None
    assert await body.run(Take((2, 64, 0), ("flint",))) == "no_room"
    assert server.chest((2, 64, 0)) == {"dirt": 3, "flint": 1}


@pytest.mark.parametrize("rise", [0, 3])
async def test_lava_is_bridged_or_climbed_over_at_a_crouch(server, body, rise):
    server.fill("lava", (-12, 63, -12), (16, 63, 12), dimension=NETHER)
    server.fill("netherrack", (0, 63, 0), dimension=NETHER)
    server.fill("netherrack", (6, 63 + rise, 0), dimension=NETHER)
    server.become(dimension=NETHER)
    server.carry(cobblestone=8)
    await body.join()
    assert await body.run(walk((6, 64 + rise, 0))) is None
    assert server.journal("start_sneaking")
    assert server.journal("hurt") == []


async def test_a_drawn_bow_is_seen_and_its_arrow_meets_the_shield(server, body):
    server.carry(lava_bucket=1, shield=1)
    await body.join()
    assert await body.run(Wear("shield")) is None
    assert body.carried.worn == ("shield",)
    server.rules(scatter=0)
    server.mob("skeleton", (12.5, 64, 0.5), still=True)
    skeleton = await body.monster("skeleton")
    await body.until(lambda: body.senses.monsters[0].firing)
    assert server.journal("shot") == []
    body.start(Guard(skeleton.id))
    await body.until(lambda: server.journal("blocked"))
    await body.until(lambda: not body.senses.monsters[0].firing)
    body.link.send(Cancel())
    await body.until(lambda: server.journal("shield_lowered"))
    assert server.journal("hurt", "poured") == []


async def test_a_fireball_is_traced_to_a_blaze_beyond_the_near_list(server, body):
    server.rules(scatter=0, flightUpdates=10)
    server.mob("zombified_piglin", (6.5, 64, 7.5), still=True)
    await body.join()
    server.mob("blaze", (26.5, 64, 0.5), still=True)
    assert not (await body.monster("blaze")).firing
    firing = await body.until(lambda: [it.name for it in body.senses.monsters if it.firing])
    assert firing == ["blaze"]
    assert server.journal("shot")
    assert server.journal("struck") == []


async def test_the_shield_is_up_between_blows_and_down_for_each(server, body):
    server.carry(iron_sword=1)
    server.equip(off_hand="shield")
    await body.join()
    server.mob("zombie", (2.5, 64, 0.5), still=True)
    zombie = await body.monster("zombie")
    assert await body.run(Strike(zombie.id, "iron_sword", 13, 0, False, False)) is None
    assert server.entities("zombie") == []
    await body.idle(5)
    assert len(server.journal("shield_raised")) == len(server.journal("shield_lowered")) >= 3


async def test_arrows_kill_from_afar_and_f9_looses_none(server, body, person):
    server.rules(scatter=0)
    server.carry(bow=1, arrow=4)
    server.mob("zombie", (20.5, 64, 8.5), still=True, health=12)
    await body.join()
    zombie = await body.monster("zombie")
    assert await body.run(Shoot(zombie.id)) is None
    assert {each.target for each in server.journal("struck")} == {"zombie"}
    shots = server.journal("shot")
    assert [each.speed for each in shots] == [3, 3]

    server.mob("zombie", (20.5, 64, -8.5), still=True)
    zombie = await body.monster("zombie")
    body.start(Shoot(zombie.id))
    await body.idle(15)
    assert person.sees().keys_down == ["keyUse"]
    person.press(F9)
    await body.idle(10)
    assert (server.journal("shot"), person.sees().keys_down) == (shots, [])


async def test_an_enderman_is_walked_up_to_unprovoked_and_then_stared_at(server, body):
    server.fill("stone", (-6, 64, -1), (6, 66, 1))
    server.become(position=(-5.5, 67, 0.5))
    await body.join()
    assert await body.run(Centre()) is None
    server.mob("enderman", (12.5, 64, 0.5), still=True)
    enderman = await body.monster("enderman")
    assert await body.run(walk((5, 67, 0))) is None
    await body.idle(20)
    assert server.journal("angered") == []

    assert await body.run(walk((-2, 67, 0))) is None
    body.start(Guard(enderman.id, stare=True))
    await body.until(lambda: body.senses.monsters[0].angry)
    assert server.journal("angered", by="stare")
