// Whispers as a bot with a Microsoft account would, through minecraft-protocol's own signing and wire
// format, after each of many signed lines. Prints what a server that checks accounts makes of each.
// Run among the sidecar's files, with the version as its argument.
const crypto = require('node:crypto')
const { EventEmitter } = require('node:events')
const { resolve } = require('node:path')
const { createDeserializer, createSerializer } = require('minecraft-protocol')
const { correctSent } = require(resolve('corrections'))
const { whisper } = require(resolve('whisper'))

const LINES = 45
const REMEMBERED = 20
const version = process.argv[2]

// The game's command tree: /tell has no arguments of its own, and leads to /msg.
const literal = (name, more) => ({ children: [], extraNodeData: { name }, ...more })
const argument = (name, parser, children) => ({ children, extraNodeData: { name, parser } })
const COMMANDS = [
  { children: [1, 4] },
  literal('msg', { children: [2] }),
  argument('targets', 'minecraft:entity', [3]),
  argument('message', 'minecraft:message', []),
  literal('tell', { redirectNode: 1 })
]

const keys = crypto.generateKeyPairSync('rsa', { modulusLength: 2048 })
const [uuid, session] = [crypto.randomUUID(), crypto.randomUUID()]
const heard = []
let signedSoFar = 0

const int = (number, bytes) => Buffer.from(BigInt(number).toString(16).padStart(2 * bytes, '0'), 'hex')
const idBytes = id => Buffer.from(id.replaceAll('-', ''), 'hex')
const javaHash = numbers => numbers.reduce((hash, each) => (Math.imul(hash, 31) + each) | 0, 1)

function judge ({ command, timestamp, salt, argumentSignatures, checksum }) {
  const seen = heard.slice(-REMEMBERED)
  const expected = javaHash(seen.map(signature => javaHash([...new Int8Array(signature)]))) & 0xff || 1
  if (checksum && (checksum & 0xff) !== expected) return 'kicked for the checksum'
  const signature = argumentSignatures?.find(({ argumentName }) => argumentName === 'message')?.signature
  if (!signature) return 'dropped as unsigned'
  const text = Buffer.from(command.split(' ').slice(2).join(' '))
  const signed = Buffer.concat([
    int(1, 4), idBytes(uuid), idBytes(session), int(signedSoFar++, 4), int(salt, 8), int(BigInt(timestamp) / 1000n, 8),
    int(text.length, 4), text, int(seen.length, 4), ...seen
  ])
  return crypto.verify('RSA-SHA256', signed, keys.publicKey, signature) ? `delivered ${command}` : 'badly signed'
}

const writer = createSerializer({ state: 'play', isServer: false, version })
const reader = createDeserializer({ state: 'play', isServer: true, version })
const client = Object.assign(new EventEmitter(), {
  version,
  uuid,
  profileKeys: { private: keys.privateKey },
  _session: { index: 0, uuid: session },
  write (name, params) {
    console.log(judge(reader.parsePacketBuffer(writer.createPacketBuffer({ name, params })).data.params))
  }
})
require('minecraft-protocol/src/client/chat')(client, {})
correctSent(client)
client.emit('declare_commands', { nodes: COMMANDS, rootIndex: 0 })

for (let index = 0; index < LINES; index++) {
  heard.push(crypto.randomBytes(256))
  client.emit('player_chat', { signature: heard.at(-1), index, plainMessage: 'status', timestamp: BigInt(Date.now()), previousMessages: [] })
  whisper({ chat: client._signedChat }, 'Ada', `All\nis well ${index}`)
}
