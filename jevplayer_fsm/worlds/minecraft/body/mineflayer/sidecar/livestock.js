// Which creatures are someone's, or too young to be prey.

const NEVER_PREY = /^(villager|wandering_trader|allay|snowman|wolf|cat|ocelot|parrot|donkey|mule|camel|happy_ghast)$|_golem$|horse$|llama$/
const CUSTOM_NAME = 2
/** @type {[string, number][]} The index of `baby` in the metadata, before each version. */
const BABY_BEFORE = [['1.14', 12], ['1.15', 14], ['1.17', 15]]
const BABY = 16

/** @typedef {import('prismarine-entity').Entity} Entity */

/** @type {WeakSet<Entity>} An animal that has strayed from its pen, or slipped its lead, is still someone's. */
const kept = new WeakSet()

/** From the start, since the server may tell of a lead before the bot has spawned. @param {import('mineflayer').Bot} bot */
function watchLeads (bot) {
  bot._client.on('attach_entity', ({ entityId }) => { if (bot.entities[entityId]) kept.add(bot.entities[entityId]) })
}

class Livestock {
  /** @param {import('./body').Body} body */
  constructor (body) {
    const { bot } = this.body = body
    this.baby = BABY_BEFORE.find(([version]) => bot.registry.isOlderThan(version))?.[1] ?? BABY
  }

  /** @param {Entity} entity */
  isSpared (entity) {
    if (NEVER_PREY.test(entity.name ?? '') || kept.has(entity)) return true
    const { bot, grounds } = this.body
    if (bot.registry.entitiesByName[entity.name ?? '']?.category !== 'Passive mobs') return false
    if (entity.metadata[CUSTOM_NAME] || grounds.isSomeones(entity.position.floored().toArray())) kept.add(entity)
    return kept.has(entity) || /** @type {unknown} */ (entity.metadata[this.baby]) === true
  }

  /** Whether the sweep of a sword at this creature would catch one that is spared. @param {Entity} target */
  standsBy (target) {
    return Object.values(this.body.bot.entities).some((other) => other !== target && other.position.distanceTo(target.position) < 3 && this.isSpared(other))
  }
}

module.exports = { NEVER_PREY, Livestock, watchLeads }
