// Starts a game afresh, and keeps the journal of what really happened in it.
const { createHash } = require('node:crypto')
const randomSeed = require('random-seed')
const { wireFormat } = require('../stacks')
const terrains = require('../terrain')
const { World } = require('../world')

const JOURNAL_LIMIT = 200_000
// What a scene may change.
const RULES = {
  cookTicks: 200,
  wild: false, // Mobs appear by themselves, and daylight burns monsters.
  protected: false, // Nothing can be dug or placed anywhere.
  spawnProtection: 0, // Nor within this many blocks of the spawn point. A dedicated server has 16.
  lostDigs: 0, // This many digs get no answer, and leave their block standing.
  pinned: false, // Every step is undone.
  barren: false, // Blocks drop nothing.
  creeperCraters: false, // A creeper's blast breaks blocks, as it does in the game.
  scatter: 1, // How much shots stray, the player's too. With 0 none does.
  flightUpdates: 1, // Ticks between a projectile's positions. The game leaves 10 to 20, for the client to fill in.
  chances: {}, // By item, the chance from 0 to 1 that gravel or a creature drops it, in place of the game's.
  litter: [] // Items, of which one is picked up into each empty slot just before it is clicked.
}

exports.server = serv => {
  serv.setMaxListeners(0) // Nearly every rule listens for the tick.
  serv.wire = wireFormat(serv.registry)
  serv.journal = []

  serv.note = (type, details = {}) => {
    const entry = { tick: serv.tickCount, ms: Date.now(), type, ...details }
    if (serv.journal.length < JOURNAL_LIMIT) serv.journal.push(entry)
    serv.emit('noted', entry)
  }

  serv.drops = (item, usualChance) => serv.dice.random() < (serv.rules.chances[item] ?? usualChance)

  serv.newGame = ({ terrain, seed }) => {
    for (const player of serv.players) player.abandon()
    serv.players = []
    serv.entities = {}
    serv.journal = []
    serv.bornAt = serv.tickCount
    identify(serv, `${terrain} ${seed}`)
    serv.dice = randomSeed.create(`${seed} game`)
    serv.rules = { ...RULES, wild: terrain === 'hills' }
    serv.overworld = new World(serv.registry, 'overworld', terrains[terrain](seed))
    serv.netherworld = new World(serv.registry, 'the_nether', terrains.nether(serv.rules.wild ? seed : undefined))
    serv.worlds = { overworld: serv.overworld, the_nether: serv.netherworld }
    serv.emit('newGame')
    serv.spawnPoint = dryLand(serv.overworld)
  }
}

/** A client is told a hash of the seed as it logs in. */
function identify (serv, seed) {
  const digest = createHash('sha256').update(seed).digest()
  serv.hashedSeed = [digest.readInt32BE(0), digest.readInt32BE(4)]
  const { worldState } = serv.registry.loginPacket ?? {}
  if (worldState) worldState.hashedSeed = serv.hashedSeed
}

function dryLand (world) {
  for (let x = 0; ; x += 3) {
    const spot = world.surfaceAt(x, 0)
    if (world.nameAt(spot.offset(0, -1, 0)) === 'grass_block') return spot
  }
}
