// Primitives that hand items over: to a player, or into and out of a chest.

const { Failure } = require('./task')
const { LEFT, OUTSIDE, RIGHT, click, open, settle } = require('./windows')

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('prismarine-item').Item} Item */

/**
 * Moves that many out of the pack, the smallest stacks and the most worn tools first.
 * @param {Body} body @param {Task} task @param {string} item @param {number} count
 * @param {(stack: Item, count: number) => number} slotFor
 */
async function part (body, task, item, count, slotFor) {
  if (body.count(item) < count) throw new Failure('not_carried', `too little ${item} carried`)
  const stacks = body.stacks(item).sort((a, b) => a.count - b.count || (body.usesLeft(a) ?? 0) - (body.usesLeft(b) ?? 0))
  for (const stack of stacks) {
    const { slot, count: held } = stack
    const moved = Math.min(count, held)
    if (!moved) return
    count -= moved
    const target = slotFor(stack, moved)
    await click(body, task, slot, LEFT)
    if (moved < held) for (let i = 0; i < moved; i++) await click(body, task, target, RIGHT)
    await click(body, task, moved < held ? slot : target, LEFT)
    await settle(body, task, body.bot.currentWindow ?? body.bot.inventory)
  }
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Give} request */
async function give (body, task, { item, count, entity }) {
  const player = body.bot.entities[entity]
  if (!player) throw new Failure('gone', 'they are gone')
  await body.face(task, player.position.offset(0, 0.8, 0))
  await task.ticks(2) // for the server to learn of the turn
  await part(body, task, item, count, () => OUTSIDE)
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Stow} request */
async function stow (body, task, { cell, items }) {
  const window = await open(body, task, cell)
  /** @param {Item} stack @param {number} count */
  const slotFor = (stack, count) => {
    const joined = window.containerItems().find((other) => body.names.stack(other) === body.names.stack(stack) && other.count + count <= other.stackSize)
    const slot = joined?.slot ?? window.firstEmptyContainerSlot()
    if (slot === null) throw new Failure('no_room', 'the chest is full')
    return slot
  }
  for (const [item, count] of items) await part(body, task, item, count, slotFor)
}

/** @param {Body} body @param {Task} task @param {import('./protocol').Take} request */
async function take (body, task, { cell, items }) {
  const window = await open(body, task, cell)
  for (const stack of window.containerItems().filter((each) => items.includes(body.names.stack(each)))) {
    const slot = window.firstEmptyInventorySlot()
    if (slot === null) throw new Failure('no_room', 'the pack is full')
    await click(body, task, stack.slot, LEFT)
    await click(body, task, slot, LEFT)
    await settle(body, task, window)
  }
}

module.exports = { primitives: { give, stow, take } }
