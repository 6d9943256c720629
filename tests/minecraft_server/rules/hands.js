// The use button, with either hand. The player emits `useItem:NAME` or else `useItem`, with the cell.

exports.player = player => {
  player.handle('use_item', ({ hand, rotation }) => {
    // From 1.21 the packet says where the player looks, and the game believes it.
    if (rotation) player.facing = { yaw: rotation.x, pitch: rotation.y }
    const cell = player.hand(hand)
    if (!player.emit(`useItem:${cell.stack?.name}`, cell)) player.emit('useItem', cell)
  })
}
