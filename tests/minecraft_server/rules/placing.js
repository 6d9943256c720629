// Right clicks on a block: using it, or placing what is in the hand.
const { Vec3 } = require('vec3')
const { take } = require('../stacks')
const { DOWN, FACES, SIDES } = require('../world')

const REPLACEABLE = new Set(['air', 'water', 'lava', 'fire', 'short_grass', 'snow'])
const SIDE_NAMES = ['north', 'south', 'west', 'east']
const SIDE_BY_QUARTER_TURN = [1, 2, 0, 3]

exports.player = (player, serv) => {
  const isFree = at => REPLACEABLE.has(player.world.nameAt(at))

  function isOccupied (at) {
    return [...serv.players, ...serv.entitiesOf('mob')].some(({ world, position, width, height }) => {
      const { x, y, z } = position.minus(at.offset(0.5, 0, 0.5))
      return world === player.world && Math.max(Math.abs(x), Math.abs(z)) < 0.499 + width / 2 && y < 0.999 && y > 0.001 - height
    })
  }

  /** The blocks that placing an item would set, as arguments for World.set. */
  function blocksFor (name, at, face) {
    if (name === 'torch') {
      if (face >= 2 && player.world.isSolid(at.minus(FACES[face]))) return [[at, 'wall_torch', { facing: SIDE_NAMES[face - 2] }]]
      return player.world.isSolid(at.plus(DOWN)) ? [[at, name]] : []
    }
    if (name.endsWith('_bed')) {
      const side = SIDE_BY_QUARTER_TURN[Math.round(player.facing.yaw / 90) & 3]
      const part = (where, part) => [where, name, { facing: SIDE_NAMES[side], occupied: false, part }]
      return isFree(at.plus(SIDES[side])) ? [part(at, 'foot'), part(at.plus(SIDES[side]), 'head')] : []
    }
    return [[at, name]]
  }

  player.handle('block_place', ({ location, direction, hand: which }) => {
    const hand = player.hand(which)
    const clicked = new Vec3(location.x, location.y, location.z)
    const use = `use:${player.world.nameAt(clicked).replace(/.*_bed$/, 'bed')}`
    if (!player.reaches(clicked)) return player.refuse('use', clicked)
    if (serv.isNearSpawn(player.world, clicked)) return player.refuse('use', clicked)
    if (!player.sneaking && hand === player.hand() && player.emit(use, clicked)) return
    if (player.emit(`useOnFace:${hand.stack?.name}`, clicked.plus(FACES[direction]), hand)) return

    const kind = serv.registry.blocksByName[hand.stack?.name]
    if (!kind) return
    const at = isFree(clicked) ? clicked : clicked.plus(FACES[direction])
    const blocks = isFree(at) && !(kind.boundingBox === 'block' && isOccupied(at)) ? blocksFor(kind.name, at, direction) : []
    if (!blocks.length || serv.rules.protected) return player.refuse('place', at)
    for (const block of blocks) player.world.set(...block)
    take(hand, 1)
    player.note('placed', { block: kind.name, position: at.toArray() })
  })
}
