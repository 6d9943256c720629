// Entities as the game's client has them: through walls, and for a second after they have died.
const AGGRESSIVE = 4 // a bit of mob_flags
const USING_ITEM = 1 // a bit of living_entity_flags
const PROJECTILE = /arrow$|fireball$/
const DYING_MS = 1000

class Entities {
  constructor (bot) {
    Object.assign(this, { bot, diedAt: new Map(), leashed: new Set() })
    bot.on('entityDead', (entity) => this.diedAt.set(entity, performance.now()))
    bot._client.on('attach_entity', ({ entityId }) => this.leashed.add(entityId))
  }

  /** The server seldom says where a shot is, and the client flies it on in between. */
  tick () {
    for (const shot of Object.values(this.bot.entities).filter(({ name }) => PROJECTILE.test(name))) {
      const next = shot.position.plus(shot.velocity)
      if (this.bot.blockAt(next)?.boundingBox === 'empty') shot.position = next
      else shot.velocity.set(0, 0, 0)
    }
  }

  others () {
    for (const [entity, at] of this.diedAt) if (performance.now() - at > DYING_MS && !entity.isValid) this.diedAt.delete(entity)
    const known = new Set([...Object.values(this.bot.entities), ...this.diedAt.keys()])
    return [...known].filter(({ id }) => id !== this.bot.entity.id).map((entity) => this.describe(entity))
  }

  describe (entity) {
    const { bot } = this
    const keys = bot.registry.entitiesByName[entity.name]?.metadataKeys ?? []
    const field = (name) => entity.metadata[keys.indexOf(name)]
    const isItem = entity.name === 'item'
    return {
      id: entity.id,
      uuid: `uuid-${entity.id}`,
      type: `entity.minecraft.${entity.name}`,
      name: entity.username ?? bot.uuidToUsername[entity.uuid] ?? entity.displayName ?? '',
      local: null,
      position: entity.position.toArray(),
      velocity: entity.velocity.toArray(),
      yaw: 0,
      pitch: 0,
      health: isItem ? null : this.diedAt.has(entity) ? 0 : 20,
      marks: {
        item: isItem ? `minecraft:${field('item') ? entity.getDroppedItem()?.name : 'air'}` : null,
        mob: keys.includes('mob_flags'),
        baby: field('baby') === true,
        named: Boolean(field('custom_name')),
        leashed: this.leashed.has(entity.id),
        aggressive: Boolean(field('mob_flags') & AGGRESSIVE),
        using: Boolean(field('living_entity_flags') & USING_ITEM),
        creepy: field('creepy') === true
      }
    }
  }
}

module.exports = { Entities }
