// Rules of Java Edition that minecraft-data does not hold. Times are in ticks.

// The drops and the durability listed for several older versions are wrong or missing.
const NEWEST = require('minecraft-data')('1.21.4')

const SMELTING = {
  raw_iron: 'iron_ingot',
  iron_ore: 'iron_ingot',
  raw_gold: 'gold_ingot',
  raw_copper: 'copper_ingot',
  cobblestone: 'stone',
  sand: 'glass',
  beef: 'cooked_beef',
  porkchop: 'cooked_porkchop',
  mutton: 'cooked_mutton',
  chicken: 'cooked_chicken',
  potato: 'baked_potato'
}

const smeltsInto = name => SMELTING[name] ?? (name?.endsWith('_log') ? 'charcoal' : undefined)

function burnTicks (name = '') {
  if (/^(char)?coal$/.test(name)) return 1600
  if (/_log$|_planks$|^crafting_table$/.test(name)) return 300
  if (name.startsWith('wooden_')) return 200
  return /^stick$|_sapling$/.test(name) ? 100 : 0
}

const TIER_DAMAGE = { wooden: 0, golden: 0, stone: 1, iron: 2, diamond: 3, netherite: 4 }

/** The damage of a full swing with an item, and the ticks until the next swing is full. */
function weapon (name = '') {
  const [tier, tool] = name.split('_')
  const bonus = TIER_DAMAGE[tier]
  return {
    sword: { damage: 4 + bonus, recovery: 12.5 },
    axe: { damage: bonus ? 9 : 7, recovery: 25 },
    pickaxe: { damage: 2 + bonus, recovery: 16.7 },
    shovel: { damage: 2.5 + bonus, recovery: 20 }
  }[tool] ?? { damage: 1, recovery: 5 }
}

const ARMOUR_PIECES = ['helmet', 'chestplate', 'leggings', 'boots']
const ARMOUR_POINTS = { leather: [1, 3, 2, 1], iron: [2, 6, 5, 2], diamond: [3, 8, 6, 3] }

/** 0 for a helmet to 3 for boots, or -1. */
const armourPiece = (name = '') => ARMOUR_PIECES.indexOf(name.split('_')[1])
const armourPoints = (name = '') => ARMOUR_POINTS[name.split('_')[0]]?.[armourPiece(name)] ?? 0

// Speed is in blocks a tick. Loot is the least and the most of each item. Only a scene adds what is `kept`.
const MOBS = {
  cow: { health: 10, speed: 0.1, loot: { beef: [1, 3], leather: [0, 2] } },
  pig: { health: 10, speed: 0.1, loot: { porkchop: [1, 3] } },
  sheep: { health: 8, speed: 0.1, loot: { mutton: [1, 2], white_wool: [1, 1] } },
  chicken: { health: 4, speed: 0.1, loot: { chicken: [1, 1], feather: [0, 2] } },
  horse: { health: 22, speed: 0.15, kept: true, loot: { leather: [0, 2] } },
  cat: { health: 10, speed: 0.12, kept: true, loot: { string: [0, 2] } },
  villager: { health: 20, speed: 0.1, kept: true, loot: {} },
  zombie: { health: 20, speed: 0.115, damage: 3, reach: 1.45, rest: 20, loot: { rotten_flesh: [0, 2] } },
  // Its arrows are not modelled: whoever it sees within reach is hit. It backs away as it shoots.
  skeleton: { health: 20, speed: 0.12, damage: 3, reach: 15, rest: 60, spacing: 7, loot: { bone: [0, 2] } },
  zombified_piglin: { health: 20, speed: 0.115, damage: 5, reach: 1.45, rest: 20, neutral: true, loot: { gold_nugget: [0, 1] } },
  polar_bear: { health: 30, speed: 0.12, damage: 6, reach: 2, rest: 20, neutral: true, loot: {} },
  // Its damage is that of the blast at its centre.
  creeper: { health: 20, speed: 0.125, damage: 43, reach: 3, fuse: 30, loot: { gunpowder: [0, 2] } }
}

module.exports = { NEWEST, smeltsInto, burnTicks, weapon, armourPiece, armourPoints, MOBS }
