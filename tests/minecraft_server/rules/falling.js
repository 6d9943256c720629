// Sand and gravel, which hang where they were generated until a neighbour changes.
const { DOWN } = require('../world')

const LOOSE = /^((red_|suspicious_)?(sand|gravel)|.*_concrete_powder|.*anvil)$/
const FALL_TICKS = 6

exports.server = serv => serv.on('stirred', (world, at) => {
  if (LOOSE.test(world.nameAt(at))) serv.after(FALL_TICKS, () => fall(world, at))
})

function fall (world, from) {
  const name = world.nameAt(from)
  if (!LOOSE.test(name) || world.isSolid(from.plus(DOWN))) return
  let to = from
  while (!world.isSolid(to.plus(DOWN))) to = to.plus(DOWN)
  world.set(from, 'air')
  world.set(to, name)
}
