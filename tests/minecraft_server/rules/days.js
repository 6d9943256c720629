// The time of day, and beds.
const { SIDES } = require('../world')

const DAY = 24000
const [DUSK, DAWN] = [12542, 23460]
const SLEEP_TICKS = 100
const POSE_KEY = 6
const [STANDING, SLEEPING] = [0, 2]
const LEAVE_BED = 2
const BED_HEIGHT = 0.6875
const FACINGS = ['north', 'south', 'west', 'east']

exports.server = serv => {
  serv.isNight = () => serv.time % DAY >= DUSK && serv.time % DAY < DAWN

  serv.setTime = time => {
    serv.time = time
    for (const player of serv.players) if (player.joined) player.sendTime()
  }

  serv.on('newGame', () => {
    serv.time = 1000
    serv.homes = {}
  })
  serv.on('tick', () => {
    if (++serv.time % 20 === 0) serv.setTime(serv.time)
  })

  // The night passes only when everyone in the overworld sleeps.
  serv.on('tick', () => {
    const present = serv.players.filter(({ joined, world }) => joined && world === serv.overworld)
    if (!present.length || !present.every(({ bed }) => bed && serv.tickCount - bed.since >= SLEEP_TICKS)) return
    serv.setTime(serv.time - serv.time % DAY + DAY)
    for (const player of present) {
      player.note('slept')
      player.wake()
    }
  })
}

exports.player = (player, serv) => {
  const showPose = pose => player.send('entity_metadata', serv.metadata(player, POSE_KEY, 'pose', pose))

  player.sendTime = () => player.send('update_time', { age: [0, serv.tickCount - serv.bornAt], time: [0, serv.time], tickDayTime: true })
  player.on('became', player.sendTime)

  /** Where the player comes back to life: on their bed if it still stands. */
  player.home = () => {
    const bed = serv.homes[player.username]
    return bed && serv.overworld.nameAt(bed).endsWith('_bed') ? bed.offset(0.5, 1, 0.5) : serv.spawnPoint
  }

  player.on('use:bed', at => {
    const { world } = player
    const { part, facing } = world.propertiesAt(at)
    const ahead = SIDES[FACINGS.indexOf(facing)]
    const head = part === 'head' ? at : at.plus(ahead)
    if (world !== serv.overworld) {
      for (const half of [head, head.minus(ahead)]) if (world.nameAt(half).endsWith('_bed')) world.set(half, 'air')
      return serv.explode(world, head.offset(0.5, 0.5, 0.5), { power: 5, cause: 'bed explosion', fiery: true })
    }
    serv.homes[player.username] = at
    const unsafe = serv.monsters().some(mob => mob.world === world && mob.position.distanceTo(at) < 8)
    if (unsafe || !serv.isNight()) return player.refuse('sleep', at)
    player.bed = { since: serv.tickCount, bedside: player.position }
    player.note('lay_down')
    showPose(SLEEPING)
    player.travel(player.world, head.offset(0.5, BED_HEIGHT, 0.5))
  })

  player.wake = () => {
    if (!player.bed) return
    const { bedside } = player.bed
    player.bed = null
    showPose(STANDING)
    player.send('animation', { entityId: player.id, animation: LEAVE_BED })
    player.travel(player.world, bedside)
  }
}
