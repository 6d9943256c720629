"""The test server's own rules, played packet by packet and with the clock hurried."""

import math
import time

import pytest

from tests.worlds.minecraft.scenes.server import NETHER, START

UP = 1


class Actor:
    """A player without a mind. The server takes these packets as if its client had sent them."""

    def __init__(self, server):
        self.server = server
        server.place_player("JevPlayer", START)
        while not server.journal("joined"):
            time.sleep(0.01)
        server.order("pause")  # only `hurry` passes time, so a slow machine changes nothing

    def send(self, packet, **fields):
        self.server.order("act", packet=packet, fields=fields)

    def use(self, towards, hand=0):
        """With an empty hand, this only turns the head."""
        x, y, z = self.server.body().position
        east, up, south = towards[0] - x, towards[1] - y - 1.62, towards[2] - z
        yaw, pitch = math.atan2(-east, south), -math.atan2(up, math.hypot(east, south))
        self.send(
            "use_item", hand=hand, rotation={"x": math.degrees(yaw), "y": math.degrees(pitch)}
        )

    def release(self):
        self.send("block_dig", status=5, location={"x": 0, "y": 0, "z": 0})

    def attack(self, target):
        self.send("use_entity", target=target, mouse=1)

    def click(self, at, face=UP):
        self.send("block_place", location=dict(zip("xyz", at, strict=True)), direction=face, hand=0)


@pytest.fixture
def actor(server):
    return Actor(server)


def hurry(server, ticks):
    server.order("hurry", ticks=ticks)


@pytest.mark.parametrize(
    ("liquid", "dimension", "ticks", "levels"),
    [
        ("water", "overworld", 5, [0, 1, 2, 3, 4, 5, 6, 7, None]),
        ("lava", "overworld", 30, [0, 2, 4, 6, *[None] * 5]),
        ("lava", NETHER, 10, [0, 1, 2, 3, 4, 5, 6, 7, None]),
    ],
)
def test_a_liquid_spreads_and_drains(server, liquid, dimension, ticks, levels):
    def row():
        return server.levels((0, 64, 0), (8, 64, 0), dimension=dimension)

    server.fill(liquid, (0, 64, 0), dimension=dimension)
    hurry(server, 2 * ticks)
    assert row()[1] is None, "what a scene sets lies still"
    server.fill(liquid, (0, 64, 0), dimension=dimension, stir=True)
    hurry(server, 8 * ticks)
    assert row() == levels
    server.fill("air", (0, 64, 0), dimension=dimension, stir=True)
    hurry(server, 20 * ticks)
    assert row() == [None] * 9


def test_water_runs_only_towards_the_nearest_hole(server):
    server.fill("air", (3, 62, 0), (3, 63, 0))
    server.fill("water", (0, 64, 0), stir=True)
    hurry(server, 60)
    assert server.levels((-1, 64, 0), (4, 64, 0)) == [None, 0, 1, 2, 3, None]
    assert server.levels((3, 62, 0)) == [8]


@pytest.mark.parametrize(("liquid", "between"), [("water", 0), ("lava", 2)])
def test_only_water_makes_new_sources(server, liquid, between):
    server.fill(liquid, (0, 63, 0), (2, 63, 0))
    server.fill("air", (1, 63, 0), stir=True)
    hurry(server, 60)
    assert server.levels((1, 63, 0)) == [between]


@pytest.mark.parametrize(
    ("lava", "water", "made"),
    [
        ((0, 63, 0), (2, 64, 0), "obsidian"),
        ((0, 64, 0), (9, 64, 0), "cobblestone"),
        ((0, 65, 0), (0, 63, 0), "stone"),
    ],
)
def test_lava_hardens_where_it_meets_water(server, lava, water, made):
    server.fill("lava", lava, stir=True)
    server.fill("water", water, stir=True)
    hurry(server, 70)
    assert server.journal("hardened")[0].block == made


