// The inventory, the crafting grids, and clicks in any window.
//
// As in the game, the server remembers what the client believes each slot to hold and sends only
// the differences, or everything when a click shows that the client is behind.
const nbt = require('prismarine-nbt')
const { recipeBook } = require('../recipes')
const { cells, describe, put, room, stackOf, stow, take } = require('../stacks')
const { NEWEST, armourPiece } = require('../tables')
const { eachTick } = require('./session')

const OUTSIDE = -999
const OFF_HAND = [1, 'off_hand']
const [PICK, SHIFT, SWAP, THROW] = [0, 1, 2, 4]

exports.server = serv => {
  serv.recipeFor = recipeBook(serv.registry)
  eachTick(serv, player => player.sendChanges())
}

exports.player = (player, serv) => {
  const { registry, wire } = serv
  const { windows: windowTypes } = require('prismarine-windows')(registry)
  const ownGrid = craftingGrid(4)
  const armour = cells(4).map((cell, piece) => ({ ...cell, accepts: name => armourPiece(name) === piece }))
  const [pack, hotbar, offHand] = [cells(27), cells(9), cells(1)]
  const cursor = { stack: null }
  const inventory = { id: 0, cells: [...ownGrid.cells, ...armour, ...pack, ...hotbar, ...offHand], grid: ownGrid.grid }
  let window = inventory
  let believed = []
  let stateId = 0
  let lastWindowId = 0

  Object.assign(player, { cells: inventory.cells, armour })
  /** The main hand's cell, unless a packet's `hand` names the other. */
  player.hand = which => (OFF_HAND.includes(which) ? offHand[0] : hotbar[player.heldItemSlot])
  player.sendInventory = sendAll
  player.stow = stack => stow(registry, [...hotbar, ...pack], stack)

  player.wear = (cell, amount) => {
    const durability = NEWEST.itemsByName[cell.stack?.name]?.maxDurability
    if (!durability) return
    cell.stack = { ...cell.stack, damage: cell.stack.damage + amount }
    if (cell.stack.damage >= durability) player.note('broke', { item: take(cell, 1).name })
  }

  function sendSlot (slot) {
    const { stack } = window.cells[slot]
    believed[slot] = describe(stack)
    player.send('set_slot', { windowId: window.id, stateId: ++stateId, slot, item: wire.write(stack) })
  }

  function sendAll () {
    believed = window.cells.map(({ stack }) => describe(stack))
    const items = window.cells.map(({ stack }) => wire.write(stack))
    player.send('window_items', { windowId: window.id, stateId: ++stateId, items, carriedItem: wire.write(cursor.stack) })
  }

  player.sendChanges = () => {
    if (window.at && !(player.reaches(window.at) && player.world.nameAt(window.at) === window.block)) player.closeWindow()
    window.cells.forEach(({ stack }, slot) => { if (describe(stack) !== believed[slot]) sendSlot(slot) })
    window.properties?.().forEach((value, property) => {
      if (window.shown[property] !== value) player.send('craft_progress_bar', { windowId: window.id, property, value })
      window.shown[property] = value
    })
  }

  /** Opens the window of the block `at`, whose own cells come before the player's. */
  player.openWindow = (type, at, contents) => {
    release()
    lastWindowId = lastWindowId % 100 + 1
    const block = player.world.nameAt(at)
    window = { ...contents, id: lastWindowId, at, block, shown: [], cells: [...contents.cells, ...pack, ...hotbar] }
    const windowTitle = serv.supportFeature('chatPacketsUseNbtComponents') ? nbt.string(block) : JSON.stringify(block)
    const inventoryType = (windowTypes[type] ?? windowTypes[`minecraft:${block}`]).type
    player.send('open_window', { windowId: window.id, inventoryType, windowTitle, slotCount: contents.cells.length })
    sendAll()
  }

  player.on('use:crafting_table', at => player.openWindow('minecraft:crafting', at, craftingGrid(9)))

  /** Returns to the inventory whatever lies in the grid or hangs on the cursor. */
  function release () {
    for (const cell of [cursor, ...(window.grid ?? [])]) {
      if (cell.stack) player.toss(player.stow(take(cell, Infinity)))
    }
    if (window.grid) window.cells[0].stack = null
    if (window === inventory) return
    believed = [...inventory.cells.slice(0, 9).map(({ stack }) => describe(stack)), ...believed.slice(-36), describe(offHand[0].stack)]
    window = inventory
  }

  player.closeWindow = () => {
    if (window !== inventory) player.send('close_window', { windowId: window.id })
    release()
  }

  function updateResult () {
    const made = serv.recipeFor(window.grid.map(({ stack }) => stack?.name))
    window.cells[0].stack = made ? stackOf(made.name, made.count) : null
  }

  /** Takes from a cell. Taking a crafted result takes all of it, and uses up the ingredients. */
  function takeFrom (cell, count) {
    if (!cell.crafted || !cell.stack) return take(cell, count)
    const made = cell.stack
    for (const ingredient of window.grid) take(ingredient, 1)
    updateResult()
    player.note('crafted', { item: made.name, count: made.count })
    return made
  }

  function pick (cell, right) {
    const held = cursor.stack
    if (!held) cursor.stack = takeFrom(cell, right ? Math.ceil(cell.stack?.count / 2) : Infinity)
    else if (cell.accepts && !cell.accepts(held.name)) {
      if (cell.stack && room(registry, cursor, cell.stack) >= cell.stack.count) put(registry, cursor, takeFrom(cell, Infinity))
    } else if (!cell.stack || cell.stack.name === held.name) cursor.stack = put(registry, cell, held, right ? 1 : held.count)
    else [cursor.stack, cell.stack] = [cell.stack, held]
  }

  function shift (cell) {
    const { name } = cell.stack
    const fits = targets => targets.reduce((sum, target) => sum + room(registry, target, cell.stack), 0)
    if (!pack.includes(cell) && !hotbar.includes(cell)) {
      const targets = cell.accepts ? [...pack, ...hotbar].reverse() : [...pack, ...hotbar]
      if (!cell.crafted) cell.stack = stow(registry, targets, cell.stack)
      else while (cell.stack?.name === name && fits(targets) >= cell.stack.count) stow(registry, targets, takeFrom(cell))
      return
    }
    const wanted = window === inventory ? (name === 'shield' ? offHand : armour) : window.grid ?? window.wants(name)
    cell.stack = stow(registry, fits(wanted) ? wanted : pack.includes(cell) ? hotbar : pack, cell.stack)
  }

  function click ({ slot, mouseButton, mode }) {
    const cell = window.cells[slot]
    if (mode === PICK && slot === OUTSIDE) player.toss(take(cursor, mouseButton ? 1 : Infinity))
    if (!cell) return
    if (mode === PICK) pick(cell, mouseButton === 1)
    if (mode === SHIFT && cell.stack) shift(cell)
    if (mode === THROW && !cursor.stack) player.toss(takeFrom(cell, mouseButton ? Infinity : 1))
    if (mode === SWAP) {
      const other = hotbar[mouseButton] ?? offHand[0]
      if (other.stack && cell.accepts?.(other.stack.name) === false) return
      const incoming = other.stack
      other.stack = takeFrom(cell, Infinity)
      if (incoming) cell.stack = incoming
    }
  }

  player.handle('window_click', packet => {
    const numbered = packet.action !== undefined // Until 1.17, every click is acknowledged.
    if (packet.windowId !== window.id) return
    const behind = !numbered && packet.stateId !== stateId
    const gridNow = () => window.grid?.map(({ stack }) => describe(stack)).join()
    const gridBefore = gridNow()
    const cell = window.cells[packet.slot]
    if (!cell?.stack && [...pack, ...hotbar].includes(cell) && serv.rules.litter.length) {
      cell.stack = stackOf(serv.rules.litter.shift())
      sendSlot(packet.slot)
    }
    // A numbered click says what the client took the slot to hold.
    const mistaken = numbered && packet.mode === PICK && wire.read(packet.item)?.name !== cell?.stack?.name
    click(packet)
    if (numbered) {
      player.send('transaction', { windowId: window.id, action: packet.action, accepted: !mistaken })
      believed = window.cells.map(({ stack }) => describe(stack))
    }
    for (const { location, item } of packet.changedSlots ?? []) believed[location] = describe(wire.read(item))
    if (gridNow() !== gridBefore) {
      updateResult()
      sendSlot(0)
    }
    if (behind || mistaken) sendAll()
    else player.sendChanges()
  })

  player.handle('close_window', () => {
    release()
    player.sendChanges() // Now, or a numbered click in the same tick would pass them off as known.
  })
  player.handle('held_item_slot', ({ slotId }) => {
    player.heldItemSlot = slotId
    player.emit('changedHands')
  })
  player.on('became', sendAll)
  player.on('respawned', sendAll)
}

function craftingGrid (size) {
  const grid = cells(size)
  return { grid, cells: [{ stack: null, crafted: true, accepts: () => false }, ...grid] }
}
