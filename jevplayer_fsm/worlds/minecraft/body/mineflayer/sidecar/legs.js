// Primitives for the legs: walk a searched route, or dash in a straight line.

const { setImmediate: breathe } = require('node:timers/promises')
const { Vec3 } = require('vec3')
const { makeGoal } = require('./destinations')
const { breakBlock, placeAgainst, placeHeld, supportsOf } = require('./hands')
const { Moves } = require('./moves')
const { Failure } = require('./task')
const { Kind, isFloor, isOpen, isPassable } = require('./terrain')

const SEARCH_SLICE_MS = 6
const SEARCH_NODES = [1500, 12000] // first a quick search; a long one only when that leads nowhere
const FRUITLESS_LEGS = 4
const STEP_TICKS = 50
const CROUCH_WITHIN = 0.9

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {import('./moves').Move} Move */
/** @typedef {import('./protocol').Walk} Walk */

/** The route to the goal, or to the best place found on the way. @param {Body} body @param {Task} task @param {Moves} moves @param {import('./destinations').Goal} goal @param {number} nodes @returns {Promise<Move[]>} */
async function search (body, task, moves, goal, nodes) {
  const options = { startMove: moves.start(body.terrain.feet()), optimizePath: false, tickTimeout: SEARCH_SLICE_MS, timeout: 4000 }
  for (const { result } of /** @type {any} */ (body.bot.pathfinder).getPathFromTo(moves, null, goal, options)) {
    const isShutIn = result.status === 'noPath' && body.grounds.isGuarded(body.terrain.feet())
    if (isShutIn && !moves.failed.size) throw new Failure('shut_in', 'shut in, with no way out but to break something')
    if (result.status !== 'partial' || result.visitedNodes > nodes) return result.path
    body.bot.setControlState('jump', body.isSwimming())
    await task.wait(breathe())
  }
  return []
}

/** @param {Body} body @param {Task} task @param {Walk} request */
async function walk (body, task, request) {
  const { bot, terrain } = body
  const wanted = makeGoal(body, request.to)
  /** @type {typeof wanted} A door that the bot stands in cannot be shut. */
  const goal = { ...wanted, isEnd: (node) => wanted.isEnd(node) && terrain.kind(node.x, node.y, node.z) !== Kind.DOOR }
  /** @type {Set<string>} */
  const failed = new Set()
  let best = Infinity
  for (let fruitless = 0; fruitless < FRUITLESS_LEGS; fruitless++) {
    await task.until(() => bot.entity.onGround || body.isSwimming(), 8)
    const [x, y, z] = terrain.feet()
    if (goal.isEnd({ x, y, z })) return
    if (goal.heuristic({ x, y, z }) < best) [best, fruitless] = [goal.heuristic({ x, y, z }), 0]
    const route = await search(body, task, new Moves(body, request, failed), goal, SEARCH_NODES[Math.min(fruitless, 1)])
    if (!route.length && fruitless > 0) break
    for (const [index, move] of route.entries()) {
      task.shown.route = route.slice(index)
      if (!await follow(body, task, move, bend(route[index - 1] ?? { x, y, z }, move, route[index + 1]), request)) {
        failed.add(move.hash)
        break
      }
      if (request.life_at_stake) continue
      await body.doors.shutBehind(task)
      if (request.avoid.length) continue // with monsters about, there is no time to tidy up
      while (await body.litter.mend(task, request.scaffold, route.slice(index)));
    }
    bot.clearControlStates()
  }
  const [x, y, z] = terrain.feet()
  if (!goal.isEnd({ x, y, z })) throw new Failure('no_route', 'no route')
}

/**
 * The degrees by which the route turns after a move; 180 if the bot has to stop there or change level.
 * @param {{x: number, y: number, z: number}} from @param {Move} move @param {Move | undefined} next
 */
