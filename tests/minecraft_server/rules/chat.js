// What players say goes into the journal. No command does anything.
const { createHash } = require('node:crypto')
const nbt = require('prismarine-nbt')

const CHAT_TYPES = { chat: 'minecraft:chat', whisper: 'minecraft:msg_command_incoming' }

exports.player = (player, serv) => {
  for (const packet of ['chat', 'chat_message']) player.handle(packet, ({ message }) => player.note('said', { text: message }))
  for (const packet of ['chat_command', 'chat_command_signed']) {
    player.handle(packet, ({ command }) => player.note('said', { text: `/${command}` }))
  }

  let index = 0

  /** Delivers text as an offline-mode server does, from a sender who need not be connected. */
  player.hear = (sender, text, kind) => {
    const types = serv.registry.loginPacket.dimensionCodec['minecraft:chat_type'].entries
    const uuid = serv.players.find(({ username }) => username === sender)?.uuid ?? createHash('md5').update(sender).digest('hex').replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-')
    player.send('player_info', { action: { add_player: true }, data: [{ uuid, player: { name: sender, properties: [] } }] })
    player.send('player_chat', {
      senderUuid: uuid,
      index: index++,
      plainMessage: text,
      timestamp: BigInt(Date.now()),
      salt: 0n,
      previousMessages: [],
      filterType: 0,
      type: { chatType: types.findIndex(({ key }) => key === CHAT_TYPES[kind]) },
      networkName: nbt.comp({ text: nbt.string(sender) })
    })
  }
}
