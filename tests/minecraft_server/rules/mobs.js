// Animals that wander and bolt, monsters that walk straight at a player, and hitting either.
const { Vec3 } = require('vec3')
const { stackOf } = require('../stacks')
const { MOBS, weapon } = require('../tables')
const { eachTick } = require('./session')

const ANIMALS = Object.keys(MOBS).filter(name => !MOBS[name].damage && !MOBS[name].kept)
const MONSTERS = Object.keys(MOBS).filter(name => MOBS[name].damage && !MOBS[name].neutral)
const FOLLOW_RANGE = 24
const MOST_MONSTERS = 4
const IMMUNE_TICKS = 10
const REACH = 4.5
const DEFUSED_AT = 7
const ATTACK = 1
const DIED = 3

exports.server = serv => {
  const anyDirection = () => {
    const angle = serv.dice.floatBetween(0, 2 * Math.PI)
    return new Vec3(Math.cos(angle), 0, Math.sin(angle))
  }

  /** A `still` mob stays where it is put, though a monster still strikes. */
  serv.addMob = (name, world, position, { still = false, health = MOBS[name].health } = {}) => {
    const mob = Object.assign(serv.addEntity(name, world, position), MOBS[name], { health, still, hurtAt: -Infinity, restedAt: 0 })
    mob.hurt = amount => serv.hurtMob(mob, amount)
    mob.on('tick', () => (mob.damage && (!mob.neutral || mob.angry) ? hunt(mob) : graze(mob)))
    return mob
  }

  eachTick(serv, player => player.watchHand())

  serv.monsters = () => serv.entitiesOf('mob').filter(mob => mob.damage)

  function walk (mob, direction, speed) {
    if (mob.still || mob.age - mob.hurtAt < 6) return // Let the knockback carry it.
    const step = new Vec3(direction.x, 0, direction.z).normalize().scaled(speed)
    mob.velocity.set(step.x, mob.blocked && mob.onGround ? 0.5 : mob.velocity.y, step.z)
  }

  function graze (mob) {
    if (mob.age % 40 === 1) mob.heading = anyDirection()
    if (mob.age - mob.hurtAt < 60) walk(mob, mob.heading, mob.speed * 1.6)
    else if ((mob.age + mob.id * 37) % 240 < 30) walk(mob, mob.heading, mob.speed * 0.7)
  }

  function hunt (mob) {
    const { world, position } = mob
    if (serv.rules.wild && !serv.isNight() && !mob.fuse && mob.age % 20 === 0 && world.surfaceAt(position.x, position.z).y <= position.y) {
      serv.hurtMob(mob, 1) // Daylight burns it.
    }
    const away = player => player.position.distanceTo(position)
    const prey = serv.players.find(player => player.joined && player.health > 0 && player.world === world && away(player) < FOLLOW_RANGE)
    if (!prey) return
    const canStrike = away(prey) <= mob.reach && world.isClear(position.offset(0, 1.6, 0), prey.eye())
    if (mob.fuse && smoulder(mob, prey, canStrike)) return
    if (!canStrike) return walk(mob, prey.position.minus(position), mob.speed)
    if (away(prey) < mob.spacing) walk(mob, position.minus(prey.position), mob.speed / 2)
    if (mob.age < mob.restedAt) return
    mob.restedAt = mob.age + mob.rest
    prey.hurt(mob.damage, mob.name, mob)
  }

  /** Whether a creeper's fuse burns this tick. Once lit, it burns until its prey is well away. */
  function smoulder (mob, prey, canStrike) {
    const distance = prey.position.distanceTo(mob.position)
    const burns = canStrike || (mob.burnt > 0 && distance < DEFUSED_AT)
    mob.burnt = Math.max(0, (mob.burnt ?? 0) + (burns ? 1 : -1))
    if (mob.burnt < mob.fuse) return burns
    serv.removeEntity(mob)
    serv.explode(mob.world, mob.position, { power: 3, cause: mob.name, by: mob, crater: serv.rules.creeperCraters })
    return true
  }

  serv.hurtMob = (mob, damage) => {
    mob.health -= damage
    if (mob.health > 0) return
    serv._writeAll('entity_status', { entityId: mob.id, entityStatus: DIED })
    serv.removeEntity(mob)
    serv.note('killed', { mob: mob.name })
    for (const [name, [least, most]] of Object.entries(mob.loot)) {
      const count = serv.dice.intBetween(least, most)
      if (count) serv.dropStack(mob.world, mob.position, stackOf(name, count))
    }
  }

  function addOnGrass (name, x, z) {
    const spot = serv.overworld.surfaceAt(x, z)
    if (serv.overworld.nameAt(spot.offset(0, -1, 0)) === 'grass_block') serv.addMob(name, serv.overworld, spot)
  }

  serv.on('newGame', () => serv.overworld.on('generated', (chunkX, chunkZ) => {
    if (!serv.rules.wild || serv.dice(6)) return
    const name = ANIMALS[serv.dice(ANIMALS.length)]
    for (let i = 0; i < 3; i++) addOnGrass(name, chunkX * 16 + serv.dice(16), chunkZ * 16 + serv.dice(16))
  }))

  serv.on('tick', () => {
    const [player] = serv.players
    if (!serv.rules.wild || serv.tickCount % 200 || player?.world !== serv.overworld) return
    for (const mob of serv.monsters()) if (mob.position.distanceTo(player.position) > 64) serv.removeEntity(mob)
    if (!serv.isNight() || serv.monsters().length >= MOST_MONSTERS) return
    const { x, z } = player.position.plus(anyDirection().scaled(serv.dice.intBetween(24, 40)))
    addOnGrass(MONSTERS[serv.dice(MONSTERS.length)], x, z)
  })
}

exports.player = (player, serv) => {
  let swungAt = -Infinity
  let lastHeld

  /** Taking another kind of item in hand costs the next blow its strength, as a swing does. */
  player.watchHand = () => {
    const held = player.hand().stack?.name
    if (held !== lastHeld) swungAt = serv.tickCount
    lastHeld = held
  }

  player.handle('use_entity', ({ target, mouse }) => {
    const mob = serv.entities[target]
    if (mouse !== ATTACK) return
    if (mob?.type === 'object') return player.kick('Attempting to attack an invalid entity')
    if (mob?.type !== 'mob') return
    if (mob.position.distanceTo(player.position) > REACH) return player.note('refused', { what: 'attack' })

    player.watchHand()
    const held = player.hand().stack?.name
    const { damage, recovery } = weapon(held)
    const charge = Math.min(1, (serv.tickCount - swungAt + 0.5) / recovery)
    swungAt = serv.tickCount
    player.note('attacked', { mob: mob.name, weapon: held ?? null, charge })
    if (mob.age - mob.hurtAt < IMMUNE_TICKS) return
    Object.assign(mob, { hurtAt: mob.age, angry: true })
    if (!mob.still) mob.velocity = mob.position.minus(player.position).normalize().scaled(0.4).offset(0, 0.36, 0)
    player.wear(player.hand(), held?.endsWith('_sword') ? 1 : 2)
    player.exhaust(0.1)
    if (held?.endsWith('_sword') && charge > 0.9) serv.sweep(player, mob)
    serv.hurtMob(mob, damage * (0.2 + 0.8 * charge ** 2))
  })
}
