// The creatures and dropped items that the bot can see or hear.

const { Grudges, isCreature } = require('./grudges')
const { Kind } = require('./terrain')

const EARSHOT = 4 // a creature this close is noticed through a wall
const LISTED = 8

/** @typedef {import('prismarine-entity').Entity} Entity */

class Creatures {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    this.grudges = new Grudges(body.bot)
  }

  take () {
    const { bot, options, names, terrain, grounds, livestock } = this.body
    /** @type {Record<'monsters' | 'animals' | 'drops', import('./protocol').Entity[]>} */
    const lists = { monsters: [], animals: [], drops: [] }
    const near = Object.values(bot.entities)
      .map((entity) => ({ entity, distance: entity.position.distanceTo(bot.entity.position) }))
      .filter(({ entity, distance }) => distance < 48 && entity !== bot.entity && !this.body.dead.has(entity))
      .sort((a, b) => a.distance - b.distance)
    for (const { entity, distance } of near) {
      const angry = isCreature(bot, entity) && this.grudges.isAngry(entity)
      const list = angry ? 'monsters' : listFor(entity, bot.registry)
      if (!list || lists[list].length === LISTED || (list !== 'animals' && distance > 24)) continue
      // Those that are spared are left out, or a full pen would hide the wild ones.
      if (list === 'animals' && (!grounds.isKnown(entity.position.floored().toArray()) || livestock.isSpared(entity))) continue
      const visible = this.body.sees(entity)
      if (options.fair && !visible && distance > (list === 'drops' ? 2 * EARSHOT : EARSHOT)) continue
      const stack = list === 'drops' ? droppedStack(entity) : null
      lists[list].push({
        id: entity.id,
        name: stack ? names.stack(stack) : entity.name ?? 'unknown',
        position: entity.position.toArray(),
        distance,
        visible,
        angry,
        spared: list !== 'drops' && livestock.isSpared(entity),
        in_water: terrain.kind(...entity.position.floored().toArray()) === Kind.WATER
      })
    }
    return { ...lists, hurt_by: this.grudges.takeAttacker() }
  }
}

/** @param {Entity} entity @param {any} registry */
function listFor (entity, registry) {
  if (entity.name?.toLowerCase() === 'item') return 'drops'
  const { category, type } = registry.entitiesByName[entity.name ?? ''] ?? {}
  if (category === 'Hostile mobs' || type === 'hostile') return 'monsters'
  return category === 'Passive mobs' ? 'animals' : null
}

/** @param {Entity} entity */
function droppedStack (entity) {
  try {
    return entity.getDroppedItem()
  } catch {
    return null // the entity comes first, and what it is a moment later
  }
}

module.exports = { listFor, Creatures }
