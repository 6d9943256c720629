// The life of a creature: its wounds, its anger, its death and its loot. What it does is in minds/.
const { Vec3 } = require('vec3')
const { mindOf } = require('../minds')
const { stackOf } = require('../stacks')
const { MOBS } = require('../tables')
const { woundOf } = require('../wounds')

const ALARM_RANGE = 16
const DIED = 3

exports.server = serv => {
  /** A `still` mob stays where it is put, though a monster still strikes. `size` is a magma cube's. */
  serv.addMob = (name, world, position, { still = false, angry = false, health = MOBS[name]?.health, size } = {}) => {
    if (!Object.hasOwn(MOBS, name)) throw new Error(`No mob is called ${name}`)
    const mob = Object.assign(serv.addEntity(name, world, position), MOBS[name], { health, still, angry, size, hurtAt: -Infinity, restedAt: 0 })
    mob.eye = () => mob.position.offset(0, mob.eyes ?? 0.85 * mob.height, 0)
    mob.hurt = (...blow) => hurt(mob, ...blow)
    mob.provoke = by => {
      if (!mob.angry && mob.neutral) serv.note('angered', { mob: name, by })
      mob.angry = true
    }
    const think = mindOf(mob)(serv, mob)
    mob.show('health', 'float', mob.health)
    mob.on('tick', () => {
      weather(mob)
      if (mob.health > 0) think()
    })
    return mob
  }

  serv.monsters = () => serv.entitiesOf('mob').filter(mob => mob.damage)

  /** Angers the creatures of a kind that are near a body. */
  serv.alarm = (name, { world, position }, by) => {
    for (const mob of serv.bodiesIn(world)) if (mob.name === name && mob.position.distanceTo(position) < ALARM_RANGE) mob.provoke(by)
  }

  function weather (mob) {
    const { world, position } = mob
    if (mob.hatesWater && world.isWater(position)) hurt(mob, 1, 'water')
    const isSunny = serv.rules.wild && world === serv.overworld && !serv.isNight()
    if (isSunny && mob.undead && mob.age % 20 === 0 && world.surfaceAt(position.x, position.z).y <= position.y) serv.hurtMob(mob, 1, 'daylight')
  }

  /** The same arguments and result as a player's `hurt`. */
  function hurt (mob, amount, cause, attacker, { from = attacker?.position, ...how } = {}) {
    const { damage, isFresh } = woundOf(mob, amount, serv.tickCount)
    if (damage <= 0 || mob.health <= 0) return false
    if (attacker?.type === 'player') {
      mob.provoke('blow')
      if (mob.loyal) serv.alarm(mob.name, mob, 'blow')
    }
    if (isFresh) serv.showWound(mob, cause, attacker, how)
    if (isFresh && from) {
      const { x, z } = mob.position.minus(from)
      mob.hurtAt = mob.age
      if (!mob.still) mob.velocity = new Vec3(x, 0, z).normalize().scaled(0.4).offset(0, 0.36, 0)
    }
    serv.hurtMob(mob, damage, cause, attacker)
    return true
  }

  /** Takes health and nothing else: no knockback, no anger, no moment of immunity. */
  serv.hurtMob = (mob, damage, cause, attacker) => {
    mob.health -= damage
    mob.hurtByPlayer ||= attacker?.type === 'player'
    mob.show('health', 'float', Math.max(0, mob.health))
    if (mob.health > 0) return
    serv.tellWatchers(mob, 'entity_status', { entityId: mob.id, entityStatus: DIED })
    serv.removeEntity(mob)
    serv.note('killed', { mob: mob.name, cause })
    mob.emit('killed')
    if (mob.lootNeedsPlayer && !mob.hurtByPlayer) return
    for (const [name, [least, most]] of Object.entries(mob.loot)) {
      const count = name in serv.rules.chances ? Number(serv.drops(name)) * Math.max(1, least) : serv.dice.intBetween(least, most)
      if (count > 0) serv.dropStack(mob.world, mob.position, stackOf(name, count))
    }
  }
}

// Gold armour does not excuse taking what piglins guard.
exports.player = (player, serv) => {
  player.on('openedChest', () => serv.alarm('piglin', player, 'theft'))
  player.on('dug', name => /gold|^chest$|^gilded_/.test(name) && serv.alarm('piglin', player, 'theft'))
}
