// Breaking blocks: reach, time, drops and wear.
const { Vec3 } = require('vec3')
const { stackOf, take } = require('../stacks')
const { NEWEST } = require('../tables')
const { SIDES, cellsOf } = require('../world')
const { eachTick } = require('./session')

const [START, CANCEL, FINISH, DROP_STACK, DROP_ONE] = [0, 1, 2, 3, 4]
// As in the game, a block gives way when the client says so if this share of its time has passed.
// Otherwise it stands until the whole time has.
const ENOUGH = 0.7
const LAG_MS = 400 // A busy machine can hold up the start of a dig for longer than a short dig takes.

exports.server = serv => {
  for (const block of serv.registry.blocksArray) {
    // minecraft-data files ores under the tools that fail on them, which makes every pickaxe slow.
    if (block.material?.startsWith('incorrect_for_')) block.material = 'mineable/pickaxe'
  }
  // From 1.21.2 it leaves the swords out of what is quick on a cobweb.
  const { harvestTools, material } = serv.registry.blocksByName.cobweb
  for (const tool of Object.keys(harvestTools)) serv.registry.materials[material][tool] = 15
  serv.isNearSpawn = (world, { x, z }) => {
    const [radius, spawn] = [serv.rules.spawnProtection, serv.spawnPoint.floored()]
    return world === serv.overworld && radius > 0 && Math.max(Math.abs(x - spawn.x), Math.abs(z - spawn.z)) <= radius
  }
  eachTick(serv, player => {
    if (player.digging?.claimed && player.digProgress() >= 1) player.finishDigging()
  })
}

exports.player = (player, serv) => {
  const { registry } = serv
  const heldId = () => registry.itemsByName[player.hand().stack?.name]?.id ?? null

  const unbroken = [] // Blocks that the client said it had dug, to no effect.

  player.wouldEnterUnbroken = position => {
    const isIn = (at, cell) => cellsOf({ ...player, position: at }).some(other => other.equals(cell))
    return unbroken.some(cell => player.world.isSolid(cell) && isIn(position, cell) && !isIn(player.position, cell))
  }

  player.digProgress = (creditMs = 50) => {
    const { position, since } = player.digging
    const block = player.world.Block.fromStateId(player.world.stateAt(position), 0)
    const enchantments = [player.hand(), player.armour[0]].flatMap(({ stack }) => Object.entries(stack?.enchantments ?? {}))
    const isUnder = player.world.isWater(player.eye())
    const needed = block.digTime(heldId(), false, isUnder, !player.onGround, enchantments.map(([name, lvl]) => ({ name, lvl })))
    return needed ? (Date.now() - since + creditMs) / needed : 1
  }

  player.finishDigging = () => {
    const { world, digging: { position } } = player
    const kind = world.kindAt(position)
    const tool = player.hand().stack?.name ?? null
    player.digging = null
    world.set(position, world.isWater(position) ? 'water' : 'air')
    if (kind.name.endsWith('_bed')) {
      for (const side of SIDES) if (world.nameAt(position.plus(side)) === kind.name) world.set(position.plus(side), 'air')
    }
    if (!serv.rules.barren && (!kind.harvestTools || kind.harvestTools[heldId()])) {
      for (const name of loot(kind)) serv.dropStack(world, position.offset(0.5, 0.3, 0.5), stackOf(name))
    }
    player.note('dug', { block: kind.name, position: position.toArray(), tool })
    player.emit('dug', kind.name)
    if (kind.hardness > 0) player.wear(player.hand(), tool?.endsWith('_sword') ? 2 : 1)
    player.exhaust(0.005)
  }

  function loot ({ name }) {
    if (name.endsWith('_bed') || player.hand().stack?.enchantments?.silk_touch) return [name]
    if (name === 'oak_leaves') return serv.dice(200) ? [] : ['apple']
    if (name === 'gravel') return [serv.drops('flint', 0.1) ? 'flint' : name]
    const drops = NEWEST.blocksByName[name].drops.map(id => NEWEST.items[id].name)
    return drops.map(item => (registry.itemsByName[item] ? item : name))
  }

  /** Puts right a client that has already changed a block in its own copy of the world. */
  player.refuse = (what, at) => {
    const state = player.world.stateAt(at)
    const answersDigs = registry.version['>=']('1.14.4') && registry.version['<']('1.19')
    if (what === 'dig' && answersDigs) player.send('acknowledge_player_digging', { location: at, block: state, status: START, successful: false })
    else player.send('block_change', { location: at, type: state })
    player.note('refused', { what, position: at.toArray() })
  }

  player.handle('block_dig', ({ status, location }) => {
    const position = new Vec3(location.x, location.y, location.z)
    if (status === START) {
      const { name, diggable } = player.world.kindAt(position)
      const isProtected = serv.rules.protected || serv.isNearSpawn(player.world, position)
      if (!diggable || ['air', 'water', 'lava'].includes(name) || isProtected || !player.reaches(position)) return player.refuse('dig', position)
      if (serv.rules.lostDigs > 0) {
        serv.rules.lostDigs--
        return player.note('dig_lost', { position: position.toArray() })
      }
      player.digging = { position, since: Date.now() }
      player.note('dig_started', { block: name, position: position.toArray() })
      if (player.digProgress() >= 1) player.finishDigging()
    } else if (status === CANCEL) {
      player.digging = null
      player.note('dig_cancelled')
    } else if (status === FINISH) {
      if (player.world.nameAt(position) === 'air') return
      if (!player.digging?.position.equals(position) || !player.reaches(position)) return unbroken.push(position) // In silence.
      if (player.digProgress(LAG_MS) >= ENOUGH) return player.finishDigging()
      player.digging.claimed = true
      player.note('refused', { what: 'early dig', position: position.toArray() })
    } else if (status === DROP_STACK || status === DROP_ONE) {
      player.toss(take(player.hand(), status === DROP_ONE ? 1 : Infinity))
    }
  })
}
