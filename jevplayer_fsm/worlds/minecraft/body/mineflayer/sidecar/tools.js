// Which tool to dig with.

const PRECIOUS_TOOL = /^(iron|diamond|netherite)_/

/** @typedef {import('./body').Body} Body */

/**
 * The tool to dig with (null for none), and the seconds that it takes. Precious tools are kept for
 * blocks that need them, and swords for fights.
 * @param {Body} body @param {any} block
 */
function toolFor (body, block) {
  const tools = body.bot.inventory.items().filter((item) => /_(pickaxe|axe|shovel)$/.test(item.name))
  const choices = [null, ...tools].map((tool) => {
    const seconds = block.digTime(tool?.type ?? null, false, false, false) / 1000
    const wear = tool ? (PRECIOUS_TOOL.test(tool.name) ? 0.6 : 0.01) + (body.usesLeft(tool) ?? 0) / 1e6 : 0
    return { tool, seconds, cost: seconds + wear + (block.canHarvest(tool?.type ?? null) ? 0 : 100) }
  })
  return choices.reduce((best, choice) => choice.cost < best.cost ? choice : best)
}

module.exports = { toolFor }
