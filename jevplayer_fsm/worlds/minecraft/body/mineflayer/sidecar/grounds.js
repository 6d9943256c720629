// What the bot may break and where it may build. docs/minecraft-guest.md gives the rules.

const { Survey } = require('./survey')
const { Kind, columnKey } = require('./terrain')

const MARGIN = 2
const FITTING_MARGIN = 9
const WIDEST_YARD = 16
const [UNDER, OVER] = [24, 3]
const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]]
const MOST_COLUMNS = 50000

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {{near: number[], around: number[][]}} Levels of what was made: close by, and towards each side */

class Grounds {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.terrain = body.terrain
    this.refusals = body.refusals
    /** @type {import('./protocol').Protect['boxes']} */
    this.boxes = []
    /** @type {Set<string>} */
    this.banned = new Set()
    /** @type {Map<string, Cell>} where the bot's own blocks stand */
    this.own = new Map()
    /** @type {Map<number, Levels | null>} */
    this.levels = new Map()
    this.survey = new Survey(body, (cell) => this.own.has(`${cell}`), () => this.levels.clear())
    body.bot.on('blockUpdate', (before, after) => {
      if (before && after && before.type !== after.type && !after.stateId) this.own.delete(`${after.position.toArray()}`)
    })
    body.bot.on('respawn', () => { if (body.bot.game.dimension !== this.dimension) this.own.clear() })
    this.dimension = ''
    /** @type {[number, number] | undefined} */
    this.nextChunk = undefined
    body.bot.on('physicsTick', () => {
      if (this.nextChunk) this.survey.chunk(...this.nextChunk)
      this.nextChunk = undefined
    })
  }

  /** @param {import('./protocol').Protect} request */
  protect ({ dimension, boxes, banned, own }) {
    this.dimension = dimension
    this.boxes = boxes
    this.banned = new Set(banned)
    for (const [name, x, y, z] of own) {
      if ([name, 'unloaded'].includes(this.terrain.at(x, y, z).name)) this.claim([x, y, z])
    }
    this.survey.clear()
  }

  /** @param {Cell} cell */
  claim (cell) {
    this.own.set(`${cell}`, cell)
  }

  /** Whether a question about this place would be quick. Each tick brings one more chunk closer to that. @param {Cell} cell */
  isKnown ([x, , z]) {
    const [chunk] = this.levels.has(columnKey(x, z)) ? [] : this.survey.backlog(x, z)
    this.nextChunk ??= chunk
    return !chunk
  }

  /** @param {Cell} cell */
  mayBreak (cell) {
    if (this.isFrame(cell)) return false
    if (this.own.has(`${cell}`)) return true
    return !this.banned.has(this.terrain.at(...cell).name) && !this.survey.isMade(cell) && !this.isGuarded(cell)
  }

  /** Whether it is obsidian that holds a lit portal. @param {Cell} cell */
  isFrame ([x, y, z]) {
    const { terrain } = this
    const holdsPortal = () => terrain.touches(x, y, z, Kind.PORTAL) || [-1, 1].some((dy) => terrain.kind(x, y + dy, z) === Kind.PORTAL)
    return terrain.at(x, y, z).name === 'obsidian' && holdsPortal()
  }

  /** Whether one who stands there may dig and build within two steps. @param {Cell} cell */
  hasRoom ([x, y, z]) {
    return [[0, 0], ...SIDES].every(([dx, dz]) => !this.isGuarded([x + 2 * dx, y, z + 2 * dz]))
  }

  /** Whether the bot is not to dig or build there, out of manners or because the server forbids it. @param {Cell} cell */
  isGuarded (cell) {
    return this.refusals.depth(cell) > 0 || this.isSomeones(cell)
  }

  /** Whether the cell is in a protected box, or in, under or beside a build or a yard. @param {Cell} cell */
  isSomeones (cell) {
    if (this.boxes.some(([low, high]) => cell.every((at, axis) => low[axis] <= at && at <= high[axis]))) return true
    const [x, y, z] = cell
    if (this.levels.size > MOST_COLUMNS) this.levels.clear()
    let levels = this.levels.get(columnKey(x, z))
    if (levels === undefined) this.levels.set(columnKey(x, z), levels = this.survey.isWild(x, z) ? null : this.levelsAt(x, z))
    const reaches = (/** @type {number[]} */ made) => made.some((level) => level - UNDER <= y && y <= level + OVER)
    // Three sides are enough, since a pen may lean against a cliff.
    return levels !== null && (reaches(levels.near) || levels.around.filter(reaches).length >= 3)
  }

  /** @param {number} x @param {number} z @returns {Levels} */
  levelsAt (x, z) {
    /** @type {Set<number>} */
    const near = new Set()
    for (let dx = -FITTING_MARGIN; dx <= FITTING_MARGIN; dx++) {
      for (let dz = -FITTING_MARGIN; dz <= FITTING_MARGIN; dz++) {
        const isBeside = Math.max(Math.abs(dx), Math.abs(dz)) <= MARGIN
        for (const { y, isFitting } of this.survey.column(x + dx, z + dz)) if (isBeside || isFitting) near.add(y)
      }
    }
    const steps = Array.from({ length: WIDEST_YARD }, (_, step) => step + 1)
    const around = SIDES.map(([dx, dz]) => steps.flatMap((step) => this.survey.column(x + dx * step, z + dz * step).map(({ y }) => y)))
    return { near: [...near], around }
  }
}

module.exports = { Grounds }
