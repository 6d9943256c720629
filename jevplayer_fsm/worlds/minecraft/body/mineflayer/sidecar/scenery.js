// What a viewer is shown. While nobody watches, none of it is kept or worked out.

const { isCreature } = require('./grudges')
const { Surfaces } = require('./surfaces')

const LOOK_MS = 3 // of each tick
const PATCHES_AT_ONCE = 14
const CREATURE_RANGE = 40
const MOST_CREATURES = 24
const ROUTE_STEPS = 48

/** @typedef {import('prismarine-entity').Entity} Entity */

class Scenery {
  /** @param {import('./body').Body} body @param {(message: import('./protocol').Scenery) => void} send */
  constructor (body, send) {
    this.body = body
    this.send = send
    /** @type {Surfaces | null} */
    this.surfaces = null
    /** @type {import('./protocol').Primitive | null} the last one that was begun */
    this.primitive = null
    this.isNew = true
    this.ticks = 0
    body.bot.on('physicsTick', () => this.tick())
    body.bot.on('respawn', () => this.show(Boolean(this.surfaces)))
    body.bot.on('blockUpdate', (_, block) => { if (block) this.surfaces?.noteChange(block.position.toArray()) })
  }

  /** @param {boolean} isOn */
  show (isOn) {
    this.surfaces = isOn ? new Surfaces(this.body) : null
    this.isNew = true
  }

  tick () {
    if (!this.surfaces) return
    this.surfaces.look(LOOK_MS)
    if (this.ticks++ % 2) return
    const { bot, task, terrain } = this.body
    const { route = [], digging, dug } = task?.shown ?? {}
    this.send({
      type: 'scenery',
      bot: figure(bot.entity),
      creatures: this.creatures().map(figure),
      is_new: this.isNew,
      patches: this.surfaces.takePatches(PATCHES_AT_ONCE),
      route: route.slice(0, ROUTE_STEPS).map(({ x, y, z }) => [x, y, z]),
      target: task && this.target(),
      digging: digging && terrain.state(...digging) ? digging : null,
      dug
    })
    this.isNew = false
  }

  creatures () {
    const { body } = this
    const { bot } = body
    const gap = (/** @type {Entity} */ entity) => entity.position.distanceTo(bot.entity.position)
    const isShown = (/** @type {Entity} */ entity) => entity.type === 'player' || entity.name?.toLowerCase() === 'item' || isCreature(bot, entity)
    return Object.values(bot.entities)
      .filter((entity) => entity !== bot.entity && gap(entity) < CREATURE_RANGE && isShown(entity) && !body.dead.has(entity) && body.sees(entity))
      .sort((a, b) => gap(a) - gap(b))
      .slice(0, MOST_CREATURES)
  }

  /** @returns {import('./protocol').Cell | null} */
  target () {
    const { primitive } = this
    const aim = primitive?.type === 'walk' ? primitive.to : primitive
    if (aim && 'entity' in aim) return this.body.bot.entities[aim.entity]?.position.floored().toArray() ?? null
    return aim && 'cell' in aim && aim.type !== 'column' ? aim.cell : null
  }
}

/** @param {Entity} entity @returns {import('./protocol').Figure} */
function figure ({ id, name, position, yaw, pitch, width, height }) {
  const round = (/** @type {number} */ value) => Math.round(value * 100) / 100 || 0
  return {
    id,
    name: name?.toLowerCase() ?? 'unknown',
    position: [round(position.x), round(position.y), round(position.z)],
    yaw: round(yaw),
    pitch: round(pitch),
    width: round(width),
    height: round(height)
  }
}

module.exports = { Scenery }
