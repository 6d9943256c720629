// A magma cube of size 1, 2 or 4 leaps at its prey, hurts by touch, and dies into smaller ones.
const { canStrike, preyOf, walk } = require('./habits')

module.exports = (serv, mob) => {
  const { size = 4 } = mob
  let [restFor, heading] = [0, null]
  Object.assign(mob, { width: 0.52 * size, height: 0.52 * size, eyes: 0.325 * size, damage: size + 2 })
  mob.health ??= size ** 2
  if (size === 1) mob.loot = {}
  mob.show('size', 'int', size)

  mob.on('killed', () => {
    for (let left = size > 1 ? serv.dice.intBetween(2, 4) : 0; left > 0; left--) {
      const corner = mob.position.offset((left % 2 - 0.5) * size / 4, 0, (Number(left > 2) - 0.5) * size / 4)
      serv.addMob(mob.name, mob.world, corner, { size: size / 2, still: mob.still })
    }
  })

  return () => {
    const prey = preyOf(serv, mob)
    if (prey && canStrike(mob, prey)) prey.hurt(mob.damage, mob.name, mob)
    if (!mob.onGround) return heading && walk(mob, heading, mob.speed + 0.03 * size)
    heading = null
    if (!prey || mob.still || restFor-- > 0) return
    restFor = serv.dice.intBetween(13, 39)
    heading = prey.position.minus(mob.position)
    mob.velocity.y = 0.5 + 0.1 * size
  }
}
