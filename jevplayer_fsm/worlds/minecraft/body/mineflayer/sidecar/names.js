// One vocabulary for every version. Before 1.13 a thing is an id and a metadata number
// ("log" 2); here it gets the name that it has had since ("birch_log").

const legacy = /** @type {any} */ (require('minecraft-data')).legacy.pc

/** @param {string | undefined} id such as "minecraft:oak_log[axis=y]" */
const bare = (id) => id?.replace(/^minecraft:|\[.*$/g, '')

class Names {
  /** @param {any} registry */
  constructor (registry) {
    this.registry = registry
    this.isLegacy = registry.isOlderThan('1.13')
  }

  /** @param {number} state @returns {string} */
  block (state) {
    const own = this.registry.blocksByStateId[state]?.name ?? 'air'
    if (!this.isLegacy) return own
    return bare(legacy.blocks[`${state >> 4}:${state & 15}`] ?? legacy.blocks[`${state >> 4}:0`]) ?? own
  }

  /** @param {number} id @param {number} [metadata] @returns {string} */
  item (id, metadata = 0) {
    const item = this.registry.items[id]
    if (!this.isLegacy) return item?.name ?? 'unknown'
    const variant = item?.maxDurability ? 0 : metadata // a tool's metadata is its wear
    return bare(legacy.items[`${id}:${variant}`] ?? legacy.items[`${id}:0`]) ?? item?.name ?? 'unknown'
  }

  /** @param {{type: number, metadata: number}} stack */
  stack (stack) {
    return this.item(stack.type, stack.metadata)
  }

  /** Every name that an id covers when no metadata is given. @param {number} id */
  variants (id) {
    const count = this.isLegacy ? 16 : 1
    return [...new Set(Array.from({ length: count }, (_, metadata) => this.item(id, metadata)))]
  }
}

module.exports = { Names }
