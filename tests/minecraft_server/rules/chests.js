// Single chests, which open unless a solid block lies on them, and spill when they are broken.
const { cells, take } = require('../stacks')

exports.server = serv => {
  const chests = new Map()
  serv.on('newGame', () => {
    chests.clear()
    for (const world of Object.values(serv.worlds)) {
      world.on('changed', (at, _, before) => {
        if (serv.registry.blocksByStateId[before].name !== 'chest' || world.nameAt(at) === 'chest') return
        for (const cell of serv.chestAt(world, at)) {
          if (cell.stack) serv.dropStack(world, at.offset(0.5, 0.3, 0.5), take(cell, Infinity))
        }
      })
    }
  })

  serv.chestAt = (world, at) => {
    const key = `${world.name} ${at}`
    if (!chests.has(key)) chests.set(key, cells(27))
    return chests.get(key)
  }
}

exports.player = (player, serv) => {
  player.on('use:chest', at => {
    if (player.world.isSolid(at.offset(0, 1, 0))) return player.refuse('use', at)
    const contents = serv.chestAt(player.world, at)
    player.openWindow('minecraft:generic_9x3', at, { cells: contents, wants: () => contents })
    player.emit('openedChest')
  })
}
