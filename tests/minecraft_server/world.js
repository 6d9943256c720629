// One dimension's blocks. Columns are made on first use and kept in memory.
const { EventEmitter } = require('node:events')
const { Vec3 } = require('vec3')
const { blockOn } = require('./rays')

const SKY = 111 // No terrain reaches above this height.
const ALWAYS_WET = new Set(['water', 'bubble_column', 'kelp', 'kelp_plant', 'seagrass', 'tall_seagrass'])
const UP = new Vec3(0, 1, 0)
const DOWN = new Vec3(0, -1, 0)
const SIDES = [new Vec3(0, 0, -1), new Vec3(0, 0, 1), new Vec3(-1, 0, 0), new Vec3(1, 0, 0)]
const FACES = [DOWN, UP, ...SIDES] // In the protocol's order.

/**
 * Emits `changed` (position, stateId, the stateId before) and then `settled` (position) for each
 * block set, and `generated` (x, z) for each column.
 */
class World extends EventEmitter {
  /** `terrain` paints columns; see terrain.js. */
  constructor (registry, name, terrain) {
    super()
    this.registry = registry
    this.name = name
    this.terrain = terrain
    this.Block = require('prismarine-block')(registry)
    this.Chunk = require('prismarine-chunk')(registry)
    const deep = name === 'overworld' && registry.supportFeature('tallWorld')
    this.bounds = deep ? { minY: -64, worldHeight: 384 } : { minY: 0, worldHeight: 256 }
    this.columns = new Map()
    this.shapes = new Map()
    this.lit = new WeakSet()
    // Untouched columns of a uniform terrain are one object, which makes a scene quick to set.
    this.shared = terrain.uniform ? this.#generate(0, 0) : null
  }

  #generate (chunkX, chunkZ) {
    const column = new this.Chunk(this.bounds)
    const at = new Vec3(0, 0, 0)
    this.terrain.paint(chunkX, chunkZ, this.bounds.minY, (x, y, z, name) => {
      column.setBlockStateId(at.set(x, y, z), this.registry.blocksByName[name].defaultState)
    })
    return column
  }

  #column (chunkX, chunkZ, { toChange = false } = {}) {
    const key = `${chunkX},${chunkZ}`
    if (this.columns.has(key)) return this.columns.get(key)
    if (this.shared && !toChange) return this.shared
    this.columns.set(key, this.#generate(chunkX, chunkZ))
    this.emit('generated', chunkX, chunkZ)
    return this.columns.get(key)
  }

  /** A column as it is sent to a client: full sky light down to the first opaque block. */
  litColumn (chunkX, chunkZ) {
    const column = this.#column(chunkX, chunkZ)
    if (this.lit.has(column) || this.name !== 'overworld') return column
    const at = new Vec3(0, 0, 0)
    for (let cell = 0; cell < 256; cell++) {
      let light = 15
      for (at.set(cell & 15, SKY, cell >> 4); at.y >= 32; at.y--) {
        if (light && !this.registry.blocksByStateId[column.getBlockStateId(at) ?? 0].transparent) light = 0
        column.setSkyLight(at, light)
      }
    }
    this.lit.add(column)
    return column
  }

  stateAt (position) {
    const { x, y, z } = position.floored()
    if (y < this.bounds.minY || y > SKY) return 0
    return this.#column(x >> 4, z >> 4).getBlockStateId(new Vec3(x & 15, y, z & 15)) ?? 0
  }

  /** The registry's entry for the block at a position. */
  kindAt (position) {
    return this.registry.blocksByStateId[this.stateAt(position)]
  }

  nameAt (position) {
    return this.kindAt(position).name
  }

  propertiesAt (position) {
    return this.Block.fromStateId(this.stateAt(position), 0).getProperties()
  }

  /** Whether the cell holds water, by itself or round another block. */
  isWater (position) {
    const { name, states } = this.kindAt(position)
    return ALWAYS_WET.has(name) || Boolean(states?.some(state => state.name === 'waterlogged') && this.propertiesAt(position).waterlogged)
  }

  /** The liquid in a cell as { name, level }, or null. A block that holds water counts as a source. */
  liquidAt (position) {
    const { name, minStateId } = this.kindAt(position)
    if (name === 'water' || name === 'lava') return { name, level: this.stateAt(position) - minStateId }
    return this.isWater(position) ? { name: 'water', level: 0 } : null
  }

  /** The boxes that things collide with in a cell; see rays.js. */
  shapesAt (position) {
    const state = this.stateAt(position)
    if (!this.shapes.has(state)) this.shapes.set(state, this.Block.fromStateId(state, 0).shapes ?? [])
    return this.shapes.get(state)
  }

  isSolid (position) {
    const { name, boundingBox } = this.kindAt(position)
    return boundingBox === 'block' && !(/_(door|gate)$/.test(name) && this.propertiesAt(position).open)
  }

  /** The first free cell above the highest solid block. */
  surfaceAt (x, z) {
    const at = new Vec3(Math.floor(x) + 0.5, SKY, Math.floor(z) + 0.5)
    while (at.y > this.bounds.minY && !this.isSolid(at.plus(DOWN))) at.y--
    return at
  }

  set (position, name, properties) {
    const kind = this.registry.blocksByName[name]
    if (!kind) throw new Error(`No block is called ${name}`)
    const { x, y, z } = position.floored()
    const usual = () => this.Block.fromStateId(kind.defaultState, 0).getProperties()
    const state = properties ? this.Block.fromProperties(name, { ...usual(), ...properties }, 0).stateId : kind.defaultState
    const before = this.stateAt(position)
    if (y > SKY || state === before) return
    const column = this.#column(x >> 4, z >> 4, { toChange: true })
    column.setBlockStateId(new Vec3(x & 15, y, z & 15), state)
    // Before 1.18, prismarine-chunk leaves an emptied section out of the data but not out of the mask.
    if (column.sectionMask && column.sections[y >> 4]?.isEmpty()) {
      column.sections[y >> 4] = null
      if (typeof column.sectionMask === 'number') column.sectionMask &= ~(1 << (y >> 4))
      else column.sectionMask.set(y >> 4, 0)
    }
    this.lit.delete(column)
    this.emit('changed', new Vec3(x, y, z), state, before)
    this.emit('settled', new Vec3(x, y, z))
  }

  /** The names of the blocks that a body touches, and water if any of them holds it. */
  touchedBy (body) {
    return new Set(cellsOf(body).flatMap(cell => [this.nameAt(cell), ...(this.isWater(cell) ? ['water'] : [])]))
  }

  /** Whether no solid block lies on the line between two points. */
  isClear (from, to) {
    return !blockOn(this, from, to.minus(from), cell => (this.isSolid(cell) ? [[0, 0, 0, 1, 1, 1]] : []))
  }
}

/** Every cell between two corners. */
function box (a, b) {
  const [low, high] = [a.min(b).floored(), a.max(b).floored()]
  const cells = []
  for (let y = low.y; y <= high.y; y++) {
    for (let x = low.x; x <= high.x; x++) {
      for (let z = low.z; z <= high.z; z++) cells.push(new Vec3(x, y, z))
    }
  }
  return cells
}

/** Every cell that a body overlaps. */
function cellsOf ({ position, width, height }) {
  const half = width / 2 - 0.001
  return box(position.offset(-half, 0.001, -half), position.offset(half, height - 0.001, half))
}

module.exports = { World, box, cellsOf, UP, DOWN, SIDES, FACES }
