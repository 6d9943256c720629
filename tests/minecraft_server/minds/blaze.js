// A blaze glows for three seconds, shoots three fireballs and rests for five. It sinks slowly,
// rises to somewhere near its prey's height, and does not give chase.
const { away, canStrike, preyOf, sees, strike, walk } = require('./habits')

const PAUSES = [60, 6, 6, 6, 100] // After it starts to glow, after each shot, and after it dims.
const CLOSE = 2
const MEMORY_TICKS = 60
const RISE = 0.3

module.exports = (serv, mob) => {
  let [step, nextAt, seenAt, sag] = [0, 0, -Infinity, 0.5]
  mob.gravity = mob.still ? 0 : mob.gravity

  function shoot (prey) {
    const from = mob.position.offset(0, mob.height / 2 + 0.5, 0)
    const miss = () => serv.spread(1.15 * Math.sqrt(away(mob, prey)))
    const aim = prey.position.minus(mob.position).offset(miss(), (prey.height - mob.height) / 2, miss())
    serv.shootFireball('small_fireball', mob, from, aim)
  }

  function hover (prey) {
    if (mob.age % 100 === 0) sag = 0.5 + 6.9 * (serv.dice.random() - serv.dice.random())
    if (mob.velocity.y < 0) mob.velocity.y *= 0.6
    if (prey && prey.eye().y > mob.eye().y + sag) mob.velocity.y += (RISE - mob.velocity.y) * RISE
  }

  return () => {
    const prey = preyOf(serv, mob, player => sees(mob, player))
    if (prey) seenAt = mob.age
    if (!mob.still) hover(prey)
    if (mob.age - seenAt > MEMORY_TICKS) step = 0
    mob.show('flags', 'byte', Number(step > 0))
    if (!prey) return
    if (away(mob, prey) < CLOSE) return canStrike(mob, prey) ? strike(mob, prey) : walk(mob, prey.position.minus(mob.position))
    if (mob.age < nextAt) return
    if (step >= 1 && step <= 3) shoot(prey)
    nextAt = mob.age + PAUSES[step]
    step = (step + 1) % PAUSES.length
  }
}
