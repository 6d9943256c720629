// The creatures and dropped items that the bot can see or hear.

const { Grudges, isCreature } = require('./grudges')
const { Shots } = require('./shots')
const { Kind } = require('./terrain')

const EARSHOT = 4 // a creature this close is noticed through a wall
const [RANGE, ENDERMAN_RANGE] = [48, 64] // an enderman is tall, and sees a stare from that far
const BLAZE_EARSHOT = 16 // it breathes all the time, and the game plays that sound this far
const LISTED = { monsters: 12, animals: 8, drops: 8 }
const MOST_ALIKE = 5 // of calm monsters, or a herd of piglins would hide a blaze
const SEEN_FROM_AFAR = /^(blaze|enderman|ghast)$/

/** @typedef {import('prismarine-entity').Entity} Entity */

class Creatures {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    this.grudges = new Grudges(body.bot)
    this.shots = new Shots(body.bot)
  }

  take () {
    const { bot, options, names, terrain, grounds, livestock } = this.body
    /** @type {Record<'monsters' | 'animals' | 'drops', import('./protocol').Entity[]>} */
    const lists = { monsters: [], animals: [], drops: [] }
    const near = Object.values(bot.entities)
      .map((entity) => ({ entity, distance: entity.position.distanceTo(bot.entity.position) }))
      .filter(({ entity, distance }) => distance < (entity.name === 'enderman' ? ENDERMAN_RANGE : RANGE) && entity !== bot.entity && !this.body.dead.has(entity))
      .sort((a, b) => a.distance - b.distance)
    for (const { entity, distance } of near) {
      const angry = isCreature(bot, entity) && this.grudges.isAngry(entity)
      const list = angry ? 'monsters' : listFor(entity, bot.registry)
      if (!list || lists[list].length === LISTED[list]) continue
      if (list !== 'animals' && distance > 24 && !SEEN_FROM_AFAR.test(entity.name ?? '')) continue
      if (list === 'monsters' && !angry && lists.monsters.filter(({ name }) => name === entity.name).length >= MOST_ALIKE) continue
      // Those that are spared are left out, or a full pen would hide the wild ones.
      if (list === 'animals' && (!grounds.isKnown(entity.position.floored().toArray()) || livestock.isSpared(entity))) continue
      const visible = this.body.sees(entity)
      if (options.fair && !visible && distance > (entity.name === 'blaze' ? BLAZE_EARSHOT : list === 'drops' ? 2 * EARSHOT : EARSHOT)) continue
      const stack = list === 'drops' ? droppedStack(entity) : null
      lists[list].push({
        id: entity.id,
        name: stack ? names.stack(stack) : entity.name ?? 'unknown',
        position: entity.position.toArray(),
        distance,
        visible,
        angry,
        firing: list === 'monsters' && this.shots.isFiring(entity),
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
