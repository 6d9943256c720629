// A before and after of a dimension's blocks and creatures, whatever caused the difference.

exports.server = serv => {
  let blocks, creatures

  serv.beginAudit = () => {
    blocks = new Map(Object.values(serv.worlds).map(world => [world, new Map()]))
    creatures = serv.entitiesOf('mob').map(mob => ({ mob, health: mob.health, from: mob.position.toArray() }))
  }

  serv.on('newGame', () => {
    serv.beginAudit()
    for (const world of Object.values(serv.worlds)) {
      world.on('changed', (at, _, before) => {
        if (!blocks.get(world).has(`${at}`)) blocks.get(world).set(`${at}`, { at, before })
      })
    }
  })

  serv.audit = world => ({
    blocks: [...blocks.get(world).values()]
      .filter(({ at, before }) => world.stateAt(at) !== before)
      .map(({ at, before }) => ({ at: at.toArray(), before: serv.registry.blocksByStateId[before].name, after: world.nameAt(at) })),
    creatures: creatures
      .filter(({ mob }) => mob.world === world)
      .map(({ mob, health, from }) => ({ name: mob.name, from, to: mob.position.toArray(), lost: health - mob.health }))
  })
}
