// Primitives for a fight.

const { Vec3 } = require('vec3')
const { eyesOf } = require('./gaze')
const { spareHeldTool } = require('./hands')
const { Failure } = require('./task')
const { Kind, isFloor } = require('./terrain')

const MELEE_REACH = 3
const CUT_OFF_HASTE = 7 // how much sooner a chase is given up when the straight way is unsafe
const HALF_WIDTH = 0.45
/** @type {string[]} */
const HOT = [Kind.LAVA, Kind.HAZARD]
const DRAW_TICKS = 23 // full after 20, by the server's count
const ARROW = { speed: 3, drag: 0.99, gravity: 0.05 } // in blocks and ticks
const TRACKED_TICKS = 6
const HAS_A_USE = /bucket$|^(bow|crossbow|trident|flint_and_steel|ender_pearl|ender_eye|egg|snowball)$|_(helmet|chestplate|leggings|boots)$/

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */

/** @param {Body} body @param {number} id */
function creatureOf (body, id) {
  const target = body.bot.entities[id]
  if (!target) throw new Failure('gone', 'it is gone')
  return target
}

/** Whether there is still a fight. @param {Body} body @param {import('prismarine-entity').Entity} target */
function isAlive (body, target) {
  if (body.dead.has(target)) return false
  if (!target.isValid) throw new Failure('gone', 'it is gone')
  if (body.livestock.isSpared(target)) throw new Failure('protected', `the ${target.name} is spared`)
  return true
}

/** Whether the ground that way is safe at each of the distances. @param {Body} body @param {Vec3} way a level unit vector @param {number[]} distances */
function canStep ({ bot, terrain }, way, distances = [0.6, 1.2]) {
  return distances.every((ahead) => {
    const point = bot.entity.position.plus(way.scaled(ahead)).offset(0, 0.1, 0)
    const shoulders = [-HALF_WIDTH, HALF_WIDTH].map((side) => point.offset(way.z * side, 0, -way.x * side))
    const isHot = (/** @type {Vec3} */ at) => [0, -1].some((dy) => HOT.includes(terrain.kind(...at.offset(0, dy, 0).floored().toArray())))
    return terrain.landing(...point.floored().toArray(), 2) !== null && !shoulders.some(isHot)
  })
}

/** Whether a blow would knock the bot that way into lava or down a drop. @param {Body} body @param {Vec3} way */
function isAtBrink ({ bot, terrain }, way) {
  for (const ahead of [2, 3]) {
    const [x, y, z] = bot.entity.position.plus(way.scaled(ahead)).offset(0, 0.1, 0).floored().toArray()
    if (isFloor(terrain.kind(x, y, z))) return false
    if (terrain.landing(x, y, z, 5) === null) return true
  }
  return false
}

/** The button that raises the shield would use what is in the main hand first. @param {Body} body */
function hasUse ({ bot }) {
  const name = bot.heldItem?.name ?? ''
  return HAS_A_USE.test(name) || name in bot.registry.foodsByName
}

/**
 * Hits a creature each time the weapon is ready, until it dies. Between blows the bot keeps `spacing` blocks away,
 * and has its shield up while it stands.
 * @param {Body} body @param {Task} task
 * @param {import('./protocol').Strike} request
 */
