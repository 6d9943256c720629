// Primitives for a fight.

const { Vec3 } = require('vec3')
const { spareHeldTool } = require('./hands')
const { Failure } = require('./task')

const MELEE_REACH = 3

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */

/** Whether a step that way ends on safe ground. @param {Body} body @param {Vec3} way a level unit vector */
function canStep ({ bot, terrain }, way) {
  return [0.6, 1.2].every((ahead) => {
    const [x, y, z] = bot.entity.position.plus(way.scaled(ahead)).offset(0, 0.1, 0).floored().toArray()
    return terrain.landing(x, y, z, 2) !== null
  })
}

/**
 * Hits a creature each time the weapon is ready, until it dies. Between blows the bot keeps `spacing` blocks away.
 * @param {Body} body @param {Task} task
 * @param {import('./protocol').Strike} request
 */
async function strike (body, task, { entity: id, weapon, swing_ticks: swingTicks, spacing, chase, sprint }) {
  const { bot } = body
  const target = bot.entities[id]
  if (!target) throw new Failure('gone', 'it is gone')
  const draw = () => weapon && body.count(weapon) ? body.hold(task, body.find(weapon)) : null
  await draw()
  for (let idle = 0; !body.dead.has(target); idle++) {
    if (!target.isValid) throw new Failure('gone', 'it is gone')
    if (idle > 80) throw new Failure('out_of_reach', 'it stays out of reach')
    if (body.livestock.isSpared(target)) throw new Failure('protected', `the ${target.name} is spared`)
    if (weapon?.endsWith('_sword') && body.livestock.standsBy(target)) spareHeldTool(body)
    else await draw()
    const { position } = bot.entity
    const chest = target.position.offset(0, Math.min(Math.max(body.eye().y - target.position.y, 0), target.height * 0.9), 0)
    const gap = body.eye().distanceTo(chest) - target.width / 2
    const way = new Vec3(chest.x - position.x, 0, chest.z - position.z).normalize()
    const isReady = body.isReadyToStrike(swingTicks)
    bot.lookAt(chest, !body.options.smooth || gap <= MELEE_REACH)
    if (isReady && gap <= MELEE_REACH && body.sees(target)) {
      bot.attack(target)
      body.lastSwing = performance.now()
      idle = 0
    }
    const advance = chase && gap > (isReady ? MELEE_REACH - 0.6 : spacing + 0.3) && canStep(body, way)
    const retreat = !advance && gap < spacing && canStep(body, way.scaled(-1))
    bot.setControlState('forward', advance)
    bot.setControlState('sprint', advance && sprint)
    bot.setControlState('back', retreat)
    bot.setControlState('jump', body.isSwimming() || ((advance || retreat) && /** @type {any} */ (bot.entity).isCollidedHorizontally))
    await task.ticks()
  }
}

module.exports = { primitives: { strike } }
