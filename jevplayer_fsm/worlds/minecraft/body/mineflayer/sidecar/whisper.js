// Sends a private message.

const LONGEST_COMMAND = 256
const FORBIDDEN = /[\p{Cc}§]/gu // the game kicks whoever sends one

/**
 * mineflayer's own uses /tell. That is an alias, whose text the library does not sign, and a
 * server that checks accounts drops it.
 * @param {{chat: (line: string) => void}} bot @param {string} player @param {string} text
 */
function whisper (bot, player, text) {
  const command = `/msg ${player} `
  const line = text.replace(FORBIDDEN, ' ').trim()
  const room = LONGEST_COMMAND - command.length
  for (let at = 0; at < line.length; at += room) bot.chat(command + line.slice(at, at + room).trim())
}

module.exports = { whisper }
