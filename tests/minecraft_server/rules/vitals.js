// What hurts a player, on Normal difficulty, and what follows a death.
const { take } = require('../stacks')
const { armourPoints } = require('../tables')
const { woundOf } = require('../wounds')
const { eachTick } = require('./session')

const FULL_AIR = 300
const FROZEN_TICKS = 140
const IGNORES_ARMOUR = new Set(['fall', 'drowning', 'starving', 'burning', 'suffocating', 'freezing', 'wither', 'scene'])
const UNHURT = { health: 20, food: 20, foodSaturation: 5, air: FULL_AIR, fireTicks: 0, witherTicks: 0, chill: 0 }
const [FLAGS_KEY, AIR_KEY] = [0, 1]

exports.server = serv => eachTick(serv, player => {
  const touched = player.world.touchedBy(player)
  const atEye = player.world.kindAt(player.eye())

  if (touched.has('lava')) {
    player.fireTicks = 300
    player.hurt(4, 'lava')
  } else if (touched.has('fire')) {
    player.fireTicks = 160
    player.hurt(1, 'fire')
  }
  if (touched.has('water')) player.fireTicks = player.fallen = 0
  if (player.fireTicks > 0 && --player.fireTicks % 20 === 0) player.hurt(1, 'burning')
  player.chill = touched.has('powder_snow') ? player.chill + 1 : 0
  if (player.chill > FROZEN_TICKS && player.chill % 40 === 0) player.hurt(1, 'freezing')
  if (atEye.boundingBox === 'block' && !atEye.transparent) player.hurt(1, 'suffocating')

  player.air = player.world.isWater(player.eye()) ? player.air - 1 : Math.min(FULL_AIR, player.air + 4)
  if (player.air <= -20) {
    player.air = 0
    player.hurt(2, 'drowning')
  }
  player.sendVitals()
})

exports.player = (player, serv) => {
  let told = {}
  Object.assign(player, UNHURT, { fallen: 0 })

  function whenChanged (what, value, tell) {
    if (told[what] !== value) tell(value)
    told[what] = value
  }

  player.sendVitals = () => {
    const show = (key, type) => value => player.send('entity_metadata', serv.metadata(player, key, type, value))
    whenChanged('fire', Number(player.fireTicks > 0), show(FLAGS_KEY, 'byte'))
    whenChanged('air', player.air, show(AIR_KEY, 'int'))
    whenChanged('bars', `${player.health} ${player.food} ${player.foodSaturation > 0}`, () => player.updateHealth(player.health))
  }

  /** Returns whether it did harm. `from` is where it came from, if not from the attacker. */
  player.hurt = (amount, cause, attacker, { from = attacker?.position, ...how } = {}) => {
    if (player.health <= 0 || (from && player.block(amount, cause, from))) return false
    if (cause === 'scene') player.lastWound = null
    const wound = woundOf(player, amount, serv.tickCount)
    if (wound.damage <= 0) return false
    const damage = IGNORES_ARMOUR.has(cause) ? wound.damage : throughArmour(wound.damage)
    player.health = Math.max(0, player.health - damage)
    player.wake()
    player.note('hurt', { cause, damage, health: player.health })
    if (wound.isFresh) serv.showWound(player, cause, attacker, how)
    if (wound.isFresh && from) {
      const { x, z } = player.position.minus(from).normalize().scaled(0.4 * 8000).floored()
      player.send('entity_velocity', { entityId: player.id, velocity: { x, y: 2880, z } })
    }
    if (player.health === 0) die(cause)
    player.sendVitals()
    return true
  }

  function throughArmour (amount) {
    const points = player.armour.reduce((sum, { stack }) => sum + armourPoints(stack?.name), 0)
    for (const piece of player.armour) player.wear(piece, 1)
    return amount * (1 - Math.max(points / 5, points - amount / 2) / 25)
  }

  function die (cause) {
    player.closeWindow()
    player.digging = null
    for (const cell of player.cells) {
      if (cell.stack) serv.dropStack(player.world, player.eye(), take(cell, Infinity), { delay: 40 })
    }
    player.note('died', { cause, position: player.position.toArray() })
  }

  player.on('stepped', ({ y }) => {
    player.fallen = Math.max(0, player.fallen - y)
    if (!player.onGround) return
    if (player.fallen > 3.01 && !player.world.touchedBy(player).has('water')) player.hurt(Math.ceil(player.fallen - 3.01), 'fall')
    player.fallen = 0
  })

  player.on('became', player.sendVitals)
  player.on('respawned', () => { told = {} })

  player.handle('client_command', () => {
    if (player.health > 0) return
    Object.assign(player, UNHURT)
    player.travel(serv.overworld, player.home(), { reborn: true })
    player.note('respawned')
  })
}
