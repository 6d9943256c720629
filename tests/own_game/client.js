// The game's client: a real player on the test server, moved only by what game.py passes on.
// Like the game's one thread, it stands still after each tick until the scripts have had their turn.
const readline = require('node:readline')
const mineflayer = require('mineflayer')
const { Vec3 } = require('vec3')
const { Baritone } = require('./baritone')
const { Blocks } = require('./blocks')
const { Entities } = require('./entities')
const { Hands } = require('./hands')
const { sidecar } = require('./sidecar')
const { Windows } = require('./windows')

const [port, version, username] = process.argv.slice(2)
const SIDES = ['DOWN', 'UP', 'NORTH', 'SOUTH', 'WEST', 'EAST']
const FULL_AIR = 300
const DEGREES = 180 / Math.PI

console.log = console.error
/** An `answer` is for the relay, and game.py passes it on unread. */
const send = (kind, message) => process.stdout.write(`${kind} ${JSON.stringify(message)}\n`)

const bot = mineflayer.createBot({ host: '127.0.0.1', port: Number(port), version, username, respawn: false, viewDistance: 'short', hideErrors: true })
bot.loadPlugin(require('mineflayer-pathfinder').pathfinder)
sidecar('corrections').correct(bot)
const entities = new Entities(bot)
bot.on('end', () => process.exit(0))
bot.on('messagestr', (message) => send('chat', { message }))
bot._client.on('damage_event', ({ entityId, sourceCauseId }) => {
  send('damage', { entity_uuid: `uuid-${entityId}`, cause_uuid: sourceCauseId ? `uuid-${sourceCauseId - 1}` : null })
})

bot.once('spawn', () => {
  sidecar('repairs').repair(bot.registry)
  const baritone = new Baritone(bot)
  const { body } = baritone
  const [blocks, hands, windows] = [new Blocks(body), new Hands(bot), new Windows(bot)]
  let [isWaiting, tickedAt, breath] = [false, 0, FULL_AIR]

  function tick () {
    if (isWaiting || windows.isAwaited()) return
    ;[isWaiting, tickedAt, bot.physicsEnabled] = [true, performance.now(), false]
    const { position, velocity, yaw, pitch, onGround, metadata, isCollidedHorizontally } = bot.entity
    const target = blocks.crosshair()
    baritone.tick(target)
    hands.tick()
    entities.tick()
    breath = body.isUnderWater() ? breath - 1 : Math.min(FULL_AIR, breath + 4)
    const me = { ...entities.describe(bot.entity), local: true, health: bot.health, position: position.toArray(), velocity: velocity.toArray(), yaw: 180 - yaw * DEGREES, pitch: -pitch * DEGREES }
    send('tick', {
      me,
      food: bot.food,
      air: body.isUnderWater() ? Math.min(breath, metadata[1] ?? FULL_AIR) : breath,
      burning: Boolean(metadata[0] & 1),
      on_ground: onGround,
      sleeping: Boolean(bot.isSleeping),
      blocked: Boolean(isCollidedHorizontally),
      using: Boolean(hands.using),
      light: bot.world.getBlockLight(position.floored()) ?? 0,
      dimension: bot.game.dimension,
      world: { game_ticks: bot.time.age ?? 0, day_ticks: bot.time.timeOfDay ?? 0, spawn: bot.spawnPoint.floored().toArray() },
      entities: [...entities.others(), ...bot.health > 0 ? [me] : []],
      window: windows.describe(),
      going: baritone.isGoing,
      target
    })
  }
  bot.on('physicsTick', tick)
  setInterval(() => performance.now() - tickedAt > 100 && tick(), 50) // mineflayer has no physics while it is dead

  const orders = {
    done () { [isWaiting, bot.physicsEnabled] = [false, true] },
    getblock: (fcid, ...cell) => send('answer', { fcid, conn: 'close', retval: blocks.one(cell) }),
    get_block_region: (fcid, low, high) => send('answer', { fcid, conn: 'close', ...blocks.region(low, high) }),
    look: (yaw, pitch) => baritone.look((180 - yaw) / DEGREES, -pitch / DEGREES, true),
    select: (slot) => bot.setQuickBarSlot(slot),
    click: (...click) => windows.click(...click),
    close: () => windows.close(),
    use_block (cell, side) {
      const middle = { cursorX: 0.5, cursorY: 0.5, cursorZ: 0.5, insideBlock: false, worldBorderHit: false }
      bot._client.write('block_place', { hand: 0, location: new Vec3(...cell), direction: SIDES.indexOf(side), sequence: 0, ...middle })
    },
    use_key: (isDown) => { hands.isKeyDown = isDown },
    use_item: (hand) => hands.use(hand === 'OFF_HAND', blocks.crosshair()),
    stop_using: () => hands.release(),
    attack: (id) => bot.entities[id] && !hands.using && bot.attack(bot.entities[id], false),
    respawn: () => bot.respawn(),
    wake: () => bot.wake().catch(console.error),
    execute: (command) => bot.chat(`/${command}`),
    baritone: (method, ...given) => baritone[method](...given)
  }
  readline.createInterface({ input: process.stdin })
    .on('line', (line) => { const [order, ...given] = JSON.parse(line); orders[order](...given) })
    .on('close', () => process.exit(0))
})
process.on('unhandledRejection', console.error)
