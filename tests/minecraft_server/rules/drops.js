// Items on the ground.
const { Vec3 } = require('vec3')
const { lookOf } = require('../rays')

const LIFETIME = 6000

exports.server = serv => {
  const key = serv.supportFeature('metadataIxOfItem')
  const scatter = () => serv.dice.floatBetween(-0.1, 0.1)

  serv.dropStack = (world, position, stack, { delay = 10, velocity = new Vec3(scatter(), 0.2, scatter()) } = {}) => {
    const drop = Object.assign(serv.addEntity('item', world, position, 'object'), { stack, velocity })
    drop.on('shown', player => {
      player.send('entity_metadata', serv.metadata(drop, key, 'item_stack', serv.wire.write(drop.stack)))
    })
    drop.on('tick', () => {
      if (drop.age > LIFETIME || ['lava', 'fire'].includes(world.nameAt(drop.position))) return serv.removeEntity(drop)
      if (world.isSolid(drop.position)) drop.position.y = Math.floor(drop.position.y) + 1
      if (drop.age >= delay) serv.offer(drop)
    })
    return drop
  }

  /** Gives an entity's `stack` to a player who is near enough. */
  serv.offer = drop => {
    const player = serv.players.find(player => canPickUp(player, drop))
    if (!player) return
    const left = player.stow(drop.stack)
    const count = drop.stack.count - (left?.count ?? 0)
    if (!count) return
    player.send('collect', { collectedEntityId: drop.id, collectorEntityId: player.id, pickupItemCount: count })
    player.note('picked_up', { item: drop.stack.name, count })
    if (left) drop.stack = left
    else serv.removeEntity(drop)
  }
}

exports.player = (player, serv) => {
  player.toss = stack => {
    if (!stack) return
    const velocity = lookOf(player.facing).scaled(0.3).offset(0, 0.1, 0)
    const drop = serv.dropStack(player.world, player.eye().offset(0, -0.3, 0), stack, { delay: 40, velocity })
    drop.gravity = 0.04 // the game's, or a throw would fall short, within the thrower's own reach
    player.note('tossed', { item: stack.name, count: stack.count })
  }
}

function canPickUp (player, drop) {
  const { x, y, z } = drop.position.minus(player.position)
  const near = Math.max(Math.abs(x), Math.abs(z)) < 1.425 && y > -0.75 && y < 2.3
  return near && player.joined && player.health > 0 && player.world === drop.world
}