function bend (from, move, next) {
  if (!next || next.toBreak.length || next.toPlace.length || move.y !== from.y || next.y !== from.y) return 180
  const turn = Math.atan2(next.z - move.z, next.x - move.x) - Math.atan2(move.z - from.z, move.x - from.x)
  return Math.round(Math.acos(Math.cos(turn)) * 180 / Math.PI)
}

/** Makes one move, and says whether it worked. @param {Body} body @param {Task} task @param {Move} move @param {number} turn @param {Walk} request */
async function follow (body, task, move, turn, request) {
  const { bot, terrain } = body
  const [x, , z] = terrain.feet()
  const isVertical = move.x === x && move.z === z
  bot.setControlState('sneak', false)
  try {
    if (move.toBreak.length || move.toPlace.length) bot.clearControlStates()
    if (isVertical && !await approach(body, task, x, z, 0.18)) return false
    await body.doors.pass(task, [move.x, move.y, move.z], move.x === x ? 2 : 0)
    for (const cell of move.toBreak) await clear(body, task, cell, request.life_at_stake)
    for (const cell of move.toPlace) await build(body, task, cell, request.scaffold, isVertical)
  } catch (error) {
    if (task.ended) throw error
    return false
  }
  const isStraight = turn === 0
  // Crouching is slow, so it is kept for where the bot could overshoot: a stop or a turn at a brink.
  const isCareful = turn > 45 && move.y === terrain.feet()[1] && terrain.isBrink(move.x, move.y, move.z)
  for (let tick = 0; tick < STEP_TICKS; tick++) {
    const { position, onGround } = bot.entity
    const gap = Math.hypot(move.x + 0.5 - position.x, move.z + 0.5 - position.z)
    const rise = move.y - position.y
    const isSwimming = body.isSwimming()
    const isLevel = isSwimming ? rise < 0.4 && rise > -1.3 : rise < 0.6 && rise > -0.6 && (onGround || isStraight)
    if (gap < (isStraight ? 0.6 : 0.35) && isLevel) return true
    if (gap > 2.5 || (rise > 1.6 && onGround) || !isSafe(body, move)) return false
    if (gap > 0.15) head(body, move.x + 0.5, move.z + 0.5)
    bot.setControlState('forward', gap > (rise < -0.6 ? 0.3 : 0.15))
    bot.setControlState('sneak', isCareful && !isSwimming && gap < CROUCH_WITHIN)
    bot.setControlState('sprint', request.sprint && turn <= 45 && !isSwimming)
    bot.setControlState('jump', isSwimming || (gap < 1.3 && rise > 0.6) || (tick > 10 && rise > -0.3 && /** @type {any} */ (bot.entity).isCollidedHorizontally))
    await task.ticks()
  }
  return false
}

/** The world may have changed since the search. @param {Body} body @param {Move} move */
function isSafe ({ terrain }, { x, y, z }) {
  const kinds = [terrain.kind(x, y, z), terrain.kind(x, y + 1, z)]
  const isHeld = kinds[0] === Kind.WATER || isFloor(terrain.kind(x, y - 1, z))
  return isHeld && kinds.every(isPassable)
}

/** Digs until the cell stays empty, as sand and gravel keep falling into it. @param {Body} body @param {Task} task @param {Cell} cell @param {boolean} isLifeAtStake */
async function clear (body, task, [x, y, z], isLifeAtStake) {
  const { terrain } = body
  for (let dug = 0; dug < 12; dug++) {
    const kind = terrain.kind(x, y, z)
    if (isOpen(kind) || kind === Kind.WATER) return
    if (kind === Kind.LAVA || terrain.holdsBack(x, y, z, Kind.LAVA)) break
    const willRefill = terrain.kind(x, y + 1, z) === Kind.LOOSE
    await breakBlock(body, task, [x, y, z], isLifeAtStake)
    if (willRefill) await task.until(() => !isOpen(terrain.kind(x, y, z)), 20)
  }
  throw new Failure('unsafe', 'the way cannot be cleared')
}

