// Breaks one block, and believes only the server about it. mineflayer's own dig sets the cell to air
// when its timer ends, which leaves a hole that is not there if the server has lost or refused the dig.

const { setTimeout: sleep } = require('node:timers/promises')
const { Vec3 } = require('vec3')
const { Failure } = require('./task')
const { digSeconds } = require('./tools')

const [START, CANCEL, FINISH] = [0, 1, 2]
const TOP = 1
const TRIES = 3
const STEP_MS = 50
const SWING_MS = 300
const LEFT_BEHIND = /^((cave_)?air|water)$/

/** @typedef {import('./body').Body} Body */
/** @typedef {import('./task').Task} Task */
/** @typedef {import('./terrain').Cell} Cell */

/** One try at a block, and what the server says about it meanwhile. */
class Attempt {
  /** @param {Body} body @param {Task} task @param {Cell} cell */
  constructor (body, task, cell) {
    this.body = body
    this.task = task
    this.cell = cell
    this.type = body.terrain.at(...cell)
    this.isFinished = false
    this.isBroken = false
    /** @type {'start' | 'finish' | null} When the server said that the block still stands. */
    this.objection = null
    this.wake = () => {}
  }

  async run () {
    const { bot, terrain } = this.body
    const location = new Vec3(...this.cell)
    const object = () => { this.objection ??= this.isFinished ? 'finish' : 'start' }
    /** @type {import('mineflayer').BotEvents['blockUpdate']} */
    const onUpdate = (_, block) => {
      if (!block?.position.equals(location)) return
      const { name } = terrain.type(block.stateId)
      if (name === this.type.name) return object()
      // After the finish, sand may have dropped into the gap in the same tick.
      this.isBroken ||= this.isFinished || LEFT_BEHIND.test(name)
      this.wake()
    }
    /** From 1.14 to 1.18 a refusal has a packet of its own. @param {any} packet */
    const onAnswer = (packet) => { if (packet.successful === false && location.equals(packet.location)) object() }
    /** @param {number} status */
    const send = (status) => bot._client.write('block_dig', { status, location, face: TOP, sequence: 0 })

    bot.on('blockUpdate', onUpdate)
    bot._client.on('acknowledge_player_digging', onAnswer)
    try {
      send(START)
      await this.work()
      if (this.isBroken) return
      send(FINISH)
      this.isFinished = true
      await this.pause(2 * STEP_MS) // the usual answer is taken as it comes, and not a tick later
      await this.task.answered(() => this.isBroken || this.objection === 'finish')
    } finally {
      bot.off('blockUpdate', onUpdate)
      bot._client.off('acknowledge_player_digging', onAnswer)
      if (!this.isBroken) send(CANCEL)
    }
  }

  /** The pace is worked out afresh for each step, since it changes as the bot lands or surfaces. */
  async work () {
    const { body } = this
    const { bot } = body
    let [left, swungAt] = [1, -Infinity]
    do {
      const now = performance.now()
      if (now - swungAt >= SWING_MS) {
        bot.swingArm('right')
        swungAt = body.lastSwing = now
      }
      const wholeMs = 1000 * digSeconds(body, this.type.block, bot.heldItem, body.isUnderWater(), !bot.entity.onGround)
      if (!wholeMs) return
      Object.assign(this.task.shown, { digging: this.cell, dug: 1 - left })
      await this.pause(Math.min(STEP_MS, left * wholeMs))
      left -= (performance.now() - now) / wholeMs
    } while (left > 0 && !this.isBroken)
  }

  /** Ends early when the block changes. @param {number} ms */
  pause (ms) {
    return this.task.wait(Promise.race([sleep(ms), new Promise((resolve) => { this.wake = () => resolve(null) })]))
  }
}

/** Digs with what is in the hand, again if need be, until the server shows that the block is gone. @param {Body} body @param {Task} task @param {Cell} cell */
async function digOut (body, task, cell) {
  for (let tries = 1; tries <= TRIES; tries++) {
    const attempt = new Attempt(body, task, cell)
    if (LEFT_BEHIND.test(attempt.type.name)) return // the whole chunk was sent again
    await attempt.run()
    if (attempt.isBroken) return body.refusals.noteAllowed(cell)
    if (!body.reaches(cell)) throw new Failure('out_of_reach', 'out of reach')
    // The game turns down a forbidden dig at its start. Plugins do so at the finish, as they do one that was too quick.
    if (attempt.objection === 'start' || (attempt.objection && tries > 1)) throw body.refusals.noteRefusedDig(cell)
  }
  throw new Failure('refused', 'the server does not answer the dig')
}

module.exports = { digOut }
