// A skeleton walks until it sees its prey within range, draws for a second, shoots, and rests for two.
const { away, preyOf, sees, walk } = require('./habits')

const [RANGE, SPACING] = [15, 7]
const [DRAW_TICKS, REST_TICKS] = [20, 40]
const [SPEED, SCATTER] = [1.6, 6]
const LIFT = 0.2 // It aims this much higher for each block of distance.

module.exports = (serv, mob) => {
  let drawn = -1

  function shoot (prey) {
    const from = mob.eye().offset(0, -0.1, 0)
    const aim = prey.position.offset(0, prey.height / 3 + LIFT * from.xzDistanceTo(prey.position), 0).minus(from)
    serv.shootArrow(mob, from, aim, { speed: SPEED, scatter: SCATTER, strength: 2.22 + serv.spread(0.57) })
    drawn = -REST_TICKS
  }

  return () => {
    const prey = preyOf(serv, mob)
    const aims = prey && away(mob, prey) <= RANGE && sees(mob, prey)
    drawn = aims ? drawn + 1 : Math.min(drawn + 1, -1)
    if (drawn === DRAW_TICKS) shoot(prey)
    mob.show('living_entity_flags', 'byte', Number(drawn >= 0))
    if (prey && !aims) walk(mob, prey.position.minus(mob.position))
    if (aims && away(mob, prey) < SPACING) walk(mob, mob.position.minus(prey.position), mob.speed / 2)
  }
}
