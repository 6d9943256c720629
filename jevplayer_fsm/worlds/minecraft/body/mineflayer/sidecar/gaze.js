// An enderman attacks whoever looks it in the eyes, so a gaze that has no aim is kept below them.

const BERTH = 0.2 // radians
const RANGE = 64

/** @param {import('prismarine-entity').Entity} entity */
const eyesOf = (entity) => entity.position.offset(0, entity.height * 0.88, 0)

/** To be called each tick, just before the look is sent. @param {import('./body').Body} body */
function avertGaze (body) {
  const { bot, task } = body
  if (task && !task.shown.digging && !bot.getControlState('forward')) return
  const slopes = Object.values(bot.entities).flatMap((entity) => {
    if (entity.name !== 'enderman') return []
    const to = eyesOf(entity).minus(body.eye())
    const slope = Math.atan2(to.y, Math.hypot(to.x, to.z))
    const isAhead = Math.cos(Math.atan2(-to.x, -to.z) - bot.entity.yaw) > Math.cos(2 * BERTH)
    return isAhead && to.norm() < RANGE && body.sees(entity) ? [slope] : []
  })
  for (const slope of slopes.sort((a, b) => b - a)) {
    if (Math.abs(bot.entity.pitch - slope) < BERTH) bot.entity.pitch = Math.max(slope - BERTH, -Math.PI / 2)
  }
}

module.exports = { avertGaze, eyesOf }
