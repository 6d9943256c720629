// Shows entities to the players near them, and moves those that are not players.
const { randomUUID } = require('node:crypto')
const { box } = require('../world')

const SIGHT = 48
const GRAVITY = 0.08
const TALL = /_(fence|fence_gate|wall)$/ // A block and a half, so that nothing jumps over.
const OLD_METADATA_TYPES = { byte: 0, int: 1, item_stack: 6 }

exports.server = serv => {
  const { registry } = serv

  serv.addEntity = (name, world, position) => {
    const { id, width, height } = registry.entitiesByName[name]
    const entity = serv.initEntity(name === 'item' ? 'object' : 'mob', id, world, position.clone())
    return Object.assign(entity, { name, width, height, uuid: randomUUID(), data: 0, headPitch: 0, age: 0 })
  }

  serv.removeEntity = entity => { delete serv.entities[entity.id] }
  serv.entitiesOf = type => Object.values(serv.entities).filter(entity => entity.type === type)

  /** The living players and creatures of a world. */
  serv.bodiesIn = world => [...serv.players.filter(({ joined }) => joined), ...serv.entitiesOf('mob')]
    .filter(body => body.world === world && body.health > 0)

  serv.metadata = (entity, key, type, value) => ({
    entityId: entity.id,
    metadata: [{ key, type: registry.supportFeature('mcDataHasEntityMetadata') ? type : OLD_METADATA_TYPES[type], value }]
  })

  serv.on('tick', () => {
    for (const entity of Object.values(serv.entities)) {
      if (entity.type === 'player') continue
      if (!serv.players.some(player => inSight(player, entity))) continue
      entity.age++
      entity.emit('tick')
      move(entity)
    }
    for (const player of serv.players) if (player.joined) player.updateAndSpawn()
  })
}

exports.player = (player, serv) => {
  const shown = new Map() // Where the client believes each entity to be.
  const moved = serv.registry.version['>=']('1.21.2') ? 'sync_entity_position' : 'entity_teleport'
  player.entityType = serv.registry.entitiesByName.player.id
  player.on('respawned', () => hide([...shown.keys()]))

  function hide (entities) {
    for (const entity of entities) shown.delete(entity)
    if (entities.length) player.despawnEntities(entities)
  }

  player.updateAndSpawn = () => {
    hide([...shown.keys()].filter(entity => !serv.entities[entity.id] || !inSight(player, entity)))
    for (const entity of Object.values(serv.entities)) {
      if (entity === player || !inSight(player, entity) || shown.get(entity)?.equals(entity.position)) continue
      if (entity.type === 'player' && !entity.joined) continue
      if (shown.has(entity)) {
        const { x, y, z } = entity.position
        player.send(moved, { entityId: entity.id, x, y, z, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, onGround: entity.onGround })
      } else {
        player.send(entity.spawnPacketName, { ...entity.getSpawnPacket(), headPitch: 0, objectData: 0 })
        entity.emit('shown', player)
      }
      shown.set(entity, entity.position.clone())
    }
  }
}

function inSight (player, entity) {
  return player.world === entity.world && player.position.distanceTo(entity.position) < SIGHT
}

function collides ({ world, width, height }, position) {
  const half = width / 2 - 0.001
  const cells = box(position.offset(-half, -0.5, -half), position.offset(half, height - 0.001, half))
  return cells.some(cell => world.isSolid(cell) && (cell.y + 1 > position.y || TALL.test(world.nameAt(cell))))
}

/** One tick of falling, floating and sliding. Every solid block counts as a full cube. */
function move (entity) {
  const { velocity, world } = entity
  const afloat = world.nameAt(entity.position) === 'water'
  velocity.y = afloat ? 0.04 : Math.max(velocity.y - GRAVITY, -0.9)
  entity.blocked = entity.onGround = false
  for (const axis of ['y', 'x', 'z']) {
    if (Math.abs(velocity[axis]) < 0.003) continue
    const next = entity.position.clone()
    next[axis] += velocity[axis]
    if (!collides(entity, next)) {
      entity.position = next
      continue
    }
    if (axis !== 'y') entity.blocked = true
    else if (velocity.y < 0) {
      entity.onGround = true
      entity.position.y = Math.floor(entity.position.y)
    }
    velocity[axis] = 0
  }
  const grip = entity.onGround || afloat ? 0.55 : 0.91
  velocity.x *= grip
  velocity.z *= grip
}
