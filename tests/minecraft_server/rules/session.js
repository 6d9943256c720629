// Joining and leaving. A player who comes back finds their body as they left it.
const { Vec3 } = require('vec3')
const { stackOf } = require('../stacks')

const NUMBERS = ['health', 'food', 'foodSaturation', 'air', 'fireTicks', 'witherTicks']
const LOGGING_IN = 2

exports.server = serv => {
  // What flying-squid's log-in expects from the plugins that are left out.
  Object.assign(serv, { bannedPlayers: {}, color: {}, info () {}, broadcast () {} })
  serv.dimensionNames = { '-1': 'minecraft:the_nether', 0: 'minecraft:overworld' }
  serv.on('newGame', () => Object.assign(serv, { absent: {}, bannedIPs: {} }))

  // Turns away another version in the game's own words. The library would hang up without any.
  serv._server.on('connection', client => client.prependOnceListener('set_protocol', ({ protocolVersion, nextState }) => {
    const { version, minecraftVersion } = serv.registry.version
    if (nextState !== LOGGING_IN || protocolVersion === version) return
    client.state = 'login'
    client.end('', JSON.stringify({ translate: 'multiplayer.disconnect.incompatible', with: [minecraftVersion] }))
  }))
}

exports.player = (player, serv) => {
  const name = player._client.username
  let abandoned = false

  player.send = (packet, fields) => player._client.write(packet, fields)
  player.note = (type, details) => serv.note(type, { player: name, ...details })
  player.kick = reason => player._client.end(reason)

  /** Handles a packet, while the player is in the game. */
  player.handle = (packet, handler) => player._client.on(packet, fields => {
    if (player.joined && !abandoned) handler(fields)
  })

  player.abandon = () => {
    abandoned = true
    delete serv.uuidToPlayer[player.uuid]
    player._client.socket.destroy()
  }

  player.describe = () => ({
    ...Object.fromEntries(NUMBERS.map(key => [key, player[key]])),
    position: player.position.toArray(),
    dimension: player.world.name,
    slots: Object.fromEntries(player.cells.flatMap(({ stack }, slot) => (stack ? [[slot, stack]] : []))),
    held: player.hand().stack?.name ?? null,
    using: player.using?.name ?? null,
    shielded: player.isShielded(),
    digging: player.digging?.position.toArray() ?? null,
    sharpestTurn: player.sharpestTurn,
    sneaking: player.sneaking,
    sleeping: Boolean(player.bed)
  })

  /** Takes on any part of a description. */
  player.become = ({ position, dimension, slots, ...rest }) => {
    for (const key of NUMBERS) player[key] = rest[key] ?? player[key]
    for (const [slot, stack] of Object.entries(slots ?? {})) {
      player.cells[slot].stack = stack && { ...stackOf(stack.name), ...stack }
    }
    if (position || dimension) player.travel(serv.worlds[dimension] ?? player.world, position ? new Vec3(...position) : player.position)
    player.emit('became')
  }

  player.findSpawnPoint = async () => {
    const { position } = serv.absent[name] ?? {}
    player.spawnPoint = position ? new Vec3(...position) : serv.spawnPoint
  }

  player.once('connected', () => {
    player.joined = true
    player.become(serv.absent[name] ?? {})
    player.note('joined')
  })

  player.once('disconnected', () => {
    if (!player.joined || abandoned) return
    player.closeWindow()
    serv.absent[name] = player.describe()
    player.note('left')
  })
}

/** Calls `step` on every tick for each living player. */
exports.eachTick = (serv, step) => serv.on('tick', () => {
  for (const player of serv.players) if (player.joined && player.health > 0) step(player)
})
