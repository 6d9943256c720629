// A ghast drifts, notices a player at about its own height, and then shoots every three seconds.
const { anyDirection, preyOf, sees } = require('./habits')

const NOTICED_HEIGHT = 4
const [WARNS_AT, SHOOTS_AT, REST_TICKS] = [10, 20, 40]

module.exports = (serv, mob) => {
  let charge = 0
  mob.gravity = 0

  function drift () {
    if (!mob.heading || mob.blocked || mob.age % 60 === 0) mob.heading = anyDirection(serv).offset(0, serv.dice.floatBetween(-0.3, 0.3), 0)
    mob.velocity = mob.heading.scaled(mob.speed)
  }

  return () => {
    if (!mob.still) drift()
    const prey = preyOf(serv, mob, player => sees(mob, player) && (mob.angry || Math.abs(player.position.y - mob.position.y) <= NOTICED_HEIGHT))
    if (prey) {
      mob.angry = true
      charge++
    } else if (charge > 0) charge--
    if (charge === SHOOTS_AT) {
      const middle = mob.position.offset(0, mob.height / 2, 0)
      const aim = prey.position.offset(0, prey.height / 2, 0).minus(middle).normalize()
      serv.shootFireball('fireball', mob, middle.plus(aim.scaled(mob.width / 2)), aim)
      charge = -REST_TICKS
    }
    mob.show('is_charging', 'boolean', charge > WARNS_AT)
  }
}
