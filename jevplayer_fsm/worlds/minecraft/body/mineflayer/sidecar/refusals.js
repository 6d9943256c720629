// Where the server lets the bot neither dig nor build. It never says so beforehand, nor how far the
// ban reaches, so each area is guessed from a refusal, and widened if another comes just outside it.

const { Failure } = require('./task')

const USUAL_SPAWN_RADIUS = 16
const NEIGHBOURING = 8
const MARGIN = 4
const KEPT_MS = 300_000 // away from the spawn, where the cause is not known

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {import('./protocol').Refusal & {dimension: string, until: number}} Area */

/** An area is a square, at every height. @param {Cell} one @param {Cell} other */
const gap = (one, other) => Math.max(Math.abs(one[0] - other[0]), Math.abs(one[2] - other[2]))

class Refusals {
  /** @param {import('mineflayer').Bot} bot */
  constructor (bot) {
    this.bot = bot
    /** @type {Area[]} */
    this.areas = []
    /** @type {import('./protocol').Refusal[]} */
    this.news = []
    this.nearestAllowed = Infinity // to the spawn
    this.refusedBlocks = 0
  }

  /** The steps from a cell to the edge of the area that it lies in; 0 outside. @param {Cell} cell */
  depth (cell) {
    return this.areas.length && Math.max(0, ...this.current().map(({ centre, radius }) => radius + 1 - gap(cell, centre)))
  }

  current () {
    return this.areas.filter(({ dimension, until }) => dimension === this.bot.game.dimension && until > performance.now())
  }

  /** @param {Cell} cell */
  fromSpawn (cell) {
    return this.bot.game.dimension === 'overworld' ? gap(cell, this.bot.spawnPoint.toArray()) : Infinity
  }

  /** @param {Cell} cell */
  noteAllowed (cell) {
    this.nearestAllowed = Math.min(this.nearestAllowed, this.fromSpawn(cell))
    this.refusedBlocks = 0
  }

  /** @param {Cell} cell @returns {Failure} */
  noteRefusedDig (cell) {
    if (this.mayBeSpawnProtection(cell)) return this.closeSpawn(cell)
    // One refusal may be chance, and closes only its own column.
    const near = this.current().find((area) => !area.is_spawn && gap(cell, area.centre) <= 2 * area.radius + NEIGHBOURING)
    const radius = near ? Math.max(2 * near.radius, gap(cell, near.centre) + MARGIN) : 0
    this.close({ centre: near?.centre ?? cell, radius, is_spawn: false }, near)
    return new Failure('protected', 'the server does not allow digging there')
  }

  /** A block can be refused for many reasons, so it takes two in a row. @param {Cell} cell @returns {Failure | null} */
  noteRefusedBlock (cell) {
    return this.mayBeSpawnProtection(cell) && ++this.refusedBlocks >= 2 ? this.closeSpawn(cell) : null
  }

  /** @param {Cell} cell */
  mayBeSpawnProtection (cell) {
    const radius = this.areas.find((area) => area.is_spawn)?.radius ?? USUAL_SPAWN_RADIUS
    return this.fromSpawn(cell) <= 2 * radius && this.fromSpawn(cell) < this.nearestAllowed
  }

  /** @param {Cell} cell */
  closeSpawn (cell) {
    let radius = USUAL_SPAWN_RADIUS
    while (radius < this.fromSpawn(cell)) radius *= 2
    radius = Math.min(radius, this.nearestAllowed - 1)
    this.close({ centre: this.bot.spawnPoint.toArray(), radius, is_spawn: true }, this.areas.find((area) => area.is_spawn))
    this.refusedBlocks = 0
    return new Failure('protected', 'that place is under spawn protection')
  }

  /** @param {import('./protocol').Refusal} refusal @param {Area | undefined} outgrown */
  close (refusal, outgrown) {
    const now = performance.now()
    const area = { ...refusal, dimension: this.bot.game.dimension, until: refusal.is_spawn ? Infinity : now + KEPT_MS }
    this.areas = [...this.areas.filter((other) => other !== outgrown && other.until > now), area]
    if (refusal.radius > (outgrown?.radius ?? 0)) this.news.push(refusal)
  }
}

module.exports = { Refusals }
