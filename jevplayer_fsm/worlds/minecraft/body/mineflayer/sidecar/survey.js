// Finds the blocks that someone made, a chunk at a time, when it is first asked about.

const { FITTING, IN_RUINS } = require('./nature')
const { columnKey } = require('./terrain')
const { groupOf, isTree } = require('./trees')

const RUIN_DEPTH = 8 // this far under the ground, planks and rails are taken for a mineshaft
const MOST_REMEMBERED = 200000

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {{y: number, isFitting: boolean}} Made */

class Survey {
  /** @param {import('./body').Body} body @param {(cell: Cell) => boolean} isOwn @param {() => void} onChange */
  constructor ({ bot, terrain }, isOwn, onChange) {
    this.bot = bot
    this.terrain = terrain
    this.isOwn = isOwn
    this.onChange = onChange
    /** @type {Map<number, Map<number, Made[]>>} by chunk, then by column */
    this.chunks = new Map()
    /** @type {Set<string>} A tree that is half cut has lost its shape, so its logs are remembered. */
    this.treeLogs = new Set()
    /** @type {Set<string>} */
    this.builtLogs = new Set()
    bot.on('chunkColumnLoad', ({ x, z }) => this.forget(x, z, 1)) // a crown may reach over the border
    bot.on('chunkColumnUnload', ({ x, z }) => this.forget(x, z, 0))
    bot.on('respawn', () => this.clear())
    bot.on('blockUpdate', (before, after) => {
      if (!before || !after) return
      const [was, is] = [before, after].map(({ stateId }) => terrain.type(stateId).origin)
      const cell = /** @type {Cell} */ (after.position.toArray())
      const isExpected = isOwn(cell) || (was === 'log' && this.treeLogs.delete(`${cell}`))
      const matters = [was, is].some(isSuspect) || is === 'leaves' // a new tree's crown may come after its trunk
      if (was !== is && matters && !isExpected) this.forget(cell[0], cell[2], 0)
    })
  }

  clear () {
    this.chunks.clear()
    this.builtLogs.clear()
    this.onChange()
  }

  /** @param {number} x @param {number} z @param {number} radius in chunks */
  forget (x, z, radius) {
    for (const [chunkX, chunkZ] of chunksAround(x, z, radius)) this.chunks.delete(columnKey(chunkX, chunkZ))
    this.builtLogs.clear()
    this.onChange()
  }

  /** @param {Cell} cell */
  isMade (cell) {
    const { origin } = this.terrain.at(...cell)
    return isSuspect(origin) && !this.isOwn(cell) && (origin === 'made' || !this.isInTree(cell))
  }

  /** @param {Cell} cell */
  isInTree (cell) {
    if (this.treeLogs.size > MOST_REMEMBERED) this.treeLogs.clear()
    if (!this.treeLogs.has(`${cell}`) && !this.builtLogs.has(`${cell}`)) {
      const group = groupOf(this.terrain, cell)
      const verdicts = isTree(this.terrain, group) ? this.treeLogs : this.builtLogs
      for (const key of group.keys()) verdicts.add(key)
    }
    return this.treeLogs.has(`${cell}`)
  }

  /** What was made in a column, ruins apart. @param {number} x @param {number} z */
  column (x, z) {
    return this.chunk(x >> 4, z >> 4).get(columnKey(x, z)) ?? []
  }

  /** Whether nothing was made in this chunk or those around it. @param {number} x @param {number} z */
  isWild (x, z) {
    return chunksAround(x, z, 1).every((chunk) => !this.chunk(...chunk).size)
  }

  /** The chunks around a place that are still to be surveyed. @param {number} x @param {number} z */
  backlog (x, z) {
    return chunksAround(x, z, 1).filter((chunk) => !this.chunks.has(columnKey(...chunk)))
  }

  /** @param {number} chunkX @param {number} chunkZ */
  chunk (chunkX, chunkZ) {
    let columns = this.chunks.get(columnKey(chunkX, chunkZ))
    if (columns) return columns
    this.chunks.set(columnKey(chunkX, chunkZ), columns = new Map())
    for (const cell of this.suspects(chunkX, chunkZ)) {
      const [x, y, z] = cell
      const { name } = this.terrain.at(...cell)
      // A portal guards no ground, or one that opened in rock could never be left.
      if (!this.isMade(cell) || name === 'nether_portal' || (IN_RUINS.test(name) && this.terrain.top(x, z) - y >= RUIN_DEPTH)) continue
      columns.set(columnKey(x, z), [...columns.get(columnKey(x, z)) ?? [], { y, isFitting: FITTING.test(name) }])
    }
    return columns
  }

  /** Logs and made blocks. A section whose palette has none is skipped. @param {number} chunkX @param {number} chunkZ @returns {Generator<Cell>} */
  * suspects (chunkX, chunkZ) {
    const { terrain } = this
    const chunk = /** @type {any} */ (this.bot.world.getColumn(chunkX, chunkZ))
    for (const [index, section] of (chunk?.sections ?? []).entries()) {
      /** @type {number[] | undefined} */
      const palette = section?.data?.value === undefined ? section?.data?.palette ?? section?.palette : [section.data.value]
      if (!section || palette?.every((state) => !isSuspect(terrain.type(state).origin))) continue
      for (let i = 0; i < 4096; i++) {
        const x = chunkX * 16 + (i & 15); const y = (chunk.minY ?? 0) + index * 16 + (i >> 8); const z = chunkZ * 16 + (i >> 4 & 15)
        if (isSuspect(terrain.at(x, y, z).origin)) yield [x, y, z]
      }
    }
  }
}

/** @param {string} origin */
const isSuspect = (origin) => origin === 'made' || origin === 'log'

/** @param {number} x @param {number} z @param {number} radius @returns {[number, number][]} */
function chunksAround (x, z, radius) {
  const offsets = radius ? [-1, 0, 1] : [0]
  return offsets.flatMap((dx) => offsets.map((dz) => /** @type {[number, number]} */ ([(x >> 4) + dx, (z >> 4) + dz])))
}

module.exports = { Survey }
