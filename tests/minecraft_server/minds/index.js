// Which mind a creature has.
const { brawl, graze, preyOf } = require('./habits')

const wearsGold = player => player.armour.some(({ stack }) => stack?.name.startsWith('golden_'))

const animal = (serv, mob) => () => graze(serv, mob)
const monster = (serv, mob) => () => brawl(serv, mob, preyOf(serv, mob))
const neutral = (serv, mob) => () => brawl(serv, mob, mob.angry && preyOf(serv, mob), { calm: true })

const OWN_MINDS = {
  blaze: require('./blaze'),
  creeper: require('./creeper'),
  enderman: require('./enderman'),
  ghast: require('./ghast'),
  magma_cube: require('./magma_cube'),
  skeleton: require('./skeleton'),
  piglin: (serv, mob) => () => brawl(serv, mob, preyOf(serv, mob, player => mob.angry || !wearsGold(player)), { calm: true })
}

exports.mindOf = mob => OWN_MINDS[mob.name] ?? (mob.neutral ? neutral : mob.damage ? monster : animal)
