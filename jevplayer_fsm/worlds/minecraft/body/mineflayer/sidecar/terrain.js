// Fast questions about blocks. mineflayer builds an object for every look-up, which is too slow
// for rays and route searches, so this reads state ids and classifies each id once.

const { Vec3 } = require('vec3')
const { originOf } = require('./nature')

/** @typedef {import('./protocol').Cell} Cell */

/** What a cell means to a walker. The letters are part of the protocol. */
const Kind = Object.freeze({
  AIR: '.',
  PLANT: ',', // can be walked through, but is in the way of a new block
  SOLID: '#',
  LOOSE: 's', // falls when its support goes
  FIXED: 'b', // cannot or should not be dug
  ODD: 'p', // fences, panes: in the way, and no good to stand on
  DOOR: 'd', // or a gate, that a hand can open
  WATER: 'w',
  LAVA: 'l',
  HAZARD: 'x',
  PORTAL: 'o',
  UNLOADED: '?'
})

/** @type {[RegExp, string][]} */
const KIND_BY_NAME = [
  [/^(cave_|void_)?air$/, Kind.AIR],
  [/^(water|bubble_column|kelp(_plant)?|(tall_)?seagrass)$/, Kind.WATER],
  [/^lava$/, Kind.LAVA],
  [/^((soul_)?(camp)?fire|cactus|cobweb|powder_snow|magma_block|sweet_berry_bush|wither_rose|pointed_dripstone|end_portal)$/, Kind.HAZARD],
  [/^(nether_)?portal$/, Kind.PORTAL],
  [/^((red_|suspicious_)?(sand|gravel)|.*concrete_powder|.*anvil)$/, Kind.LOOSE],
  [/chest$|shulker_box$|^(barrel|spawner|tnt)$|^infested_/, Kind.FIXED],
  [/^(?!iron_).*_(door|fence_gate)$/, Kind.DOOR],
  // A dripleaf tips over, and a step on a sensor or a shrieker may call the warden.
  [/^(lily_pad|big_dripleaf|sculk_(sensor|shrieker))$|_bed$/, Kind.ODD]
]
const SEE_THROUGH = /glass|^ice$/
const TREE = /_log$|mushroom_(block|stem)$/
const OPEN_WATER = /^(water|bubble_column)$/
const SPILLS_FROM = [[0, 0, 0], [0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]
const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]]
const LONG_FALL = 8
const UNLOADED = -1
const [LOWEST, HIGHEST] = [-64, 255]

/** @param {number} x @param {number} z */
const columnKey = (x, z) => (x & 0x7fff) << 15 | (z & 0x7fff)

/** @param {string} kind */
const isFloor = (kind) => kind === Kind.SOLID || kind === Kind.LOOSE || kind === Kind.FIXED
/** @param {string} kind */
const isOpen = (kind) => kind === Kind.AIR || kind === Kind.PLANT
/** @param {string} kind */
const isPassable = (kind) => isOpen(kind) || kind === Kind.WATER || kind === Kind.PORTAL || kind === Kind.DOOR

class Terrain {
  /** @param {import('mineflayer').Bot} bot @param {import('./names').Names} names */
  constructor (bot, names) {
    this.bot = bot
    this.names = names
    this.Block = /** @type {any} */ (require('prismarine-block'))(bot.registry)
    /** @type {Map<number, {name: string, kind: string, isWet: boolean, opacity: number, origin: string, block: any}>} */
    this.types = new Map([[UNLOADED, { name: 'unloaded', kind: Kind.UNLOADED, isWet: false, opacity: 1, origin: 'natural', block: null }]])
    /** @type {Map<number, any>} */
    this.columns = new Map()
    /** @type {Map<number, number>} */
    this.tops = new Map()
    this.cursor = new Vec3(0, 0, 0)
    for (const event of /** @type {const} */ (['chunkColumnLoad', 'chunkColumnUnload', 'respawn'])) {
      bot.on(event, () => { this.columns.clear(); this.tops.clear() })
    }
    bot.on('blockUpdate', (_, { position }) => { this.tops.delete(columnKey(position.x, position.z)) })
  }

  /** @param {number} x @param {number} y @param {number} z @returns {number} */
  state (x, y, z) {
    const key = columnKey(x >> 4, z >> 4)
    let column = this.columns.get(key)
    if (column === undefined) this.columns.set(key, column = this.bot.world.getColumn(x >> 4, z >> 4) ?? null)
    if (!column || y < (column.minY ?? 0)) return UNLOADED
    return column.getBlockStateId(this.cursor.set(x & 15, y, z & 15)) ?? 0
  }

  /** @param {number} state */
  type (state) {
    let type = this.types.get(state)
    if (!type) {
      const name = this.names.block(state)
      const block = this.Block.fromStateId(state, 0)
      const dryKind = KIND_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? kindByShape(block)
      const isWet = dryKind === Kind.WATER || String(block.getProperties().waterlogged) === 'true'
      const kind = isWet && dryKind === Kind.PLANT ? Kind.WATER : dryKind
      this.types.set(state, type = { name, kind, isWet, opacity: opacity(name, kind), origin: originOf(name, block, this.names.isLegacy), block })
    }
    return type
  }

