// The moves that the pathfinder may join into a route, and their costs in blocks walked.
// They replace its stock moves, which cut corners over lava, cannot swim up or climb out of deep
// water, and cost too much time per node to search underground.

const { Kind, isFloor, isOpen, isPassable } = require('./terrain')
const { toolFor } = require('./tools')

const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]]
const CORNERS = [[1, 1], [1, -1], [-1, 1], [-1, -1]]
const BLOCKS_PER_SECOND = 4
const SAFE_DROP = 3
const COST = { jump: 1, place: 5, swim: 2, dive: 15, flood: 80, looseRoof: 20, besideDanger: 25, brink: 3, portal: 40, hazard: 30, failedBefore: 40, threat: 4, door: 3, gate: 20, fragile: 25, harm: 60, collapse: 200 }
const FRAGILE = /^(farmland|turtle_egg|tripwire)$|_pressure_plate$/

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {{x: number, y: number, z: number, hash: string, cost: number, remainingBlocks: number, toBreak: Cell[], toPlace: Cell[]}} Move */

class Moves {
  /** @param {import('./body').Body} body @param {import('./protocol').Walk} rules @param {Set<string>} failed hashes of the moves that did not work */
  constructor (body, rules, failed) {
    this.body = body
    this.terrain = body.terrain
    this.rules = rules
    this.failed = failed
    this.isNether = body.bot.game.dimension === 'the_nether'
    /** @type {Map<object, number>} */
    this.digSeconds = new Map()
  }

  /** @param {Cell} cell @returns {Move} */
  start ([x, y, z]) {
    const remainingBlocks = this.rules.scaffold.reduce((sum, name) => sum + this.body.count(name), 0)
    return { x, y, z, hash: `${x},${y},${z}`, cost: 0, remainingBlocks, toBreak: [], toPlace: [] }
  }

  /** Called by the pathfinder. @param {Move} from */
  getNeighbors (from) {
    const { terrain } = this
    const { x, y, z } = from
    const isWet = terrain.kind(x, y, z) === Kind.WATER
    const isUnder = terrain.isWet(x, y + 1, z)
    const isAfloat = isWet && !isFloor(terrain.kind(x, y - 1, z))
    // No route leads onto ground that hangs. From there it leads off, with as little touched as can be.
    const isOnCrust = terrain.hangs(x, y - 1, z)
    const canBuild = from.remainingBlocks > 0 && !isWet
    const canStair = canBuild && from.remainingBlocks > 1 && this.isNether
    /** @type {Move[]} */
    const moves = []
    /** @param {Cell} to @param {number} cost @param {Cell[]} through cells that must be passable @param {Cell[]} toPlace */
    const offer = (to, cost, through, toPlace = []) => {
      const toBreak = []
      for (const cell of through) {
        const kind = terrain.kind(...cell)
        if (kind === Kind.PORTAL) cost += COST.portal
        if (kind === Kind.DOOR) cost += terrain.at(...cell).name.endsWith('_gate') ? COST.gate : COST.door
        if (isPassable(kind)) continue
        cost += this.digCost(cell, from, through) * (isUnder ? 25 : isAfloat ? 5 : 1) // five times slower under water, and five times again afloat
        toBreak.push(cell)
      }
      if (isOnCrust && (toBreak.length || toPlace.length)) cost += COST.collapse
      // A field is trampled by a jump or a fall, and not by a step.
      if ([0, 1].some((down) => FRAGILE.test(terrain.at(to[0], to[1] - down, to[2]).name))) cost += to[1] === y ? COST.fragile : Infinity
      if (cost === Infinity || toPlace.some((cell) => this.body.grounds.isGuarded(cell))) return
      const hash = `${to[0]},${to[1]},${to[2]}`
      cost += this.riskAt(to) + toPlace.length * COST.place + (this.failed.has(hash) ? COST.failedBefore : 0)
      moves.push({ x: to[0], y: to[1], z: to[2], hash, cost, remainingBlocks: from.remainingBlocks - toPlace.length, toBreak, toPlace })
    }

    for (const [dx, dz] of SIDES) {
      const toX = x + dx; const toZ = z + dz
      const ahead = terrain.kind(toX, y, toZ)
      const floor = terrain.kind(toX, y - 1, toZ)
      /** @type {Cell[]} */
      const body = [[toX, y + 1, toZ], [toX, y, toZ]]
      if (terrain.bears(toX, y - 1, toZ) || (isOnCrust && isFloor(floor)) || ahead === Kind.WATER) {
        offer([toX, y, toZ], 1, body)
      } else if (isOpen(floor) || floor === Kind.WATER) {
        const level = terrain.landing(toX, y - 1, toZ, SAFE_DROP - 1)
        if (level !== null) offer([toX, level, toZ], 1 + (y - level) / 2, body)
        if (canBuild) offer([toX, y, toZ], 1, body, [[toX, y - 1, toZ]])
      } else if (floor === Kind.LAVA && canBuild) {
        offer([toX, y, toZ], 1, body, [[toX, y - 1, toZ]])
      }
      // A stair over a gap: a block ahead to build on, and the step on top of it.
      if (canStair && isOpen(ahead) && !isFloor(floor) && (isOpen(floor) || floor === Kind.LAVA)) {
        offer([toX, y + 1, toZ], 1 + COST.jump, [[x, y + 2, z], [toX, y + 2, toZ], [toX, y + 1, toZ]], [[toX, y - 1, toZ], [toX, y, toZ]])
      }
      if (terrain.bears(toX, y, toZ) && !isUnder) offer([toX, y + 1, toZ], 1 + COST.jump, [[x, y + 2, z], [toX, y + 2, toZ], [toX, y + 1, toZ]])
      if (isFloor(floor) && terrain.bears(toX, y - 2, toZ) && !isWet) offer([toX, y - 1, toZ], 1.5, [...body, [toX, y - 1, toZ]])
    }
    for (const [dx, dz] of CORNERS) {
      if (this.isClear(x + dx, y, z + dz, true) && this.isClear(x + dx, y, z, false) && this.isClear(x, y, z + dz, false)) {
        offer([x + dx, y, z + dz], Math.SQRT2, [])
      }
    }
    if (isUnder) offer([x, y + 1, z], 1, [[x, y + 2, z]])
    // No one can jump in water, but a swimmer who pushes against a wall is lifted clear of it.
    const canHeave = isWet && !isUnder && from.remainingBlocks > 0 && SIDES.some(([dx, dz]) => isFloor(terrain.kind(x + dx, y, z + dz)))
    if (canBuild || canHeave) offer([x, y + 1, z], 1, [[x, y + 2, z]], [[x, y, z]])
    if (!isWet && isFloor(terrain.kind(x, y - 1, z))) {
      const level = terrain.landing(x, y - 2, z, SAFE_DROP - 2)
      if (level !== null && terrain.kind(x, level, z) !== Kind.WATER) offer([x, level, z], 1, [[x, y - 1, z]])
    }
    return moves
  }

