// A small survival game on flying-squid, for JevPlayer's tests. README.md describes it.
const { NEWEST_VERSION, readOptions } = require('./options')
require('flying-squid/src/lib/version').latestSupportedVersion = NEWEST_VERSION // See rules/newer.js.
const { createMCServer } = require('flying-squid')
const plugins = require('flying-squid/src/lib/plugins')
const { listenForOrders } = require('./control')

// flying-squid lets players in and keeps the clock. Its other plugins are left out: they have
// no survival rules, read standard input, or look names up at Mojang.
const STOCK = [
  'behavior', 'communication', 'experience', 'health', 'login', 'logout', 'players', 'settings',
  'spawn', 'tick'
]
const RULES = [
  'game', 'updates', 'session', 'movement', 'entities', 'drops', 'windows', 'furnaces', 'chests', 'digging',
  'placing', 'hands', 'falling', 'liquids', 'buckets', 'fire', 'frames', 'blasts',
  'bows', 'shields', 'projectiles', 'vitals', 'withering', 'hunger', 'mobs', 'spawning', 'blows', 'days',
  'portals', 'chat', 'people', 'homes', 'livestock', 'audit', 'newer'
]

const args = readOptions()

plugins.initPlugins = () => {
  plugins.builtinPlugins = [
    ...STOCK.map(name => require(`flying-squid/src/lib/plugins/${name}`)),
    { player: require('flying-squid/src/lib/plugins/world').player }, // Only for sending chunks.
    ...RULES.map(name => require(`./rules/${name}`))
  ]
}

const serv = createMCServer({
  host: '127.0.0.1',
  port: Number(args.port),
  version: args.version,
  motd: 'JevPlayer test server',
  'online-mode': false,
  errorHandler (client, error) {
    if (!['ECONNRESET', 'EPIPE'].includes(error.code)) console.error(error)
    client.socket.destroy()
  },
  gameMode: 0,
  difficulty: 2,
  'view-distance': Number(args.view),
  'max-entities': Infinity,
  generation: { name: 'empty', options: {} }
})

serv.on('error', error => {
  console.error(`The server cannot listen on port ${args.port}: ${error.message}`)
  process.exit(1)
})

serv.once('ready', () => {
  serv.newGame({ terrain: args.control ? 'flat' : 'hills', seed: Number(args.seed) })
  if (args.control) return listenForOrders(serv)
  console.log(`Minecraft ${args.version}, seed ${args.seed}, on 127.0.0.1:${serv.listeningPort}`)
  serv.on('noted', ({ tick, ms, type, ...details }) => {
    if (type !== 'moved') console.log(tick, type, JSON.stringify(details))
  })
})
