// How one change of a block leads to the next. The server emits `stirred` (world, position) for
// a block that changed and for its six neighbours, and a rule answers at once or after some ticks.
const { FACES } = require('../world')

exports.server = serv => {
  const agenda = new Map() // What to run, by tick.
  let quiet = false

  serv.after = (ticks, run) => {
    const tick = serv.tickCount + ticks
    if (!agenda.has(tick)) agenda.set(tick, [])
    agenda.get(tick).push(run)
  }

  /** Blocks that are set meanwhile stir nothing, like generated ground. */
  serv.quietly = build => {
    const before = quiet
    quiet = true
    try {
      build()
    } finally {
      quiet = before
    }
  }

  serv.stir = (world, at) => {
    for (const cell of [at, ...FACES.map(face => at.plus(face))]) serv.emit('stirred', world, cell)
  }

  serv.on('newGame', () => {
    agenda.clear()
    for (const world of Object.values(serv.worlds)) {
      // After the other listeners, so that clients hear of a change before its consequences.
      world.on('settled', at => quiet || serv.stir(world, at))
    }
  })

  serv.on('tick', () => {
    for (const run of agenda.get(serv.tickCount) ?? []) run()
    agenda.delete(serv.tickCount)
  })
}
