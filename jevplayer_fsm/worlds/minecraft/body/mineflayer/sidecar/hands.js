// Primitives for the hands: dig, place, use, eat, wear, sleep.

const { Vec3 } = require('vec3')
const { digOut } = require('./digging')
const { Failure } = require('./task')
const { Kind, centreOf, isFloor } = require('./terrain')
const { toolFor } = require('./tools')

const REACH = 4.5
const CLAIM_MS = 2000
const FACES = [[0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1], [0, -1, 0]]
const NOTHING_TO_DIG = /^((cave_|void_)?air|water|bubble_column|lava)$/
const OPENS_WHEN_CLICKED = /crafting_table|furnace|chest|barrel|door|gate|anvil|hopper|dispenser|dropper/
/** @type {Record<string, import('mineflayer').EquipmentDestination>} */
const WORN_ON = { helmet: 'head', chestplate: 'torso', leggings: 'legs', boots: 'feet', shield: 'off-hand' }

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {{at: Cell, face: Vec3, point: Vec3}} Support */

/** @param {Body} body @param {Cell} cell */
function blockAt (body, cell) {
  const block = body.bot.blockAt(new Vec3(...cell))
  if (!block) throw new Failure('out_of_reach', 'that place is not loaded')
  if (!body.reaches(cell)) throw new Failure('out_of_reach', 'out of reach')
  return block
}

/** Every dig goes through here. @param {Body} body @param {Task} task @param {Cell} cell */
async function breakBlock (body, task, cell, isLifeAtStake = false) {
  const { bot, terrain } = body
  const { name } = terrain.at(...cell)
  const isEmpty = () => NOTHING_TO_DIG.test(terrain.at(...cell).name)
  if (isEmpty()) return
  const isHarm = !body.grounds.mayBreak(cell)
  if (isHarm && !isLifeAtStake) throw new Failure('protected', `the ${name} is protected`)
  const { tool } = toolFor(body, blockAt(body, cell))
  if (tool) await body.hold(task, tool)
  else if (bot.heldItem && body.usesLeft(bot.heldItem)) spareHeldTool(body)
  // Digging is five times slower afloat or in mid-air, so the bot stands wherever it can breathe.
  const [x, y, z] = terrain.feet()
  const canStand = isFloor(terrain.kind(x, y - 1, z)) && !terrain.isWet(x, y + 1, z)
  bot.setControlState('jump', !canStand && (body.isUnderWater() || body.isSwimming()))
  await body.face(task, terrain.handle(body.eye(), cell, REACH) ?? centreOf(cell))
  await task.until(() => bot.entity.onGround || body.isSwimming(), 12)
  if (isEmpty()) return
  body.litter.noteDig(cell)
  await digOut(body, task, cell)
  if (isHarm) body.harmed.push([name, ...cell])
}

/** @param {Body} body */
function spareHeldTool (body) {
  const { slots, hotbarStart } = body.bot.inventory
  const slot = slots.slice(hotbarStart, hotbarStart + 9).findIndex((item) => !item || !body.usesLeft(item))
  if (slot >= 0) body.bot.setQuickBarSlot(slot)
}

/** Digs a block unless that lets in a liquid or drops the bot. @param {Body} body @param {Task} task @param {import('./protocol').Dig} request */
async function dig (body, task, { cell, name, reckless }) {
  const { terrain } = body
  const [x, y, z] = cell
  const [atX, atY, atZ] = terrain.feet()
  if (name && terrain.at(x, y, z).name !== name) throw new Failure('gone', `the ${name} is gone`)
  if (!reckless) {
    if (terrain.holdsBack(x, y, z, Kind.LAVA) || terrain.kind(x, y - 1, z) === Kind.LAVA) throw new Failure('unsafe', 'lava lies behind it')
    if (terrain.holdsBack(x, y, z, Kind.WATER)) throw new Failure('unsafe', 'water lies behind it')
    if (x === atX && z === atZ && y < atY && terrain.landing(x, y - 1, z, 1) === null) throw new Failure('unsafe', 'a drop lies under it')
    if (x === atX && z === atZ && y > atY && terrain.kind(x, y + 1, z) === Kind.LOOSE) throw new Failure('unsafe', 'loose blocks lie on it')
    if (terrain.hangs(atX, atY - 1, atZ)) throw new Failure('unsafe', 'the ground would fall away')
  }
  if (!NOTHING_TO_DIG.test(terrain.at(x, y, z).name) && toolFor(body, blockAt(body, cell)).seconds > task.secondsLeft()) {
    throw new Failure('timeout', 'it would take too long')
  }
  await breakBlock(body, task, cell, reckless)
}

