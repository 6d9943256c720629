// Creatures that appear by themselves in a wild overworld: animals with the land, and monsters at night.
const { anyDirection } = require('../minds/habits')

const ANIMALS = ['cow', 'pig', 'sheep', 'chicken']
const MONSTERS = ['zombie', 'skeleton', 'creeper']
const MOST_MONSTERS = 4

exports.server = serv => {
  function addOnGrass (name, x, z) {
    const spot = serv.overworld.surfaceAt(x, z)
    if (serv.overworld.nameAt(spot.offset(0, -1, 0)) === 'grass_block') serv.addMob(name, serv.overworld, spot)
  }

  serv.on('newGame', () => serv.overworld.on('generated', (chunkX, chunkZ) => {
    if (!serv.rules.wild || serv.dice(6)) return
    const name = ANIMALS[serv.dice(ANIMALS.length)]
    for (let i = 0; i < 3; i++) addOnGrass(name, chunkX * 16 + serv.dice(16), chunkZ * 16 + serv.dice(16))
  }))

  serv.on('tick', () => {
    const [player] = serv.players
    if (!serv.rules.wild || serv.tickCount % 200 || player?.world !== serv.overworld) return
    for (const mob of serv.monsters()) if (mob.position.distanceTo(player.position) > 64) serv.removeEntity(mob)
    if (!serv.isNight() || serv.monsters().length >= MOST_MONSTERS) return
    const { x, z } = player.position.plus(anyDirection(serv).scaled(serv.dice.intBetween(24, 40)))
    addOnGrass(MONSTERS[serv.dice(MONSTERS.length)], x, z)
  })
}
