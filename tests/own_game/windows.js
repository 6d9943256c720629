// The open window. The game works out at once what a click does. This asks the server, and holds
// back the next tick until it has answered.
const { sidecar } = require('./sidecar')

const { enchantmentsOf } = sidecar('enchantments')
const MODES = { PICKUP: 0, QUICK_MOVE: 1, SWAP: 2 }
const PATIENCE_MS = 2000

class Windows {
  constructor (bot) {
    Object.assign(this, { bot, Item: require('prismarine-item')(bot.registry), cursor: null, unanswered: 0, clickedAt: 0 })
    bot._client.on('window_items', ({ carriedItem }) => {
      this.cursor = this.Item.fromNotch(carriedItem)
      this.unanswered = Math.max(0, this.unanswered - 1)
    })
  }

  isAwaited () {
    if (performance.now() - this.clickedAt > PATIENCE_MS) this.unanswered = 0
    return this.unanswered > 0
  }

  /** A state id that is out of date makes the server send the whole window. */
  click (windowId, slot, mouseButton, kind) {
    const cursorItem = this.Item.toNotch(null)
    this.bot._client.write('window_click', { windowId, stateId: -1, slot, mouseButton, mode: MODES[kind], changedSlots: [], cursorItem })
    this.unanswered++
    this.clickedAt = performance.now()
  }

  close () {
    this.bot.closeWindow(this.bot.currentWindow ?? this.bot.inventory)
    this.cursor = null
  }

  describe () {
    const { id, slots } = this.bot.currentWindow ?? this.bot.inventory
    return { id, slots: Array.from(slots, (item) => this.stack(item)), cursor: this.stack(this.cursor) }
  }

  stack (item) {
    if (!item) return null
    const { registry } = this.bot
    const enchantments = Object.fromEntries(enchantmentsOf(registry, item).map(({ name, lvl }) => [`minecraft:${name}`, lvl]))
    return { item: `minecraft:${item.name}`, count: item.count, durability: registry.items[item.type].maxDurability ?? 0, damage: item.durabilityUsed ?? 0, enchantments }
  }
}

module.exports = { Windows }
