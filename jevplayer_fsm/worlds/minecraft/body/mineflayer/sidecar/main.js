// JevPlayer's Minecraft body. It senses and carries out primitives; Python does the deciding.
// docs/minecraft-body.md has the protocol, and protocol.d.ts its types. The process serves one
// connection and exits with it; to reconnect, Python starts another.

const readline = require('node:readline')
const { parseArgs } = require('node:util')
const mineflayer = require('mineflayer')
const { pathfinder } = require('mineflayer-pathfinder')
const { Body } = require('./body')
const { catalogue } = require('./catalogue')
const { correct } = require('./corrections')
const { watchIdentity } = require('./identity')
const { watchLeads } = require('./livestock')
const { repair } = require('./repairs')
const { Scenery } = require('./scenery')
const { Senses } = require('./senses')
const { whisper } = require('./whisper')

const TICK_MS = 50
const SILENCE_MS = 3000
const FROZEN_MS = 20000
const OLDEST_VERSION = '1.12.2'

/** @typedef {import('./protocol').Primitive} Primitive */

/** @type {import('./protocol').Version} */
const PROTOCOL = 2
/** @type {import('./protocol').Capability[]} */
const CAPABILITIES = ['scenery', 'sleep', 'tell', 'toss', 'wear', 'xray']
/** @type {{[P in Primitive as P['type']]: (body: Body, task: import('./task').Task, request: P) => Promise<void>}} */
const PRIMITIVES = { ...require('./buckets').primitives, ...require('./fighting').primitives, ...require('./handover').primitives, ...require('./hands').primitives, ...require('./legs').primitives, ...require('./windows').primitives }

const TEXT = /** @type {const} */ ({ type: 'string' })
const { values: account } = parseArgs({ options: { host: TEXT, port: TEXT, username: TEXT, auth: TEXT, profiles: TEXT, version: TEXT } })

console.log = console.info = console.error // standard output belongs to the protocol

/** @param {import('./protocol').Message} message @param {() => void} [then] */
const send = (message, then) => { process.stdout.write(JSON.stringify(message) + '\n', then) }

/** @type {{body: Body, senses: Senses, scenery: Scenery} | null} */
let session = null
let lastHeard = performance.now()
let isLeaving = false

/** @param {import('./protocol').Left['cause']} cause @param {string} detail */
function leave (cause, detail) {
  if (isLeaving) return
  isLeaving = true
  send({ type: 'left', cause, detail: detail.slice(0, 300) }, () => process.exit(0))
}

/** @param {any} error */
function fail (error) {
  const detail = String(error?.message || error?.code || error)
  if (/ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH/.test(error?.code)) leave('refused', detail)
  else leave(!session && /version/i.test(detail) ? 'version' : 'lost', detail)
}

/** @param {import('./protocol').Join} options */
function join (options) {
  const bot = mineflayer.createBot({
    host: account.host,
    port: Number(account.port),
    username: account.username ?? 'JevPlayer',
    auth: account.auth === 'microsoft' ? 'microsoft' : 'offline',
    version: account.version || undefined,
    profilesFolder: account.profiles,
    viewDistance: 'short',
    logErrors: false,
    hideErrors: true,
    onMsaCode: (code) => send({ type: 'notice', text: `To log in, open ${code.verification_uri} and enter the code ${code.user_code}.` })
  })
  bot.setMaxListeners(20) // many of our modules follow block updates
  correct(bot)
  bot.loadPlugin(pathfinder)
  watchLeads(bot)
  const identity = watchIdentity(bot)
  bot.on('error', fail)
  bot.on('end', (reason) => leave('lost', reason))
  bot.on('kicked', (reason) => leave('kicked', chatText(bot, reason)))
  bot.on('messagestr', (text) => send({ type: 'chat', text: text.slice(0, 400) }))
  bot.on('death', () => send({ type: 'died' }))
  bot.once('spawn', () => {
    if (bot.registry.isOlderThan(OLDEST_VERSION)) return leave('version', `the server runs ${bot.version}`)
    if (bot.game.gameMode !== 'survival') send({ type: 'notice', text: `The bot is in ${bot.game.gameMode} mode, and can gather nothing. Give it /gamemode survival.` })
    repair(bot.registry)
    send({ type: 'joined', username: bot.username, catalogue: catalogue(bot.registry), world: identity() })
    const body = new Body(bot, options)
    session = { body, senses: new Senses(body), scenery: new Scenery(body, send) }
    sense(session)
  })
}

/** @param {mineflayer.Bot} bot @param {any} reason */
function chatText (bot, reason) {
  return /** @type {any} */ (require('prismarine-chat'))(bot.registry).fromNotch(reason).toString()
}

/** Sends snapshots by its own clock, since physics stops while the bot is dead or its chunk is missing. @param {{body: Body, senses: Senses}} session */
function sense ({ body, senses }) {
  let due = performance.now()
  let lastPhysics = due
  body.bot.on('physicsTick', () => { lastPhysics = performance.now() })
  const tick = () => {
    const now = performance.now()
    if (!body.bot.entity.position.toArray().every(Number.isFinite)) return leave('lost', 'the position is not a number')
    if (now - lastPhysics > FROZEN_MS) return leave('lost', 'the world stopped moving')
    if (now - lastHeard <= SILENCE_MS) send(senses.snapshot())
    else if (body.task) body.cancel('the player fell silent')
    due = Math.max(due + TICK_MS, now - 4 * TICK_MS)
    setTimeout(tick, due - now)
  }
  body.bot.once('physicsTick', tick)
  setTimeout(() => senses.ticks || leave('lost', 'the server sent no terrain'), FROZEN_MS)
}

/** @param {import('./protocol').Request} request */
async function obey (request) {
  lastHeard = performance.now()
  if (request.type === 'join') return join(request)
  if (!session) return
  const { body, senses, scenery } = session
  switch (request.type) {
    case 'run': {
      const { id, seconds, primitive } = request
      scenery.primitive = primitive
      const act = PRIMITIVES[primitive.type] // tsc cannot see that it takes this very type
      return send({ type: 'result', id, failure: await body.run((task) => act(body, task, /** @type {never} */ (primitive)), seconds) })
    }
    case 'cancel': return body.cancel('cancelled')
    case 'watch': senses.sight.watched = new Set(request.blocks); return
    case 'protect': return body.grounds.protect(request)
    case 'tell': return whisper(body.bot, request.player, request.text)
    case 'show': return scenery.show(request.is_on)
    case 'ping': case 'draw': return
    default: /** @satisfies {never} */ (request)
  }
}

process.on('uncaughtException', (error) => { console.error(error); fail(error) })
process.on('unhandledRejection', console.error) // mineflayer rejects the waits of cancelled primitives
process.stdout.on('error', () => process.exit(0))
readline.createInterface({ input: process.stdin })
  .on('line', (line) => obey(JSON.parse(line)).catch(fail))
  .on('close', () => process.exit(0))
send({ type: 'hello', protocol: PROTOCOL, body: 'mineflayer', capabilities: CAPABILITIES })
