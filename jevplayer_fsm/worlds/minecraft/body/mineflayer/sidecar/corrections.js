// mineflayer and minecraft-protocol lag behind the game in a few packets. Each is put right here.

/** What mineflayer means by each number. In 1.21.6 the game dropped the first two, and moved the rest. */
const ACTIONS = ['start_sneaking', 'stop_sneaking', 'stop_sleeping', 'start_sprinting', 'stop_sprinting']
const UNCHECKED = 0

/** @param {import('minecraft-protocol').Client} client */
function correctSent (client) {
  const write = client.write.bind(client)
  client.write = (name, packet) => {
    if (name === 'entity_action') return write(name, { ...packet, actionId: ACTIONS[packet.actionId] ?? packet.actionId })
    // From 1.21.5, chat carries a checksum of the last 20 signed lines. The library sums them out of
    // order once there have been more, which gets the bot kicked. The game skips the check for a zero.
    return write(name, name.startsWith('chat_') ? { ...packet, checksum: UNCHECKED } : packet)
  }
}

/** From 1.21.9 a velocity arrives in blocks a tick, and mineflayer still divides it by 8000. @param {import('mineflayer').Bot} bot */
function correctKnockback (bot) {
  if (bot.registry.isOlderThan('1.21.9')) return
  bot._client.on('entity_velocity', ({ entityId, velocity: { x, y, z } }) => { bot.entities[entityId]?.velocity.set(x, y, z) })
}

/** From 1.21.3 mineflayer tells of crouching only in a packet that the game heeds from 1.21.6. @param {import('mineflayer').Bot} bot */
function correctCrouching (bot) {
  if (bot.registry.isNewerOrEqualTo('1.21.6')) return
  const client = bot._client
  const write = client.write.bind(client)
  client.write = (name, packet) => {
    if (name === 'player_input') write('entity_action', { entityId: bot.entity.id, actionId: packet.inputs.shift ? 0 : 1, jumpBoost: 0 })
    write(name, packet)
  }
}

/** From 1.21 the server numbers the enchantments, and a data pack can shift them. @param {import('mineflayer').Bot} bot */
function correctEnchantments (bot) {
  bot._client.on('registry_data', ({ id, entries }) => {
    if (id !== 'minecraft:enchantment') return
    bot.registry.enchantments = entries.map((/** @type {{key: string}} */ { key }) => ({ name: key.replace('minecraft:', '') }))
  })
}

/** Cuberite destroys the bot's own entity at a portal. mineflayer would then miss its burning and its knockback. @param {import('mineflayer').Bot} bot */
function correctOwnEntity (bot) {
  bot._client.on('entity_destroy', () => {
    bot.entities[bot.entity.id] = Object.assign(bot.entity, { isValid: true })
  })
}

/** To be called as soon as the bot is created. @param {import('mineflayer').Bot} bot */
function correct (bot) {
  correctSent(bot._client)
  correctEnchantments(bot)
  bot.once('login', () => correctKnockback(bot)) // by then mineflayer's own listener is there, and so runs first
  bot.once('login', () => correctCrouching(bot))
  bot.once('login', () => correctOwnEntity(bot))
}

module.exports = { correct, correctSent }
