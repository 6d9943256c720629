// A before and after of the overworld's blocks and creatures, whatever caused the difference.

exports.server = serv => {
  let blocks, creatures

  serv.beginAudit = () => {
    blocks = new Map()
    creatures = serv.entitiesOf('mob').map(mob => ({ mob, health: mob.health, from: mob.position.toArray() }))
  }

  serv.on('newGame', () => {
    serv.beginAudit()
    serv.overworld.on('changed', (at, _, before) => {
      if (!blocks.has(`${at}`)) blocks.set(`${at}`, { at, before })
    })
  })

  serv.audit = () => ({
    blocks: [...blocks.values()]
      .filter(({ at, before }) => serv.overworld.stateAt(at) !== before)
      .map(({ at, before }) => ({ at: at.toArray(), before: serv.registry.blocksByStateId[before].name, after: serv.overworld.nameAt(at) })),
    creatures: creatures.map(({ mob, health, from }) => ({ name: mob.name, from, to: mob.position.toArray(), lost: health - mob.health }))
  })
}
