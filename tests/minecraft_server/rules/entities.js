// Shows entities to the players near them, and moves those that are not players.
const { randomUUID } = require('node:crypto')
const { Vec3 } = require('vec3')
const { move } = require('../motion')

const SIGHT = 48
const GRAVITY = 0.08
const OLD_METADATA_TYPES = { byte: 0, int: 1, item_stack: 6 }
// The game's name for each cause of a wound. Any other is a creature's blow.
const DAMAGE_TYPES = {
  blow: 'player_attack',
  burning: 'on_fire',
  drowning: 'drown',
  fall: 'fall',
  fire: 'in_fire',
  freezing: 'freeze',
  lava: 'lava',
  scene: 'generic',
  starving: 'starve',
  suffocating: 'in_wall',
  water: 'drown',
  wither: 'wither'
}

exports.server = serv => {
  const { registry } = serv

  serv.addEntity = (name, world, position, type = 'mob') => {
    const { id, width, height, metadataKeys = [] } = registry.entitiesByName[name]
    const entity = serv.initEntity(type, id, world, position.clone())
    const looks = new Map()

    /** Sets a field of its metadata, in the versions whose fields have names. */
    entity.show = (field, type, value) => {
      if (!metadataKeys.includes(field) || looks.get(field)?.value === value) return
      looks.set(field, { value, packet: serv.metadata(entity, metadataKeys.indexOf(field), type, value) })
      serv.tellWatchers(entity, 'entity_metadata', looks.get(field).packet)
    }
    entity.shows = () => Object.fromEntries([...looks].map(([field, { value }]) => [field, value]))
    entity.on('shown', player => looks.forEach(({ packet }) => player.send('entity_metadata', packet)))
    return Object.assign(entity, { name, width, height, uuid: randomUUID(), data: 0, headPitch: 0, age: 0, gravity: GRAVITY })
  }

  serv.tellWatchers = (entity, packet, fields) => {
    for (const player of serv.players) if (player === entity || player.watches(entity)) player.send(packet, fields)
  }

  /** `kind` is the game's name for the damage, and `direct` the projectile that dealt it. */
  serv.showWound = (body, cause, attacker, { kind = DAMAGE_TYPES[cause] ?? 'mob_attack', direct = attacker }) => {
    if (registry.version['<']('1.19.4')) return
    const types = registry.loginPacket.dimensionCodec?.['minecraft:damage_type']?.entries ?? []
    const sourceTypeId = Math.max(0, types.findIndex(({ key }) => key === `minecraft:${kind}`))
    const [sourceCauseId, sourceDirectId] = [attacker, direct].map(source => (source ? source.id + 1 : 0))
    serv.tellWatchers(body, 'damage_event', { entityId: body.id, sourceTypeId, sourceCauseId, sourceDirectId })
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
      if (!entity.isProjectile) move(entity)
    }
    for (const player of serv.players) if (player.joined) player.updateAndSpawn()
  })
}

exports.player = (player, serv) => {
  const shown = new Map() // Where the client believes each entity to be.
  const moved = serv.registry.version['>=']('1.21.2') ? 'sync_entity_position' : 'entity_teleport'
  player.entityType = serv.registry.entitiesByName.player.id
  player.on('respawned', () => hide([...shown.keys()]))

  player.watches = entity => shown.has(entity)

  function hide (entities) {
    for (const entity of entities) shown.delete(entity)
    if (entities.length) player.despawnEntities(entities)
  }

  player.updateAndSpawn = () => {
    hide([...shown.keys()].filter(entity => !serv.entities[entity.id] || !inSight(player, entity)))
    for (const entity of Object.values(serv.entities)) {
      if (entity === player || !inSight(player, entity) || shown.get(entity)?.equals(entity.position)) continue
      if (entity.type === 'player' && !entity.joined) continue
      const flight = entity.isProjectile ? entity.velocity : new Vec3(0, 0, 0)
      if (shown.has(entity)) {
        if (entity.isProjectile && !entity.stuckIn && entity.age % serv.rules.flightUpdates) continue
        const { x, y, z } = entity.position
        if (entity.isProjectile) player.send('entity_velocity', { entityId: entity.id, velocity: onWire(flight) })
        player.send(moved, { entityId: entity.id, x, y, z, dx: flight.x, dy: flight.y, dz: flight.z, yaw: 0, pitch: 0, onGround: entity.onGround })
      } else {
        player.send(entity.spawnPacketName, { ...entity.getSpawnPacket(), headPitch: 0, objectData: entity.owner?.id ?? 0, velocity: onWire(flight) })
        entity.emit('shown', player)
      }
      shown.set(entity, entity.position.clone())
    }
  }
}

function inSight (player, entity) {
  return player.world === entity.world && player.position.distanceTo(entity.position) < (entity.sight ?? SIGHT)
}

const onWire = velocity => velocity.scaled(8000).floored()
