// Which creatures mean the bot harm: those that have hurt it, and those that rage beside it.

const GRUDGE_MS = 30000
const MELEE_RANGE = 4
const RAGE_RANGE = 10
const SCREAM_RANGE = 32
const AGGRESSIVE = 4 // a bit of mob_flags
/** @type {[string, number][]} The index of an enderman's `creepy` in the metadata, before each version. */
const CREEPY_BEFORE = [['1.14', 13], ['1.15', 15], ['1.17', 16], ['1.19.4', 17]]

/** @typedef {import('prismarine-entity').Entity} Entity */

class Grudges {
  /** @param {import('mineflayer').Bot} bot */
  constructor (bot) {
    this.bot = bot
    /** @type {WeakMap<Entity, number>} */
    this.struckAt = new WeakMap()
    /** @type {number | null} */
    this.attacker = null
    if (bot.registry.isOlderThan('1.19.4')) {
      // These versions name no attacker, but only a blow knocks the bot sideways.
      bot._client.on('entity_velocity', ({ entityId, velocity }) => {
        if (entityId === bot.entity.id) this.blame(this.pusher(velocity))
      })
    } else {
      bot._client.on('damage_event', ({ entityId, sourceCauseId }) => {
        if (entityId === bot.entity.id) this.blame(bot.entities[sourceCauseId - 1])
      })
    }
  }

  /** @param {Entity | null | undefined} entity */
  blame (entity) {
    if (!entity) return
    this.struckAt.set(entity, performance.now())
    this.attacker = entity.id
  }

  /** The creature within reach that the push leads away from. @param {{x: number, z: number}} push */
  pusher (push) {
    const { position } = this.bot.entity
    return this.bot.nearestEntity((entity) => {
      const way = position.minus(entity.position)
      const cosine = (way.x * push.x + way.z * push.z) / Math.hypot(way.x, way.z) / Math.hypot(push.x, push.z)
      return isCreature(this.bot, entity) && way.norm() < MELEE_RANGE && cosine > 0.8
    })
  }

  /** Who has hurt the bot since the last call. */
  takeAttacker () {
    const { attacker } = this
    this.attacker = null
    return attacker
  }

  /** @param {Entity} entity */
  isAngry (entity) {
    if (performance.now() - (this.struckAt.get(entity) ?? -Infinity) < GRUDGE_MS) return true
    const gap = entity.position.distanceTo(this.bot.entity.position)
    if (gap < SCREAM_RANGE && isScreaming(this.bot, entity)) return true
    if (gap > RAGE_RANGE || !(Number(metadata(this.bot, entity, 'mob_flags')) & AGGRESSIVE)) return false
    // The game does not say whom it is after. A golem that runs at a zombie is no enemy.
    const isOther = (/** @type {Entity} */ other) => other !== this.bot.entity && other.name !== entity.name && (other.type === 'player' || isCreature(this.bot, other))
    return !Object.values(this.bot.entities).some((other) => isOther(other) && other.position.distanceTo(entity.position) < gap)
  }
}

/** @param {import('mineflayer').Bot} bot @param {Entity} entity */
function isScreaming (bot, entity) {
  if (entity.name !== 'enderman') return false
  const index = CREEPY_BEFORE.find(([version]) => bot.registry.isOlderThan(version))?.[1]
  return Boolean(index ? entity.metadata[index] : metadata(bot, entity, 'creepy'))
}

/** A field by its name, which the data gives from 1.19.4 on. @param {import('mineflayer').Bot} bot @param {Entity} entity @param {string} name */
function metadata ({ registry }, entity, name) {
  return entity.metadata[registry.entitiesByName[entity.name ?? '']?.metadataKeys?.indexOf(name) ?? -1]
}

/** @param {import('mineflayer').Bot} bot @param {Entity} entity */
function isCreature ({ registry }, entity) {
  const facts = registry.entitiesByName[entity.name ?? '']
  return /mobs$/.test(facts?.category ?? '') || /^(hostile|mob|animal|water_creature)$/.test(facts?.type)
}

module.exports = { Grudges, isCreature, metadata }
