// Obsidian frames: fire inside one becomes a portal, which goes out when any part of it is broken.
const { Vec3 } = require('vec3')
const { DOWN, UP, box } = require('../world')

const ALONG = { x: new Vec3(1, 0, 0), z: new Vec3(0, 0, 1) }
const [LEAST_WIDTH, LEAST_HEIGHT, MOST] = [2, 3, 21]
const HOLLOW = new Set(['air', 'fire', 'nether_portal'])

/** The cells inside the whole frame that surrounds a cell, or null. The corners do not matter. */
function inside (world, at, axis) {
  const [ahead, back] = [ALONG[axis], ALONG[axis].scaled(-1)]
  const isHollow = cell => HOLLOW.has(world.nameAt(cell))
  function last (from, step) {
    let steps = 0
    while (steps < MOST && isHollow(from.plus(step.scaled(steps + 1)))) steps++
    return from.plus(step.scaled(steps))
  }
  const low = last(last(at, DOWN), back)
  const high = last(last(low, ahead), UP)
  const [width, height] = [high[axis] - low[axis] + 1, high.y - low.y + 1]
  if (width < LEAST_WIDTH || height < LEAST_HEIGHT || Math.max(width, height) > MOST) return null
  const cells = box(low, high)
  const isInside = cell => cell.max(low).min(high).equals(cell)
  const frame = cells.flatMap(cell => [UP, DOWN, ahead, back].map(step => cell.plus(step))).filter(cell => !isInside(cell))
  return cells.every(isHollow) && frame.every(cell => world.nameAt(cell) === 'obsidian') ? cells : null
}

exports.server = serv => {
  /** Returns whether the cell was in a frame. */
  serv.lightPortal = (world, at) => Object.keys(ALONG).some(axis => {
    const cells = inside(world, at, axis)
    if (!cells) return false
    serv.quietly(() => cells.forEach(cell => world.set(cell, 'nether_portal', { axis })))
    serv.note('portal_lit', { position: cells[0].toArray(), axis, cells: cells.length, dimension: world.name })
    return true
  })

  serv.on('stirred', (world, at) => {
    const isPortal = cell => world.nameAt(cell) === 'nether_portal'
    if (!isPortal(at)) return
    const { axis } = world.propertiesAt(at)
    if (inside(world, at, axis)?.every(isPortal)) return
    const sheet = [at]
    serv.quietly(() => {
      for (const cell of sheet) {
        if (!isPortal(cell)) continue
        world.set(cell, 'air')
        sheet.push(cell.plus(UP), cell.plus(DOWN), cell.plus(ALONG[axis]), cell.minus(ALONG[axis]))
      }
    })
    serv.note('portal_out', { position: at.toArray(), dimension: world.name })
  })
}
