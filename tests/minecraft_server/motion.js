// How creatures and items fall and slide. Every solid block counts as a full cube.
const { box } = require('./world')

const TALL = /_(fence|fence_gate|wall)$/ // A block and a half, so that nothing jumps over.

function collides ({ world, width, height }, position) {
  const half = width / 2 - 0.001
  const cells = box(position.offset(-half, -0.5, -half), position.offset(half, height - 0.001, half))
  return cells.some(cell => world.isSolid(cell) && (cell.y + 1 > position.y || TALL.test(world.nameAt(cell))))
}

/** Takes what it can of a step that is blocked, or a fast creature would stop well short of a wall. */
function closeUp (entity, axis) {
  for (const share of [1 / 2, 1 / 4, 1 / 8]) {
    const next = entity.position.clone()
    next[axis] += entity.velocity[axis] * share
    if (!collides(entity, next)) entity.position = next
  }
}

/** One tick of falling, floating and sliding. */
function move (entity) {
  const { velocity, world } = entity
  const afloat = world.nameAt(entity.position) === 'water'
  velocity.y = afloat ? 0.04 : Math.max(velocity.y - entity.gravity, -0.9)
  entity.blocked = entity.onGround = false
  for (const axis of ['y', 'x', 'z']) {
    if (Math.abs(velocity[axis]) < 0.003) continue
    const next = entity.position.clone()
    next[axis] += velocity[axis]
    if (!collides(entity, next)) {
      entity.position = next
      continue
    }
    if (axis !== 'y') {
      entity.blocked = true
      closeUp(entity, axis)
    } else if (velocity.y < 0) {
      entity.onGround = true
      entity.position.y = Math.floor(entity.position.y)
    }
    velocity[axis] = 0
  }
  const grip = entity.onGround || afloat ? 0.55 : 0.91
  velocity.x *= grip
  velocity.z *= grip
}

module.exports = { collides, move }
