// Tells a tree from a building of logs, by the shape of a group of logs that touch.

const { isFloor } = require('./terrain')

const MOST_LOGS = 500
const CROWN = 3 // of a log's five faces: leaves that merely lie on a post, or beside it, are fewer
const WALL = 3 // trunks in a row
const BEAM = 6 // logs in a row, which is longer than a branch runs straight
const UP_AND_SIDES = [[0, 1, 0], [1, 0, 0], [-1, 0, 0], [0, 0, 1], [0, 0, -1]]
const STEPS = [-1, 0, 1]

/** @typedef {import('./terrain').Cell} Cell */
/** @typedef {import('./terrain').Terrain} Terrain */

/** The logs that touch this one, even at a corner. @param {Terrain} terrain @param {Cell} start */
function groupOf (terrain, start) {
  const group = new Map([[`${start}`, start]])
  for (const [x, y, z] of group.values()) {
    if (group.size > MOST_LOGS) break
    for (const dx of STEPS) {
      for (const dy of STEPS) {
        for (const dz of STEPS) {
          /** @type {Cell} */
          const cell = [x + dx, y + dy, z + dz]
          if (terrain.at(...cell).origin === 'log') group.set(`${cell}`, cell)
        }
      }
    }
  }
  return group
}

/** It stands on natural ground, has a crown of wild leaves, and holds no wall or beam. @param {Terrain} terrain @param {Map<string, Cell>} group */
function isTree (terrain, group) {
  const logs = [...group.values()]
  const under = (/** @type {Cell} */ [x, y, z]) => terrain.at(x, y - 1, z)
  const feet = logs.filter((log) => isFloor(under(log).kind) && under(log).origin === 'natural')
  const top = Math.max(...logs.map(([, y]) => y))
  const leavesOn = (/** @type {Cell} */ [x, y, z]) => UP_AND_SIDES.filter(([dx, dy, dz]) => terrain.at(x + dx, y + dy, z + dz).origin === 'leaves').length
  return logs.length <= MOST_LOGS &&
    logs.every((log) => under(log).origin !== 'made') &&
    logs.some((log) => log[1] >= top - 1 && leavesOn(log) >= CROWN) &&
    !hasRow(feet, WALL) && !hasRow(logs, BEAM)
}

/** @param {Cell[]} cells @param {number} length */
function hasRow (cells, length) {
  const keys = new Set(cells.map(String))
  const steps = Array.from({ length }, (_, step) => step)
  return cells.some(([x, y, z]) => steps.every((step) => keys.has(`${[x + step, y, z]}`)) || steps.every((step) => keys.has(`${[x, y, z + step]}`)))
}

module.exports = { groupOf, isTree }
