// Where a walk may end. Estimates are weighted above the true cost of walking: a slightly longer
// route is better than a long search.

const { Vec3 } = require('vec3')
const { REACH } = require('./hands')
const { Kind, isOpen } = require('./terrain')

const WALK = 1.6
const TUNNEL = 6
const CLIMB = 8

/** @typedef {{x: number, y: number, z: number}} Node */
/** @typedef {{heuristic: (node: Node) => number, isEnd: (node: Node) => boolean}} Goal */

/** @param {import('./body').Body} body @param {import('./protocol').Destination} to @returns {Goal} */
function makeGoal ({ terrain, grounds, refusals }, to) {
  const [x, y, z] = 'cell' in to ? to.cell : terrain.feet()
  const across = (/** @type {Node} */ node) => Math.hypot(node.x - x, node.z - z)
  const isDry = (/** @type {Node} */ node) => terrain.kind(node.x, node.y, node.z) !== Kind.WATER
  /** A cell that is dug beside water fills with it. */
  const isAiry = (/** @type {Node} */ { x, y, z }) => isOpen(terrain.kind(x, y + 1, z)) || !terrain.holdsBack(x, y + 1, z, Kind.WATER)
  const pace = terrain.cover(x, y, z) > 3 ? TUNNEL / 2 : WALK
  const towards = (/** @type {Node} */ node) => across(node) * pace + Math.abs(node.y - y) * pace * 1.5
  const cover = (/** @type {Node} */ node) => terrain.cover(node.x, node.y, node.z)
  switch (to.type) {
    case 'near': return { heuristic: towards, isEnd: (node) => Math.hypot(across(node), node.y - y) <= to.within }
    case 'column': return { heuristic: (node) => across(node) * WALK, isEnd: (node) => across(node) <= to.within }
    case 'tunnel': return { heuristic: (node) => (across(node) + Math.abs(node.y - y)) * TUNNEL, isEnd: (node) => across(node) === 0 && Math.abs(node.y - y) <= 1 }
    case 'below': return { heuristic: (node) => Math.max(0, node.y - to.level) * TUNNEL, isEnd: (node) => node.y <= to.level && isDry(node) }
    case 'surface': return { heuristic: (node) => cover(node) * CLIMB, isEnd: (node) => cover(node) === 0 && node.y >= y }
    case 'air': return { heuristic: (node) => (y - node.y) * WALK, isEnd: isAiry }
    case 'land': return { heuristic: () => 0, isEnd: isDry }
    case 'wild': return { heuristic: (node) => refusals.depth([node.x, node.y, node.z]) * WALK, isEnd: (node) => isDry(node) && grounds.hasRoom([node.x, node.y, node.z]) }
    case 'away': {
      const gap = (/** @type {Node} */ node) => Math.min(...to.cells.map((at) => Math.hypot(node.x - at[0], node.y - at[1], node.z - at[2])))
      return { heuristic: (node) => Math.max(0, to.distance - gap(node)) * 2 * WALK, isEnd: (node) => gap(node) >= to.distance }
    }
    case 'reach': return {
      heuristic: towards,
      isEnd: (node) => {
        const flat = across(node)
        if (flat > REACH || (flat === 0 && (y === node.y || y === node.y + 1))) return false
        // A cell that is still to be dug has no view yet, but it will have one of its neighbours.
        const isBeside = flat === 0 ? y === node.y - 1 || y === node.y + 2 : flat === 1 && (y === node.y || y === node.y + 1)
        if (isBeside) return true
        const eye = new Vec3(node.x + 0.5, node.y + 1.62, node.z + 0.5)
        return flat <= to.within && isDry(node) && terrain.at(node.x, node.y + 1, node.z).opacity < 1 && terrain.handle(eye, to.cell, REACH - 0.3) !== null
      }
    }
  }
}

module.exports = { makeGoal }
