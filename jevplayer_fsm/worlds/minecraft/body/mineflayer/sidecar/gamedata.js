// What the sidecar knows about a version, for the Baritone body, which has no data of its own.
// `node gamedata.js 26.1` prints it. body/baritone/gamedata.py explains each field.

const { catalogue } = require('./catalogue')
const { listFor } = require('./creatures')
const { isCreature } = require('./grudges')
const { OPENS_WHEN_CLICKED } = require('./hands')
const { NEVER_PREY } = require('./livestock')
const { FRAGILE } = require('./moves')
const { Names } = require('./names')
const { FITTING, IN_RUINS } = require('./nature')
const { repair } = require('./repairs')
const { USED_AS_FOUND } = require('./sight')
const { Kind, TREE, Terrain } = require('./terrain')

const registry = repair(/** @type {any} */ (require('prismarine-registry'))(process.argv[2]))
const bot = /** @type {any} */ ({ registry, on () {} })
const terrain = new Terrain(bot, new Names(registry))
const TRAITS = { fitting: FITTING, fragile: FRAGILE, in_ruins: IN_RUINS, opens: OPENS_WHEN_CLICKED, tree: TREE, used_as_found: USED_AS_FOUND }

/** @param {number} state */
function form (state) {
  const { kind, isWet, opacity, origin, block } = terrain.type(state)
  const spans = (/** @type {number} */ axis) => block.shapes.some((/** @type {number[]} */ shape) => shape[axis + 3] - shape[axis] > 0.8)
  return { kind, is_wet: isWet, opacity, origin, bars: kind === Kind.DOOR ? [0, 2].filter((way) => spans(2 - way)) : [] }
}

/** Its forms, by those properties alone that make a difference. @param {any} block */
function forms ({ minStateId, maxStateId }) {
  const states = Array.from({ length: maxStateId - minStateId + 1 }, (_, i) => minStateId + i)
    .map((state) => ({ form: form(state), properties: terrain.type(state).block.getProperties() }))
  const keyOf = (/** @type {any} */ properties, /** @type {string[]} */ by) => by.map((name) => properties[name]).join()
  const tableBy = (/** @type {string[]} */ by) => Object.fromEntries(states.map((each) => [keyOf(each.properties, by), each.form]))
  let by = Object.keys(states[0].properties)
  for (const name of by) {
    const fewer = by.filter((other) => other !== name)
    const table = tableBy(fewer)
    if (states.every((each) => JSON.stringify(table[keyOf(each.properties, fewer)]) === JSON.stringify(each.form))) by = fewer
  }
  return { by, forms: tableBy(by) }
}

/** @param {any} block */
function describeBlock (block) {
  const speeds = Object.entries(registry.materials[block.material] ?? {})
  return {
    ...forms(block),
    hardness: block.hardness ?? 0,
    speeds: Object.fromEntries(speeds.map(([id, speed]) => [registry.items[id].name, speed])),
    traits: Object.entries(TRAITS).filter(([, pattern]) => pattern.test(block.name)).map(([trait]) => trait)
  }
}

/** @param {any} entity */
function describeEntity (entity) {
  const { name, width, height } = entity
  return { group: listFor(entity, registry), is_creature: isCreature(bot, entity), is_never_prey: NEVER_PREY.test(name), width, height }
}

/** @param {any[]} things @param {(thing: any) => unknown} describe */
const byName = (things, describe) => Object.fromEntries(things.map((thing) => [thing.name, describe(thing)]))

console.log(JSON.stringify({
  catalogue: catalogue(registry),
  blocks: byName(registry.blocksArray, describeBlock),
  entities: byName(registry.entitiesArray, describeEntity),
  stack_sizes: byName(registry.itemsArray, (item) => item.stackSize)
}))
