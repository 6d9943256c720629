// What follows when a block is taken away: sand and gravel fall, and liquids run into the gap.
// A liquid never drains. What a scene sets stays put, as generated ground does, until a neighbour changes.
const { Vec3 } = require('vec3')
const { DOWN, FACES, SIDES, UP } = require('../world')

const LOOSE = /^((red_|suspicious_)?(sand|gravel)|.*_concrete_powder|.*anvil)$/
const FALL_TICKS = 6
const LIQUIDS = { water: { ticks: 5, thinning: 1 }, lava: { ticks: 30, thinning: 2 } }
const FALLING = 8

exports.server = serv => {
  let pending = []
  const after = (ticks, run) => pending.push({ tick: serv.tickCount + ticks, run })

  const liquidAt = (world, at) => (world.isWater(at) ? 'water' : world.nameAt(at))

  function shake (world, changed) {
    for (const at of [changed, ...FACES.map(face => changed.plus(face))]) {
      if (LOOSE.test(world.nameAt(at))) after(FALL_TICKS, () => fall(world, at))
    }
  }

  function opened (world, gap) {
    shake(world, gap)
    for (const source of [gap, gap.plus(UP), ...SIDES.map(side => gap.plus(side))]) stir(world, source)
  }

  function fall (world, from) {
    const name = world.nameAt(from)
    if (!LOOSE.test(name) || world.isSolid(from.plus(DOWN))) return
    let to = from
    while (!world.isSolid(to.plus(DOWN))) to = to.plus(DOWN)
    world.set(from, 'air')
    world.set(to, name)
    opened(world, from)
  }

  function stir (world, at) {
    const liquid = LIQUIDS[liquidAt(world, at)]
    if (liquid) after(liquid.ticks, () => spread(world, at))
  }

  function spread (world, from) {
    const name = liquidAt(world, from)
    if (!LIQUIDS[name]) return
    const pour = (to, level) => {
      if (world.nameAt(to) !== 'air') return
      world.set(to, name, { level })
      stir(world, to)
    }
    const level = Number(world.propertiesAt(from).level ?? 0)
    const thinner = level % FALLING + LIQUIDS[name].thinning
    pour(from.plus(DOWN), FALLING)
    if (thinner < FALLING && (level === 0 || world.isSolid(from.plus(DOWN)))) {
      for (const side of SIDES) pour(from.plus(side), thinner)
    }
  }

  serv.on('newGame', () => { pending = [] })
  serv.on('noted', ({ type, player, position }) => {
    if (type === 'dug') opened(serv.getPlayer(player).world, new Vec3(...position))
    if (type === 'placed') shake(serv.getPlayer(player).world, new Vec3(...position))
  })
  serv.on('tick', () => {
    const due = pending.filter(({ tick }) => tick <= serv.tickCount)
    pending = pending.filter(({ tick }) => tick > serv.tickCount)
    for (const { run } of due) run()
  })
}
