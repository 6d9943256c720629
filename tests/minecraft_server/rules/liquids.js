// Water and lava. A cell's level is 0 for a source, 1 to 7 for a thinning flow, and 8 for a fall.
// Each flowing cell takes its level from its neighbours, which is also how a flow drains.
const { DOWN, SIDES, UP } = require('../world')

const [SOURCE, FALLING] = [0, 8]
// `sight` is how far a flow looks for a way down.
const WATER = { ticks: 5, thinning: 1, sight: 4 }
const LAVA = { ticks: 30, thinning: 2, sight: 2 }
const NETHER_LAVA = { ticks: 10, thinning: 1, sight: 4 }
const DAMS = /_sign$|^(nether_portal|sugar_cane|ladder)$/ // Not solid, and yet they hold a flow back.

const habitsOf = (world, name) => (name === 'water' ? WATER : world.name === 'the_nether' ? NETHER_LAVA : LAVA)
const around = at => SIDES.map(side => at.plus(side))

function levelAt (world, at, name) {
  const liquid = world.liquidAt(at)
  return liquid?.name === name ? liquid.level : undefined
}

function admitsLiquid (world, at) {
  const { name, boundingBox } = world.kindAt(at)
  return boundingBox === 'empty' && !DAMS.test(name) && (name === 'water' || !world.isWater(at))
}

const isDry = (world, at) => admitsLiquid(world, at) && !world.liquidAt(at)
const sourcesAround = (world, at, name) => around(at).filter(cell => levelAt(world, cell, name) === SOURCE).length
const isOverHole = (world, at, name) => admitsLiquid(world, at.plus(DOWN)) || world.liquidAt(at.plus(DOWN))?.name === name

/** The level that a cell's neighbours keep it at, or undefined if they leave it dry. */
function fedLevel (world, at, name) {
  const isHeld = world.isSolid(at.plus(DOWN)) || levelAt(world, at.plus(DOWN), name) === SOURCE
  if (name === 'water' && isHeld && sourcesAround(world, at, name) >= 2) return SOURCE
  if (levelAt(world, at.plus(UP), name) !== undefined) return FALLING
  const feeding = around(at).flatMap(cell => levelAt(world, cell, name) ?? []).map(level => (level < FALLING ? level : SOURCE))
  const level = Math.min(...feeding) + habitsOf(world, name).thinning
  return level < FALLING ? level : undefined
}

/** The neighbours from which a way down is nearest, or all that are open if none is in sight. */
function outlets (world, from, name) {
  const isOpen = at => admitsLiquid(world, at) && levelAt(world, at, name) !== SOURCE
  function stepsToHole (start) {
    const seen = new Set([`${from}`, `${start}`])
    let edge = [start]
    for (let steps = 0; steps <= habitsOf(world, name).sight; steps++) {
      if (edge.some(at => isOverHole(world, at, name))) return steps
      edge = edge.flatMap(around).filter(at => !seen.has(`${at}`) && seen.add(`${at}`) && isOpen(at))
    }
    return Infinity
  }
  const open = around(from).filter(isOpen)
  const steps = open.map(stepsToHole)
  return open.filter((_, i) => steps[i] === Math.min(...steps))
}

exports.server = serv => {
  const waiting = new Set()
  serv.on('newGame', () => waiting.clear())

  function harden (world, at, block) {
    serv.note('hardened', { block, position: at.toArray(), dimension: world.name })
    world.set(at, block)
  }

  function flow (world, at, name) {
    let level = levelAt(world, at, name)
    if (level === undefined) return
    if (level !== SOURCE) {
      level = fedLevel(world, at, name)
      if (level === undefined) return world.set(at, 'air')
      world.set(at, name, { level })
    }
    const below = at.plus(DOWN)
    const quenched = name === 'lava' && world.nameAt(below) === 'water'
    const falls = quenched || isDry(world, below)
    if (quenched) harden(world, below, 'stone')
    else if (falls) fill(world, below, name)
    const spreads = falls ? sourcesAround(world, at, name) >= 3 : level === SOURCE || !isOverHole(world, at, name)
    if (!spreads || !around(at).some(cell => isDry(world, cell))) return
    for (const cell of outlets(world, at, name)) if (isDry(world, cell)) fill(world, cell, name)
  }

  function fill (world, at, name) {
    const level = fedLevel(world, at, name)
    if (level !== undefined) world.set(at, name, { level })
  }

  serv.on('stirred', (world, at) => {
    const { name, level } = world.liquidAt(at) ?? {}
    if (name === 'lava' && [at.plus(UP), ...around(at)].some(cell => world.isWater(cell))) {
      return harden(world, at, level === SOURCE ? 'obsidian' : 'cobblestone')
    }
    const key = `${world.name} ${at} ${name}`
    if (!name || waiting.has(key)) return
    waiting.add(key)
    serv.after(habitsOf(world, name).ticks, () => {
      waiting.delete(key)
      flow(world, at, name)
    })
  })
}
