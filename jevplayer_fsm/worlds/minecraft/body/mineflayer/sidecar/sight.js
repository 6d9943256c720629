// What the bot has had in sight. Rays leave its eyes in all directions, a few hundred a tick,
// so it knows a block only if a player who looked around from there could have seen it.

const { Kind, columnKey, centreOf, isFloor, isOpen } = require('./terrain')

const RAYS_PER_TICK = 160
const RANGE = 72
const CLOSE = 5 // further off, one block stands for all of its name in a 4 x 4 x 4 cube
const FAR = 16
const LAND_TICKS = 60
const REPORT_AGAIN_TICKS = 600
const MAX_PER_TICK = 24
const USED_AS_FOUND = /^(nether_portal|nether_bricks|chest|barrel)$/
const LIQUID = { name: /^(water|lava)$/, range: 40 }
const CAVE = { name: 'cave_floor', range: 32, roof: 5 }
const POPS = { name: 'lava_sound', range: 12, tries: 16 } // the game plays that sound up to 16 blocks away
const FACES = [[1, 0, 0], [-1, 0, 0], [0, 1, 0], [0, -1, 0], [0, 0, 1], [0, 0, -1]]
const MAP_RADIUS = 16
const MAP_COLUMNS = 60000

/** @typedef {import('./protocol').Sighting} Sighting */