  /** @param {number} x @param {number} y @param {number} z */
  at (x, y, z) {
    return this.type(this.state(x, y, z))
  }

  /** @param {number} x @param {number} y @param {number} z */
  kind (x, y, z) {
    return this.at(x, y, z).kind
  }

  /** Whether the cell holds water, by itself or round a slab, a fence or the like. @param {number} x @param {number} y @param {number} z */
  isWet (x, y, z) {
    return this.at(x, y, z).isWet
  }

  /** Whether a bucket could be filled there. @param {number} x @param {number} y @param {number} z */
  isSource (x, y, z) {
    const { name, block } = this.at(x, y, z)
    return (name === 'water' || name === 'lava') && block.metadata === 0
  }

  /** Whether something grows there that must go before a block is placed. @param {number} x @param {number} y @param {number} z */
  isOvergrown (x, y, z) {
    const { kind, name } = this.at(x, y, z)
    return kind === Kind.PLANT || (kind === Kind.WATER && !OPEN_WATER.test(name))
  }

  /**
   * Whether it is sand, gravel or the like with nothing under it. The game generates such sheets,
   * and all of one falls as soon as a block beside it changes.
   * @param {number} x @param {number} y @param {number} z
   */
  hangs (x, y, z) {
    let level = y
    while (this.kind(x, level, z) === Kind.LOOSE) level--
    if (level === y) return false
    const { kind, name } = this.at(x, level, z)
    return isOpen(kind) || kind === Kind.WATER || kind === Kind.LAVA || name.endsWith('fire')
  }

  /** Whether it is a floor that will stay. @param {number} x @param {number} y @param {number} z */
  bears (x, y, z) {
    const kind = this.kind(x, y, z)
    return isFloor(kind) && !(kind === Kind.LOOSE && this.hangs(x, y, z))
  }

  /** Whether this liquid would run into the cell once it is dug. @param {number} x @param {number} y @param {number} z @param {string} liquid */
  holdsBack (x, y, z, liquid) {
    if (liquid === Kind.WATER) return SPILLS_FROM.some(([dx, dy, dz]) => this.isWet(x + dx, y + dy, z + dz))
    return this.kind(x, y + 1, z) === liquid || this.touches(x, y, z, liquid)
  }

  /** @param {number} x @param {number} y @param {number} z @param {string} kind */
  touches (x, y, z, kind) {
    return this.kind(x + 1, y, z) === kind || this.kind(x - 1, y, z) === kind ||
      this.kind(x, y, z + 1) === kind || this.kind(x, y, z - 1) === kind
  }

  /** The level of the first floor or water at or under `y`, if a fall there is harmless. @param {number} x @param {number} y @param {number} z @param {number} drop */
  landing (x, y, z, drop) {
    for (let level = y; level > y - 12; level--) {
      const kind = this.kind(x, level, z)
      if (kind === Kind.WATER) return level
      if (isFloor(kind)) return y - level - 1 <= drop && this.bears(x, level, z) ? level + 1 : null
      if (!isOpen(kind)) return null
    }
    return null
  }

  /** Whether a step to one side would end in lava or a long fall. @param {number} x @param {number} y @param {number} z */
  isBrink (x, y, z) {
    return SIDES.some(([dx, dz]) => {
      let level = y
      while (level > y - LONG_FALL && isOpen(this.kind(x + dx, level, z + dz))) level--
      return level === y - LONG_FALL || this.kind(x + dx, level, z + dz) === Kind.LAVA
    })
  }

  /** The level of a column's highest block or water; trees do not count. @param {number} x @param {number} z */
  top (x, z) {
    const key = columnKey(x, z)
    let level = this.tops.get(key)
    if (level !== undefined) return level
    for (level = HIGHEST; level > LOWEST; level--) {
      const { kind, name, opacity } = this.at(x, level, z)
      if (kind === Kind.WATER || (opacity === 1 && isFloor(kind) && !TREE.test(name))) break
    }
    if (this.tops.size > 20000) this.tops.clear()
    this.tops.set(key, level)
    return level
  }

  /** How deep under the ground a cell is. The foot of an open shaft is underground too. @param {number} x @param {number} y @param {number} z */
  cover (x, y, z) {
    const rim = Math.min(this.top(x + 2, z), this.top(x - 2, z), this.top(x, z + 2), this.top(x, z - 2))
    const depth = Math.max(this.top(x, z), rim) - y
    return depth > 1 ? depth : 0
  }

