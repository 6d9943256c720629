// The bot and what all primitives share. It runs one primitive at a time: a new one ends the last.

const { Doors } = require('./doors')
const { avertGaze } = require('./gaze')
const { Grounds } = require('./grounds')
const { Litter } = require('./litter')
const { Livestock } = require('./livestock')
const { Names } = require('./names')
const { Refusals } = require('./refusals')
const { Failure, Task } = require('./task')
const { Kind, Terrain, centreOf, isFloor } = require('./terrain')

const TURN_RADIANS_PER_SECOND = 14
const [STANDING_EYE, LYING_EYE] = [1.62, 0.2]
const OFF_HAND = 45
const FURTHEST_REACH = 5.5 // the server allows a block more than an arm's length

/** @typedef {import('prismarine-item').Item} Item */
/** @typedef {import('prismarine-entity').Entity} Entity */

class Body {
  /** @param {import('mineflayer').Bot} bot @param {import('./protocol').Join} options */
  constructor (bot, options) {
    this.bot = bot
    this.options = options
    this.names = new Names(bot.registry)
    this.terrain = new Terrain(bot, this.names)
    this.refusals = new Refusals(bot)
    this.grounds = new Grounds(this)
    this.livestock = new Livestock(this)
    this.doors = new Doors(this)
    this.litter = new Litter(this)
    /** @type {import('./protocol').Sighting[]} */
    this.placed = []
    /** @type {import('./protocol').Sighting[]} protected blocks, broken to save the bot's life */
    this.harmed = []
    /** @type {Task | null} */
    this.task = null
    /** @type {WeakSet<Entity>} */
    this.dead = new WeakSet()
    this.lastSwing = 0
    this.isBlocking = false
    /** @type {string | undefined} */
    this.lastHeld = undefined
    const turn = options.smooth ? TURN_RADIANS_PER_SECOND : 1000
    Object.assign(bot.physics, { yawSpeed: turn, pitchSpeed: turn })
    bot.on('entityDead', (entity) => { this.dead.add(entity) })
    bot.on('death', () => this.cancel('died'))
    bot.on('respawn', () => this.cancel('left the world'))
    bot.on('physicsTick', () => {
      this.watchHand()
      avertGaze(this)
      if (!this.task) bot.setControlState('jump', this.isSwimming())
    })
    bot.on('sleep', () => { if (!this.task) bot.wake().catch(console.error) }) // it was cancelled as it lay down
  }

  /** @param {(task: Task) => Promise<void>} primitive @param {number} seconds @returns {Promise<import('./protocol').Failure | null>} */
  async run (primitive, seconds) {
    this.cancel('replaced')
    const task = this.task = new Task(this.bot, seconds)
    try {
      await primitive(task)
      return null
    } catch (error) {
      if (error instanceof Failure) return { reason: error.reason, detail: error.message }
      console.error(error)
      return { reason: 'error', detail: error instanceof Error ? error.message : String(error) }
    } finally {
      if (this.task === task) this.cancel('done')
    }
  }

  /** Ends the running primitive, and lets go of every key, tool and window. @param {string} reason */
  cancel (reason) {
    const { bot, task } = this
    this.task = null
    task?.end(new Failure('cancelled', reason))
    bot.clearControlStates()
    if (!task) return
    this.block(false)
    if (bot.heldItem?.name === 'bow') bot.setQuickBarSlot((bot.quickBarSlot + 1) % 9) // letting go would shoot
    if (bot.usingHeldItem) bot.deactivateItem()
    if (bot.isSleeping) bot.wake().catch(console.error)
    const isCrafting = bot.inventory.selectedItem || bot.inventory.slots.slice(1, 5).some(Boolean)
    if (bot.currentWindow || isCrafting) bot.closeWindow(bot.currentWindow ?? bot.inventory)
    bot.inventory.selectedItem = null
  }

  /** On a bed under a low roof there is no room to stand, even after waking. */
  eye () {
    const { position } = this.bot.entity
    const [x, y, z] = position.floored().toArray()
    const isLying = this.bot.isSleeping || (this.terrain.at(x, y, z).name.endsWith('_bed') && isFloor(this.terrain.kind(x, y + 2, z)))
    return position.offset(0, isLying ? LYING_EYE : STANDING_EYE, 0)
  }

  /** @param {import('./terrain').Cell} cell */
  reaches (cell) {
    return this.eye().distanceTo(centreOf(cell)) <= FURTHEST_REACH
  }

  isUnderWater () {
    return this.terrain.isWet(...this.eye().floored().toArray())
  }

  isSwimming () {
    const { kind, isWet } = this.terrain.at(...this.bot.entity.position.offset(0, 0.3, 0).floored().toArray())
    return isWet || kind === Kind.LAVA
  }

  /** Whether a blow would have its full strength. @param {number} swingTicks */
  isReadyToStrike (swingTicks) {
    this.watchHand()
    return performance.now() - this.lastSwing >= swingTicks * 50
  }

  /** Taking another kind of item in hand weakens the next blow, just as a swing does. */
  watchHand () {
    const held = this.bot.heldItem?.name
    if (held !== this.lastHeld) this.lastSwing = performance.now()
    this.lastHeld = held
  }

  shield () {
    const item = this.bot.inventory.slots[OFF_HAND]
    return item?.name === 'shield' ? item : null
  }

  /** Raises the shield, if one is worn, or lowers it. @param {boolean} isWanted */
  block (isWanted) {
    const isUp = isWanted && this.shield() !== null
    if (isUp === this.isBlocking) return
    this.isBlocking = isUp // mineflayer's own flag is cleared whenever any creature flinches
    if (isUp) this.bot.activateItem(true)
    else this.bot.deactivateItem()
  }

  /** @param {Entity} entity */
  sees (entity) {
    return [0.85, 0.3].some((part) => this.terrain.inView(this.eye(), entity.position.offset(0, (entity.height || 0.3) * part, 0)))
  }

  /** @param {Task} task @param {import('vec3').Vec3} point */
  async face (task, point) {
    // mineflayer never finishes a turn that the server interrupts.
    let turned = false
    this.bot.lookAt(point, !this.options.smooth).then(() => { turned = true })
    await task.wait(Promise.resolve())
    await task.until(() => turned, 6)
  }

  /** The carried stacks of that name, in whichever window is open. @param {string} name */
  stacks (name) {
    return (this.bot.currentWindow ?? this.bot.inventory).items().filter((item) => this.names.stack(item) === name)
  }

  /** @param {string} name */
  count (name) {
    return this.stacks(name).reduce((sum, item) => sum + item.count, 0)
  }

  /** The most worn stack of that name, so that old tools are used up first. @param {string} name */
  find (name) {
    const [item] = this.stacks(name).sort((a, b) => (this.usesLeft(a) ?? 0) - (this.usesLeft(b) ?? 0))
    if (!item) throw new Failure('not_carried', `no ${name} carried`)
    return item
  }

  /** @param {Item} item @returns {number | null} */
  usesLeft (item) {
    const most = this.bot.registry.items[item.type]?.maxDurability
    return most ? most - (item.durabilityUsed ?? 0) : null
  }

  /** @param {Task} task @param {Item} item */
  async hold (task, item) {
    if (item === this.bot.heldItem) return
    const needsClicks = item.slot < this.bot.inventory.hotbarStart
    await task.wait(this.bot.equip(item, 'hand'))
    if (needsClicks) await task.ticks(3) // the server's echoes of the clicks pass through the hand
  }
}

module.exports = { Body }
