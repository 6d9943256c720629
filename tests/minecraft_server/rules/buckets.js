// Buckets, which act on what the player looks at and not on a block that the client names.
const { blockOn, lookOf } = require('../rays')
const { stackOf, take } = require('../stacks')
const { FACES, UP } = require('../world')

const REACH = 4.5
const SURFACE = 8 / 9 // The height of a source with none of its liquid above.

exports.player = (player, serv) => {
  const aim = shapesAt => blockOn(player.world, player.eye(), lookOf(player.facing).scaled(REACH), shapesAt)
  const isProtected = at => serv.rules.protected || serv.isNearSpawn(player.world, at)
  const canBeWaterlogged = at => 'waterlogged' in player.world.propertiesAt(at)
  const waterlog = (at, waterlogged) => player.world.set(at, player.world.nameAt(at), { ...player.world.propertiesAt(at), waterlogged })

  function fail (what) {
    player.note('refused', { what })
    player.sendInventory() // The client has already changed its own bucket.
  }

  function blocksAndSources (cell) {
    const { world } = player
    const { name, level } = world.liquidAt(cell) ?? {}
    if (level !== 0) return world.shapesAt(cell)
    return [...world.shapesAt(cell), [0, 0, 0, 1, world.liquidAt(cell.plus(UP))?.name === name ? 1 : SURFACE, 1]]
  }

  player.on('useItem:bucket', hand => {
    const { world } = player
    const at = aim(blocksAndSources)?.cell
    const liquid = at && world.liquidAt(at)?.name
    if (!liquid || isProtected(at) || (world.nameAt(at) !== liquid && !canBeWaterlogged(at))) return fail('scoop')
    player.note('scooped', { liquid, position: at.toArray() })
    if (canBeWaterlogged(at)) waterlog(at, false)
    else world.set(at, 'air')
    take(hand, 1)
    if (hand.stack) player.toss(player.stow(stackOf(`${liquid}_bucket`)))
    else hand.stack = stackOf(`${liquid}_bucket`)
  })

  function pour (liquid, hand) {
    const { world } = player
    const hit = aim()
    if (!hit) return fail('pour')
    const soaks = at => liquid === 'water' && canBeWaterlogged(at)
    const at = soaks(hit.cell) ? hit.cell : hit.cell.plus(FACES[hit.face])
    if (isProtected(hit.cell) || (world.kindAt(at).boundingBox !== 'empty' && !soaks(at))) return fail('pour')
    hand.stack = stackOf('bucket')
    const evaporated = liquid === 'water' && world === serv.netherworld
    player.note('poured', { liquid, position: at.toArray(), evaporated })
    if (evaporated) return
    if (soaks(at)) waterlog(at, true)
    else world.set(at, liquid)
  }
  for (const liquid of ['water', 'lava']) player.on(`useItem:${liquid}_bucket`, hand => pour(liquid, hand))
}