  /**
   * Follow a ray cell by cell until `visit` returns true, the view is blocked or `range` is used up.
   * @param {{x: number, y: number, z: number}} from
   * @param {number} dx @param {number} dy @param {number} dz a unit vector
   * @param {number} range
   * @param {(x: number, y: number, z: number, state: number, distance: number) => boolean | void} visit for cells that are not air
   * @param {number} [depth] how many opaque blocks end it
   * @returns {boolean} false if the view was blocked
   */
  cast (from, dx, dy, dz, range, visit, depth = 1) {
    let x = Math.floor(from.x); let y = Math.floor(from.y); let z = Math.floor(from.z)
    let nextX = boundary(from.x - x, dx); let nextY = boundary(from.y - y, dy); let nextZ = boundary(from.z - z, dz)
    for (let blocked = 0; blocked < depth;) {
      const distance = Math.min(nextX, nextY, nextZ)
      if (distance > range) return true
      if (distance === nextX) {
        x += Math.sign(dx); nextX += 1 / Math.abs(dx)
      } else if (distance === nextY) {
        y += Math.sign(dy); nextY += 1 / Math.abs(dy)
      } else {
        z += Math.sign(dz); nextZ += 1 / Math.abs(dz)
      }
      const state = this.state(x, y, z)
      if (state === 0) continue
      if (visit(x, y, z, state, distance)) return true
      blocked += this.type(state).opacity
    }
    return false
  }

  /** The first cell along a ray that passes the test, whatever is before it. @param {Vec3} from @param {Vec3} way a unit vector @param {number} range @param {(cell: Cell) => boolean} test @returns {Cell | null} */
  firstHit (from, way, range, test) {
    /** @type {Cell | null} */
    let hit = null
    this.cast(from, way.x, way.y, way.z, range, (x, y, z) => Boolean(hit = test([x, y, z]) ? [x, y, z] : null), Infinity)
    return hit
  }

  /** Whether `to`, or the block that it lies in, can be seen. @param {Vec3} from @param {Vec3} to */
  inView (from, to) {
    const range = from.distanceTo(to)
    const way = to.minus(from).scale(1 / (range || 1))
    const cell = to.floored()
    return this.cast(from, way.x, way.y, way.z, range, (x, y, z) => x === cell.x && y === cell.y && z === cell.z)
  }

  /** A point of the block that an eye can see and an arm can reach. @param {Vec3} eye @param {Cell} cell @param {number} reach */
  handle (eye, cell, reach) {
    const centre = centreOf(cell)
    if (eye.distanceTo(centre) > reach) return null
    const to = eye.minus(centre)
    const faces = [centre.offset(Math.sign(to.x) * 0.45, 0, 0), centre.offset(0, Math.sign(to.y) * 0.45, 0), centre.offset(0, 0, Math.sign(to.z) * 0.45)]
    return [centre, ...faces].find((point) => this.inView(eye, point)) ?? null
  }

  /** The cell that the bot stands or floats in, which at an edge is not the one under its middle. @returns {Cell} */
  feet () {
    const { position } = this.bot.entity
    const [x, level, z] = position.offset(0, 0.01, 0).floored().toArray()
    const y = isFloor(this.kind(x, level, z)) && position.y - level > 0.3 ? level + 1 : level
    if (position.y - y > 0.5 && this.kind(x, y + 1, z) === Kind.WATER) return [x, y + 1, z]
    if (this.kind(x, y, z) === Kind.WATER || isFloor(this.kind(x, y - 1, z))) return [x, y, z]
    for (const dx of [-0.3, 0.3]) {
      for (const dz of [-0.3, 0.3]) {
        const [edgeX, edgeZ] = [Math.floor(position.x + dx), Math.floor(position.z + dz)]
        if (isFloor(this.kind(edgeX, y - 1, edgeZ)) && isOpen(this.kind(edgeX, y, edgeZ))) return [edgeX, y, edgeZ]
      }
    }
    return [x, this.kind(x, y - 1, z) === Kind.WATER ? y - 1 : y, z]
  }
}

/** @param {any} block */
function kindByShape (block) {
  /** @type {number[][]} */
  const shapes = block.shapes
  const height = Math.max(0, ...shapes.map((shape) => shape[4]))
  if (height < 0.2) return Kind.PLANT
  if (!block.diggable) return Kind.FIXED
  const isWide = shapes.some((shape) => shape[3] - shape[0] > 0.8 && shape[5] - shape[2] > 0.8)
  return isWide && height >= 0.5 && height <= 1 ? Kind.SOLID : Kind.ODD
}

/** The share of a view that one such block takes away. @param {string} name @param {string} kind */
function opacity (name, kind) {
  if (name.endsWith('_leaves')) return 0.4
  if (kind === Kind.WATER || SEE_THROUGH.test(name)) return 0.15
  return isFloor(kind) || kind === Kind.LAVA || name === 'magma_block' || name === 'powder_snow' ? 1 : 0
}

/** How far along a ray the next cell begins on one axis. @param {number} offset @param {number} slope */
const boundary = (offset, slope) => slope === 0 ? Infinity : (slope > 0 ? 1 - offset : offset) / Math.abs(slope)

/** @param {Cell} cell */
const centreOf = ([x, y, z]) => new Vec3(x + 0.5, y + 0.5, z + 0.5)

module.exports = { TREE, Kind, Terrain, centreOf, columnKey, isFloor, isOpen, isPassable }
