// A player's bow, which is fully drawn after a second and shoots when it is let go.
const { lookOf } = require('../rays')
const { take } = require('../stacks')

const FULL_TICKS = 20
const FULL_SPEED = 3
const LEAST_POWER = 0.1

exports.player = (player, serv) => {
  const quiver = () => player.cells.slice(9).findLast(({ stack }) => stack?.name === 'arrow') // The off hand comes first.

  player.on('useItem:bow', hand => quiver() && player.startUsing(hand))

  player.on('released:bow', (hand, ticks) => {
    const drawn = ticks / FULL_TICKS
    const power = Math.min(1, drawn * (drawn + 2) / 3)
    if (power < LEAST_POWER || !quiver()) return
    take(quiver(), 1)
    player.wear(hand, 1)
    serv.shootArrow(player, player.eye().offset(0, -0.1, 0), lookOf(player.facing), { speed: FULL_SPEED * power, scatter: 1, critical: power === 1 })
  })
}
