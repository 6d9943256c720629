// The blocks that the bot's eyes have reached, for a viewer. A ray finds a block, and the surface is
// then traced outwards from it for as far as each block is in line of sight.

const { Vec3 } = require('vec3')
const { Kind, centreOf } = require('./terrain')

const RANGE = 44
const FORGOTTEN_BEYOND = 96
const RAYS = 120
const SIDE = 8
const MOST_BOXES = 6
const JOINS_UP = /_leaves$|glass$|^(ice|lava|nether_portal)$/
const FACES = [[-1, 0, 0], [1, 0, 0], [0, -1, 0], [0, 1, 0], [0, 0, -1], [0, 0, 1]]
const AROUND = [-1, 0, 1].flatMap((dx) => [-1, 0, 1].flatMap((dy) => [-1, 0, 1].map((dz) => [dx, dy, dz])))
const BESIDE = [[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]]

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {{corner: Cell, states: Map<number, number>}} Cube the state last seen at each place in it */

/** @param {number} x @param {number} y @param {number} z */
const cubeKey = (x, y, z) => ((x >> 3 & 0x7ff) << 11 | z >> 3 & 0x7ff) << 8 | y >> 3 & 0xff
/** @param {number} x @param {number} y @param {number} z */
const placeOf = (x, y, z) => (y & 7) << 6 | (z & 7) << 3 | x & 7
/** @param {Cell} cell */
const cellKey = (cell) => cubeKey(...cell) * SIDE ** 3 + placeOf(...cell)

