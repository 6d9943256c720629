// Where players are, and which columns they have been sent. A client's moves are believed,
// except in bed, and into a block that it only thinks it has dug.
const { Vec3 } = require('vec3')

const COLUMNS_PER_TICK = 4
const EYE_HEIGHTS = { standing: 1.62, sneaking: 1.27, asleep: 0.2 }
const REACH = 5.5 // The client's 4.5 blocks and the game's allowance of one more.

exports.server = serv => {
  serv.on('tick', () => {
    for (const player of serv.players) if (player.joined) player.sendColumns(COLUMNS_PER_TICK)
  })
  serv.on('newGame', () => {
    for (const world of Object.values(serv.worlds)) {
      world.on('changed', (location, type) => {
        for (const player of serv.players) {
          if (player.world === world) player.send('block_change', { location, type })
        }
      })
    }
  })
}

exports.player = (player, serv, settings) => {
  const view = settings['view-distance']
  const sent = new Map()
  let teleportId = 0
  let confirmed = false

  Object.assign(player, { width: 0.6, height: 1.8, sprinting: false, sneaking: false })
  player.eye = () => player.position.offset(0, EYE_HEIGHTS[player.bed ? 'asleep' : player.sneaking ? 'sneaking' : 'standing'], 0)

  player.reaches = cell => {
    const eye = player.eye()
    return eye.max(cell).min(cell.offset(1, 1, 1)).distanceTo(eye) <= REACH
  }

  player.sendColumns = most => {
    const [hereX, hereZ] = [player.position.x, player.position.z].map(n => Math.floor(n / 16))
    const away = ([x, z]) => Math.max(Math.abs(x - hereX), Math.abs(z - hereZ))
    for (const [key, [chunkX, chunkZ]] of sent) {
      if (away([chunkX, chunkZ]) <= view + 1) continue
      sent.delete(key)
      player.send('unload_chunk', { chunkX, chunkZ })
    }
    const missing = []
    for (let x = hereX - view; x <= hereX + view; x++) {
      for (let z = hereZ - view; z <= hereZ + view; z++) if (!sent.has(`${x},${z}`)) missing.push([x, z])
    }
    return Promise.all(missing.sort((a, b) => away(a) - away(b)).slice(0, most).map(([x, z]) => {
      sent.set(`${x},${z}`, [x, z])
      return player.sendChunk(x, z, player.world.litColumn(x, z))
    }))
  }

  player.sendSelfPosition = ({ x, y, z } = player.position) => {
    confirmed = false
    const flags = serv.registry.version['>=']('1.21.2') ? {} : 0
    player.send('position', { x, y, z, dx: 0, dy: 0, dz: 0, yaw: 0, pitch: 0, flags, teleportId: ++teleportId })
  }

  /** Moves the player. The client starts afresh if the world is another, or after a death. */
  player.travel = (world, position, { reborn = false } = {}) => {
    if (world !== player.world || reborn) {
      sent.clear()
      player.closeWindow()
      player.world = world
      player.send('respawn', respawnPacket(serv.registry, world))
      player.emit('respawned')
    }
    player.position = position.clone()
    player.fallen = 0
    player.sendSelfPosition()
  }

  // These take the place of flying-squid's own streaming, which forgets changed columns and
  // pulls a player back to where they joined.
  player.worldSendInitialChunks = () => player.sendColumns(9)
  player.waitPlayerLogin = () => new Promise(() => {})
  player.sendAbilities = () => {}

  player._client.on('teleport_confirm', packet => { confirmed ||= packet.teleportId === teleportId })

  for (const packet of ['position', 'position_look', 'look', 'flying']) {
    player.handle(packet, ({ x, y, z, yaw, pitch, flags, onGround = flags.onGround }) => {
      if (!confirmed || Number.isNaN(x) || player.bed) return
      const from = player.position
      if (serv.rules.pinned && Math.hypot(x - from.x, z - from.z) > 0) return player.sendSelfPosition()
      if (x !== undefined && player.wouldEnterUnbroken(new Vec3(x, y, z))) {
        player.note('pushed_back')
        return player.sendSelfPosition()
      }
      if (x !== undefined) player.position = new Vec3(x, y, z)
      if (yaw !== undefined) turn(yaw, pitch)
      player.onGround = onGround
      if (!from.equals(player.position)) player.note('moved', { position: player.position.toArray(), sneaking: player.sneaking })
      player.emit('stepped', player.position.minus(from))
    })
  }
  player.facing = { yaw: 0, pitch: 0 }
  player.sharpestTurn = 0

  function turn (yaw, pitch) {
    const degrees = Math.abs(yaw - player.facing.yaw) % 360
    player.sharpestTurn = Math.max(player.sharpestTurn, Math.min(degrees, 360 - degrees))
    player.facing = { yaw, pitch }
  }

  player.handle('entity_action', ({ actionId }) => {
    const action = ['start_sneaking', 'stop_sneaking', 'stop_sleeping', 'start_sprinting', 'stop_sprinting'][actionId] ?? actionId
    const [verb, what] = String(action).split('_')
    if (what === 'sleeping') player.wake()
    else if (what in player) player[what] = verb === 'start'
    player.note(action)
  })

  // The packet is older, but the game takes sneaking from it only since 1.21.6.
  player.handle('player_input', ({ inputs }) => {
    if (serv.registry.version['<']('1.21.6') || Boolean(inputs.shift) === player.sneaking) return
    player.sneaking = !player.sneaking
    player.note(player.sneaking ? 'start_sneaking' : 'stop_sneaking')
  })
}

/** Before 1.20.5 it can only lead to the overworld. */
function respawnPacket ({ loginPacket }, world) {
  if (!loginPacket?.worldState) {
    const common = { difficulty: 2, hashedSeed: [0, 0], gamemode: 0, previousGamemode: 0, levelType: 'default' }
    return { ...loginPacket, ...common, dimension: loginPacket?.worldType ?? loginPacket?.dimension ?? 0 }
  }
  const name = `minecraft:${world.name}`
  const dimension = loginPacket.dimensionCodec['minecraft:dimension_type'].entries.findIndex(({ key }) => key === name)
  return { worldState: { ...loginPacket.worldState, name, dimension }, copyMetadata: 0 }
}
