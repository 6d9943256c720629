// What most creatures share: grazing, choosing prey, walking straight at it and striking it.
// A mind is a function (serv, mob) that is called as the creature appears and returns its tick.
const { Vec3 } = require('vec3')
const { collides } = require('../motion')

const FOLLOW_RANGE = 24
const ARM = 0.83 // How far past its own body a creature strikes. It strikes neither up nor down.
const STRIKE_TICKS = 20
const AGGRESSIVE = 0x04

const away = (mob, player) => mob.position.distanceTo(player.position)
const sees = (mob, player) => mob.world.isClear(mob.eye(), player.eye())

function anyDirection (serv) {
  const angle = serv.dice.floatBetween(0, 2 * Math.PI)
  return new Vec3(Math.cos(angle), 0, Math.sin(angle))
}

function preyOf (serv, mob, isWanted = () => true) {
  return serv.bodiesIn(mob.world).find(body => body.type === 'player' && away(mob, body) < (mob.range ?? FOLLOW_RANGE) && isWanted(body))
}

function walk (mob, direction, speed = mob.speed) {
  if (mob.still || mob.age - mob.hurtAt < 6) return // Let the knockback carry it.
  const ahead = new Vec3(direction.x, 0, direction.z).normalize()
  const jumps = mob.blocked && mob.onGround && !collides(mob, mob.position.plus(ahead.scaled(0.3)).offset(0, 1, 0))
  mob.velocity.set(ahead.x * speed, jumps ? 0.5 : mob.velocity.y, ahead.z * speed)
}

function graze (serv, mob) {
  if (!mob.heading || mob.age % 40 === 1) mob.heading = anyDirection(serv)
  if (mob.age - mob.hurtAt < 60) walk(mob, mob.heading, mob.speed * 1.6)
  else if ((mob.age + mob.id * 37) % 240 < 30) walk(mob, mob.heading, Math.min(mob.speed, 0.15) * 0.7)
}

function canStrike (mob, prey) {
  const { x, y, z } = prey.position.minus(mob.position)
  const isNear = Math.max(Math.abs(x), Math.abs(z)) < ARM + (mob.width + prey.width) / 2
  return isNear && y < mob.height && y > -prey.height && sees(mob, prey)
}

function strike (mob, prey) {
  if (mob.age < mob.restedAt) return
  mob.restedAt = mob.age + STRIKE_TICKS
  if (prey.hurt(mob.damage, mob.name, mob) && mob.withers) prey.wither(mob.withers)
}

/** One tick of going for prey at close quarters. Without any, a creature that is `calm` grazes. */
function brawl (serv, mob, prey, { calm = false } = {}) {
  mob.show('mob_flags', 'byte', prey ? AGGRESSIVE : 0)
  if (!prey) return calm && graze(serv, mob)
  if (canStrike(mob, prey)) strike(mob, prey)
  else walk(mob, prey.position.minus(mob.position))
}

module.exports = { away, sees, anyDirection, preyOf, walk, graze, canStrike, strike, brawl }
