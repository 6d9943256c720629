// An enderman is angered by a blow, or by a quarter of a second's stare into its eyes. While it is
// stared at from nearby it stands still. It teleports away from projectiles and water.
const { collides } = require('../motion')
const { lookOf } = require('../rays')
const { DOWN } = require('../world')
const { away, brawl, preyOf, sees } = require('./habits')

const STARE_TICKS = 5
const [TOO_CLOSE, NEAR] = [4, 16]
const CATCH_UP_TICKS = 30
const LEAP = 32
const LEAP_HEIGHT = 8 // The game's 32 would often lead onto the roof of this low Nether.
const TRIES = 64

module.exports = (serv, mob) => {
  let [staredFor, leftBehindFor] = [0, 0]

  function isStaredAtBy (player) {
    const line = mob.eye().minus(player.eye())
    const isMasked = player.armour[0].stack?.name === 'carved_pumpkin'
    return !isMasked && lookOf(player.facing).dot(line.unit()) > 1 - 0.025 / line.norm() && sees(mob, player)
  }

  function teleport (around = mob.position, radius = LEAP) {
    const { world } = mob
    const offset = most => serv.dice.floatBetween(-most, most)
    for (let i = 0; i < TRIES; i++) {
      const to = around.offset(offset(radius), offset(LEAP_HEIGHT), offset(radius))
      to.y = Math.floor(to.y)
      while (to.y > world.bounds.minY && !world.isSolid(to.plus(DOWN))) to.y--
      if (collides(mob, to) || world.liquidAt(to)) continue
      serv.note('teleported', { mob: mob.name, from: mob.position.toArray(), to: to.toArray() })
      mob.position = to
      return
    }
  }
  mob.dodge = () => teleport()

  function pursue (prey) {
    const isHeld = away(mob, prey) <= NEAR && isStaredAtBy(prey)
    leftBehindFor = away(mob, prey) > NEAR ? leftBehindFor + 1 : 0
    if (!isHeld) brawl(serv, mob, prey)
    if (mob.still) return
    if (isHeld && away(mob, prey) < TOO_CLOSE) teleport()
    else if (leftBehindFor > CATCH_UP_TICKS) {
      teleport(mob.position.plus(prey.position.minus(mob.position).unit().scaled(NEAR)), TOO_CLOSE)
      leftBehindFor = 0
    }
  }

  return () => {
    staredFor = preyOf(serv, mob, isStaredAtBy) ? staredFor + 1 : 0
    if (staredFor >= STARE_TICKS) mob.provoke('stare')
    const prey = mob.angry && preyOf(serv, mob)
    if (prey) pursue(prey)
    else brawl(serv, mob, null, { calm: true })
    if (mob.world.isWater(mob.position) && !mob.still) teleport()
    mob.show('creepy', 'boolean', Boolean(prey))
    if (staredFor) mob.show('stared_at', 'boolean', true)
    else if (!prey) mob.show('stared_at', 'boolean', false)
  }
}
