// What tells one world from another. An address does not: a LAN port changes each time.

/**
 * Since 1.15 the server sends every client a hash of the seed. Before that, the spawn point has to do.
 * @param {import('mineflayer').Bot} bot @returns {() => string}
 */
function watchIdentity (bot) {
  let hash = ''
  bot._client.on('login', (packet) => { hash = `${packet.worldState?.hashedSeed ?? packet.hashedSeed ?? ''}` })
  return () => /[1-9]/.test(hash) ? `seed ${hash}` : `spawn ${bot.spawnPoint.toArray()}`
}

module.exports = { watchIdentity }
