// The wither effect, which takes half a heart every two seconds through any armour, and can kill.
const { eachTick } = require('./session')

const EVERY = 40

exports.server = serv => eachTick(serv, player => {
  if (player.witherTicks === 0) return
  if (player.witherTicks % EVERY === 0) player.hurt(1, 'wither')
  if (--player.witherTicks === 0) player.wither(0)
})

exports.player = (player, serv) => {
  const effect = { entityId: player.id, effectId: serv.registry.effectsByName.Wither.id }

  player.wither = duration => {
    player.witherTicks = duration
    if (duration) player.send('entity_effect', { ...effect, amplifier: 0, duration, flags: 0, hideParticles: 0 })
    else player.send('remove_entity_effect', effect)
  }
  player.on('became', () => player.witherTicks && player.wither(player.witherTicks))
}
