// Once lit, a creeper's fuse burns until its prey is well away.
const { away, preyOf, sees, walk } = require('./habits')

const [LIT_AT, DEFUSED_AT] = [3, 7]
const FUSE_TICKS = 30
const POWER = 3

module.exports = (serv, mob) => {
  let burnt = 0
  return () => {
    const prey = preyOf(serv, mob)
    if (!prey) return
    const burns = (away(mob, prey) <= LIT_AT && sees(mob, prey)) || (burnt > 0 && away(mob, prey) < DEFUSED_AT)
    burnt = Math.max(0, burnt + (burns ? 1 : -1))
    if (!burns) walk(mob, prey.position.minus(mob.position))
    if (burnt < FUSE_TICKS) return
    serv.removeEntity(mob)
    serv.explode(mob.world, mob.position, { power: POWER, cause: mob.name, by: mob, crater: serv.rules.creeperCraters })
  }
}
