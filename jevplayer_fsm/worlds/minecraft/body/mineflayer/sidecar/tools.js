// Which tool to dig with, and how long it takes.

const { enchantmentsOf } = require('./enchantments')

const DIGGER = /_(pickaxe|axe|shovel)$/
const WEB_CUTTER = /_sword$|^shears$/
const HELMET = 5
const COST = { noDrop: 100, otherDrop: 50, wear: 0.01 }

/** @typedef {import('./body').Body} Body */
/** @typedef {import('prismarine-item').Item} Item */

/** @param {Body} body @param {any} block @param {Item | null} tool */
function digSeconds ({ bot }, block, tool, isUnderWater = false, isOffGround = false) {
  const enchantments = [tool, bot.inventory.slots[HELMET]].flatMap((item) => enchantmentsOf(bot.registry, item))
  return block.digTime(tool?.type ?? null, bot.game.gameMode === 'creative', isUnderWater, isOffGround, enchantments, bot.entity.effects) / 1000
}

/** What the tool would do to the drop that the plan counts on, in seconds. @param {Body} body @param {any} block @param {Item | null} tool */
function lossOfDrop ({ bot: { registry } }, block, tool) {
  if (!block.canHarvest(tool?.type ?? null)) return COST.noDrop
  const dropsItself = block.drops?.includes(registry.itemsByName[block.name]?.id)
  return !dropsItself && enchantmentsOf(registry, tool).some(({ name }) => name === 'silk_touch') ? COST.otherDrop : 0
}

/**
 * The tool to dig with (null for none), and the seconds that it takes: the quickest, and of two
 * alike the more worn. Swords are kept for fights and cobwebs.
 * @param {Body} body @param {any} block
 */
function toolFor (body, block) {
  const fitting = body.names.block(block.stateId) === 'cobweb' ? WEB_CUTTER : DIGGER
  const tools = body.bot.inventory.items().filter((item) => fitting.test(item.name))
  const choices = [null, ...tools].map((tool) => {
    const seconds = digSeconds(body, block, tool)
    const wear = tool ? COST.wear + (body.usesLeft(tool) ?? 0) / 1e6 : 0
    return { tool, seconds, cost: seconds + wear + lossOfDrop(body, block, tool) }
  })
  return choices.reduce((best, choice) => choice.cost < best.cost ? choice : best)
}

module.exports = { digSeconds, toolFor }
