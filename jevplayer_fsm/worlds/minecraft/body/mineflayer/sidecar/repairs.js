// minecraft-data has faults in some versions that would stop the bot from playing. Each repair
// names its versions, and most take the right value from a version whose data is sound.

const minecraftData = require('minecraft-data')

const SOUND = '1.20.4'
const WEB_CUTTING_SPEED = 15
const ORE_BEFORE_RAW = { raw_iron: 'iron_ore', raw_gold: 'gold_ore' }

/** Ores from 1.21, and terracotta in 1.12, need a pickaxe but are no faster with one. @param {any} registry */
function repairDigTimes (registry) {
  const pickaxe = registry.itemsByName.diamond_pickaxe.id
  for (const block of registry.blocksArray) {
    const isSlow = block.harvestTools?.[pickaxe] && !(registry.materials[block.material]?.[pickaxe] > 1)
    if (isSlow || block.material?.startsWith('incorrect_for_')) block.material = registry.blocksByName.stone.material
  }
}

/** From 1.21.2, a sword is no faster than a hand on a cobweb. @param {any} registry */
function repairCobwebs (registry) {
  const { harvestTools, material } = registry.blocksByName.cobweb
  for (const tool of Object.keys(harvestTools)) registry.materials[material][tool] = WEB_CUTTING_SPEED
}

/** From 1.13 to 1.18, blocks drop nothing, or what only Silk Touch would yield. @param {any} registry */
function repairDrops (registry) {
  const sound = minecraftData(SOUND)
  for (const block of registry.blocksArray) {
    const drops = sound.blocksByName[block.name]?.drops?.map((drop) => sound.items[Number(drop)]?.name) ?? [block.name]
    const items = drops.map((name) => registry.itemsByName[name] ?? registry.itemsByName[/** @type {any} */ (ORE_BEFORE_RAW)[name]])
    block.drops = items.filter(Boolean).map((item) => item.id)
  }
}

/** In 1.13, 1.17 and 1.18, monsters are not marked as hostile. @param {any} registry */
function repairCreatures (registry) {
  const sound = minecraftData(SOUND).entitiesByName
  for (const entity of registry.entitiesArray) entity.category = sound[entity.name]?.category ?? entity.category
}

/** In 1.20.5 and 1.20.6, every tool lasts one use, and recipes take only oak, cobblestone and coal. @param {any} registry */
function repairTools (registry) {
  const sound = minecraftData(SOUND)
  for (const item of registry.itemsArray) item.maxDurability = sound.itemsByName[item.name]?.maxDurability
  /** @param {any} part an item's id in the sound data, or nested lists of them @returns {any} */
  const renumber = (part) => Array.isArray(part) ? part.map(renumber) : part && registry.itemsByName[sound.items[part].name]?.id
  for (const [id, recipes] of Object.entries(/** @type {Record<string, any[]>} */ (sound.recipes))) {
    const own = renumber(Number(id))
    const renumbered = recipes.map(({ inShape, ingredients, result }) => ({ inShape: renumber(inShape), ingredients: renumber(ingredients), result: { ...result, id: own } }))
    const isWhole = renumbered.every((recipe) => !(recipe.inShape ?? recipe.ingredients).flat().includes(undefined))
    if (own && isWhole) registry.recipes[own] = renumbered
  }
}

/** @param {any} registry */
function repair (registry) {
  const isBetween = (/** @type {string} */ first, /** @type {string} */ next) => !registry.isOlderThan(first) && registry.isOlderThan(next)
  repairDigTimes(registry)
  if (isBetween('1.13', '1.19')) {
    repairDrops(registry)
    repairCreatures(registry)
  }
  if (isBetween('1.20.5', '1.21')) repairTools(registry)
  if (!registry.isOlderThan('1.21.2')) repairCobwebs(registry)
  return registry
}

module.exports = { repair }
