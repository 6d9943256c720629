// Terrains. Each paints one column by calling put(x, y, z, blockName), the same for the same seed.
const randomSeed = require('random-seed')
const { createNoise2D, createNoise3D } = require('simplex-noise')

const SEA_LEVEL = 62
const SPECIES = ['spruce', 'oak', 'birch', 'acacia']
const VEINS = [
  { block: 'coal_ore', count: 14, size: 10, low: 0, high: 70 },
  { block: 'iron_ore', count: 12, size: 6, low: -24, high: 58 },
  { block: 'gravel', count: 3, size: 16, low: 0, high: 60 },
  { block: 'diamond_ore', count: 4, size: 4, low: -62, high: 14 }
]

function eachCell (visit) {
  for (let cell = 0; cell < 256; cell++) visit(cell & 15, cell >> 4)
}

/** The block at height y in ground whose top is at `top`. */
function layer (y, top, minY) {
  if (y === minY) return 'bedrock'
  if (y < 0) return 'deepslate'
  if (y < top - 3) return 'stone'
  if (top < SEA_LEVEL) return 'sand'
  return y < top ? 'dirt' : 'grass_block'
}

/** Bare grass to stand on at y = 64, with nothing worth digging for. */
function flat () {
  return {
    uniform: true,
    paint (chunkX, chunkZ, minY, put) {
      eachCell((x, z) => {
        for (let y = minY; y <= 63; y++) put(x, y, z, layer(y, 63, minY))
      })
    }
  }
}

/** Netherrack to stand on at y = 64 under a roof, with pools of lava if the seed is given. */
function nether (seed) {
  const pools = createNoise2D(randomSeed.create(`${seed} nether`).random)
  return {
    uniform: seed === undefined,
    paint (chunkX, chunkZ, minY, put) {
      eachCell((x, z) => {
        for (let y = minY; y <= 63; y++) put(x, y, z, y === minY ? 'bedrock' : 'netherrack')
        put(x, 80, z, 'bedrock')
        if (!this.uniform && pools((chunkX * 16 + x) / 14, (chunkZ * 16 + z) / 14) > 0.55) put(x, 63, z, 'lava')
      })
    }
  }
}

/** Wooded hills and lakes over caves, ores and lava. */
function hills (seed) {
  const { random } = randomSeed.create(`${seed} hills`)
  const [broad, fine, climate] = [0, 1, 2].map(() => createNoise2D(random))
  const [tunnelA, tunnelB] = [0, 1].map(() => createNoise3D(random))
  const heightAt = (x, z) => Math.round(66 + 6 * broad(x / 110, z / 110) + 2 * fine(x / 28, z / 28))
  // Two noises are both near zero only along winding lines.
  const isCave = (x, y, z) =>
    Math.abs(tunnelA(x / 56, y / 36, z / 56)) < 0.09 && Math.abs(tunnelB(x / 56, y / 36, z / 56)) < 0.09

  return {
    paint (chunkX, chunkZ, minY, put) {
      const [west, north] = [chunkX * 16, chunkZ * 16]
      const dice = randomSeed.create(`${seed} ${chunkX} ${chunkZ}`)
      const top = (x, z) => heightAt(west + x, north + z)
      const veins = layVeins(dice, minY)

      eachCell((x, z) => {
        const height = top(x, z)
        const roof = height <= SEA_LEVEL + 1 ? height - 6 : height // No cave opens under a lake.
        for (let y = minY; y <= height; y++) {
          if (y > minY && y <= roof && isCave(west + x, y, north + z)) {
            if (y <= minY + 9) put(x, y, z, 'lava')
          } else {
            put(x, y, z, (y < height - 3 && veins.get(cellKey(x, y, z))) || layer(y, height, minY))
          }
        }
        for (let y = height + 1; y <= SEA_LEVEL; y++) put(x, y, z, 'water')
      })

      const warmth = (climate(west / 120, north / 120) + 1) / 2
      for (const [x, z] of [[3, 3], [3, 11], [11, 3], [11, 11]].map(spot => spot.map(n => n + dice(2)))) {
        if (top(x, z) < SEA_LEVEL || isCave(west + x, top(x, z), north + z)) continue
        const roll = dice.random()
        if (roll < 0.3) plantTree(put, x, top(x, z) + 1, z, SPECIES[Math.floor(warmth * SPECIES.length)], 4 + dice(3))
        else if (roll > 0.99) put(x, top(x, z) - 1, z, 'lava')
      }
    }
  }
}

const cellKey = (x, y, z) => y * 256 + z * 16 + x

function layVeins (dice, minY) {
  const cells = new Map()
  for (const { block, count, size, low, high } of VEINS) {
    for (let vein = 0; vein < count; vein++) {
      const at = [dice(16), dice.intBetween(Math.max(low, minY + 5), high), dice(16)]
      for (let i = 0; i < size; i++) {
        const [x, y, z] = at
        if (y > minY && x >= 0 && x < 16 && z >= 0 && z < 16) {
          cells.set(cellKey(x, y, z), y < 0 && block.endsWith('_ore') ? `deepslate_${block}` : block)
        }
        at[dice(3)] += dice(2) ? 1 : -1
      }
    }
  }
  return cells
}

function plantTree (put, x, y, z, species, height) {
  for (let up = height - 2; up <= height; up++) {
    const radius = up === height ? 1 : 2
    for (let dx = -radius; dx <= radius; dx++) {
      for (let dz = -radius; dz <= radius; dz++) put(x + dx, y + up, z + dz, `${species}_leaves`)
    }
  }
  for (let up = 0; up < height; up++) put(x, y + up, z, `${species}_log`)
}

module.exports = { flat, hills, nether, plantTree }
