// The control channel: one JSON order a line on standard input, one answer a line on standard
// output. An order is { op, ...arguments }; an answer is { result } or { error }.
const { createInterface } = require('node:readline')
const { Vec3 } = require('vec3')
const { stackOf } = require('./stacks')
const { plantTree } = require('./terrain')
const { box } = require('./world')

const describe = ({ id, name, world, position, health, stack, angry, shows }) =>
  ({ id, name, dimension: world.name, position: position.toArray(), health, stack, angry, shows: shows() })

// Each order gets its arguments, with `at` and `to` as vectors, and `world` and `player` looked up.
// What a change returns is dropped: it may be a live entity, which leads to the whole world.
const changesTo = serv => ({
  // Setting a scene
  reset: ({ terrain = 'flat', seed = 1 }) => {
    if (!serv.tickInterval) serv.setTickInterval(20) // The last scene paused it.
    serv.newGame({ terrain, seed })
  },
  fill: ({ world, at, to = at, block, properties, stir }) => {
    serv.quietly(() => box(at, to).forEach(cell => world.set(cell, block, properties)))
    if (stir) box(at, to).forEach(cell => serv.stir(world, cell))
  },
  tree: ({ world, at, species, height }) =>
    serv.quietly(() => plantTree((x, y, z, name) => world.set(new Vec3(x, y, z), name), at.x, at.y, at.z, species, height)),
  portal: ({ world, at }) => serv.buildPortal(world, at),
  mob: ({ world, player, at, kind, still, angry, health, size, marks = [] }) => {
    serv.keep(serv.addMob(kind, world, at, { still, angry, health, size }), marks)
    player?.updateAndSpawn()
  },
  enrage: () => serv.monsters().forEach(mob => { mob.angry = true }),
  drop: ({ world, at, item, count }) => serv.dropStack(world, at, stackOf(item, count)),
  age: ({ ticks }) => { serv.bornAt = serv.tickCount - ticks },
  stock: ({ world, at, item, count, slots, first = 0 }) =>
    serv.chestAt(world, at).slice(first).slice(0, slots).forEach(cell => { cell.stack = stackOf(item, count) }),
  invite: ({ name }) => serv.invite(name),
  time: ({ ticks }) => serv.setTime(ticks),
  rules: ({ rules }) => Object.assign(serv.rules, rules),
  become: ({ player, name, body }) => {
    if (player) player.become(body)
    else serv.absent[name] = { ...serv.absent[name], ...body, slots: { ...serv.absent[name]?.slots, ...body.slots } }
  },
  blast: ({ world, at, power }) => serv.explode(world, at, { power, cause: 'blast' }),

  // For tests of the rules themselves: a real client cannot keep up with these.
  act: ({ player, packet, fields }) => { player._client.emit(packet, fields) },
  pause: () => serv.stopTickInterval(),
  hurry: ({ ticks }) => {
    for (let i = 0; i < ticks; i++) serv.emit('tick', 0.05, ++serv.tickCount)
  },

  // Things that happen to a player
  hurt: ({ player, damage }) => player.hurt(damage, 'scene'),
  tell: ({ player, sender, text, kind }) => player.hear(sender, text, kind),
  kick: ({ player, reason }) => player.kick(reason),
  ban: ({ reason }) => { serv.bannedIPs['127.0.0.1'] = { reason } },
  garble: ({ player }) => player.sendSelfPosition({ x: NaN, y: 64, z: NaN }),
  cut: ({ player }) => { player._client.socket.destroy() }
})

const truthOf = serv => ({
  player: ({ player }) => player?.describe(),
  blocks: ({ world, at, to = at }) => box(at, to).map(cell => world.nameAt(cell)),
  levels: ({ world, at, to = at }) => box(at, to).map(cell => world.liquidAt(cell)?.level ?? null),
  chest: ({ world, at }) => serv.chestAt(world, at).flatMap(({ stack }) => stack ?? []),
  entities: () => [...serv.entitiesOf('mob'), ...serv.entitiesOf('object')].filter(({ isProjectile }) => !isProjectile).map(describe),
  projectiles: () => serv.entitiesOf('object').filter(({ isProjectile }) => isProjectile).map(describe),
  begin_audit: () => serv.beginAudit(),
  audit: ({ world }) => serv.audit(world),
  clock: () => ({ tick: serv.tickCount, ms: Date.now(), time: serv.time }),
  journal: ({ since = 0 }) => serv.journal.slice(since)
})

function listenForOrders (serv) {
  const truth = truthOf(serv)
  const orders = { ...changesTo(serv), ...truth }
  const answer = message => process.stdout.write(`${JSON.stringify(message)}\n`)
  console.log = console.debug = console.error // Libraries print, and standard output is the channel.

  function obey ({ op, at, to, dimension = 'overworld', name = 'JevPlayer', ...rest }) {
    if (!Object.hasOwn(orders, op)) throw new Error(`No order is called ${op}`)
    if (!Object.hasOwn(serv.worlds, dimension)) throw new Error(`No dimension is called ${dimension}`)
    const player = serv.players.find(player => player.joined && player.username === name)
    const result = orders[op]({ ...rest, name, player, world: serv.worlds[dimension], at: at && new Vec3(...at), to: to && new Vec3(...to) })
    return Object.hasOwn(truth, op) ? result : null
  }

  createInterface({ input: process.stdin })
    .on('line', line => {
      try {
        answer({ result: obey(JSON.parse(line)) ?? null })
      } catch (error) {
        answer({ error: error.stack })
      }
    })
    .on('close', () => process.exit()) // No server outlives the test that started it.
  answer({ result: { port: serv.listeningPort } })
}

module.exports = { listenForOrders }
