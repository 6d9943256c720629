// Where a straight line first meets a block or a body. A shape is [x0, y0, z0, x1, y1, z1].
const { Vec3 } = require('vec3')

const AXES = ['x', 'y', 'z']
const LOW_FACE = { x: 4, y: 0, z: 2 } // In the protocol's order; the opposite face is the next.

/** The direction of a look, from the protocol's degrees. */
function lookOf ({ yaw, pitch }) {
  const [turn, tilt] = [yaw, pitch].map(degrees => degrees * Math.PI / 180)
  return new Vec3(-Math.sin(turn) * Math.cos(tilt), -Math.sin(tilt), Math.cos(turn) * Math.cos(tilt))
}

/** The share of `path` after which it is in a shape, and the face it came through, or null. */
function entry (from, path, shape) {
  let [share, leaves, face] = [-Infinity, 1, 1]
  for (const [i, axis] of AXES.entries()) {
    const [low, high] = [shape[i] - from[axis], shape[i + 3] - from[axis]]
    if (path[axis] === 0) {
      if (low > 0 || high <= 0) return null
      continue
    }
    const [near, far] = (path[axis] > 0 ? [low, high] : [high, low]).map(gap => gap / path[axis])
    if (near > share) [share, face] = [near, LOW_FACE[axis] + Number(path[axis] < 0)]
    leaves = Math.min(leaves, far)
  }
  return share <= leaves && leaves > 0 ? { share: Math.max(0, share), face } : null
}

const first = hits => hits.filter(Boolean).sort((a, b) => a.share - b.share)[0] ?? null

function * cellsAlong (from, path) {
  const cell = from.floored()
  const leavesAt = axis => (path[axis] ? (cell[axis] + Number(path[axis] > 0) - from[axis]) / path[axis] : Infinity)
  for (;;) {
    yield cell.clone()
    const axis = AXES.reduce((a, b) => (leavesAt(a) <= leavesAt(b) ? a : b))
    if (!(leavesAt(axis) <= 1)) return
    cell[axis] += Math.sign(path[axis])
  }
}

/** The first block on a path, as { cell, face, share }, or null. */
function blockOn (world, from, path, shapesAt = cell => world.shapesAt(cell)) {
  for (const cell of cellsAlong(from, path)) {
    const hit = first(shapesAt(cell).map(shape => entry(from.minus(cell), path, shape)))
    if (hit) return { ...hit, cell }
  }
  return null
}

/** The first of some bodies on a path, each grown by a margin, as { body, share }, or null. */
function bodyOn (bodies, from, path, margin = 0) {
  return first(bodies.map(body => {
    const half = body.width / 2 + margin
    const hit = entry(from.minus(body.position), path, [-half, -margin, -half, half, body.height + margin, half])
    return hit && { ...hit, body }
  }))
}

module.exports = { lookOf, blockOn, bodyOn }
