// Which creatures are shooting at the bot.

const { Vec3 } = require('vec3')
const { isCreature, metadata } = require('./grudges')

const PROJECTILE = /arrow$|fireball$|^trident$/
const MUZZLE_RANGE = 6 // a ghast's fireball appears 4 blocks before it
const [FLIGHT_MS, FLIGHT_MS_PER_BLOCK] = [500, 45] // of a fireball, which is the slowest
const USING_ITEM = 1 // a bit of living_entity_flags

/** @typedef {import('prismarine-entity').Entity} Entity */

class Shots {
  /** @param {import('mineflayer').Bot} bot */
  constructor (bot) {
    this.bot = bot
    /** @type {WeakMap<Entity, number>} */
    this.landsAt = new WeakMap()
    bot._client.on('spawn_entity', ({ entityId, velocity }) => {
      const shot = bot.entities[entityId]
      if (PROJECTILE.test(shot?.name ?? '')) this.note(shot.position, new Vec3(velocity.x, 0, velocity.z))
    })
  }

  /** @param {Vec3} from @param {Vec3} heading level, and zero if the server does not say */
  note (from, heading) {
    const { bot } = this
    const way = bot.entity.position.minus(from)
    if (heading.dot(way) < 0.9 * heading.norm() * Math.hypot(way.x, way.z)) return
    const gap = (/** @type {Entity} */ entity) => entity.position.offset(0, entity.height / 2, 0).distanceTo(from)
    const [shooter] = Object.values(bot.entities)
      .filter((entity) => (entity.type === 'player' || isCreature(bot, entity)) && gap(entity) < MUZZLE_RANGE)
      .sort((a, b) => gap(a) - gap(b))
    if (shooter) this.landsAt.set(shooter, performance.now() + FLIGHT_MS + FLIGHT_MS_PER_BLOCK * way.norm())
  }

  /** @param {Entity} entity */
  isFiring (entity) {
    const isDrawing = Number(metadata(this.bot, entity, 'living_entity_flags')) & USING_ITEM
    return Boolean(isDrawing) || performance.now() < (this.landsAt.get(entity) ?? 0)
  }
}

module.exports = { Shots }
