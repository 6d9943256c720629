// A stack is { name, count, damage }, with `enchantments` as levels by name if it has any, and is
// replaced rather than changed. A cell holds one stack or null; windows share cells, so that a
// furnace's view of the inventory is the inventory.

const cells = count => Array.from({ length: count }, () => ({ stack: null }))
const stackOf = (name, count = 1, damage = 0) => ({ name, count, damage })
const resized = (stack, count) => (count > 0 ? { ...stack, count } : null)
const describe = stack => (stack ? `${stack.name} ${stack.count} ${stack.damage}` : '')

/** How many more of a stack's items fit in a cell. */
function room (registry, cell, stack) {
  if (cell.accepts && !cell.accepts(stack.name)) return 0
  if (cell.stack && cell.stack.name !== stack.name) return 0
  return registry.itemsByName[stack.name].stackSize - (cell.stack?.count ?? 0)
}

/** Puts up to `most` of a stack in a cell, and returns what is left. */
function put (registry, cell, stack, most = stack.count) {
  const moved = Math.min(most, room(registry, cell, stack))
  if (moved) cell.stack = resized(stack, (cell.stack?.count ?? 0) + moved)
  return resized(stack, stack.count - moved)
}

/** Spreads a stack over cells, topping up before using an empty one, and returns what is left. */
function stow (registry, targets, stack) {
  const ordered = [...targets.filter(cell => cell.stack), ...targets.filter(cell => !cell.stack)]
  return ordered.reduce((left, cell) => left && put(registry, cell, left), stack)
}

/** Takes up to `count` items out of a cell. */
function take (cell, count) {
  const taken = cell.stack && resized(cell.stack, Math.min(count, cell.stack.count))
  if (taken) cell.stack = resized(cell.stack, cell.stack.count - taken.count)
  return taken
}

function enchant (registry, item, levels) {
  if (!item.components) {
    item.enchants = levels.map(([name, lvl]) => ({ name, lvl }))
    return
  }
  const enchantments = levels.map(([name, level]) => ({ id: registry.enchantmentsByName[name].id, level }))
  item.components.push({ type: 'enchantments', data: { enchantments, showTooltip: true } })
}

/** Conversions between stacks and the protocol's slots. */
function wireFormat (registry) {
  const Item = require('prismarine-item')(registry)
  return {
    write (stack) {
      if (!stack) return Item.toNotch(null)
      const item = new Item(registry.itemsByName[stack.name].id, stack.count)
      if (stack.damage && item.components) item.components.push({ type: 'damage', data: stack.damage })
      else if (stack.damage) item.durabilityUsed = stack.damage
      if (stack.enchantments) enchant(registry, item, Object.entries(stack.enchantments))
      return Item.toNotch(item)
    },
    read (slot) {
      // From 1.21.5 a click gives only hashes of an item's components, so its wear is not known.
      const isHashed = registry.version['>=']('1.21.5')
      const item = Item.fromNotch(isHashed ? { itemCount: 0, ...slot, components: [] } : slot)
      return item && stackOf(item.name, item.count, item.durabilityUsed ?? 0)
    }
  }
}

module.exports = { cells, stackOf, resized, describe, room, put, stow, take, wireFormat }
