// The holes that the bot has opened at the surface and the pillars that it has raised there.
// It mends each once its route has passed by.

const { REACH, breakBlock, placeHeld } = require('./hands')
const { Kind, centreOf, isFloor, isOpen } = require('./terrain')

const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]]
const TOOL_STONE = /^(cobblestone|cobbled_deepslate)$/
const KEPT_FOR_TOOLS = 16
const MOST_KEPT = 64

/** @typedef {import('./terrain').Cell} Cell */

class Litter {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    /** @type {Cell[]} */
    this.holes = []
    /** @type {Cell[]} */
    this.pillars = []
    body.bot.on('respawn', () => { this.holes = []; this.pillars = [] })
  }

  /** Before a block is dug. @param {Cell} cell */
  noteDig (cell) {
    const { terrain } = this.body
    const [x, y, z] = cell
    const isRim = (/** @type {number[]} */ [dx, dz]) => terrain.top(x + dx, z + dz) >= y || has(this.holes, [x + dx, y, z + dz])
    if (terrain.top(x, z) === y && !has(this.pillars, cell) && SIDES.filter(isRim).length >= 3 && !this.holes.some(([atX, atY, atZ]) => atX === x && atZ === z && atY >= y)) {
      this.holes = [...this.holes.slice(-MOST_KEPT), cell]
    }
  }

  /** Before a block is placed. A step out from a pillar is part of it. @param {Cell} cell @param {boolean} isUnderfoot */
  noteBuild (cell, isUnderfoot) {
    const [x, y, z] = cell
    const { terrain } = this.body
    const standsFree = SIDES.filter(([dx, dz]) => terrain.top(x + dx, z + dz) < y).length >= 3
    const isPillar = isUnderfoot ? standsFree : SIDES.some(([dx, dz]) => has(this.pillars, [x + dx, y, z + dz]))
    if (isPillar && !has(this.holes, cell)) this.pillars = [...this.pillars.slice(-MOST_KEPT), cell]
  }

  /**
   * Says whether it did anything. Each is tried once.
   * @param {import('./task').Task} task @param {string[]} scaffold @param {{x: number, y: number, z: number}[]} ahead where the bot is still to stand
   */
  async mend (task, scaffold, ahead) {
    const { body } = this
    const { bot, terrain } = body
    const isClear = (/** @type {Cell} */ cell) => {
      const gap = centreOf(cell).minus(bot.entity.position)
      const isByBot = Math.max(Math.abs(gap.x), Math.abs(gap.z)) < 0.85 && gap.y > -1 && gap.y < 2.3
      const isOnRoute = ahead.some(({ x, y, z }) => x === cell[0] && z === cell[2] && cell[1] >= y - 1 && cell[1] <= y + 2)
      return !isByBot && !isOnRoute && body.eye().distanceTo(centreOf(cell)) <= REACH
    }
    this.holes = this.holes.filter((cell) => isOpen(terrain.kind(...cell)))
    this.pillars = this.pillars.filter((cell) => isFloor(terrain.kind(...cell)) && body.grounds.own.has(`${cell}`))
    const block = scaffold.find((name) => body.count(name) > (TOOL_STONE.test(name) ? KEPT_FOR_TOOLS : 0))
    const hole = block && this.holes.find((cell) => isClear(cell) && !this.holdsDrop(cell))
    const pillar = this.pillars.findLast(isClear)
    if (!hole && !pillar) return false
    bot.clearControlStates()
    try {
      if (hole) {
        this.holes = this.holes.filter((cell) => cell !== hole)
        if (terrain.kind(...hole) === Kind.PLANT) await breakBlock(body, task, hole)
        await body.hold(task, body.find(block))
        await placeHeld(body, task, hole)
      } else if (pillar) {
        await breakBlock(body, task, pillar).finally(() => { this.pillars = this.pillars.filter((cell) => cell !== pillar) })
      }
    } catch (error) {
      if (task.ended) throw error
    }
    return true
  }

  /** What was dug may still lie there, to be fetched. @param {Cell} cell */
  holdsDrop (cell) {
    return Object.values(this.body.bot.entities).some(({ name, position }) => name?.toLowerCase() === 'item' && position.distanceTo(centreOf(cell)) < 0.9)
  }
}

/** @param {Cell[]} cells @param {Cell} cell */
const has = (cells, cell) => cells.some((other) => `${other}` === `${cell}`)

module.exports = { Litter }
