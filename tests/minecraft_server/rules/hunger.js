// Getting hungry, eating, and the health that food gives or hunger takes.
const { take } = require('../stacks')
const { armourPiece } = require('../tables')
const { eachTick } = require('./session')

const MEAL_TICKS = 32
const FINISHED_EATING = 9

exports.server = serv => eachTick(serv, player => {
  if (serv.registry.foodsByName[player.using?.name] && serv.tickCount >= player.using.since + MEAL_TICKS) player.finishMeal()

  const wounded = player.health < 20
  if (wounded && player.food === 20 && player.foodSaturation > 0) {
    if (serv.tickCount % 10 === 0) heal(player, Math.min(player.foodSaturation, 6) / 6)
  } else if (serv.tickCount % 80 === 0) {
    if (wounded && player.food >= 18) heal(player, 1)
    if (player.food === 0 && player.health > 1) player.hurt(1, 'starving')
  }
})

function heal (player, amount) {
  player.health = Math.min(20, player.health + amount)
  player.exhaust(6 * amount)
}

exports.player = (player, serv) => {
  let exhaustion = 0

  player.exhaust = amount => {
    for (exhaustion += amount; exhaustion >= 4; exhaustion -= 4) {
      if (player.foodSaturation > 0) player.foodSaturation = Math.max(0, player.foodSaturation - 1)
      else player.food = Math.max(0, player.food - 1)
    }
  }

  player.on('stepped', ({ x, y, z }) => {
    if (player.sprinting) player.exhaust(0.1 * Math.hypot(x, z))
    const jumped = Math.abs(y - 0.42) < 0.001
    if (jumped) player.exhaust(player.sprinting ? 0.2 : 0.05)
  })

  player.on('useItem', hand => {
    const worn = player.armour[armourPiece(hand.stack?.name)]
    const food = serv.registry.foodsByName[hand.stack?.name]
    if (worn) [worn.stack, hand.stack] = [hand.stack, worn.stack]
    if (food && player.food < 20 && player.startUsing(hand)) player.note('eat_started', { item: food.name })
  })

  player.finishMeal = () => {
    const food = serv.registry.foodsByName[player.using.name]
    take(player.using.cell, 1)
    player.stopUsing()
    player.food = Math.min(20, player.food + food.foodPoints)
    player.foodSaturation = Math.min(player.food, player.foodSaturation + food.saturation)
    player.send('entity_status', { entityId: player.id, entityStatus: FINISHED_EATING })
    player.sendVitals()
    player.sendChanges()
    player.note('ate', { item: food.name })
  }
}
