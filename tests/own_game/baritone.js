// Stands in for Baritone, with the habits that its source shows. It knows of no protection, sets out
// late, drops its goal at the edge of the goal's cell or on any failure, opens doors and leaves them
// open, and ignores the sprint key. It never crouches, and leaves the pitch alone but for easing it
// towards the level. Its left click digs whatever is under the crosshair.
const { Vec3 } = require('vec3')
const { sidecar } = require('./sidecar')

const { Body } = sidecar('body')
const { walk } = sidecar('legs').primitives
const { Failure } = sidecar('task')
const { digSeconds } = sidecar('tools')

const KEYS = { MOVE_FORWARD: 'forward', MOVE_BACK: 'back', JUMP: 'jump', SNEAK: 'sneak' }
const [START, CANCEL, FINISH] = [0, 1, 2]
const PLANNING_TICKS = 2
const BREAK_DELAY_TICKS = 5
const VERDICT_TICKS = 2
const DEGREE = Math.PI / 180
const [LOWEST_GAZE, HIGHEST_GAZE] = [-10 * DEGREE, 20 * DEGREE]

const eased = (pitch) => pitch + DEGREE * ((pitch < LOWEST_GAZE) - (pitch > HIGHEST_GAZE))

class Baritone {
  constructor (bot) {
    const others = bot.listeners('physicsTick')
    Object.assign(this, { bot, body: new Body(bot, { fair: false, smooth: false }), settings: {}, forced: new Set() })
    Object.assign(this, { isGoing: false, goal: null, dig: null, delay: 0, predicted: [], failures: 0 })
    // The sidecar would keep itself afloat, and be a guest.
    for (const listener of bot.listeners('physicsTick')) if (!others.includes(listener)) bot.off('physicsTick', listener)
    bot.removeAllListeners('sleep')
    Object.assign(this.body.grounds, { mayBreak: () => this.settings.allowbreak, isGuarded: () => !this.settings.allowplace })
    this.body.doors.shutBehind = this.body.litter.mend = async () => false
    this.body.terrain.isBrink = () => false
    this.body.cancel = (reason) => { // the sidecar's would also put away a bow
      this.body.task?.end(new Failure('cancelled', reason))
      this.body.task = null
      bot.clearControlStates()
    }
    this.look = bot.look
    bot.look = (yaw, pitch, force) => this.look(yaw, this.isGoing ? eased(bot.entity.pitch) : pitch, force)
    bot._client.on('block_change', ({ location }) => { this.predicted = this.predicted.filter(({ at }) => !at.equals(location)) })
  }

  configure (settings) {
    this.settings = settings
    this.body.options.smooth = settings.smoothlook
    this.bot.physics.yawSpeed = this.bot.physics.pitchSpeed = settings.smoothlook ? 14 : 1000
  }

  fail (times) {
    this.failures = times
  }

  async go (cell) {
    const goal = this.goal = [...cell]
    const request = { to: { type: 'near', cell, within: 0 }, scaffold: ['dirt', 'cobblestone'], avoid: [], sprint: this.settings.allowsprint }
    this.isGoing = true
    await this.body.run(async (task) => {
      await task.ticks(PLANNING_TICKS)
      if (this.failures-- <= 0) await walk(this.body, task, request)
    }, 600)
    if (this.goal === goal) this.isGoing = false
  }

  cancel () {
    this.isGoing = false
    if (this.body.task) this.body.cancel('cancelled')
  }

  force (key, isDown) {
    this.forced[isDown ? 'add' : 'delete'](key)
    if (KEYS[key] && !this.isGoing) this.bot.setControlState(KEYS[key], isDown)
  }

  clear () {
    for (const key of [...this.forced]) this.force(key, false)
  }

  tick (target) {
    if (this.isGoing && `${this.bot.entity.position.offset(0, 0.1251, 0).floored().toArray()}` === `${this.goal}`) this.cancel()
    for (const guess of this.predicted) if (--guess.ticks === 0) this.bot.world.setBlockStateId(guess.at, guess.state)
    this.predicted = this.predicted.filter(({ ticks }) => ticks)
    if (this.delay-- > 0 || !this.forced.has('CLICK_LEFT') || !target) return
    const { bot, body } = this
    const at = new Vec3(...target)
    if (!this.dig?.at.equals(at)) {
      this.stopDigging()
      this.dig = { at, progress: 0 }
      this.send(START)
    }
    const block = bot.blockAt(at)
    this.dig.progress += 0.05 / digSeconds(body, block, bot.heldItem, body.isUnderWater(), !bot.entity.onGround)
    if (this.dig.progress < 1) return
    this.send(FINISH)
    // The game shows the block gone at once, and puts it back unless the server agrees.
    this.predicted.push({ at, state: block.stateId, ticks: VERDICT_TICKS })
    bot.world.setBlockStateId(at, 0)
    ;[this.dig, this.delay] = [null, BREAK_DELAY_TICKS]
  }

  stopDigging () {
    if (this.dig) this.send(CANCEL)
    this.dig = null
  }

  send (status) {
    this.bot._client.write('block_dig', { status, location: this.dig.at, face: 1, sequence: 0 })
  }
}

module.exports = { Baritone }
