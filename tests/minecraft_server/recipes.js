// Finds what a crafting grid makes.

/** Rows of item ids as text, without the empty rows and columns around them. */
function trimmed (rows) {
  const filled = rows.flatMap((row, y) => row.flatMap((id, x) => (id ? [{ id, x, y }] : [])))
  const left = Math.min(...filled.map(({ x }) => x))
  return filled.map(({ id, x, y }) => `${id}@${x - left},${y - filled[0].y}`).join(' ')
}

const unordered = ids => ids.filter(Boolean).sort().join(' ')

// minecraft-data lists each recipe once for each wood, but the game takes any mixture of planks
// wherever every wood gives the same result.
const anyWood = name => (name?.endsWith('_planks') ? 'oak_planks' : name)

/** Returns a function from a grid's item names, row by row, to the result's name and count. */
function recipeBook (registry) {
  const book = new Map()
  for (const { inShape, ingredients, result } of Object.values(registry.recipes).flat()) {
    const made = { name: registry.items[result.id].name, count: result.count }
    if (ingredients) book.set(unordered(ingredients), made)
    else book.set(trimmed(inShape), made).set(trimmed(inShape.map(row => row.toReversed())), made)
  }

  function lookUp (names) {
    const ids = names.map(name => registry.itemsByName[name]?.id)
    const side = Math.sqrt(ids.length)
    const rows = Array.from({ length: side }, (_, y) => ids.slice(y * side, (y + 1) * side))
    return book.get(trimmed(rows)) ?? book.get(unordered(ids))
  }

  return names => {
    const mixed = lookUp(names.map(anyWood))
    return lookUp(names) ?? (mixed?.name.startsWith('oak_') ? undefined : mixed)
  }
}

module.exports = { recipeBook }
