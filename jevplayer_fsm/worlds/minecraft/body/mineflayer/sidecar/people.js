// The other players near the bot. Their names show through walls, so each is known even when hidden.

const LISTED = 32

/** @param {import('./body').Body} body @returns {import('./protocol').Entity[]} */
function players (body) {
  const { bot } = body
  const names = /** @type {any} */ (bot).uuidToUsername
  return Object.values(bot.entities)
    .filter((entity) => entity.type === 'player' && entity !== bot.entity)
    .map((entity) => ({ entity, distance: entity.position.distanceTo(bot.entity.position) }))
    .sort((a, b) => a.distance - b.distance)
    .slice(0, LISTED)
    .map(({ entity, distance }) => ({ id: entity.id, name: names[entity.uuid ?? ''] ?? '', position: entity.position.toArray(), distance, visible: body.sees(entity) }))
}

module.exports = { players }
