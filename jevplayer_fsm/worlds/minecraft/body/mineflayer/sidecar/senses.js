// The snapshot that Python gets each tick. Its slow-changing parts are sent only when they change.

const { monitorEventLoopDelay } = require('node:perf_hooks')
const { Creatures } = require('./creatures')
const { Horizon } = require('./horizon')
const { players } = require('./people')
const { Sight } = require('./sight')
const { Kind } = require('./terrain')

const FULL_AIR_TICKS = 300
const NEARBY = 4 // the radius of the cube of terrain that is sent
const LOOP_SAMPLE_MS = 10

class Senses {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    this.sight = new Sight(body)
    this.horizon = new Horizon(body)
    this.creatures = new Creatures(body)
    this.ticks = 0
    this.isAlive = true
    // mineflayer holds the bot still for a while after it is reborn, and has no physics until then.
    body.bot.on('death', () => { this.isAlive = false })
    body.bot.on('physicsTick', () => { this.isAlive = body.bot.health > 0 })
    this.breath = FULL_AIR_TICKS
    /** @type {Map<string, string>} */
    this.sent = new Map()
    this.loopDelay = monitorEventLoopDelay({ resolution: LOOP_SAMPLE_MS })
    this.loopDelay.enable()
  }

  /** @returns {import('./protocol').Senses} */
  snapshot () {
    const { bot, terrain } = this.body
    const { position, onGround, metadata } = bot.entity
    const feet = terrain.feet()
    const head = this.body.isUnderWater() ? Kind.WATER : terrain.kind(...this.body.eye().floored().toArray())
    const isSlowTick = this.ticks++ % 10 === 0
    this.sight.look()
    // Counted here, because some servers send no air and mineflayer mixes in other creatures' air.
    this.breath = head === Kind.WATER ? Math.max(0, this.breath - 1) : Math.min(FULL_AIR_TICKS, this.breath + 4)
    const serverAir = head === Kind.WATER && typeof metadata[1] === 'number' ? metadata[1] : FULL_AIR_TICKS
    return {
      type: 'senses',
      position: position.toArray(),
      feet,
      on_ground: onGround,
      alive: this.isAlive,
      health: bot.health,
      food: bot.food,
      air: Math.max(0, Math.min(this.breath, serverAir)) / 15,
      head,
      touching: this.touching(),
      burning: Boolean(Number(metadata[0]) & 1),
      sleeping: Boolean(bot.isSleeping),
      time: bot.time.timeOfDay ?? 0,
      age: bot.time.age,
      dimension: bot.game.dimension ?? 'overworld',
      cover: terrain.cover(...feet),
      peak: this.horizon.look(),
      light: bot.world.getBlockLight(position.floored()) ?? 0,
      is_guarded: !this.body.grounds.hasRoom(feet),
      placed: this.body.placed.splice(0),
      harmed: this.body.harmed.splice(0),
      players: players(this.body),
      refusals: this.body.refusals.news.splice(0),
      ...this.creatures.take(),
      ...this.sight.take(),
      inventory: this.ifChanged('inventory', this.inventory()),
      terrain: this.ifChanged('terrain', this.nearby(feet)),
      map: isSlowTick ? this.ifChanged('map', this.sight.map()) : undefined,
      load: isSlowTick ? this.load() : undefined
    }
  }

  /** @template T @param {string} part @param {T} value */
  ifChanged (part, value) {
    const text = JSON.stringify(value)
    if (this.sent.get(part) === text) return undefined
    this.sent.set(part, text)
    return value
  }

  /** The kinds of the cells that the bot's legs overlap, or lava where it is higher up the body. */
  touching () {
    const { x, y, z } = this.body.bot.entity.position
    const corners = [-0.29, 0.29].flatMap((dx) => [-0.29, 0.29].map((dz) => [x + dx, z + dz]))
    return corners.map(([atX, atZ]) => {
      const kinds = [0.1, 1, 1.79].map((up) => this.body.terrain.kind(Math.floor(atX), Math.floor(y + up), Math.floor(atZ)))
      return kinds.includes(Kind.LAVA) ? Kind.LAVA : kinds[0]
    }).join('')
  }

  /** Kinds only, so that no ore shows through a wall. @param {import('./terrain').Cell} centre */
  nearby (centre) {
    const [x, y, z] = centre
    let cells = ''
    for (let dy = -NEARBY; dy <= NEARBY; dy++) {
      for (let dz = -NEARBY; dz <= NEARBY; dz++) {
        for (let dx = -NEARBY; dx <= NEARBY; dx++) cells += this.body.terrain.kind(x + dx, y + dy, z + dz)
      }
    }
    return { centre, radius: NEARBY, cells }
  }

  inventory () {
    const { bot, names } = this.body
    const window = bot.currentWindow ?? bot.inventory
    return {
      stacks: window.items().map((item) => ({ name: names.stack(item), count: item.count, uses: this.body.usesLeft(item) })),
      worn: [...bot.inventory.slots.slice(5, 9), this.body.shield()].flatMap((item) => item ? [names.stack(item)] : []),
      free: window.emptySlotCount()
    }
  }

  load () {
    const stall = (/** @type {number} */ nanoseconds) => Math.max(0, nanoseconds / 1e6 - LOOP_SAMPLE_MS)
    return { stall_p99_ms: stall(this.loopDelay.percentile(99)), stall_max_ms: stall(this.loopDelay.max), rss_mb: process.memoryUsage.rss() / 2 ** 20 }
  }
}

module.exports = { Senses }
