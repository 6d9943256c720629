// The command line. README.md lists the options.
const { parseArgs } = require('node:util')
const minecraftData = require('minecraft-data')

const [OLDEST_VERSION, NEWEST_VERSION] = ['1.13.2', '26.1']
const OPTIONS = {
  port: { type: 'string', default: '25565' },
  seed: { type: 'string', default: '1' },
  version: { type: 'string', default: '1.21.4' },
  view: { type: 'string', default: '4' },
  control: { type: 'boolean', default: false }
}
const RANGES = { port: [0, 65535], seed: [Number.MIN_SAFE_INTEGER, Number.MAX_SAFE_INTEGER], view: [1, 16] }

function check (options) {
  for (const [name, [least, most]] of Object.entries(RANGES)) {
    const text = options[name]
    if (!/^-?\d+$/.test(text)) throw new Error(`--${name} takes a whole number, not "${text}"`)
    if (text < least || text > most) throw new Error(`--${name} must be from ${least} to ${most}`)
  }
  const version = minecraftData(options.version)?.version
  if (version?.type !== 'pc' || version['<'](OLDEST_VERSION) || version['>'](NEWEST_VERSION)) {
    throw new Error(`--version takes a release from ${OLDEST_VERSION} to ${NEWEST_VERSION}, not "${options.version}"`)
  }
  return options
}

function readOptions () {
  try {
    return check(parseArgs({ options: OPTIONS }).values)
  } catch (error) {
    console.error(`${error.message}\nUsage: scripts/minecraft-server [--port P] [--seed N] [--version V] [--view CHUNKS]`)
    process.exit(2)
  }
}

module.exports = { NEWEST_VERSION, readOptions }
