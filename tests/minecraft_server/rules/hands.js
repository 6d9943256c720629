// The use button, with either hand. The player emits `useItem:NAME`, or else `useItem`, with the
// hand's cell. A use that lasts ends with `stoppedUsing:NAME`, and then `released:NAME` if the
// button was let go. One thing is used at a time.
const { eachTick } = require('./session')

const [RELEASE, SWAP] = [5, 6]
const [IN_USE, IN_OFF_HAND] = [0x01, 0x02]

exports.server = serv => eachTick(serv, player => player.checkUse())

exports.player = (player, serv) => {
  const offHand = () => player.hand('off_hand')
  const key = serv.registry.entitiesByName.player.metadataKeys?.indexOf('living_entity_flags')
  const showUse = flags => key && player.send('entity_metadata', serv.metadata(player, key, 'byte', flags))

  /** Returns whether the player was free to start. */
  player.startUsing = cell => {
    if (player.using) return false
    player.using = { cell, name: cell.stack.name, since: serv.tickCount }
    showUse(IN_USE | (cell === offHand() ? IN_OFF_HAND : 0))
    return true
  }

  player.stopUsing = () => {
    if (!player.using) return
    const { name } = player.using
    player.using = null
    showUse(0)
    player.emit(`stoppedUsing:${name}`)
  }

  /** A use ends when its item leaves the hand. */
  player.checkUse = () => {
    const { cell, name } = player.using ?? {}
    if (![player.hand(), offHand()].includes(cell) || cell.stack?.name !== name) player.stopUsing()
  }
  player.on('changedHands', player.checkUse)
  player.on('respawned', player.stopUsing)

  player.handle('use_item', ({ hand, rotation }) => {
    // From 1.21 the packet says where the player looks, and the game believes it.
    if (rotation) player.facing = { yaw: rotation.x, pitch: rotation.y }
    player.checkUse()
    const cell = player.hand(hand)
    if (!player.emit(`useItem:${cell.stack?.name}`, cell)) player.emit('useItem', cell)
  })

  player.handle('block_dig', ({ status }) => {
    if (status !== RELEASE && status !== SWAP) return
    player.checkUse()
    const { using } = player
    player.stopUsing()
    if (status === SWAP) [player.hand().stack, offHand().stack] = [offHand().stack, player.hand().stack]
    else if (using) player.emit(`released:${using.name}`, using.cell, serv.tickCount - using.since)
  })
}
