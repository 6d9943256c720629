// Blocks as Minescript gives them: hidden or not, and with air and unloaded cells alike as null.
const { Vec3 } = require('vec3')
const { iterators: { RaycastIterator } } = require('prismarine-world')

const REACH = 4.5
const UNLOADED = -1
const NO_OUTLINE = /^((cave_|void_)?air|water|lava|bubble_column|unloaded)$/
const [LAYER, TUFT] = [[0, 0, 0, 1, 0.125, 1], [0.125, 0, 0.125, 0.875, 0.8, 0.875]]

class Blocks {
  constructor (body) {
    Object.assign(this, { body, terrain: body.terrain, texts: [] })
  }

  text (state) {
    if (state === UNLOADED) return null
    if (this.texts[state] === undefined) {
      const { name, block } = this.terrain.type(state)
      const properties = Object.entries(block.getProperties()).map((pair) => pair.join('=')).sort()
      this.texts[state] = /^(cave_|void_)?air$/.test(name) ? null : `minecraft:${name}${properties.length ? `[${properties}]` : ''}`
    }
    return this.texts[state]
  }

  one (cell) {
    const state = this.terrain.state(...cell)
    return state === UNLOADED ? 'minecraft:void_air' : this.text(state) ?? 'minecraft:air'
  }

  /** It looks for unloaded chunks only at every 16th block, and cuts the box off at the world's floor. */
  region (low, high) {
    if (this.terrain.state(low[0], 0, low[2]) === UNLOADED) {
      const message = 'Not all chunks are loaded within the requested `copy` volume.'
      return { except: { type: 'java.lang.IllegalStateException', message, desc: message, stack: [] } }
    }
    const runs = [[null, 0]]
    const add = (text, count) => runs.at(-1)[0] === text ? (runs.at(-1)[1] += count) : runs.push([text, count])
    const bottom = Math.max(low[1], this.body.bot.game.minY)
    for (let y = bottom; y <= high[1]; y++) {
      for (let z = low[2]; z <= high[2]; z++) {
        for (let x = low[0]; x <= high[0]; x++) add(this.text(this.terrain.state(x, y, z)), 1)
      }
    }
    add(null, (bottom - low[1]) * (high[0] - low[0] + 1) * (high[2] - low[2] + 1))
    return { retval: { min_pos: [low[0], bottom, low[2]], max_pos: high, runs } }
  }

  /** Grass and leaves stop the crosshair, though they do not stop the view. */
  crosshair () {
    const { yaw, pitch } = this.body.bot.entity
    const eye = this.body.eye()
    const way = new Vec3(-Math.sin(yaw) * Math.cos(pitch), Math.sin(pitch), -Math.cos(yaw) * Math.cos(pitch))
    const ray = new RaycastIterator(eye, way, REACH)
    for (let at = eye.floored(); at; at = ray.next()) {
      const { name, block } = this.terrain.at(at.x, at.y, at.z)
      if (NO_OUTLINE.test(name)) continue
      const outline = name === 'snow' ? [LAYER] : block.shapes.length ? block.shapes : [TUFT]
      const hit = ray.intersect(outline, new Vec3(at.x, at.y, at.z))
      if (hit) return hit.pos.minus(eye).dot(way) <= REACH ? [at.x, at.y, at.z] : null
    }
    return null
  }
}

module.exports = { Blocks }
