// Fire, and flint and steel. Fire burns for ever on netherrack, dies down elsewhere, and never spreads.
const { DOWN } = require('../world')

const EVERLASTING = new Set(['netherrack', 'magma_block'])
const LAST_AGE = 3

exports.server = serv => {
  /** Sets fire to an empty cell, or lights the portal whose frame it is in. Returns whether it caught. */
  serv.ignite = (world, at) => {
    if (world.nameAt(at) !== 'air') return false
    if (serv.lightPortal(world, at)) return true
    if (!world.isSolid(at.plus(DOWN))) return false
    world.set(at, 'fire')
    if (!EVERLASTING.has(world.nameAt(at.plus(DOWN)))) dieDown(world, at, 0)
    return true
  }

  function dieDown (world, at, age) {
    if (world.nameAt(at) !== 'fire') return
    if (age > LAST_AGE) world.set(at, 'air')
    else serv.after(30 + serv.dice(10), () => dieDown(world, at, age + Number(serv.dice(3) === 0)))
  }

  serv.on('stirred', (world, at) => {
    if (world.nameAt(at) === 'fire' && !world.isSolid(at.plus(DOWN))) world.set(at, 'air')
  })
}

exports.player = (player, serv) => {
  player.on('useOnFace:flint_and_steel', (at, hand) => {
    if (serv.rules.protected || !serv.ignite(player.world, at)) return player.refuse('ignite', at)
    player.note('ignited', { block: player.world.nameAt(at), position: at.toArray() })
    player.wear(hand, 1)
  })
}