def test_a_bucket_takes_a_source_through_a_flow_and_pours_through_lava(server, actor):
    server.fill("water", (1, 64, 0), (2, 65, 0), properties={"level": 1})
    server.fill("water", (3, 64, 0))
    server.fill("lava", (-2, 62, 0), (-1, 63, 0))
    server.carry(bucket=2)
    actor.use((3.5, 64.5, 0.5))
    assert server.inventory() == {"bucket": 1, "water_bucket": 1}
    assert server.journal("scooped", position=[3, 64, 0])

    server.carry(water_bucket=1)
    actor.use((-2, 62.5, 0.5))
    assert server.journal("poured", position=[-2, 62, 0])
    assert server.blocks((-1, 62, 0)) == ["obsidian"]


def test_a_bucket_reaches_no_further_than_the_hand(server, actor):
    server.fill("water", (6, 65, 0))
    server.carry(bucket=1)
    actor.use((6.5, 65.5, 0.5))
    assert server.journal("refused", what="scoop")


def test_in_the_nether_water_evaporates_and_a_bed_explodes(server, actor):
    server.become(dimension=NETHER)
    server.carry(water_bucket=1)
    actor.use((2.5, 64, 0.5))
    assert server.inventory() == {"bucket": 1}
    assert server.blocks((2, 64, 0), dimension=NETHER) == ["air"]

    server.fill("red_bed", (2, 64, 0), dimension=NETHER)
    actor.click((2, 64, 0))
    assert server.journal("died", cause="bed explosion")
    assert server.blocks((2, 63, -1), dimension=NETHER) != ["netherrack"]


@pytest.mark.parametrize(
    ("axis", "width", "height", "lights"),
    [("x", 2, 3, True), ("z", 21, 21, True), ("x", 1, 3, False), ("z", 2, 22, False)],
)
def test_fire_lights_a_frame_of_the_right_size(server, actor, axis, width, height, lights):
    server.frame((2, 64, 2), axis, width, height)
    server.carry(flint_and_steel=1)
    actor.click((2, 63, 2))
    assert server.blocks((2, 64, 2)) == ["nether_portal" if lights else "fire"]
    assert server.stacks()[0]["damage"] == 1


def test_a_lit_portal_leads_there_and_back(server, actor):
    server.frame((2, 64, 2), "z")
    server.carry(flint_and_steel=1)
    actor.click((2, 63, 2))
    server.become(position=(2.5, 64, 3))
    hurry(server, 80)
    there = server.body()
    assert there.dimension == NETHER
    for position, ticks in (((0.5, 64, 2.5), 1), (there.position, 80)):
        server.become(position=position)
        hurry(server, ticks)
    assert (server.body().dimension, server.body().position) == ("overworld", [2.5, 64, 2.5])


@pytest.mark.parametrize("harm", ["broken frame", "blast"])
def test_a_portal_goes_out(server, harm):
    server.order("portal", at=(0, 64, 0))
    if harm == "blast":
        server.order("blast", at=(0.5, 64.5, 1.5), power=1)
    else:
        server.fill("air", (2, 65, 0), stir=True)
    assert "nether_portal" not in server.blocks((0, 64, 0), (1, 66, 0))
    assert server.blocks((-1, 64, 0)) == ["obsidian"]


def test_items_come_out_of_a_chest(server, actor):
    server.stock((2, 64, 0), bucket=3, flint=1)
    actor.click((2, 64, 0))
    actor.send("window_click", windowId=1, slot=0, mouseButton=0, mode=1)
    assert (server.inventory(), server.chest((2, 64, 0))) == ({"bucket": 3}, {"flint": 1})


def hurry_until(server, condition):
    for _ in range(200):
        if found := condition():
            return found
        hurry(server, 1)
    pytest.fail("it did not happen in ten seconds of the game")


def ticks_of(entries):
    return [entry.tick - entries[0].tick for entry in entries]


def shoot(server, actor, towards, ticks=20):
    actor.use(towards)
    hurry(server, ticks)
    actor.release()
    hurry(server, 20)