class Sight {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    /** @type {Set<string>} */
    this.watched = new Set()
    /** @type {Set<string>} */
    this.reported = new Set()
    /** @type {Map<number, number>} the level and state last seen in each column */
    this.ground = new Map()
    /** @type {Sighting[]} */
    this.seen = []
    /** @type {Sighting[]} */
    this.gone = []
    /** When dry land was last seen far off in each eighth of the compass, from east towards south. */
    this.landSeenAt = Array(8).fill(-Infinity)
    /** @type {import('./terrain').Cell[]} cells near the bot that have just been cleared */
    this.cleared = []
    /** @type {import('./terrain').Cell[]} and those that have just become something watched */
    this.changed = []
    this.rays = 0
    this.ticks = 0
    body.bot.on('blockUpdate', (before, after) => {
      if (!before || !after) return
      if (!after.stateId && body.eye().distanceTo(after.position) <= CLOSE + 1) this.cleared.push(after.position.toArray())
      const { x, y, z } = after.position
      const [{ name, block }, now] = [body.terrain.type(before.stateId), body.terrain.type(after.stateId)]
      if (this.watched.has(now.name) && body.eye().distanceTo(after.position) <= CLOSE + 1) this.changed.push([x, y, z])
      const isGone = LIQUID.name.test(name) ? block.metadata === 0 && !(name === now.name && body.terrain.isSource(x, y, z)) : name !== now.name
      if (!this.watched.has(name) || !isGone) return
      this.gone.push([name, x, y, z])
      this.seen = this.seen.filter((block) => block[1] !== x || block[2] !== y || block[3] !== z)
      this.reported.delete(`${name} ${x} ${y} ${z}`)
    })
    body.bot.on('respawn', () => {
      this.reported.clear()
      this.ground.clear()
      this.seen = []
    })
  }

  look () {
    if (++this.ticks % REPORT_AGAIN_TICKS === 0) this.reported.clear()
    if (this.ground.size > MAP_COLUMNS) this.ground.clear()
    const { terrain, options } = this.body
    const eye = this.body.eye()
    let [yaw, isDry] = [0, true]
    /** @type {Parameters<typeof terrain.cast>[5]} */
    const visit = (x, y, z, state, distance) => {
      const { name, kind } = terrain.type(state)
      if (kind !== Kind.AIR && kind !== Kind.PLANT && kind !== Kind.UNLOADED) this.draw(x, y, z, state, eye.y)
      if (kind === Kind.WATER) isDry = false
      if (isDry && distance > FAR && isFloor(kind)) this.landSeenAt[Math.round(yaw * 4 / Math.PI) % 8] = this.ticks
      this.note(name, x, y, z, distance)
      if (isFloor(kind) && distance > CLOSE && distance < CAVE.range) this.noteCave(x, y + 1, z)
    }
    for (let i = 0; i < RAYS_PER_TICK; i++, this.rays++) {
      // Two irrational strides cover the sphere evenly. Every other ray stays near the horizon, where far things are.
      yaw = (this.rays * 0.7548776662 % 1) * 2 * Math.PI
      isDry = true
      const dy = ((this.rays * 0.5698402910 % 1) * 2 - 1) * (i % 2 ? 1 : 0.25)
      const flat = Math.sqrt(1 - dy * dy)
      terrain.cast(eye, Math.cos(yaw) * flat, dy, Math.sin(yaw) * flat, RANGE, visit)
    }
    for (const cell of this.cleared.splice(0)) this.lookInto(cell)
    for (const cell of this.changed.splice(0)) if (terrain.handle(eye, cell, CLOSE + 1)) this.note(terrain.at(...cell).name, ...cell, CLOSE)
    if (this.watched.has(POPS.name) && this.body.bot.game.dimension === 'overworld') this.listen()
    if (!options.fair) this.lookThroughRock()
  }

  /** As in the game, random blocks nearby get the chance to make a sound. An ear places one only to within a 4 x 4 x 4 cube. */
  listen () {
    const { terrain } = this.body
    const [atX, atY, atZ] = terrain.feet()
    const stray = () => Math.round((2 * Math.random() - 1) * POPS.range)
    for (let i = 0; i < POPS.tries; i++) {
      const x = atX + stray(); const y = atY + stray(); const z = atZ + stray()
      if (terrain.kind(x, y, z) !== Kind.LAVA || terrain.kind(x, y + 1, z) !== Kind.AIR || !terrain.isSource(x, y, z)) continue
      const key = `${POPS.name}~${x >> 2} ${y >> 2} ${z >> 2}`
      if (this.reported.has(key) || Math.hypot(x - atX, y - atY, z - atZ) > POPS.range) continue
      this.reported.add(key)
      this.seen.push([POPS.name, (x & ~3) + 2, (y & ~3) + 2, (z & ~3) + 2])
    }
  }

  /** The rays are slow to find the walls of a narrow hole, where a player's eyes would go first. @param {import('./terrain').Cell} hole */
  lookInto (hole) {
    const { terrain } = this.body
    const eye = this.body.eye()
    for (const [dx, dy, dz] of FACES) {
      const face = centreOf(hole).offset(dx * 0.49, dy * 0.49, dz * 0.49)
      const gaze = face.minus(eye)
      if (gaze.x * dx + gaze.y * dy + gaze.z * dz <= 0 || !terrain.inView(eye, face)) continue
      const [x, y, z] = [hole[0] + dx, hole[1] + dy, hole[2] + dz]
      this.note(terrain.at(x, y, z).name, x, y, z, CLOSE)
    }
  }

  /** Reports a place to stand on that is deep under the ground, one for each 4 x 4 x 4 cube. @param {number} x @param {number} y @param {number} z */
  noteCave (x, y, z) {
    const { terrain } = this.body
    if (!this.watched.has(CAVE.name) || !isOpen(terrain.kind(x, y, z)) || !isOpen(terrain.kind(x, y + 1, z))) return
    const key = `${CAVE.name}~${x >> 2} ${y >> 2} ${z >> 2}`
    if (this.reported.has(key) || !terrain.inView(this.body.eye(), centreOf([x, y, z]))) return
    this.reported.add(key)
    if (terrain.top(x, z) - y >= CAVE.roof) this.seen.push([CAVE.name, x, y, z])
  }

  /** With fair mode off: one of the 5 x 5 x 5 sections around the bot each tick. */
  lookThroughRock () {
    const { terrain } = this.body
    const [atX, atY, atZ] = terrain.feet()
    const [left, low, back] = [[atX, 1], [atY, 25], [atZ, 5]].map(([at, stride]) => ((at >> 4) + Math.floor(this.ticks / stride) % 5 - 2) * 16)
    for (let i = 0; i < 4096; i++) {
      const x = left + (i & 15); const y = low + (i >> 8); const z = back + (i >> 4 & 15)
      const { name } = terrain.at(x, y, z)
      if (name.endsWith('_ore') || name.endsWith('_log')) this.note(name, x, y, z, Math.hypot(x - atX, y - atY, z - atZ))
    }
  }

  /** @param {string} name @param {number} x @param {number} y @param {number} z @param {number} distance */
  note (name, x, y, z, distance) {
    if (!this.watched.has(name)) return
    const isLiquid = LIQUID.name.test(name)
    if (isLiquid && !this.fillsBucket(x, y, z, distance)) return
    const key = distance <= CLOSE ? `${name} ${x} ${y} ${z}` : `${name}~${x >> 2} ${y >> 2} ${z >> 2}`
    if (this.reported.has(key)) return
    const isToBeDug = !USED_AS_FOUND.test(name)
    // Digging it would let the water in, so it is no target. New obsidian is wet for a moment only.
    if (isToBeDug && !isLiquid && name !== 'obsidian' && this.body.terrain.holdsBack(x, y, z, Kind.WATER)) return
    const { grounds } = this.body
    if (isToBeDug && !(grounds.isKnown([x, y, z]) && grounds.mayBreak([x, y, z]))) return
    this.reported.add(key)
    // What is close matters now; the rest can queue.
    if (distance <= CLOSE) this.seen.unshift([name, x, y, z])
    else this.seen.push([name, x, y, z])
  }

  /** A source that lies open. The Nether's seas are left out, as no bucket is filled there. @param {number} x @param {number} y @param {number} z @param {number} distance */
  fillsBucket (x, y, z, distance) {
    const { terrain, bot } = this.body
    const isOpenToAir = isOpen(terrain.kind(x, y + 1, z)) || (distance <= CLOSE && terrain.touches(x, y, z, Kind.AIR))
    return distance <= LIQUID.range && bot.game.dimension !== 'the_nether' && terrain.isSource(x, y, z) && isOpenToAir
  }

  /** Keep the highest block seen in a column, leaving out what hangs overhead. @param {number} x @param {number} y @param {number} z @param {number} state @param {number} eyeLevel */
  draw (x, y, z, state, eyeLevel) {
    if (y > eyeLevel) return
    const key = columnKey(x, z)
    const level = (this.ground.get(key) ?? -Infinity) / 65536 - 512
    if (y >= Math.floor(level) || level > eyeLevel + 1 || this.body.terrain.state(x, Math.floor(level), z) === 0) {
      this.ground.set(key, (y + 512) * 65536 + state)
    }
  }

  /** Block names by row, north first, centred on the bot; '' where nothing was seen near its level. */
  map () {
    const [atX, atY, atZ] = this.body.terrain.feet()
    const offsets = Array.from({ length: 2 * MAP_RADIUS + 1 }, (_, i) => i - MAP_RADIUS)
    const palette = ['']
    const rows = offsets.map((dz) => offsets.map((dx) => {
      const packed = this.ground.get(columnKey(atX + dx, atZ + dz))
      const up = packed === undefined ? Infinity : Math.floor(packed / 65536) - 512 - atY
      const name = up > 8 ? '' : this.body.terrain.type(/** @type {number} */ (packed) % 65536).name
      if (!palette.includes(name)) palette.push(name)
      return String.fromCharCode(48 + palette.indexOf(name))
    }).join(''))
    return { palette, rows, land: this.landSeenAt.map((tick) => this.ticks - tick < LAND_TICKS) }
  }

  /** The news since the last call. */
  take () {
    return { seen: this.seen.splice(0, MAX_PER_TICK), gone: this.gone.splice(0) }
  }
}

module.exports = { USED_AS_FOUND, Sight }
