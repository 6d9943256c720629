import math
from collections import Counter

import pytest

from jevplayer_fsm.worlds.minecraft.facts import game
from jevplayer_fsm.worlds.minecraft.facts.knowledge import Crafting, Hunting, Mining, Smelting
from jevplayer_fsm.worlds.minecraft.planner import plan, want
from tests.worlds.minecraft.fakes import knowledge

VERSIONS = ["1.12.2", "1.21.4"]


def steps_for(item, amount=1, version="1.21.4", **carried):
    return plan(knowledge(version), carried, [want(item, amount)])


def gathered(steps):
    return {
        max(step.items): step.amount for step in steps if isinstance(step.way, Mining | Hunting)
    }


def carry_out(steps, known):
    """Play a plan by the game's rules, and return the inventory. Fails on a step that cannot be."""
    held = Counter()

    def spend(names, amount):
        for _ in range(amount):
            name = next((name for name in sorted(names) if held[name]), None)
            assert name, f"none of {sorted(names)} for {steps}"
            held[name] -= 1

    for way, items, amount in steps:
        if isinstance(way, Mining):
            assert not way.tools or any(held[tool] for tool in way.tools)
        elif isinstance(way, Crafting):
            assert held["crafting_table"] or not way.needs_table
            for cell in way.cells:
                spend(cell, amount // way.makes)
        elif isinstance(way, Smelting):
            assert held["furnace"]
            spend(way.sources, amount)
            is_coal = any(held[coal] for coal in game.COAL)
            spend(
                game.COAL if is_coal else known.planks, math.ceil(amount / (8 if is_coal else 1.5))
            )
        held[min(items)] += amount
    return held


@pytest.mark.parametrize("version", VERSIONS)
def test_every_item_that_has_a_cost_has_a_plan_that_ends_with_it(version):
    known = knowledge(version)
    items = [item for item in sorted(known.items) if known.seconds({item}) < math.inf]
    assert len(items) > 400
    for item in items:
        assert item in steps_for(item, version=version)[-1].items


@pytest.mark.parametrize("version", VERSIONS)
@pytest.mark.parametrize(
    "item",
    [
        "diamond_pickaxe",
        "iron_chestplate",
        "torch",
        "white_bed",
        "cooked_beef",
        "glass_pane",
        "flint_and_steel",
        "golden_sword",
        "bow",
        "compass",
        "piston",
        "obsidian",
        "charcoal",
    ],
)
def test_a_plan_from_nothing_works_by_the_rules(version, item):
    assert carry_out(steps_for(item, version=version), knowledge(version))[item] >= 1


@pytest.mark.parametrize("version", ["1.12.2", "1.13.2", "1.16.5", "1.18.2", "1.20.6", "26.1"])
def test_iron_and_stone_are_what_the_version_drops_even_where_its_data_is_faulty(version):
    iron = "iron_ore" if version < "1.17" else "raw_iron"
    steps = steps_for("iron_pickaxe", version=version, birch_log=9)
    assert gathered(steps) == {"cobblestone": 11, iron: 3}


@pytest.mark.parametrize("version", VERSIONS)
def test_any_log_will_do_for_a_pickaxe(version):
    first = steps_for("wooden_pickaxe", version=version)[0]
    assert {"oak_log", "birch_log", "acacia_log"} <= first.way.blocks
    assert first.amount == 3


@pytest.mark.parametrize("version", VERSIONS)
def test_species_can_be_mixed(version):
    carried = {"birch_log": 1, "acacia_log": 1, "spruce_planks": 1}
    assert not gathered(steps_for("wooden_pickaxe", version=version, **carried))


def test_an_item_of_one_species_needs_that_species():
    assert steps_for("birch_planks", oak_log=9)[0].way.blocks == {"birch_log"}


def test_two_wants_do_not_count_on_the_same_ingots():
    carried = {"iron_ingot": 3, "stick": 9, "stone_pickaxe": 1, "crafting_table": 1}
    steps = plan(knowledge(), carried, [want("iron_pickaxe"), want("iron_sword")])
    assert gathered(steps)["raw_iron"] == 2


def test_a_carried_block_of_iron_is_unpacked_and_not_mined():
    assert not gathered(steps_for("iron_ingot", 5, iron_block=1))


def test_a_long_smelt_burns_charcoal_if_there_are_logs_to_spare_and_else_needs_coal():
    kit = {"raw_iron": 8, "furnace": 1, "stone_pickaxe": 1}
    steps = steps_for("iron_ingot", 8, oak_log=5, **kit)
    assert [max(step.items) for step in steps] == ["oak_planks", "charcoal", "iron_ingot"]
    assert gathered(steps_for("iron_ingot", 8, oak_log=1, **kit)) == {"coal": 1}


def test_what_is_carried_needs_no_steps():
    assert steps_for("torch", 4, torch=4) == []
