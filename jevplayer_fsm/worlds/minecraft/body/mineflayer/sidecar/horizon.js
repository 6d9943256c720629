// The highest ground that the bot can see, found by glancing at a few columns each tick.

const { Vec3 } = require('vec3')

const RANGE = 100
const GLANCES_PER_TICK = 2
const ARRIVED = 4

class Horizon {
  /** @param {import('./body').Body} body */
  constructor (body) {
    this.body = body
    /** @type {import('./terrain').Cell | null} */
    this.peak = null
    this.glances = 0
    body.bot.on('respawn', () => { this.peak = null })
  }

  /** The cell on top of it. */
  look () {
    const { terrain } = this.body
    const eye = this.body.eye()
    const away = this.peak ? Math.hypot(this.peak[0] - eye.x, this.peak[2] - eye.z) : 0
    if (away < ARRIVED || away > RANGE) this.peak = null
    for (let i = 0; i < GLANCES_PER_TICK; i++, this.glances++) {
      // Two irrational strides cover the disc evenly.
      const [yaw, distance] = [(this.glances * 0.7548776662 % 1) * 2 * Math.PI, (this.glances * 0.5698402910 % 1) * RANGE]
      const [x, z] = [Math.floor(eye.x + Math.cos(yaw) * distance), Math.floor(eye.z + Math.sin(yaw) * distance)]
      const y = terrain.top(x, z) + 1
      if (y > (this.peak?.[1] ?? eye.y) && terrain.inView(eye, new Vec3(x + 0.5, y + 0.9, z + 0.5))) this.peak = [x, y, z]
    }
    return this.peak
  }
}

module.exports = { Horizon }
