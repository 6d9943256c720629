// Single chests, which open unless a solid block lies on them.
const { cells } = require('../stacks')

exports.server = serv => {
  const chests = new Map()
  serv.on('newGame', () => chests.clear())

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
  })
}