  /** Whether a body fits there without digging. @param {number} x @param {number} y @param {number} z @param {boolean} needsFloor */
  isClear (x, y, z, needsFloor) {
    const feet = this.terrain.kind(x, y, z)
    if (!isOpen(this.terrain.kind(x, y + 1, z))) return false
    if (!isOpen(feet)) return feet === Kind.WATER
    return this.terrain.bears(x, y - 1, z) || (!needsFloor && isOpen(this.terrain.kind(x, y - 1, z)))
  }

  /** @param {Cell} cell @param {Move} from @param {Cell[]} alsoDug */
  digCost ([x, y, z], from, alsoDug) {
    const { terrain } = this
    const type = terrain.at(x, y, z)
    const { kind } = type
    if (kind === Kind.FIXED || kind === Kind.LAVA || kind === Kind.UNLOADED) return Infinity
    if (terrain.holdsBack(x, y, z, Kind.LAVA)) return Infinity
    const isHarm = !this.body.grounds.mayBreak([x, y, z])
    if (isHarm && (!this.rules.life_at_stake || this.body.refusals.depth([x, y, z]))) return Infinity
    let seconds = this.digSeconds.get(type)
    if (seconds === undefined) this.digSeconds.set(type, seconds = toolFor(this.body, type.block).seconds)
    let cost = 1 + seconds * BLOCKS_PER_SECOND + (kind === Kind.HAZARD ? COST.hazard : 0) + (isHarm ? COST.harm : 0)
    if (terrain.holdsBack(x, y, z, Kind.WATER)) cost += COST.flood
    if (y >= from.y && terrain.kind(x, y + 1, z) === Kind.LOOSE && !alsoDug.some((other) => other[0] === x && other[1] === y + 1 && other[2] === z)) {
      cost += x === from.x && z === from.z ? Infinity : COST.looseRoof
    }
    return cost
  }

  /** @param {Cell} cell */
  riskAt ([x, y, z]) {
    const { terrain } = this
    let risk = 0
    if (terrain.kind(x, y, z) === Kind.WATER) risk += COST.swim
    if (terrain.isWet(x, y + 1, z)) risk += COST.dive
    if (terrain.hangs(x, y + 2, z)) risk += COST.looseRoof
    if (terrain.touches(x, y - 1, z, Kind.LAVA) || terrain.touches(x, y, z, Kind.LAVA) || terrain.touches(x, y, z, Kind.HAZARD)) risk += COST.besideDanger
    else if (this.isNether && terrain.touches(x, y + 1, z, Kind.HAZARD)) risk += COST.besideDanger // fire on a step
    if (this.isNether && terrain.isBrink(x, y, z)) risk += COST.brink // a blow may throw the bot off
    for (const [atX, atY, atZ] of this.rules.avoid) risk += COST.threat * Math.max(0, 5 - Math.hypot(x - atX, y - atY, z - atZ))
    return risk
  }
}

module.exports = { FRAGILE, Moves }
