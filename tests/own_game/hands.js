// The use key. A use that lasts ends when the key is found up or the item leaves the hand, and a key
// that is down with nothing in use clicks again and again, with the main hand first.
const OFF_HAND = 45
const REPEAT_TICKS = 4
const FINISHED = 9 // an entity's status

class Hands {
  constructor (bot) {
    Object.assign(this, { bot, Item: require('prismarine-item')(bot.registry), using: null, isKeyDown: false, delay: 0 })
    bot._client.on('entity_status', ({ entityId, entityStatus }) => {
      if (entityId === bot.entity.id && entityStatus === FINISHED) this.using = null
    })
    bot.on('respawn', () => { this.using = null })
  }

  slot (isOffHand) {
    return isOffHand ? OFF_HAND : this.bot.inventory.hotbarStart + this.bot.quickBarSlot
  }

  /** A full bucket shows empty at once, until the server says otherwise. Returns whether the item has a use. */
  use (isOffHand, target) {
    const { bot } = this
    const slot = this.slot(isOffHand)
    const name = bot.inventory.slots[slot]?.name ?? ''
    const hasArrows = bot.inventory.items().some((item) => item.name === 'arrow')
    const lasts = name === 'shield' || (name === 'bow' && hasArrows) || name in bot.registry.foodsByName
    bot.activateItem(isOffHand)
    bot.usingHeldItem = false // or the sidecar's code would end it
    if (lasts) this.using ??= { isOffHand, slot, name }
    if (target && name.endsWith('_bucket')) bot.inventory.updateSlot(slot, new this.Item(bot.registry.itemsByName.bucket.id, 1))
    return lasts || name.endsWith('bucket')
  }

  release () {
    this.using = null
    this.bot.deactivateItem()
  }

  tick () {
    const { bot, using } = this
    if (using && (this.slot(using.isOffHand) !== using.slot || bot.inventory.slots[using.slot]?.name !== using.name)) this.using = null
    if (this.using && !this.isKeyDown) this.release()
    if (this.delay-- > 0 || this.using || !this.isKeyDown) return
    this.delay = REPEAT_TICKS
    if (!this.use(false)) this.use(true)
  }
}

module.exports = { Hands }
