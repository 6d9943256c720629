// The version's own items, blocks, recipes, foods and loot, in the form that the planner reads.
// `node catalogue.js 1.21.4` prints it.

const { Names } = require('./names')
const { repair } = require('./repairs')

/** @typedef {null | number | {id: number, metadata?: number}} Ingredient */

/** @param {Names} names @param {Ingredient} ingredient */
function accepted (names, ingredient) {
  if (ingredient === null) return []
  if (typeof ingredient === 'number') return names.variants(ingredient)
  const { id, metadata } = ingredient
  return metadata === undefined || metadata > 15 ? names.variants(id) : [names.item(id, metadata)]
}

/** @param {Names} names */
function recipes (names) {
  /** @type {any[]} */
  const all = Object.values(names.registry.recipes).flat()
  return all.filter((recipe) => recipe.result.count > 0).map((/** @type {any} */ recipe) => {
    const width = recipe.ingredients?.length > 4 ? 3 : 2
    /** @type {Ingredient[][]} */
    const rows = recipe.inShape ?? [0, 1, 2].map((row) => recipe.ingredients.slice(row * width, (row + 1) * width))
    return {
      item: names.item(recipe.result.id, recipe.result.metadata),
      count: recipe.result.count,
      grid: rows.filter((row) => row.length).map((row) => row.map((cell) => accepted(names, cell)))
    }
  })
}

/** What a block always drops. @param {Names} names @param {any} block @param {number} state */
function drops (names, block, state) {
  if (!names.isLegacy) return (block.drops ?? []).map((/** @type {any} */ drop) => names.item(drop.drop?.id ?? drop.drop ?? drop))
  const name = names.block(state)
  const certain = block.drops.filter((/** @type {any} */ drop) => drop.minCount !== 0)
  // Old data has one drop for all variants of an id, though granite drops granite.
  const isVariant = name !== names.block(block.minStateId) && names.variants(block.id).includes(name)
  if (certain.length && isVariant) return [name]
  return certain.map((/** @type {any} */ { drop }) => names.item(drop.id ?? drop, drop.metadata))
}

/** @param {Names} names */
function blocks (names) {
  /** @type {Record<string, import('./protocol').BlockFacts>} */
  const found = {}
  for (const block of names.registry.blocksArray) {
    if (!block.diggable) continue
    const last = block.minStateId + (names.isLegacy ? 15 : 0)
    for (let state = block.minStateId; state <= last; state++) {
      found[names.block(state)] ??= {
        drops: drops(names, block, state),
        tools: Object.keys(block.harvestTools ?? {}).map((id) => names.item(Number(id)))
      }
    }
  }
  return found
}

/** @param {any} registry @returns {import('./protocol').Catalogue} */
function catalogue (registry) {
  const names = new Names(registry)
  /** @type {any[]} */
  const foods = registry.foodsArray.filter((/** @type {any} */ food) => registry.itemsByName[food.name])
  /** @type {any[]} */
  const loot = registry.entityLootArray ?? []
  return {
    version: registry.version.minecraftVersion,
    items: registry.itemsArray.flatMap((/** @type {any} */ item) => names.variants(item.id)),
    blocks: blocks(names),
    recipes: recipes(names),
    foods: Object.fromEntries(foods.map((food) => [names.item(registry.itemsByName[food.name].id), food.foodPoints])),
    loot: Object.fromEntries(loot.map(({ entity, drops }) => [
      entity,
      drops.filter((/** @type {any} */ drop) => drop.dropChance >= 0.5).map((/** @type {any} */ drop) => drop.item)
    ]))
  }
}

module.exports = { catalogue }

if (require.main === module) console.log(JSON.stringify(catalogue(repair(require('minecraft-data')(process.argv[2])))))
