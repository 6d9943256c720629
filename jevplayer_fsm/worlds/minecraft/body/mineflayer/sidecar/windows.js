// Primitives that click in windows: craft, stoke, unload, toss. A result counts only once the server shows it.

const { blockAt } = require('./hands')
const { Failure } = require('./task')
const { centreOf } = require('./terrain')

const [LEFT, RIGHT] = [0, 1]
const OUTSIDE = -999
const RESULT = 0
const [INPUT, FUEL, OUTPUT] = [0, 1, 2]
const SMELT_TICKS = 320 // a piece takes 200 on a server that keeps up
const SETTLE_TICKS = 3 // some servers echo each click, so slots are read only after a pause

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {import('prismarine-windows').Window<any>} Window */

/** @param {Body} body @param {Task} task @param {number} slot @param {number} button */
const click = (body, task, slot, button) => task.wait(body.bot.clickWindow(slot, button, 0))

/** @param {Body} body @param {Task} task @param {Cell} cell @returns {Promise<Window>} */
async function open (body, task, cell) {
  const { bot } = body
  await body.face(task, centreOf(cell))
  await task.wait(bot.activateBlock(blockAt(body, cell)))
  await task.expect(() => bot.currentWindow, 50, 'it did not open')
  await task.ticks(SETTLE_TICKS)
  if (!bot.currentWindow) throw new Failure('refused', 'it closed again')
  return bot.currentWindow
}

/** Puts one of the item in each of the slots; a slot may be named many times. @param {Body} body @param {Task} task @param {string} item @param {number[]} slots */
async function deal (body, task, item, slots) {
  if (body.count(item) < slots.length) throw new Failure('not_carried', `too little ${item} carried`)
  const left = [...slots]
  for (const { slot, count } of body.stacks(item).map(({ slot, count }) => ({ slot, count }))) {
    const targets = left.splice(0, count)
    if (!targets.length) return
    await click(body, task, slot, LEFT)
    for (const target of targets) await click(body, task, target, RIGHT)
    if (targets.length < count) await click(body, task, slot, LEFT)
  }
}

/** Moves a slot's whole stack to the inventory. @param {Body} body @param {Task} task @param {Window} window @param {number} slot */
async function take (body, task, window, slot) {
  const item = window.slots[slot]
  if (!item) return
  const joined = body.stacks(body.names.stack(item)).find((stack) => stack.count + item.count <= stack.stackSize)
  const target = joined?.slot ?? window.firstEmptyInventorySlot()
  if (target === null) throw new Failure('no_room', 'the inventory is full')
  await click(body, task, slot, LEFT)
  await click(body, task, target, LEFT)
}

/** Fetches the server's own view of the window, on versions that can ask for it. @param {Body} body @param {Task} task @param {Window} window */
async function settle (body, task, window) {
  await task.wait(/** @type {any} */ (body.bot)._syncWindow(window))
  await task.ticks(SETTLE_TICKS)
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Craft} request */
async function craft (body, task, { grid, times, table }) {
  const window = table ? await open(body, task, table) : body.bot.inventory
  const width = table ? 3 : 2
  const cells = grid.flatMap((row, y) => row.flatMap((item, x) => item ? [{ item, slot: 1 + x + y * width }] : []))
  for (let made = 0; made < times; made++) {
    for (const item of new Set(cells.map((cell) => cell.item))) {
      await deal(body, task, item, cells.filter((cell) => cell.item === item).map((cell) => cell.slot))
    }
    await task.ticks(SETTLE_TICKS)
    await task.expect(() => window.slots[RESULT], 40, 'the server offered nothing for that recipe')
    await take(body, task, window, RESULT)
    // The server expects the client to work out for itself that the ingredients are used up.
    for (const { slot } of cells) window.updateSlot(slot, /** @type {any} */ (null))
    // An item picked up between two clicks shifts the slots, and the product that the client shows may
    // not exist. Versions that cannot be asked for the window answer a click on its empty result.
    if (body.bot.supportFeature('transactionPacketExists')) {
      window.updateSlot(RESULT, /** @type {any} */ (null))
      await click(body, task, RESULT, LEFT)
    }
    await settle(body, task, window)
  }
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Stoke} request */
async function stoke (body, task, { cell, item, count, fuel, fuel_count: fuelCount }) {
  const window = await open(body, task, cell)
  for (const slot of [OUTPUT, INPUT, FUEL]) {
    if (!window.slots[slot]) continue
    await take(body, task, window, slot)
    await settle(body, task, window)
  }
  await deal(body, task, item, Array(count).fill(INPUT))
  await settle(body, task, window)
  await deal(body, task, fuel, Array(fuelCount).fill(FUEL))
  await settle(body, task, window)
  await task.expect(() => window.slots[INPUT] || window.slots[OUTPUT], 20, `the furnace did not take the ${item}`)
}

/**
 * Waits for the last piece before it takes any, since a click can cross with the arrival of the next.
 * @param {Body} body @param {Task} task @param {import('./protocol').Unload} request
 */
async function unload (body, task, { cell }) {
  const window = await open(body, task, cell)
  const waiting = () => window.slots[INPUT]?.count ?? 0
  for (let left = waiting(); left; left = waiting()) {
    await task.expect(() => waiting() < left, SMELT_TICKS, 'the furnace went out')
    if (!waiting()) await task.ticks(SETTLE_TICKS)
  }
  await take(body, task, window, OUTPUT)
  await settle(body, task, window)
}

/** Throws the smallest stack of each name towards a cell. @param {Body} body @param {Task} task @param {import('./protocol').Toss} request */
async function toss (body, task, { items, towards }) {
  await body.face(task, centreOf(towards))
  await task.ticks(2)
  for (const item of items) {
    const [stack] = body.stacks(item).sort((a, b) => a.count - b.count)
    if (!stack) continue
    await click(body, task, stack.slot, LEFT)
    await click(body, task, OUTSIDE, LEFT)
    await task.ticks(SETTLE_TICKS)
  }
}

module.exports = { LEFT, OUTSIDE, RIGHT, click, open, settle, primitives: { craft, stoke, unload, toss } }
