// For half a second after a wound, a body takes only as much of the next as is worse.

const IMMUNE_TICKS = 10

/** What a blow takes from a body before armour, and whether it is a wound of its own. */
function woundOf (body, amount, tick) {
  const last = body.lastWound
  const isFresh = !last || tick - last.tick >= IMMUNE_TICKS
  const damage = isFresh ? amount : amount - last.amount
  if (damage > 0) body.lastWound = { amount, tick: isFresh ? tick : last.tick }
  return { damage, isFresh }
}

module.exports = { woundOf }