/** @param {Body} body @param {Task} task @param {Cell} cell @param {string[]} scaffold @param {boolean} isUnderfoot */
async function build (body, task, cell, scaffold, isUnderfoot) {
  const { bot, terrain } = body
  if (isFloor(terrain.kind(...cell))) return
  if (terrain.isOvergrown(...cell)) await breakBlock(body, task, cell)
  await body.hold(task, body.find(scaffold.find((name) => body.count(name)) ?? 'building block'))
  body.litter.noteBuild(cell, isUnderfoot)
  if (isUnderfoot && terrain.isWet(...cell)) return heave(body, task, cell)
  if (isUnderfoot) {
    await body.face(task, new Vec3(cell[0] + 0.5, cell[1], cell[2] + 0.5))
    bot.setControlState('jump', true)
    await task.expect(() => bot.entity.position.y > cell[1] + 1.05, 15, 'no room to jump')
    bot.setControlState('jump', false)
  }
  await placeHeld(body, task, cell)
}

/** Swims at a wall until that lifts the bot out of the water, and puts a block under it. @param {Body} body @param {Task} task @param {Cell} cell */
async function heave (body, task, cell) {
  const { bot } = body
  const wall = supportsOf(body, cell).find(({ face }) => face.y === 0)
  if (!wall) throw new Failure('no_room', 'no wall to climb')
  bot.setControlState('jump', true)
  await body.face(task, wall.point)
  bot.setControlState('forward', true)
  await task.expect(() => bot.entity.position.y > cell[1] + 1.02, 60, 'no way out of the water')
  bot.clearControlStates()
  await placeAgainst(body, task, cell, wall)
}

/** @param {Body} body @param {number} x @param {number} z */
function head ({ bot, options }, x, z) {
  const { position } = bot.entity
  bot.look(Math.atan2(position.x - x, position.z - z), -0.2, !options.smooth)
}

/** Shuffles to the middle of a column. @param {Body} body @param {Task} task @param {number} x @param {number} z @param {number} within */
async function approach (body, task, x, z, within) {
  const { bot } = body
  const gap = () => Math.hypot(x + 0.5 - bot.entity.position.x, z + 0.5 - bot.entity.position.z)
  const drift = () => Math.hypot(bot.entity.velocity.x, bot.entity.velocity.z)
  bot.setControlState('sprint', false)
  for (let tick = 0; tick < 30 && (gap() > within || (drift() > 0.03 && bot.entity.onGround)); tick++) {
    if (gap() > within) head(body, x + 0.5, z + 0.5)
    bot.setControlState('forward', gap() > within + drift() * 2)
    bot.setControlState('jump', body.isSwimming())
    await task.ticks()
  }
  bot.setControlState('forward', false)
  return gap() <= within + 0.1
}

/** Stands in the middle of the present cell, clear of its neighbours. @param {Body} body @param {Task} task */
async function centre (body, task) {
  await task.until(() => body.bot.entity.onGround || body.isSwimming(), 20)
  const [x, , z] = body.terrain.feet()
  if (!await approach(body, task, x, z, 0.18)) throw new Failure('no_route', 'pushed off the spot')
}

/** Runs and jumps straight at a cell, with no search first. @param {Body} body @param {Task} task @param {import('./protocol').Dash} request */
async function dash (body, task, { cell: [x, y, z] }) {
  const { bot } = body
  for (;;) {
    const { position } = bot.entity
    const gap = Math.hypot(x + 0.5 - position.x, z + 0.5 - position.z)
    if (gap < 0.25 && position.y > y - 0.2) return
    head(body, x + 0.5, z + 0.5)
    bot.setControlState('forward', gap >= 0.25)
    bot.setControlState('jump', body.isSwimming() || position.y < y - 0.2 || /** @type {any} */ (bot.entity).isCollidedHorizontally)
    await task.ticks()
  }
}

module.exports = { primitives: { walk, centre, dash } }