async function strike (body, task, { entity: id, weapon, swing_ticks: swingTicks, spacing, chase, sprint }) {
  const { bot } = body
  const target = creatureOf(body, id)
  const draw = () => weapon && body.count(weapon) ? body.hold(task, body.find(weapon)) : null
  await draw()
  for (let idle = 0; isAlive(body, target); idle++) {
    if (idle > 80) throw new Failure('out_of_reach', 'it stays out of reach')
    if (weapon?.endsWith('_sword') && body.livestock.standsBy(target)) spareHeldTool(body)
    else await draw()
    const { position } = bot.entity
    const chest = target.position.offset(0, Math.min(Math.max(body.eye().y - target.position.y, 0), target.height * 0.9), 0)
    const gap = body.eye().distanceTo(chest) - target.width / 2
    const way = new Vec3(chest.x - position.x, 0, chest.z - position.z).normalize()
    const isReady = body.isReadyToStrike(swingTicks)
    bot.lookAt(chest, !body.options.smooth || gap <= MELEE_REACH)
    if (isReady && gap <= MELEE_REACH && body.sees(target)) {
      body.block(false)
      bot.attack(target)
      body.lastSwing = performance.now()
      idle = 0
    }
    const advance = chase && gap > (isReady ? MELEE_REACH - 0.6 : spacing + 0.3) && canStep(body, way)
    // What need not be kept at a distance will not come by itself.
    if (chase && !advance && gap > MELEE_REACH && spacing <= 1) idle += CUT_OFF_HASTE
    const retreat = !advance && gap < spacing && canStep(body, way.scaled(-1)) && !isAtBrink(body, way.scaled(-1))
    body.block(!advance && !retreat && !hasUse(body))
    bot.setControlState('forward', advance)
    bot.setControlState('sprint', advance && sprint)
    bot.setControlState('back', retreat)
    bot.setControlState('jump', body.isSwimming() || ((advance || retreat) && /** @type {any} */ (bot.entity).isCollidedHorizontally))
    await task.ticks()
  }
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Guard} request */
async function guard (body, task, { entity: id, stare }) {
  const { bot } = body
  const target = creatureOf(body, id)
  for (let slot = 0; slot < 9 && hasUse(body); slot++) bot.setQuickBarSlot(slot)
  while (target.isValid && !body.dead.has(target)) {
    bot.lookAt(stare ? eyesOf(target) : target.position.offset(0, target.height / 4, 0), !body.options.smooth)
    bot.setControlState('jump', body.isSwimming())
    body.block(!hasUse(body))
    await task.ticks()
  }
}

/** How far above a mark to aim, and the ticks that the arrow takes. @param {Vec3} to from the eye */
function trajectory (to) {
  const across = Math.hypot(to.x, to.z)
  let [lift, ticks] = [0, 0]
  for (let round = 0; round < 4; round++) {
    const { speed, drag, gravity } = ARROW
    ticks = Math.log(Math.max(0.1, 1 - Math.hypot(across, to.y + lift) * (1 - drag) / speed)) / Math.log(drag)
    lift = gravity * (ticks - (1 - drag ** ticks) / (1 - drag)) / (1 - drag)
  }
  return { lift, ticks }
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Shoot} request */
async function shoot (body, task, { entity: id }) {
  const { bot } = body
  const target = creatureOf(body, id)
  /** @type {Vec3[]} */
  const track = []
  const aim = () => {
    if (track.push(target.position.offset(0, target.height * 0.6, 0)) > TRACKED_TICKS) track.shift()
    const mark = track[track.length - 1]
    const { ticks } = trajectory(mark.minus(body.eye()))
    const lead = mark.minus(track[0]).scaled(ticks / track.length)
    const ahead = mark.offset(lead.x, 0, lead.z) // what rises or falls does not do so for long
    bot.lookAt(ahead.offset(0, trajectory(ahead.minus(body.eye())).lift, 0), !body.options.smooth)
  }
  while (isAlive(body, target)) {
    const arrows = body.count('arrow')
    if (!arrows) {
      if (await task.until(() => body.dead.has(target), 20)) return // the last may still be in the air
      throw new Failure('not_carried', 'no arrow carried')
    }
    await body.hold(task, body.find('bow'))
    bot.activateItem()
    for (let tick = 0; tick < DRAW_TICKS || !body.sees(target); tick++) {
      if (!isAlive(body, target)) return
      if (tick > 2 * DRAW_TICKS) throw new Failure('out_of_reach', 'it stays out of sight')
      aim()
      await task.ticks()
    }
    bot.deactivateItem()
    await task.until(() => body.count('arrow') < arrows, 4)
  }
}

module.exports = { trajectory, primitives: { strike, shoot, guard } }
