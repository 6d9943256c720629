// Opens the doors and gates on a route, and leaves each as it was found.

const { blockAt } = require('./hands')
const { Kind, centreOf } = require('./terrain')

const [CLEAR, ARM] = [0.85, 4]

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {import('./task').Task} Task */

class Doors {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    /** @type {{cell: Cell, state: number}[]} */
    this.swung = []
  }

  /** @param {Task} task @param {Cell} cell @param {0 | 2} way the axis along which the bot is going */
  async pass (task, cell, way) {
    const { kind, block } = this.body.terrain.at(...cell)
    const across = 2 - way
    if (kind !== Kind.DOOR || !block.shapes.some((/** @type {number[]} */ shape) => shape[across + 3] - shape[across] > 0.8)) return
    this.body.bot.clearControlStates()
    if (!this.swung.some((door) => `${door.cell}` === `${cell}`)) this.swung.push({ cell, state: this.body.terrain.state(...cell) })
    await this.swing(task, cell)
  }

  /** Shuts those that the bot is clear of. @param {Task} task */
  async shutBehind (task) {
    const { bot, terrain } = this.body
    for (const door of [...this.swung]) {
      const gap = centreOf(door.cell).minus(bot.entity.position)
      if (Math.max(Math.abs(gap.x), Math.abs(gap.z)) < CLEAR) continue
      const isOpen = terrain.kind(...door.cell) === Kind.DOOR && terrain.state(...door.cell) !== door.state
      if (isOpen && gap.norm() > ARM) continue // it may come by again
      bot.clearControlStates()
      if (isOpen) await this.swing(task, door.cell)
      this.swung = this.swung.filter((other) => other !== door)
    }
  }

  /** @param {Task} task @param {Cell} cell */
  async swing (task, cell) {
    const { body } = this
    const before = body.terrain.state(...cell)
    await body.face(task, centreOf(cell))
    await task.wait(body.bot.activateBlock(blockAt(body, cell)))
    await task.expect(() => body.terrain.state(...cell) !== before, 20, 'the door does not move')
  }
}

module.exports = { Doors }
