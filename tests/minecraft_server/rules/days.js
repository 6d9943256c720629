// The time of day, and beds.
const { eachTick } = require('./session')

const DAY = 24000
const [DUSK, DAWN] = [12542, 23460]
const SLEEP_TICKS = 100
const POSE_KEY = 6
const [STANDING, SLEEPING] = [0, 2]
const LEAVE_BED = 2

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

  eachTick(serv, player => {
    if (!player.bed || serv.tickCount - player.bed.since < SLEEP_TICKS) return
    serv.setTime(serv.time - serv.time % DAY + DAY)
    player.note('slept')
    player.wake()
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
    if (player.world !== serv.overworld) return player.hurt(20, 'bed explosion')
    serv.homes[player.username] = at
    const unsafe = serv.monsters().some(mob => mob.position.distanceTo(at) < 8)
    if (unsafe || !serv.isNight()) return player.refuse('sleep', at)
    player.bed = { since: serv.tickCount }
    showPose(SLEEPING)
  })

  player.wake = () => {
    if (!player.bed) return
    player.bed = null
    showPose(STANDING)
    player.send('animation', { entityId: player.id, animation: LEAVE_BED })
  }
}
