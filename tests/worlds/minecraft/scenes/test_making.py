import pytest

from tests.worlds.minecraft.scenes.server import MINING_KIT

QUICK_FURNACE = 20  # ticks for each item
STONE_PICKAXE_USES = 131


async def test_craft_essentials_makes_a_pickaxe_from_mixed_logs_and_keeps_the_table(server, bot):
    server.carry(oak_log=1, birch_log=1, spruce_log=1)
    await bot.join(until="wooden_pickaxe")
    await bot.perform("craft_essentials")
    inventory = server.inventory()
    assert (inventory["wooden_pickaxe"], inventory["crafting_table"]) == (1, 1)
    assert len(server.journal("placed", block="crafting_table")) == 1


async def test_smelt_turns_raw_iron_into_ingots_and_then_a_pickaxe(server, bot):
    server.rules(cookTicks=QUICK_FURNACE)
    server.carry(raw_iron=3, coal=1, furnace=1, stone_pickaxe=1, stick=2, crafting_table=1)
    await bot.join(until="iron_pickaxe")
    await bot.perform("smelt")
    assert not {"raw_iron", "iron_ingot"} & server.inventory().keys()
    await bot.perform("smelt")
    assert server.inventory()["iron_ingot"] == 3
    assert not bot.events("milestone_reached", milestone="iron_tools")

    await bot.perform("craft_essentials")
    assert server.inventory()["iron_pickaxe"] == 1
    assert bot.events("milestone_reached", milestone="iron_tools")
    await bot.perform("pick_up")
    assert server.inventory()["furnace"] == 1


async def test_a_hungry_bot_cooks_its_meat_over_planks_and_eats_it(server, bot):
    server.rules(cookTicks=QUICK_FURNACE)
    server.become(food=12)
    server.carry(beef=2, oak_planks=4, furnace=1, stone_pickaxe=1)
    await bot.join(autonomous=True)
    [meal] = await bot.until(lambda: server.journal("ate"))
    assert meal.item == "cooked_beef"
    assert server.body().food == 20


async def test_wear_armour_puts_on_the_best_of_each_piece(server, bot):
    server.carry(leather_helmet=1, iron_helmet=1, iron_boots=1)
    await bot.join()
    await bot.perform("wear_armour")
    assert server.worn() == ["iron_helmet", "iron_boots"]


async def test_make_room_throws_out_junk_for_good_and_keeps_what_is_valuable(server, bot):
    valuables = {"diamond": 2, "iron_ingot": 5, "stone_pickaxe": 1, "bread": 3, "oak_log": 9}
    tools = [
        (f"{tier}_{tool}", 1)
        for tier in ("golden", "diamond")
        for tool in ("sword", "axe", "shovel", "hoe", "pickaxe")
    ]
    junk = [("clay_ball", 9), ("poppy", 2), *[("flower_pot", 64)] * 9]
    server.carry(*junk, *tools * 2, **valuables)
    await bot.join(until="iron_pickaxe")
    await bot.perform("make_room")
    assert {tossed.item for tossed in server.journal("tossed")} >= {"clay_ball", "poppy"}
    assert valuables.items() <= server.inventory().items()

    await bot.perform("craft_essentials")  # which ends by picking up the table
    assert [entry.item for entry in server.journal("picked_up")] == ["crafting_table"]


async def test_a_pickaxe_is_replaced_before_it_breaks(server, bot):
    worn = ("stone_pickaxe", 1, STONE_PICKAXE_USES - 3)
    server.carry(worn, cobblestone=3, stick=2, crafting_table=1)
    await bot.join(until="coal", autonomous=True)
    await bot.until(lambda: server.journal("crafted", item="stone_pickaxe"))
    assert server.journal("broke") == []


@pytest.mark.slow
async def test_mining_goes_on_with_the_spare_when_a_pickaxe_breaks(server, bot):
    server.fill("coal_ore", (3, 64, 0), (3, 65, 0))
    server.carry(("stone_pickaxe", 1), ("stone_pickaxe", 1, STONE_PICKAXE_USES - 1))
    await bot.join()
    await bot.perform("mine_ore_coal")
    assert [entry.type for entry in server.journal("dug", "broke")] == ["dug", "broke", "dug"]
    assert server.inventory() == {"coal": 2, "stone_pickaxe": 1}


@pytest.mark.slow
async def test_wool_of_one_colour_is_made_into_a_bed(server, bot):
    server.carry(black_wool=3, birch_planks=3, oak_log=4, crafting_table=1, diamond_axe=1)
    await bot.join()
    await bot.perform("craft_essentials")
    assert server.inventory()["black_bed"] == 1


@pytest.mark.slow
async def test_the_ladder_goes_on_to_iron_gear_and_a_diamond_pickaxe(server, bot):
    server.fill("deepslate_diamond_ore", (4, 64, 0), (4, 64, 2))
    server.carry(*MINING_KIT, iron_ingot=29, furnace=1, bread=9, torch=4, white_bed=1)
    await bot.join(autonomous=True, until="diamond_pickaxe")
    await bot.until(lambda: bot.events("milestone_reached", milestone="diamond_pickaxe"), 120)
    assert server.inventory()["diamond_pickaxe"] == 1
    assert server.worn() == ["iron_helmet", "iron_chestplate", "iron_leggings", "iron_boots"]
    assert server.inventory()["iron_sword"] == 1
    assert {dug.tool for dug in server.journal("dug", block="deepslate_diamond_ore")} == {
        "iron_pickaxe"
    }


@pytest.mark.slow
async def test_until_takes_an_item_that_is_on_no_ladder(server, bot):
    server.rules(cookTicks=QUICK_FURNACE)
    server.fill("sand", (3, 64, -1), (3, 64, 2))
    server.carry(*MINING_KIT, cobblestone=8)
    await bot.join(until="glass_bottle", autonomous=True)
    await bot.until(lambda: server.inventory()["glass_bottle"], seconds=120)
    assert len(server.journal("smelted", item="glass")) == 3
