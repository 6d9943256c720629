// What players build: doors and gates that swing, fields that can be trampled, and things that fall with their support.
const { DOWN, UP } = require('../world')

const BY_HAND = /^(?!iron_).*(_door|_trapdoor|_fence_gate)$/
const NEEDS_FLOOR = /^(wheat|carrots|potatoes|beetroots|torch|lantern|rail|redstone_wire|repeater)$|_(door|carpet|pressure_plate|sapling)$/
const TRAMPLING_FALL = 0.5 // The game tramples by chance from this height, and this server always.

exports.server = serv => {
  serv.on('newGame', () => serv.overworld.on('changed', (at, state) => {
    const { overworld } = serv
    const above = at.plus(UP)
    if (state === 0 && NEEDS_FLOOR.test(overworld.nameAt(above))) overworld.set(above, 'air')
  }))
}

exports.player = (player, serv) => {
  function swing (at) {
    const { world } = player
    const name = world.nameAt(at)
    const { open, half } = world.propertiesAt(at)
    const cells = name.endsWith('_door') ? [at, at.plus(half === 'lower' ? UP : DOWN)] : [at]
    for (const cell of cells) world.set(cell, name, { ...world.propertiesAt(cell), open: !open })
    player.note(open ? 'shut' : 'opened', { block: name, position: at.toArray() })
  }
  for (const { name } of serv.registry.blocksArray) if (BY_HAND.test(name)) player.on(`use:${name}`, swing)

  let fallen = 0
  player.on('stepped', step => {
    fallen = Math.max(0, fallen - step.y)
    if (!player.onGround) return
    const { world } = player
    const floor = player.position.offset(0, -0.2, 0)
    if (fallen > TRAMPLING_FALL && world.nameAt(floor) === 'farmland') {
      world.set(floor, 'dirt')
      world.set(floor.plus(UP), 'air')
      player.note('trampled', { position: floor.floored().toArray() })
    }
    fallen = 0
  })
}
