// flying-squid stops at 1.21.4. For later versions, the few packets that changed are translated here.

const inBlocks = ({ velocity: { x, y, z } }) => ({ velocity: { x: x / 8000, y: y / 8000, z: z / 8000 } })

const TRANSLATIONS = [
  ['1.21.5', 'map_chunk', () => ({ heightmaps: [] })],
  ['1.21.5', 'player_chat', ({ index }) => ({ globalIndex: index })],
  ['1.21.6', 'difficulty', () => ({ difficulty: 'normal' })],
  ['1.21.9', 'spawn_position', ({ location }) => ({ globalPos: { dimensionName: 'minecraft:overworld', location }, yaw: 0, pitch: 0 })],
  ['1.21.9', 'spawn_entity', inBlocks],
  ['1.21.9', 'entity_velocity', inBlocks],
  ['26.1', 'update_time', ({ time: [, totalTicks] }) => ({ clockUpdates: [{ id: 0, totalTicks, partialTick: 0, rate: 1 }] })]
]

exports.player = (player, { registry }) => {
  const client = player._client
  const write = client.write.bind(client)
  const due = new Map(TRANSLATIONS.filter(([since]) => registry.version['>='](since)).map(([, ...rest]) => rest))
  client.write = (packet, fields) => write(packet, { ...fields, ...due.get(packet)?.(fields) })
  client.on('attack', ({ entityId }) => client.emit('use_entity', { target: entityId, mouse: 1 }))
}