def test_a_skeleton_shoots_arrows_that_a_late_wall_stops(server, actor):
    server.rules(scatter=0)
    server.mob("skeleton", (10.5, 64, 0.5), still=True)
    hurry(server, 40)
    [wound] = server.journal("hurt", cause="skeleton")
    assert 3 <= wound.damage <= 5
    hurry_until(server, lambda: len(server.journal("shot")) == 2)
    server.fill("stone", (2, 64, 0), (2, 66, 0))
    hurry(server, 100)
    assert [hit.target for hit in server.journal("struck")] == ["player", "stone"]
    assert ticks_of(server.journal("shot")) == [0, 60]


def test_a_bow_is_as_strong_as_it_is_drawn(server, actor):
    server.rules(scatter=0)
    server.carry(bow=1, arrow=2)
    server.mob("horse", (20.5, 64, 0.5), still=True)
    shoot(server, actor, (20.5, 66, 0.5))
    shoot(server, actor, (20.5, 66, 0.5), ticks=5)
    shoot(server, actor, (20.5, 66, 0.5))
    full, weak = server.journal("shot")
    assert weak.speed < full.speed == 3
    assert [hit.target for hit in server.journal("struck")] == ["horse", "grass_block"]
    assert 6 <= 22 - server.entities("horse")[0].health <= 10

    server.become(position=server.projectiles()[0].position)
    hurry(server, 1)
    assert server.inventory() == {"bow": 1, "arrow": 1}


@pytest.mark.parametrize(("facing", "outcome"), [(9, "blocked"), (-9, "hurt")])
@pytest.mark.parametrize(("kind", "x"), [("zombie", 1.5), ("skeleton", 9.5), ("creeper", 3.4)])
def test_a_shield_covers_the_front(server, actor, kind, x, facing, outcome):
    server.rules(scatter=0)
    server.equip(off_hand="shield")
    actor.use((facing, 65, 0.5), hand=1)
    hurry(server, 5)
    server.mob(kind, (x, 64, 0.5), still=True)
    hurry(server, 35)
    assert {entry.type for entry in server.journal("blocked", "hurt")} == {outcome}
    assert outcome == "hurt" or server.off_hand()["damage"] >= 4


def test_a_shield_takes_five_ticks_and_is_lowered_by_letting_go(server, actor):
    server.carry(shield=1)
    actor.use((9, 65, 0.5))
    for ticks, shielded in ((4, False), (1, True)):
        hurry(server, ticks)
        assert server.body().shielded == shielded
    actor.release()
    assert not server.body().shielded
    assert server.journal("shield_lowered")


def test_the_hands_swap_what_they_hold(server, actor):
    server.carry(shield=1)
    server.equip(off_hand="torch")
    actor.send("block_dig", status=6, location={"x": 0, "y": 0, "z": 0})
    assert (server.body().held, server.off_hand()["name"]) == ("torch", "shield")


def test_the_journal_says_which_steps_were_sneaked(server, actor):
    for action, x in ((0, 0.6), (1, 0.7)):
        actor.send("entity_action", actionId=action)
        actor.send("position", x=x, y=64, z=0.5, onGround=True)
    assert [step.sneaking for step in server.journal("moved")] == [True, False]


def test_a_blow_soon_after_another_counts_only_for_what_is_worse(server, actor):
    for kind in ("zombie", "zombie", "zombified_piglin"):
        server.mob(kind, (1.5, 64, 0.5), still=True, angry=True)
    hurry(server, 1)
    assert [wound.damage for wound in server.journal("hurt")] == [3, 2]


def test_a_blaze_shoots_three_fireballs_that_burn(server, actor):
    server.rules(scatter=0)
    server.mob("blaze", (8.5, 66, 0.5), still=True)
    hurry(server, 110)
    assert ticks_of(server.journal("shot")) == [0, 6, 12]
    assert server.journal("hurt", cause="blaze", damage=5)
    assert server.body().fireTicks > 0


@pytest.mark.parametrize(("chance", "rods"), [(0, 0), (1, 1)])
def test_a_scene_can_fix_the_chance_of_loot(server, actor, chance, rods):
    server.rules(chances={"blaze_rod": chance})
    server.mob("blaze", (3.4, 64, 0.5), still=True, health=0.1)
    actor.attack(server.entities("blaze")[0].id)
    assert server.journal("killed", mob="blaze")
    assert len(server.entities("item")) == rods


