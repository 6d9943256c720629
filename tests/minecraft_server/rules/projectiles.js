// Arrows and fireballs in flight. Each tick's path ends at the first block or body on it.
const { Vec3 } = require('vec3')
const { blockOn, bodyOn, lookOf } = require('../rays')
const { stackOf } = require('../stacks')
const { FACES } = require('../world')

const SIGHT = 96
const LIFETIME = 1200
const MARGIN = 0.3 // A near miss by this much is a hit.
const ARROW = { gravity: 0.05, drag: 0.99, waterDrag: 0.6, scatter: 0.0172275 }
const FIREBALL = { thrust: 0.1, drag: 0.95 }
const [SMALL_DAMAGE, BURN_TICKS] = [5, 100]
const [LARGE_DAMAGE, RETURNED_DAMAGE, POWER] = [6, 1000, 1]

const nameOf = body => (body.type === 'player' ? 'player' : body.name)

exports.server = serv => {
  /** A number between -most and most, likelier near 0. A scene can take the chance out of aiming. */
  serv.spread = most => most * serv.rules.scatter * (serv.dice.random() - serv.dice.random())

  function launch (name, owner, from, velocity, details) {
    const shot = Object.assign(serv.addEntity(name, owner.world, from, 'object'), { owner, velocity, isProjectile: true, sight: SIGHT })
    shot.on('tick', () => shot.age > LIFETIME && serv.removeEntity(shot))
    serv.note('shot', { projectile: name, by: nameOf(owner), position: from.toArray(), ...details })
    return shot
  }

  /** Moves a shot on, and returns what it met: { body }, { cell, face } or null. */
  function advance (shot) {
    const { world, position, velocity } = shot
    const block = blockOn(world, position, velocity)
    const path = velocity.scaled(block?.share ?? 1)
    const mayHitOwner = shot.name === 'arrow' && shot.age > 5
    const targets = shot.spent ? [] : serv.bodiesIn(world).filter(body => body !== shot.owner || mayHitOwner)
    const struck = bodyOn(targets, position, path, MARGIN)
    struck?.body.dodge?.()
    const hit = struck && !struck.body.dodge ? struck : block
    // Just short of a block, so that what follows happens on this side of it.
    shot.position = position.plus(hit === struck && hit ? path.scaled(hit.share) : path).minus(velocity.unit().scaled(hit ? 0.05 : 0))
    if (hit) {
      const target = hit.body ? nameOf(hit.body) : world.nameAt(hit.cell)
      serv.note('struck', { projectile: shot.name, by: nameOf(shot.owner), target, position: shot.position.toArray() })
    }
    return hit
  }

  // It counts as coming from behind its own line of flight, however near the body it has come.
  const wound = (shot, body, amount, kind) =>
    body.hurt(amount, nameOf(shot.owner) === 'player' ? shot.name : shot.owner.name, shot.owner, { from: body.position.minus(shot.velocity), kind, direct: shot })

  /** Its damage is its speed times its `strength`, and up to half as much again if it is `critical`. */
  serv.shootArrow = (owner, from, aim, { speed, scatter, strength = 2, critical = false }) => {
    const error = new Vec3(...[0, 0, 0].map(() => serv.spread(ARROW.scatter * scatter)))
    const arrow = launch('arrow', owner, from, aim.unit().plus(error).scaled(speed), { speed })
    const { world } = arrow

    function fly () {
      const hit = advance(arrow)
      arrow.stuckIn = hit?.cell
      if (hit?.body) {
        const damage = Math.ceil(arrow.velocity.norm() * strength)
        if (wound(arrow, hit.body, damage + (critical ? serv.dice((damage >> 1) + 2) : 0), 'arrow')) return serv.removeEntity(arrow)
        Object.assign(arrow, { spent: true, velocity: arrow.velocity.scaled(-0.1) })
      }
      const drag = world.isWater(arrow.position) ? ARROW.waterDrag : ARROW.drag
      arrow.velocity = arrow.stuckIn ? new Vec3(0, 0, 0) : arrow.velocity.scaled(drag).offset(0, -ARROW.gravity, 0)
      arrow.show('in_ground', 'boolean', Boolean(arrow.stuckIn))
    }

    arrow.on('tick', () => {
      if (!arrow.stuckIn || !world.shapesAt(arrow.stuckIn).length) return fly()
      if (owner.type === 'player') serv.offer(Object.assign(arrow, { stack: stackOf('arrow') }))
    })
  }

  function singe (ball, { body, cell, face }) {
    if (!body) serv.ignite(ball.world, cell.plus(FACES[face]))
    else if (!body.fireproof && wound(ball, body, SMALL_DAMAGE, 'fireball')) body.fireTicks = Math.max(body.fireTicks ?? 0, BURN_TICKS)
  }

  function burst (ball, { body }) {
    const { world, position, owner } = ball
    if (body?.name === 'ghast' && owner.type === 'player') wound(ball, body, RETURNED_DAMAGE, 'fireball')
    else if (body && !body.fireproof) wound(ball, body, LARGE_DAMAGE, 'fireball')
    serv.explode(world, position, { power: POWER, cause: 'ghast', by: owner, fiery: true })
  }

  /** `name` is small_fireball, a blaze's, or fireball, a ghast's. Either gathers speed in a straight line. */
  serv.shootFireball = (name, owner, from, aim) => {
    const ball = launch(name, owner, from, aim.unit().scaled(FIREBALL.thrust))
    const land = name === 'fireball' ? burst : singe
    ball.on('tick', () => {
      ball.velocity = ball.velocity.plus(ball.velocity.unit().scaled(FIREBALL.thrust)).scaled(FIREBALL.drag)
      const hit = advance(ball)
      if (!hit) return
      serv.removeEntity(ball)
      land(ball, hit)
    })
    if (name !== 'fireball') return
    ball.deflect = player => {
      Object.assign(ball, { owner: player, velocity: lookOf(player.facing) })
      player.note('deflected')
    }
  }
}
