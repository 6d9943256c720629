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
const ARMOUR_POINTS = { leather: [1, 3, 2, 1], golden: [2, 5, 3, 1], chainmail: [2, 5, 4, 1], iron: [2, 6, 5, 2], diamond: [3, 8, 6, 3] }

/** 0 for a helmet to 3 for boots, or -1. */
const armourPiece = (name = '') => ARMOUR_PIECES.indexOf(name.split('_')[1])
const armourPoints = (name = '') => ARMOUR_POINTS[name.split('_')[0]]?.[armourPiece(name)] ?? 0

// Speed is in blocks a tick, and `eyes` and `range`, at which it notices prey, in blocks. Loot is the least
// and the most of each item; a least below 0 makes nothing likelier. A blow at one that is `loyal`
// angers its kind. The `damage` of those that shoot or explode only marks them as monsters.
const MOBS = {
  cow: { health: 10, speed: 0.1, loot: { beef: [1, 3], leather: [0, 2] } },
  pig: { health: 10, speed: 0.1, loot: { porkchop: [1, 3] } },
  sheep: { health: 8, speed: 0.1, loot: { mutton: [1, 2], white_wool: [1, 1] } },
  chicken: { health: 4, speed: 0.1, loot: { chicken: [1, 1], feather: [0, 2] } },
  horse: { health: 22, speed: 0.15, loot: { leather: [0, 2] } },
  cat: { health: 10, speed: 0.12, loot: { string: [0, 2] } },
  villager: { health: 20, speed: 0.1, loot: {} },
  zombie: { health: 20, speed: 0.115, damage: 3, undead: true, loot: { rotten_flesh: [0, 2] } },
  skeleton: { health: 20, speed: 0.12, damage: 4, eyes: 1.74, undead: true, loot: { bone: [0, 2], arrow: [0, 2] } },
  creeper: { health: 20, speed: 0.125, damage: 43, loot: { gunpowder: [0, 2] } },
  polar_bear: { health: 30, speed: 0.12, damage: 6, neutral: true, loot: {} },
  enderman: { health: 40, speed: 0.43, damage: 7, eyes: 2.55, range: 64, sight: 96, neutral: true, hatesWater: true, loot: { ender_pearl: [0, 1] } },
  zombified_piglin: { health: 20, speed: 0.115, damage: 5, neutral: true, loyal: true, fireproof: true, loot: { gold_nugget: [0, 1] } },
  piglin: { health: 16, speed: 0.26, damage: 8, eyes: 1.79, range: 16, neutral: true, loyal: true, loot: {} },
  wither_skeleton: { health: 20, speed: 0.19, damage: 8, eyes: 2.1, range: 16, withers: 200, fireproof: true, loot: { bone: [0, 2], coal: [-1, 1] } },
  blaze: { health: 20, speed: 0.115, damage: 6, range: 48, fireproof: true, hatesWater: true, lootNeedsPlayer: true, loot: { blaze_rod: [0, 1] } },
  ghast: { health: 10, speed: 0.08, damage: 6, eyes: 2.6, range: 64, sight: 96, fireproof: true, loot: { ghast_tear: [0, 1], gunpowder: [0, 2] } },
  magma_cube: { speed: 0.1, range: 16, fireproof: true, loot: { magma_cream: [-2, 1] } } // The rest goes by its size.
}

module.exports = { NEWEST, smeltsInto, burnTicks, weapon, armourPiece, armourPoints, MOBS }