class Surfaces {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    this.terrain = body.terrain
    /** @type {Map<number, Cube>} */
    this.cubes = new Map()
    /** @type {Set<Cube>} */
    this.changed = new Set()
    /** @type {Map<number, Cell>} cells to test for a line of sight, in the order in which they came up */
    this.edge = new Map()
    /** @type {Map<number, Cell>} cells that changed out of sight, and are shown as they were */
    this.stale = new Map()
    /** @type {Map<object, boolean>} */
    this.hiding = new Map()
  }

  /** @param {number} ms how long it may take */
  look (ms) {
    const [eye, end] = [this.body.eye(), performance.now() + ms]
    for (const [key, cell] of [...this.stale].slice(0, 20)) {
      this.stale.delete(key)
      this.noteChange(cell)
    }
    for (let ray = 0; ray < RAYS; ray++) this.castAhead(eye, ray % 3 ? 1 : Math.PI)
    let tested = 0
    for (const [key, cell] of this.edge) {
      if (++tested % 32 === 0 && performance.now() > end) break
      this.edge.delete(key)
      if (this.isNews(...cell) && this.isInSight(eye, cell)) this.note(...cell)
    }
  }

  /** @param {Vec3} eye @param {number} spread in radians, to each side of where the bot looks */
  castAhead (eye, spread) {
    const { entity } = this.body.bot
    const yaw = entity.yaw + (Math.random() * 2 - 1) * spread
    const pitch = entity.pitch / 2 + (Math.random() - 0.5) * Math.min(1.2 * spread, Math.PI)
    const flat = Math.cos(pitch)
    this.terrain.cast(eye, -Math.sin(yaw) * flat, Math.sin(pitch), -Math.cos(yaw) * flat, RANGE, (x, y, z) => {
      if (this.isNews(x, y, z) && this.openFaces(x, y, z)) this.note(x, y, z)
    })
  }

  /** @param {number} x @param {number} y @param {number} z */
  seenAt (x, y, z) {
    return this.cubes.get(cubeKey(x, y, z))?.states.get(placeOf(x, y, z))
  }

  /** @param {number} x @param {number} y @param {number} z */
  isNews (x, y, z) {
    const state = this.terrain.state(x, y, z)
    if (!this.isDrawn(state) || this.seenAt(x, y, z) === state) return false
    // Grass that shows over a ridge would hang in the air, so it waits for its ground.
    const isGrass = this.terrain.type(state).kind === Kind.PLANT && this.isDrawn(this.terrain.state(x, y - 1, z))
    return !isGrass || this.seenAt(x, y - 1, z) !== undefined || this.body.eye().distanceTo(centreOf([x, y, z])) < 5
  }

  /** @param {number} state */
  isDrawn (state) {
    const { kind } = this.terrain.type(state)
    return kind !== Kind.AIR && kind !== Kind.UNLOADED
  }

  /** Whether the middle of one of its open faces can be seen. @param {Vec3} eye @param {Cell} cell */
  isInSight (eye, [x, y, z]) {
    const [toX, toY, toZ] = [eye.x - x - 0.5, eye.y - y - 0.5, eye.z - z - 0.5]
    if (toX * toX + toY * toY + toZ * toZ > RANGE * RANGE) return false
    const open = this.openFaces(x, y, z)
    return FACES.some(([dx, dy, dz], face) => open & 1 << face && dx * toX + dy * toY + dz * toZ > 0.5 &&
      this.terrain.inView(eye, new Vec3(x + 0.5 + dx * 0.499, y + 0.5 + dy * 0.499, z + 0.5 + dz * 0.499)))
  }

  /** A bit for each face that no neighbour hides. @param {number} x @param {number} y @param {number} z */
  openFaces (x, y, z) {
    const own = this.terrain.at(x, y, z)
    let open = 0
    for (const [face, [dx, dy, dz]] of FACES.entries()) {
      const other = this.terrain.at(x + dx, y + dy, z + dz)
      const isJoined = own.kind === Kind.WATER ? other.isWet : other.name === own.name && JOINS_UP.test(own.name)
      if (!this.hides(other) && !isJoined) open |= 1 << face
    }
    return open
  }

  /** @param {{opacity: number, block: any}} type */
  hides (type) {
    let hides = this.hiding.get(type)
    if (hides === undefined) this.hiding.set(type, hides = !type.block || (type.opacity === 1 && `${type.block.shapes}` === '0,0,0,1,1,1'))
    return hides
  }

  /** @param {number} x @param {number} y @param {number} z */
  note (x, y, z) {
    const [key, state] = [cubeKey(x, y, z), this.terrain.state(x, y, z)]
    let cube = this.cubes.get(key)
    if (!cube) this.cubes.set(key, cube = { corner: [x & -SIDE, y & -SIDE, z & -SIDE], states: new Map() })
    if (this.isDrawn(state)) cube.states.set(placeOf(x, y, z), state)
    else cube.states.delete(placeOf(x, y, z))
    this.changed.add(cube)
    for (const [dx, dy, dz] of AROUND) {
      /** @type {Cell} */
      const near = [x + dx, y + dy, z + dz]
      if (this.isNews(...near) && this.openFaces(...near)) this.edge.set(cellKey(near), near)
    }
  }

  /** A change in sight shows at once, with what it lays bare. @param {Cell} cell */
  noteChange (cell) {
    const [eye, centre] = [this.body.eye(), centreOf(cell)]
    if (eye.distanceTo(centre) > RANGE || !(this.terrain.inView(eye, centre) || this.isInSight(eye, cell))) {
      if (this.seenAt(...cell) !== undefined) this.stale.set(cellKey(cell), cell)
      return
    }
    this.note(...cell)
    for (const [dx, dy, dz] of FACES) {
      /** @type {Cell} */
      const beside = [cell[0] + dx, cell[1] + dy, cell[2] + dz]
      if (this.seenAt(...beside) === this.terrain.state(...beside) || this.isInSight(eye, beside)) this.note(...beside)
    }
  }

  /** The cubes that have changed, the nearest first. @param {number} most */
  takePatches (most) {
    const { x, y, z } = this.body.bot.entity.position
    const gap = (/** @type {Cube} */ { corner }) => Math.hypot(corner[0] + 4 - x, corner[1] + 4 - y, corner[2] + 4 - z)
    if (this.changed.size) for (const [key, cube] of this.cubes) if (gap(cube) > FORGOTTEN_BEYOND) this.cubes.delete(key)
    const cubes = [...this.changed].sort((a, b) => gap(a) - gap(b)).slice(0, most)
    for (const cube of cubes) this.changed.delete(cube)
    return cubes.map((cube) => this.patch(cube))
  }

  /** @param {Cube} cube @returns {import('./protocol').Patch} */
  patch ({ corner, states }) {
    const { terrain } = this
    const palette = [...new Set(states.values())].slice(0, 256)
    const bytes = Buffer.alloc(3 * states.size)
    let offset = 0
    for (const [place, state] of states) {
      const [x, y, z] = [corner[0] + (place & 7), corner[1] + (place >> 6), corner[2] + (place >> 3 & 7)]
      const hasSky = BESIDE.some(([dx, dz]) => terrain.top(x + dx, z + dz) <= y + 1) || terrain.kind(x, y + 1, z) === Kind.WATER
      offset = bytes.writeUIntBE(place << 15 | Number(hasSky) << 14 | this.openFaces(x, y, z) << 8 | palette.indexOf(state) & 255, offset, 3)
    }
    const looks = palette.map((state) => terrain.type(state)).map(({ name, block }) => ({ name, boxes: block.shapes.slice(0, MOST_BOXES) }))
    return { corner, looks, blocks: bytes.toString('base64') }
  }
}

module.exports = { Surfaces }
