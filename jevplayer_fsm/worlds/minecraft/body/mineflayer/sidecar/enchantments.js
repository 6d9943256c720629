// An item's enchantments, in one form for every version.

/**
 * From 1.20.5, prismarine-item hands over the raw component, which has numbers in place of names.
 * @param {any} registry @param {import('prismarine-item').Item | null} item @returns {{name: string, lvl: number}[]}
 */
function enchantmentsOf (registry, item) {
  const enchants = /** @type {any} */ (item)?.enchants ?? []
  if (Array.isArray(enchants)) return enchants
  /** @type {{id: number, level: number}[]} */
  const numbered = enchants.enchantments ?? []
  return numbered.map(({ id, level }) => ({ name: registry.enchantments[id]?.name ?? 'unknown', lvl: level }))
}

module.exports = { enchantmentsOf }
