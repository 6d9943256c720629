// Other players for a scene. Each is a real connection that stands wherever it is put.
const { createClient } = require('minecraft-protocol')

exports.server = serv => {
  serv.invite = username => {
    const client = createClient({ host: '127.0.0.1', port: serv.listeningPort, username, version: serv.registry.version.minecraftVersion })
    client.on('error', () => {}) // The next scene cuts it off.
    client.on('position', ({ teleportId }) => {
      client.write('teleport_confirm', { teleportId })
      client.write('flying', { onGround: true, flags: { onGround: true } })
    })
  }
}

exports.player = (player, serv) => {
  const introduce = (to, { uuid, username }) =>
    to.send('player_info', { action: { add_player: true }, data: [{ uuid, player: { name: username, properties: [] } }] })

  player.prependOnceListener('connected', () => {
    for (const other of serv.players.filter(({ joined }) => joined)) {
      introduce(other, player)
      introduce(player, other)
    }
  })
}