/** The neighbours that a block can be placed against, the floor first. @param {Body} body @param {Cell} cell @returns {Support[]} */
function supportsOf ({ terrain }, cell) {
  return FACES.flatMap(([dx, dy, dz]) => {
    const at = /** @type {Cell} */ ([cell[0] - dx, cell[1] - dy, cell[2] - dz])
    const face = new Vec3(dx, dy, dz)
    return isFloor(terrain.kind(...at)) && !OPENS_WHEN_CLICKED.test(terrain.at(...at).name) ? { at, face, point: centreOf(at).plus(face.scaled(0.5)) } : []
  })
}

/** Puts what is in the hand into a cell, against any solid neighbour. @param {Body} body @param {Task} task @param {Cell} cell */
async function placeHeld (body, task, cell) {
  if (body.grounds.isGuarded(cell)) throw new Failure('protected', 'that place is protected')
  const [support] = supportsOf(body, cell)
  if (!support) throw new Failure('no_room', 'nothing to place it against')
  await body.face(task, support.point)
  await placeAgainst(body, task, cell, support)
}

/** The bot must be facing the support already. @param {Body} body @param {Task} task @param {Cell} cell @param {Support} support */
async function placeAgainst (body, task, cell, support) {
  const { bot, terrain } = body
  const before = terrain.state(...cell)
  // Claimed as it appears, so that it never counts as someone's build. A bed takes a second cell.
  const item = bot.heldItem ? body.names.stack(bot.heldItem) : ''
  /** @type {import('mineflayer').BotEvents['blockUpdate']} */
  const claim = (_, { position, stateId }) => {
    const { name, kind } = terrain.type(stateId)
    const isBed = item.endsWith('_bed') && name.endsWith('_bed')
    if (kind === Kind.AIR || position.manhattanDistanceTo(new Vec3(...cell)) > Number(isBed)) return
    body.grounds.claim(position.toArray())
    body.placed.push([name, ...position.toArray()])
  }
  bot.prependListener('blockUpdate', claim)
  setTimeout(() => bot.off('blockUpdate', claim), CLAIM_MS)
  // placeBlock gives up at the first update of the cell, which on some servers is a stale one.
  await task.wait(/** @type {any} */ (bot)._genericPlace(blockAt(body, support.at), support.face, { forceLook: 'ignore', swingArm: 'right' }))
  if (!await task.answered(() => terrain.state(...cell) !== before)) throw new Failure('refused', 'the server refused the block')
  body.refusals.noteAllowed(cell)
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Place} request */
async function place (body, task, { cell, item }) {
  if (body.terrain.isOvergrown(...cell)) await breakBlock(body, task, cell)
  await body.hold(task, body.find(item))
  try {
    await placeHeld(body, task, cell)
  } catch (error) {
    const isUnexplained = error instanceof Failure && error.reason === 'refused' && !isOccupied(body, cell)
    throw (isUnexplained && body.refusals.noteRefusedBlock(cell)) || error
  }
}

/** Whether the bot or any other entity overlaps the cell. @param {Body} body @param {Cell} cell */
function isOccupied ({ bot }, cell) {
  return Object.values(bot.entities).some(({ position, width, height }) => {
    const { x, y, z } = position.minus(centreOf(cell))
    return Math.max(Math.abs(x), Math.abs(z)) < 0.5 + width / 2 && y < 0.5 && y + height > -0.5
  })
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Eat} request */
async function eat (body, task, { item }) {
  const { bot } = body
  const [food, count] = [bot.food, body.count(item)]
  bot.setControlState('jump', body.isSwimming())
  await body.hold(task, body.find(item))
  bot.activateItem()
  await task.expect(() => bot.food > food || body.count(item) < count, 60, `the ${item} was not eaten`)
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Wear} request */
async function wear (body, task, { item }) {
  const part = WORN_ON[item.split('_').at(-1) ?? '']
  if (!part) throw new Failure('refused', `the ${item} is no armour`)
  await task.wait(body.bot.equip(body.find(item), part))
  await task.ticks(4)
}

/** Lies down, and ends on waking. @param {Body} body @param {Task} task @param {import('./protocol').Sleep} request */
async function sleep (body, task, { cell }) {
  const { bot } = body
  await task.wait(bot.activateBlock(blockAt(body, cell)))
  await task.expect(() => bot.isSleeping, 40, 'the bed cannot be slept in now')
  await task.until(() => !bot.isSleeping, Infinity)
}

module.exports = { OPENS_WHEN_CLICKED, REACH, blockAt, breakBlock, placeAgainst, placeHeld, spareHeldTool, supportsOf, primitives: { dig, place, eat, wear, sleep } }
