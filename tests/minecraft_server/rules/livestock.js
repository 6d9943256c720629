// Animals that are someone's, shown as the game shows them, and the sweep of a sword that hurts bystanders.
const nbt = require('prismarine-nbt')

const NAME_KEY = 2
const TAME_BIT = { horse: 0x02, wolf: 0x04, cat: 0x04 }
const SWEEP_REACH = 3

exports.server = serv => {
  const { registry } = serv

  /** `marks` may hold young, named, tamed and leashed. They are shown from 1.20.3 on. */
  serv.keep = (mob, marks) => mob.on('shown', player => {
    const show = (key, type, value) => player.send('entity_metadata', serv.metadata(mob, key, type, value))
    const keys = registry.entitiesByName[mob.name].metadataKeys
    if (marks.includes('young')) show(keys.indexOf('baby'), 'boolean', true)
    if (marks.includes('named')) show(NAME_KEY, 'optional_component', nbt.string('Daisy'))
    if (marks.includes('tamed')) show(keys.indexOf('flags'), 'byte', TAME_BIT[mob.name])
    if (marks.includes('leashed')) player.send('attach_entity', { entityId: mob.id, vehicleId: mob.id + 1_000_000 })
  })

  /** What a full blow of a sword does to those who stand next to its target. */
  serv.sweep = (player, target) => {
    if (player.sprinting || !player.onGround) return
    for (const mob of serv.entitiesOf('mob')) {
      const { x, y, z } = mob.position.minus(target.position)
      const isNext = Math.max(Math.abs(x), Math.abs(z)) < 1 + (mob.width + target.width) / 2 && Math.abs(y) < 1
      if (mob === target || !isNext || mob.position.distanceTo(player.position) > SWEEP_REACH) continue
      player.note('swept', { mob: mob.name })
      serv.hurtMob(mob, 1, 'sweep', player)
    }
  }
}
