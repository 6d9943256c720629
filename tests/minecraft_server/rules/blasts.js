// Explosions. Rays from the centre spend their strength on the blocks they cross, and a body is
// hurt by how near it is and how much of it the centre can see.
const { Vec3 } = require('vec3')
const { blockOn } = require('../rays')
const { NEWEST } = require('../tables')
const { box } = require('../world')

const STEP = 0.3
const RAYS = box(new Vec3(0, 0, 0), new Vec3(15, 15, 15))
  .filter(cell => cell.toArray().some(n => n % 15 === 0))
  .map(cell => cell.offset(-7.5, -7.5, -7.5).normalize().scaled(STEP))

function exposure ({ world, position, width, height }, centre) {
  const points = box(new Vec3(-1, 0, -1), new Vec3(1, 4, 1))
    .map(({ x, y, z }) => position.offset(x * width * 0.49, 0.01 + y * height * 0.245, z * width * 0.49))
  // Outwards, because a line that ends on the ground, at a creeper's feet, counts as meeting it.
  return points.filter(point => !blockOn(world, centre, point.minus(centre))).length / points.length
}

exports.server = serv => {
  function cellsReached (world, centre, power) {
    const reached = new Map()
    for (const ray of RAYS) {
      let strength = power * serv.dice.floatBetween(0.7, 1.3)
      for (let point = centre; strength > 0; point = point.plus(ray), strength -= 0.225) {
        const name = world.isWater(point) ? 'water' : world.nameAt(point)
        if (name !== 'air') strength -= ((NEWEST.blocksByName[name]?.resistance ?? 0) + 0.3) * STEP
        if (strength > 0) reached.set(`${point.floored()}`, point.floored())
      }
    }
    return [...reached.values()]
  }

  /** Without a `crater` it breaks nothing but a portal. `by` is the creature to blame, if any. */
  serv.explode = (world, centre, { power, cause, by, fiery = false, crater = true }) => {
    const bodies = serv.bodiesIn(world)
    const away = body => body.position.distanceTo(centre)
    const distance = Math.min(...bodies.filter(({ type }) => type === 'player').map(away))
    serv.note('exploded', { cause, position: centre.toArray(), distance })
    for (const body of bodies.filter(body => away(body) < 2 * power)) {
      const impact = (1 - away(body) / (2 * power)) * exposure(body, centre)
      if (impact > 0) body.hurt(Math.floor(7 * power * (impact + impact ** 2) + 1), cause, by, { from: centre, kind: 'explosion' })
    }
    const cells = cellsReached(world, centre, power)
    for (const cell of cells) {
      if (world.nameAt(cell) === 'nether_portal' || crater) world.set(cell, 'air')
    }
    if (fiery) for (const cell of cells) if (serv.dice(3) === 0 && world.isSolid(cell.offset(0, -1, 0))) serv.ignite(world, cell)
  }
}
