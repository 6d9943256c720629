// Lit Nether portals. Standing in one for four seconds leads to the nearest that burns on
// the other side, which is built if need be.
const { Vec3 } = require('vec3')
const { box } = require('../world')
const { eachTick } = require('./session')

const WAIT_TICKS = 80
const SCALE = 8

const isPortal = (world, at) => world.nameAt(at) === 'nether_portal'
const isLowCorner = (world, at) =>
  isPortal(world, at) && ![[-1, 0, 0], [0, -1, 0], [0, 0, -1]].some(step => isPortal(world, at.offset(...step)))

exports.server = serv => {
  let lit = [] // Every cell that has ever been a portal.
  serv.on('newGame', () => {
    lit = []
    for (const world of Object.values(serv.worlds)) {
      world.on('changed', at => { if (isPortal(world, at)) lit.push({ world, at }) })
    }
  })

  /** Builds a lit portal along x, whose lower western cell is `at`, with room on both sides. */
  serv.buildPortal = (world, at) => {
    const fill = (from, to, name) => serv.quietly(() => box(at.offset(...from), at.offset(...to)).forEach(cell => world.set(cell, name)))
    fill([-1, 0, -2], [2, 3, 2], 'air')
    fill([-1, -1, -2], [2, -1, 2], 'obsidian')
    fill([-1, 0, 0], [2, 3, 0], 'obsidian')
    fill([0, 0, 0], [1, 2, 0], 'nether_portal')
    return at
  }

  function cross (player) {
    const leaving = player.world === serv.overworld
    const world = leaving ? serv.netherworld : serv.overworld
    const { x, z } = player.position.scaled(leaving ? 1 / SCALE : SCALE).floored()
    const target = new Vec3(x, leaving ? 64 : world.surfaceAt(x, z).y, z)
    const [twin] = lit
      .filter(portal => portal.world === world && isLowCorner(world, portal.at) && portal.at.xzDistanceTo(target) <= (leaving ? 16 : 128))
      .sort((a, b) => a.at.distanceTo(target) - b.at.distanceTo(target))
    player.travel(world, (twin?.at ?? serv.buildPortal(world, target)).offset(0.5, 0, 0.5))
    player.note('crossed', { dimension: world.name })
  }

  // The count runs on after a crossing, so a player has to step out before going back.
  eachTick(serv, player => {
    const inside = player.world.touchedBy(player).has('nether_portal')
    player.portalTicks = inside ? (player.portalTicks ?? 0) + 1 : 0
    if (player.portalTicks === WAIT_TICKS) cross(player)
  })
}
