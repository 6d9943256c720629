import json

from tests.worlds.minecraft.fakes import node

PROBE = """
JSON.stringify(['1.13.2', '1.17.1', '1.18.2', '1.20.6', '1.21.4'].map((version) => {
  const data = require('./repairs').repair(require('prismarine-registry')(version))
  const Block = require('prismarine-block')(data)
  const ore = Block.fromStateId(data.blocksByName.iron_ore.minStateId, 0)
  const { id, maxDurability } = data.itemsByName.stone_pickaxe
  return [data.entitiesByName.drowned.category, maxDurability, ore.digTime(id, false, false, false)]
}))
"""


def test_terracotta_yields_to_a_pickaxe_in_1_12():
    data = "require('./repairs').repair(require('minecraft-data')('1.12.2'))"
    assert node("--print", f"{data}.blocksByName.hardened_clay.material") == b"rock\n"


def test_monsters_wear_and_dig_times_are_right_where_the_data_is_faulty():
    assert json.loads(node("--print", PROBE)) == [["Hostile mobs", 131, 1150]] * 5
