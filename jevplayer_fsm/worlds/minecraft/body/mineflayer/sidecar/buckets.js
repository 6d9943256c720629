// Primitives that fill and empty buckets, and light fires. The server finds a bucket's target by a
// ray along the bot's gaze, so each looks for a point from which that ray ends in the right cell.

const { Vec3 } = require('vec3')
const { REACH, blockAt, breakBlock, supportsOf } = require('./hands')
const { Failure } = require('./task')
const { Kind, centreOf } = require('./terrain')

const UP = new Vec3(0, 1, 0)
/** @type {string[]} */
const SEE_PAST = [Kind.AIR, Kind.WATER, Kind.LAVA]
const SPREAD = [0, -0.3, 0.3]
const SURFACE = 0.3 // above the middle of a cell, and still under the liquid's top

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('./terrain').Cell} Cell */

/** The first block on the way to a point, past any liquid but a source if those count. @param {Body} body @param {Vec3} point @param {boolean} hitsSources @returns {Cell | null} */
function firstHit (body, point, hitsSources) {
  const { terrain } = body
  const way = point.minus(body.eye()).normalize()
  return terrain.firstHit(body.eye(), way, REACH, (cell) => !SEE_PAST.includes(terrain.kind(...cell)) || (hitsSources && terrain.isSource(...cell)))
}

/** Turns, waits for the server to learn of it, and uses what is in the hand. @param {Body} body @param {Task} task @param {() => Vec3} aim */
async function useTowards (body, task, aim) {
  await body.face(task, aim())
  await task.wait(body.bot.lookAt(aim(), true)) // a current may have moved the bot meanwhile
  await task.ticks(2)
  body.bot.activateItem()
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Scoop} request */
async function scoop (body, task, { cell, liquid }) {
  const { terrain, grounds } = body
  const span = [0, -1, 1, -2, 2, -3, 3]
  const around = span.flatMap((dx) => span.flatMap((dy) => span.map((dz) => new Vec3(dx, dy, dz)))).sort((a, b) => a.norm() - b.norm())
  const aim = () => {
    for (const step of around) {
      const at = step.offset(...cell).toArray()
      if (!terrain.isSource(...at) || terrain.at(...at).name !== liquid || grounds.isGuarded(at)) continue
      const points = SPREAD.flatMap((dx) => SPREAD.map((dz) => centreOf(at).offset(dx, SURFACE, dz)))
      const point = points.find((each) => `${firstHit(body, each, true)}` === `${at}`)
      if (point) return point
    }
    throw new Failure('out_of_reach', `no still ${liquid} is in reach`)
  }
  const before = body.count(`${liquid}_bucket`)
  if (body.find('bucket').count > 1 && !body.bot.inventory.emptySlotCount()) throw new Failure('no_room', 'the pack is full')
  await body.hold(task, body.find('bucket'))
  await useTowards(body, task, aim)
  if (!await task.answered(() => body.count(`${liquid}_bucket`) > before)) throw new Failure('refused', 'the bucket stayed empty')
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Pour} request */
async function pour (body, task, { cell, item }) {
  if (body.grounds.isGuarded(cell)) throw new Failure('protected', 'that place is protected')
  if (body.terrain.isOvergrown(...cell)) await breakBlock(body, task, cell)
  const aim = () => {
    for (const { at, face, point } of supportsOf(body, cell)) {
      if (body.eye().minus(point).dot(face) <= 0) continue
      // A little leeway all round, since the server's idea of the eye is not exact.
      const [across, along] = [new Vec3(face.y, face.z, face.x), new Vec3(face.z, face.x, face.y)]
      const isClear = (/** @type {Vec3} */ centre) => [across, along].every((axis) => [-0.1, 0.1].every((off) => `${firstHit(body, centre.plus(axis.scaled(off)), false)}` === `${at}`))
      const found = SPREAD.flatMap((a) => SPREAD.map((b) => point.plus(across.scaled(a)).plus(along.scaled(b)))).find(isClear)
      if (found) return found
    }
    throw new Failure('out_of_reach', 'nothing is in sight to pour it against')
  }
  const before = body.count(item)
  await body.hold(task, body.find(item))
  await useTowards(body, task, aim)
  if (!await task.answered(() => body.count(item) < before)) throw new Failure('refused', 'the bucket stayed full')
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Ignite} request */
async function ignite (body, task, { cell }) {
  const { bot, terrain } = body
  const [x, y, z] = cell
  if (body.grounds.isGuarded(cell)) throw new Failure('protected', 'that place is protected')
  await body.hold(task, body.find('flint_and_steel'))
  await body.face(task, new Vec3(x + 0.5, y, z + 0.5))
  const before = terrain.state(...cell)
  await task.wait(/** @type {any} */ (bot)._genericPlace(blockAt(body, [x, y - 1, z]), UP, { forceLook: 'ignore', swingArm: 'right' }))
  if (!await task.answered(() => terrain.state(...cell) !== before)) throw new Failure('refused', 'nothing caught fire')
}

module.exports = { primitives: { scoop, pour, ignite } }
