// A raised shield, which stops whatever comes from the half of the world that its bearer faces.
const { lookOf } = require('../rays')

const READY_TICKS = 5
const LEAST_WEARING = 3
const BLOCKED = 29

exports.player = (player, serv) => {
  player.isShielded = () => player.using?.name === 'shield' && serv.tickCount - player.using.since >= READY_TICKS

  player.on('useItem:shield', hand => player.startUsing(hand) && player.note('shield_raised'))
  player.on('stoppedUsing:shield', () => player.note('shield_lowered'))

  /** Returns whether the shield took a blow that came from a point. */
  player.block = (amount, cause, from) => {
    if (!player.isShielded() || from.minus(player.position).dot(lookOf({ ...player.facing, pitch: 0 })) <= 0) return false
    player.note('blocked', { cause, damage: amount })
    player.send('entity_status', { entityId: player.id, entityStatus: BLOCKED })
    if (amount >= LEAST_WEARING) player.wear(player.using.cell, 1 + Math.floor(amount))
    if (!player.using.cell.stack) player.stopUsing()
    return true
  }
}