@pytest.mark.parametrize(
    ("kind", "loot"),
    [
        ("blaze", {"blaze_rod"}),
        ("enderman", {"ender_pearl"}),
        ("ghast", {"ghast_tear", "gunpowder"}),
        ("magma_cube", {"magma_cream"}),
        ("piglin", set()),
        ("skeleton", {"arrow", "bone"}),
        ("wither_skeleton", {"bone", "coal"}),
    ],
)
def test_a_creature_drops_its_loot(server, actor, kind, loot):
    for _ in range(30):
        server.mob(kind, (3.4, 64, 0.5), still=True, health=0.1)
        actor.attack(max(mob.id for mob in server.entities(kind)))
    assert {drop.stack["name"] for drop in server.entities("item")} == loot


def test_a_ghast_shoots_every_three_seconds_and_its_fireball_explodes(server, actor):
    server.mob("ghast", (12.5, 67, 0.5), still=True)
    hurry(server, 80)
    assert ticks_of(server.journal("shot")) == [0, 60]
    assert server.journal("hurt", cause="ghast")[0].damage == 6
    assert server.journal("exploded", cause="ghast")


def test_a_ghast_dies_of_its_own_fireball(server, actor):
    server.mob("ghast", (12.5, 67, 0.5), still=True)
    actor.use((12.5, 69, 0.5))
    [ball] = hurry_until(server, lambda: [b for b in server.projectiles() if b.position[0] < 4.5])
    actor.attack(ball.id)
    hurry(server, 20)
    assert server.journal("killed", mob="ghast")
    assert server.journal("exploded")
    assert not server.journal("hurt")


@pytest.mark.parametrize(
    ("kind", "comes_in"), [("enderman", False), ("wither_skeleton", False), ("piglin", True)]
)
def test_a_low_roof_keeps_out_what_is_tall(server, actor, kind, comes_in):
    server.fill("stone", (-1, 66, -1), (1, 66, 1))
    server.mob(kind, (6.5, 64, 0.5), angry=kind == "enderman")
    hurry(server, 60)
    assert server.entities(kind)[0].position[0] < 2.5
    assert bool(server.journal("hurt")) == comes_in


def test_a_wither_skeleton_withers(server, actor):
    server.become(food=17)
    server.mob("wither_skeleton", (1.5, 64, 0.5), still=True)
    hurry(server, 1)
    server.become(position=(9.5, 64, 0.5))
    hurry(server, 220)
    assert [wound.damage for wound in server.journal("hurt")] == [8, 1, 1, 1, 1]


def test_a_piglin_spares_whoever_wears_gold_until_it_is_robbed(server, actor):
    server.equip(feet="golden_boots")
    server.stock((0, 64, 2), gold_ingot=1)
    server.mob("piglin", (1.5, 64, 0.5), still=True)
    hurry(server, 40)
    assert not server.journal("hurt")
    actor.click((0, 64, 2))
    hurry(server, 1)
    assert server.journal("hurt", cause="piglin")


def test_an_enderman_minds_a_stare_and_dodges_an_arrow(server, actor):
    server.carry(bow=1, arrow=1)
    server.mob("enderman", (8.5, 64, 0.5), still=True)
    for head, height, angry in (
        ("iron_helmet", 64.5, False),
        ("carved_pumpkin", 66.55, False),
        ("iron_helmet", 66.55, True),
    ):
        server.equip(head=head)
        actor.use((8.5, height, 0.5), hand=1)
        hurry(server, 6)
        assert server.entities("enderman")[0].shows["creepy"] == angry
    shoot(server, actor, (8.5, 65.5, 0.5))
    assert server.journal("teleported")
    assert server.entities("enderman")[0].health == 40


def test_a_magma_cube_leaps_and_splits(server, actor):
    server.mob("magma_cube", (7.5, 64, 0.5), health=0.1)
    hurry_until(server, lambda: server.journal("hurt", damage=6))
    actor.attack(server.entities("magma_cube")[0].id)
    assert {cube.shows["size"] for cube in server.entities("magma_cube")} == {2}
