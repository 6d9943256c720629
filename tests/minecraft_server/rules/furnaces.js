// Furnaces, which work whether or not anyone is looking.
const { put, room, stackOf, take } = require('../stacks')
const { burnTicks, smeltsInto } = require('../tables')

exports.server = serv => {
  const { registry } = serv
  const furnaces = new Map()
  const keyOf = (world, at) => `${world.name} ${at}`

  serv.furnaceAt = (world, at) => {
    const key = keyOf(world, at)
    if (!furnaces.has(key)) {
      const cells = [{ stack: null }, { stack: null, accepts: name => burnTicks(name) > 0 }, { stack: null, accepts: () => false }]
      furnaces.set(key, { world, at, cells, burning: 0, burnsFor: 0, cooked: 0 })
    }
    return furnaces.get(key)
  }

  function step (furnace) {
    const [input, fuel, output] = furnace.cells
    const product = smeltsInto(input.stack?.name)
    const tray = { stack: output.stack }
    const hasWork = product && room(registry, tray, stackOf(product)) > 0
    const wasLit = furnace.burning > 0
    if (wasLit) furnace.burning--
    if (!furnace.burning && hasWork && fuel.stack) furnace.burning = furnace.burnsFor = burnTicks(take(fuel, 1).name)
    if (wasLit !== Boolean(furnace.burning)) furnace.world.set(furnace.at, 'furnace', { facing: 'north', lit: !wasLit })
    furnace.cooked = furnace.burning && hasWork ? furnace.cooked + 1 : 0
    if (furnace.cooked < serv.rules.cookTicks) return
    furnace.cooked = 0
    take(input, 1)
    put(registry, tray, stackOf(product))
    output.stack = tray.stack
    serv.note('smelted', { item: product })
  }

  serv.on('tick', () => furnaces.forEach(step))

  serv.on('newGame', () => {
    furnaces.clear()
    for (const world of Object.values(serv.worlds)) {
      world.on('changed', at => {
        const furnace = furnaces.get(keyOf(world, at))
        if (!furnace || world.nameAt(at) === 'furnace') return
        furnaces.delete(keyOf(world, at))
        for (const { stack } of furnace.cells) if (stack) serv.dropStack(world, at.offset(0.5, 0.3, 0.5), stack)
      })
    }
  })
}

exports.player = (player, serv) => {
  player.on('use:furnace', at => {
    const furnace = serv.furnaceAt(player.world, at)
    const [input, fuel] = furnace.cells
    player.openWindow('minecraft:furnace', at, {
      cells: furnace.cells,
      wants: name => (smeltsInto(name) ? [input] : [fuel]),
      properties: () => [furnace.burning, furnace.burnsFor, furnace.cooked, serv.rules.cookTicks]
    })
  })
}
