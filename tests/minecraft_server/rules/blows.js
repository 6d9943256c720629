// A player's blow: its reach, and its strength, which comes back with time.
const { weapon } = require('../tables')
const { eachTick } = require('./session')

const REACH = 4.2 // From the eyes to the nearest of the body. A client keeps to 3; the rest is for lag.
const ATTACK = 1

function gap (eye, { position, width, height }) {
  const half = width / 2
  return eye.max(position.offset(-half, 0, -half)).min(position.offset(half, height, half)).distanceTo(eye)
}

exports.server = serv => eachTick(serv, player => player.watchHand())

exports.player = (player, serv) => {
  let swungAt = -Infinity
  let lastHeld

  /** Taking another kind of item in hand costs the next blow its strength, as a swing does. */
  player.watchHand = () => {
    const held = player.hand().stack?.name
    if (held !== lastHeld) swungAt = serv.tickCount
    lastHeld = held
  }

  player.handle('use_entity', ({ target, mouse }) => {
    const victim = serv.entities[target]
    if (mouse !== ATTACK || !victim) return
    if (['item', 'arrow'].includes(victim.name)) return player.kick('Attempting to attack an invalid entity')
    if (victim.type !== 'mob' && !victim.deflect) return
    if (gap(player.eye(), victim) > REACH) return player.note('refused', { what: 'attack' })

    player.watchHand()
    const held = player.hand().stack?.name
    const { damage, recovery } = weapon(held)
    const charge = Math.min(1, (serv.tickCount - swungAt + 0.5) / recovery)
    swungAt = serv.tickCount
    if (victim.deflect) return victim.deflect(player)
    player.note('attacked', { mob: victim.name, weapon: held ?? null, charge, using: player.using?.name ?? null })
    if (!victim.hurt(damage * (0.2 + 0.8 * charge ** 2), 'blow', player)) return
    player.wear(player.hand(), held?.endsWith('_sword') ? 1 : 2)
    player.exhaust(0.1)
    if (held?.endsWith('_sword') && charge > 0.9) serv.sweep(player, victim)
  })
}
